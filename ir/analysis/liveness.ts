/**
 * Which cells and arrays hold something that may still be read, before and after each statement. It covers
 * the whole program, so a global is live at a `return` only if some caller goes on to read it.
 *
 * Statements are told apart by identity. In a program from `prepare`, none stands in two places.
 */
import type { Body, Cell, Func, Label, Program, Statement, StatementOf } from "../program.ts";
import { cellsSetBy } from "../walk.ts";
import { CallGraph } from "./call-graph.ts";
import {
  forEachRead,
  isLocal,
  NO_VARIABLES,
  replacesArray,
  type Variable,
  type VariableSet,
} from "./variables.ts";

export class Liveness {
  private readonly befores = new Map<Statement, VariableSet>();
  private readonly afters = new Map<Statement, VariableSet>();
  private readonly heads = new Map<Statement, VariableSet>();
  private readonly atExit = new Map<Label, VariableSet>();
  private readonly entries = new Map<Func, VariableSet>();
  private readonly returns = new Map<Func, VariableSet>();
  /** The globals and arrays that a call may read before it replaces them. */
  private readonly exposed = new Map<Func, VariableSet>();
  private returning = NO_VARIABLES;

  constructor(
    program: Program,
    readonly calls = new CallGraph(program),
    /** Suppose that each `set` of a dead cell will be removed, so that it reads nothing. */
    private readonly skipDeadSets = false,
  ) {
    const called = calls.functions.filter((func) => func !== program.main);
    for (const func of called) {
      const recursive = calls.isRecursive(func);
      const exposed = recursive ? calls.effectsOf(func).reads : this.flow(func.body, NO_VARIABLES, false);
      this.exposed.set(
        func,
        func.params.reduce((live, param) => live.without(param), exposed),
      );
    }
    for (const group of calls.groups.toReversed()) {
      this.returning = group.reduce((live, func) => live.union(this.atReturn(func)), NO_VARIABLES);
      if (calls.isRecursive(group[0])) this.returning = this.returning.union(calls.effectsOf(group[0]).reads);
      for (const func of group) {
        this.returns.set(func, this.returning);
        this.entries.set(func, this.flow(func.body, this.returning, true));
      }
    }
  }

  before(statement: Statement): VariableSet {
    return known(this.befores.get(statement));
  }

  /** For a statement with bodies, this is after the whole of it. */
  after(statement: Statement): VariableSet {
    return known(this.afters.get(statement));
  }

  /** Where an iteration of the loop begins; for `each`, just after it has set its cell. */
  atHead(loop: StatementOf<"loop" | "each">): VariableSet {
    return known(this.heads.get(loop));
  }

  atEntry(func: Func): VariableSet {
    return known(this.entries.get(func));
  }

  atReturn(func: Func): VariableSet {
    return this.returns.get(func) ?? NO_VARIABLES;
  }

  /** The caller's locals that must outlast the call. */
  localsAcross(call: StatementOf<"call">): Cell[] {
    return this.after(call)
      .keys()
      .filter(isLocal)
      .filter((cell) => cell !== call.cell);
  }

  /** The locals to save round the call, on a target that gives each local one fixed place. */
  savedAcross(caller: Func, call: StatementOf<"call">): Cell[] {
    return this.calls.isRecursiveCall(caller, call.callee) ? this.localsAcross(call) : [];
  }

  private flow(body: Body, after: VariableSet, record: boolean): VariableSet {
    let live = after;
    const note = (variable: Variable): void => {
      live = live.with(variable, true);
    };
    for (let index = body.length - 1; index >= 0; index--) {
      const statement = body[index];
      if (record) this.afters.set(statement, live);
      if (!(record && this.skipDeadSets && statement.kind === "set" && !live.has(statement.cell))) {
        live = this.through(statement, live, record);
        forEachRead(statement, note);
      }
      if (record) this.befores.set(statement, live);
    }
    return live;
  }

  /** What is live once the statement has read its operands. */
  private through(statement: Statement, after: VariableSet, record: boolean): VariableSet {
    switch (statement.kind) {
      case "if":
        return this.flow(statement.yes, after, record).union(this.flow(statement.no, after, record));
      case "block":
        this.atExit.set(statement.label, after);
        return this.flow(statement.body, after, record);
      case "loop":
      case "each":
        return this.throughLoop(statement, after, record);
      case "exit":
        return known(this.atExit.get(statement.label));
      case "return":
        return this.returning;
      case "halt":
      case "fault":
        return NO_VARIABLES;
    }
    let live = after;
    for (const cell of cellsSetBy(statement)) live = live.without(cell);
    if ("array" in statement && replacesArray(statement)) return live.without(statement.array);
    if (statement.kind !== "call") return live;
    if (record) this.noteReturn(statement.callee, live);
    return live.union(known(this.exposed.get(statement.callee)));
  }

  /** What is live only through the way back is live at the head anyway, so one trial pass finds it all. */
  private throughLoop(loop: StatementOf<"loop" | "each">, after: VariableSet, record: boolean): VariableSet {
    this.atExit.set(loop.label, after);
    const leaving = loop.kind === "each" ? after.with(loop.array, true) : NO_VARIABLES;
    let again = this.flow(loop.body, leaving, false);
    if (loop.kind === "each") again = again.without(loop.cell).union(leaving);
    if (record) this.heads.set(loop, this.flow(loop.body, again, true));
    return again;
  }

  /** Only what the callee names matters to it. The caller's locals must never seem to be its own. */
  private noteReturn(callee: Func, live: VariableSet): void {
    const { reads, writes } = this.calls.effectsOf(callee);
    const shared = live.intersection(reads.union(writes), (value) => value);
    this.returns.set(callee, this.atReturn(callee).union(shared));
  }
}

function known(live: VariableSet | undefined): VariableSet {
  if (!live) throw new Error("liveness was asked about code that it has not seen");
  return live;
}
