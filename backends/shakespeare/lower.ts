/** From IR to a script, with a role for each cell and a routine for each function. */
import { type BasicBlock, flowGraph, type Straight } from "../../ir/analysis/flow-graph.ts";
import { Liveness } from "../../ir/analysis/liveness.ts";
import { mentions } from "../../ir/analysis/variables.ts";
import { NOWHERE } from "../../ir/builder.ts";
import { obtain } from "../../ir/obtain.ts";
import type { ArrayVar, Cell, Func, Program, StatementOf } from "../../ir/program.ts";
import { Cursors, isLastIndex } from "./cursors.ts";
import { Expressions } from "./expressions.ts";
import { type Block, newRole, type Role, type Routine } from "./script.ts";
import { Storage } from "./storage.ts";
import { Writer } from "./writer.ts";

export interface LowerOptions {
  /** The cells that get no character of their own. */
  readonly spilled: readonly Cell[];
  /** Whether `clear` frees an array's memory where it may run many times. */
  readonly reclaim: boolean;
}

/** Gives the first block. */
export function lower(program: Program, options: LowerOptions): Block {
  return new Lowering(program, options).script();
}

class Lowering {
  private readonly w: Writer;
  private readonly liveness: Liveness;
  private readonly cursors: Cursors;
  private readonly storage: Storage;
  private readonly expressions: Expressions;
  private readonly routines = new Map<Func, Routine & { readonly result: Role }>();

  constructor(
    private readonly program: Program,
    private readonly options: LowerOptions,
  ) {
    this.w = new Writer(program.main.body[0]?.at ?? NOWHERE);
    this.liveness = new Liveness(program);
    this.cursors = new Cursors(this.liveness.calls);
    this.storage = new Storage(this.w, options.spilled);
    this.expressions = new Expressions(this.w, this.storage);
  }

  script(): Block {
    this.w.jump(this.routine(this.program.main).entry);
    for (const func of this.liveness.calls.functions) this.function(func);
    return this.w.prologue;
  }

  private routine(func: Func): Routine & { readonly result: Role } {
    return obtain(this.routines, func, () => ({
      name: func.name,
      recursive: this.liveness.calls.isRecursive(func),
      entry: this.w.fresh(),
      result: newRole(),
    }));
  }

  private function(func: Func): void {
    const { w, storage } = this;
    const isMain = func === this.program.main;
    const blocks = flowGraph(func, { isMain });
    const astray = this.cursors.astrayIn(blocks, isMain);
    const starts = blocks.map(() => w.fresh());
    const routine = this.routine(func);
    const exit = w.fresh();
    w.block = routine.entry;
    w.jump(starts[0]);
    for (const block of blocks) {
      w.block = starts[block.index];
      storage.astray = astray[block.index];
      storage.forgetCursors();
      for (const statement of block.statements) {
        w.at = statement.at;
        this.statement(statement, func, !isMain || block.loopDepth > 0);
      }
      this.end(block, starts, routine.result, exit);
    }
    w.block = exit;
    w.finish({ kind: "return", routine });
  }

  private end({ end }: BasicBlock, starts: readonly Block[], result: Role, exit: Block): void {
    const { w, expressions } = this;
    w.at = end.at;
    if (end.kind === "halt") w.finish({ kind: "halt" });
    else if (end.kind === "jump") w.jump(starts[end.to.index]);
    else if (end.kind === "branch") {
      w.branch(expressions.condition(end.condition), starts[end.yes.index], starts[end.no.index]);
    } else {
      if (end.value) w.assign(result, expressions.value(end.value));
      w.jump(exit);
    }
  }

  private statement(statement: Straight, func: Func, repeats: boolean): void {
    const { w, storage, expressions } = this;
    switch (statement.kind) {
      case "set":
        storage.set(statement.cell, expressions.value(statement.value));
        break;
      case "store":
        this.store(statement);
        break;
      case "push": {
        const value = expressions.value(statement.value);
        storage.parked(statement.array).push([value]);
        break;
      }
      case "extend":
        storage.parked(statement.array).push(statement.values);
        break;
      case "pop": {
        const last = storage.parked(statement.array).pop();
        if (statement.cell) storage.set(statement.cell, last);
        break;
      }
      case "clear":
        this.clear(statement.array, repeats);
        break;
      case "read": {
        const role = newRole();
        w.say({ kind: "read", role });
        storage.set(statement.cell, role);
        break;
      }
      case "write_byte":
      case "write_code_point":
        w.say({ kind: "speak", role: w.copy(expressions.value(statement.value)) });
        break;
      case "write_int":
        w.say({ kind: "print", role: w.copy(expressions.value(statement.value)) });
        break;
      case "write_text":
        this.speak(statement.bytes);
        break;
      case "call":
        this.call(statement, func);
        break;
      default:
        throw new Error(`a play has no \`${statement.kind}\``);
    }
  }

  private store({ array, index, value }: StatementOf<"store">): void {
    const stored = this.expressions.value(value);
    if (isLastIndex(array, index)) this.storage.parked(array).exchangeLast(stored);
    else this.w.assign(this.storage.element(array, this.expressions.value(index)), stored);
  }

  private clear(array: ArrayVar, repeats: boolean): void {
    if (repeats && this.options.reclaim) {
      this.storage.parked(array).drain();
    } else {
      this.storage.astray.delete(array);
      this.storage.parked(array).abandon();
    }
  }

  private speak(bytes: readonly number[]): void {
    const role = newRole();
    for (const character of new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(bytes))) {
      this.w.assign(role, character.codePointAt(0) as number);
      this.w.say({ kind: "speak", role });
    }
  }

  /** A local that must outlast a recursive call waits on its own character's stack. */
  private call(call: StatementOf<"call">, caller: Func): void {
    const { storage } = this;
    const { callee, args } = call;
    const saved = this.liveness.savedAcross(caller, call);
    for (const cell of saved) storage.setAside(cell, storage.get(cell));
    const waiting: Cell[] = [];
    callee.params.forEach((param, index) => {
      const value = this.expressions.value(args[index]);
      const needed =
        callee === caller && args.slice(index + 1).some((arg) => mentions(arg, (v) => v === param));
      if (needed && value !== storage.get(param)) {
        storage.setAside(param, value);
        waiting.push(param);
      } else {
        storage.set(param, value);
      }
    });
    for (const param of waiting.reverse()) storage.takeUp(param);
    const routine = this.routine(callee);
    this.w.call(routine);
    storage.forgetCursors();
    this.cursors.noteCall(callee, storage.astray);
    for (const cell of saved.toReversed()) storage.takeUp(cell);
    if (call.cell) storage.set(call.cell, routine.result);
  }
}
