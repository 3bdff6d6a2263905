/** From IR to a script, with a role for each cell and a routine for each function. */
import { Liveness } from "../../ir/analysis/liveness.ts";
import { mentions } from "../../ir/analysis/variables.ts";
import { NOWHERE } from "../../ir/builder.ts";
import { obtain } from "../../ir/obtain.ts";
import { FAULT_PREFIX, type FaultKind, faultMessage } from "../../ir/ops.ts";
import type { ArrayVar, Cell, Func, Position, Program, StatementOf } from "../../ir/program.ts";
import { shareFaultExits } from "../graph/faults.ts";
import { type FunctionGraph, graphsOf, type IrBlock, type Straight } from "../graph/from-ir.ts";
import { Cursors, isLastIndex } from "./cursors.ts";
import { Expressions } from "./expressions.ts";
import { type Block, blocksFrom, newRole, type Role, type Routine } from "./script.ts";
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
    const graphs = graphsOf(this.program, this.liveness.calls);
    for (const graph of graphs) this.function(graph);
    shareFaultExits(blocksFrom(this.w.prologue), (kinds) => this.reports(kinds));
    const entries = graphs
      .slice(1)
      .map(({ func, blocks }) => [this.routine(func).entry, blocks[0].frequency] as const);
    this.w.estimateFrequencies(new Map([[this.w.prologue, 1], ...entries]));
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

  private function({ func, blocks, loops }: FunctionGraph): void {
    const { w, storage, expressions } = this;
    const isMain = func === this.program.main;
    const astray = this.cursors.astrayIn(blocks, isMain);
    const starts = new Map(blocks.map((block) => [block, w.fresh()]));
    const startOf = (block: IrBlock): Block => starts.get(block) as Block;
    const routine = this.routine(func);
    const exit = w.fresh();
    w.block = routine.entry;
    w.jump(startOf(blocks[0]));
    for (const block of blocks) {
      w.block = startOf(block);
      storage.astray = astray.get(block) as Set<ArrayVar>;
      storage.forgetCursors();
      for (const statement of block.items) {
        w.at = statement.at;
        this.statement(statement, func, !isMain || loops.together(block, block));
      }
      const { end } = block;
      w.at = end.at;
      if (end.kind === "halt") w.finish(end);
      else if (end.kind === "jump") w.jump(startOf(end.to));
      else if (end.kind === "branch") {
        w.branch(expressions.condition(end.test), startOf(end.yes), startOf(end.no), end.chance);
      } else if (end.kind === "return") {
        if (end.value) w.assign(routine.result, expressions.value(end.value));
        w.jump(exit);
      }
    }
    w.block = exit;
    w.finish({ kind: "return", from: { routine }, at: w.at });
  }

  /** With several kinds, the start of the message is a routine, and tail merging finds the end. */
  private reports(kinds: ReadonlyMap<FaultKind, Position>): Block[] {
    const { w } = this;
    const prefix = w.routine("a fault", () => this.speak(FAULT_PREFIX));
    return [...kinds].map(([kind, at]) => {
      const start = w.fresh();
      [w.block, w.at] = [start, at];
      if (kinds.size > 1) prefix();
      this.speak(faultMessage(kind).slice(kinds.size > 1 ? FAULT_PREFIX.length : 0));
      w.finish({ kind: "halt", at });
      return start;
    });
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
        this.speak(new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(statement.bytes)));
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

  private speak(text: string): void {
    const role = newRole();
    for (const character of text) {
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
