/** From IR to a script, with a role for each cell and a routine for each function. */
import { Liveness } from "../../ir/analysis/liveness.ts";
import { mentions } from "../../ir/analysis/variables.ts";
import { NOWHERE } from "../../ir/builder.ts";
import { obtain } from "../../ir/obtain.ts";
import type { ArrayVar, Cell, Func, Program, StatementOf } from "../../ir/program.ts";
import { predecessorsIn } from "../graph/block.ts";
import { shareFaultExits } from "../graph/faults.ts";
import { type FunctionGraph, graphsOf, type IrBlock, type Straight } from "../graph/from-ir.ts";
import { Cursors, isLastIndex } from "./cursors.ts";
import { Expressions } from "./expressions.ts";
import { type Block, blocksFrom, newRole, type Role, type Routine } from "./script.ts";
import { Storage } from "./storage.ts";
import { Texts } from "./text.ts";
import { Writer } from "./writer.ts";

export interface LowerOptions {
  /** The cells that get no character of their own. */
  readonly spilled: readonly Cell[];
  /** Whether `clear` frees an array's memory where it may run many times. */
  readonly reclaim: boolean;
  /** The bytes that a step is worth. */
  readonly price: number;
  /** Whether a character is spoken as a byte, and not as a code point. */
  readonly speaksBytes: boolean;
}

/** Gives the first block. */
export function lower(program: Program, options: LowerOptions): Block {
  return new Lowering(program, options).script();
}

class Lowering {
  private readonly w: Writer;
  private readonly liveness: Liveness;
  private readonly graphs: readonly FunctionGraph[];
  private readonly texts: Texts;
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
    this.graphs = graphsOf(program, this.liveness.calls);
    this.texts = new Texts(this.w, this.graphs, options.price, options.speaksBytes);
    this.cursors = new Cursors(this.liveness.calls);
    this.storage = new Storage(this.w, options.spilled);
    this.expressions = new Expressions(this.w, this.storage);
  }

  script(): Block {
    this.w.jump(this.routine(this.program.main).entry);
    const { graphs } = this;
    for (const graph of graphs) this.function(graph);
    shareFaultExits(blocksFrom(this.w.prologue), (kinds) => this.texts.reports(kinds));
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
    const unparked = this.cursors.unparkedIn(blocks, isMain);
    const starts = new Map(blocks.map((block) => [block, w.fresh()]));
    const startOf = (block: IrBlock): Block => starts.get(block) as Block;
    const predecessors = predecessorsIn(blocks);
    const cursorsAfter = new Map<IrBlock, Storage["cursors"]>();
    const routine = this.routine(func);
    const exit = w.fresh();
    w.block = routine.entry;
    w.jump(startOf(blocks[0]));
    for (const block of blocks) {
      w.block = startOf(block);
      storage.unparked = unparked.get(block) as Set<ArrayVar>;
      const [only, other] = predecessors(block);
      storage.cursors = new Map(other ? [] : cursorsAfter.get(only));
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
      cursorsAfter.set(block, storage.cursors);
    }
    w.block = exit;
    w.finish({ kind: "return", from: { routine }, at: w.at });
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
        this.texts.write(statement);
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
      this.storage.unparked.delete(array);
      this.storage.parked(array).abandon();
    }
  }

  /** A local that must outlast a recursive call waits on its own character's stack. */
  private call(call: StatementOf<"call">, caller: Func): void {
    const { storage } = this;
    const { callee, args } = call;
    const saved = this.liveness.savedAcross(caller, call);
    for (const cell of saved) storage.save(cell, storage.get(cell));
    const waiting: Cell[] = [];
    callee.params.forEach((param, index) => {
      const value = this.expressions.value(args[index]);
      const needed =
        callee === caller && args.slice(index + 1).some((arg) => mentions(arg, (v) => v === param));
      if (needed && value !== storage.get(param)) {
        storage.save(param, value);
        waiting.push(param);
      } else {
        storage.set(param, value);
      }
    });
    for (const param of waiting.reverse()) storage.restore(param);
    const routine = this.routine(callee);
    this.w.call(routine);
    storage.forgetCursors();
    this.cursors.noteCall(callee, storage.unparked);
    for (const cell of saved.toReversed()) storage.restore(cell);
    if (call.cell) storage.set(call.cell, routine.result);
  }
}
