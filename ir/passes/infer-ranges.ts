/**
 * Range analysis over the whole program. It tightens the ranges of cells, arrays, results and expressions.
 * Constant propagation falls out of it: a value with one possibility becomes a constant, and code that no
 * value reaches goes. Globals and arrays must be set explicitly before use (`start-state.ts`).
 */
import { CallGraph } from "../analysis/call-graph.ts";
import type { Branch, Loop, Simple } from "../analysis/forward-flow.ts";
import { type Bounds, declaredRange, IntervalFlow } from "../analysis/interval-flow.ts";
import { PersistentMap } from "../analysis/persistent-map.ts";
import { Summaries, widened } from "../analysis/range-summaries.ts";
import { TripCounts } from "../analysis/trip-count.ts";
import { isCell, isLocal, type Variable } from "../analysis/variables.ts";
import { lengthRange } from "../expr.ts";
import { obtain } from "../obtain.ts";
import { BINARY, READ_RANGES } from "../ops.ts";
import { MINUS, NINE, ZERO } from "../primitives/input.ts";
import type { ArrayVar, Body, Cell, Expr, Func, Program, Statement, StatementOf } from "../program.ts";
import { BYTE, clamp, exactly, INT, intersection, magnitude, type Range, union } from "../range.ts";
import { bodiesOf, mapExprs } from "../walk.ts";
import { changeBodies } from "./rewrite.ts";

/** Rounds over the functions before the summaries are given up for what is declared. */
const MOST_ROUNDS = 10;
/** For so many iterations a growing bound widens only to a value that it is compared with. After the most, it is dropped. */
const CAREFUL_ITERATIONS = 6;
const MOST_ITERATIONS = 14;
/** A loop with a deeper nest of loops inside is not iterated, since the work multiplies with each level. */
const MOST_NESTING = 6;
/** How many statements may be open, in all the functions that are being analysed inside each other. */
const MOST_DEPTH = 200;

/** How many globals and arrays are followed into one function. */
const MOST_STEADY = 32;

const NOTHING_KNOWN: Bounds = new PersistentMap();
const LINE_BYTE: Range = { min: 1, max: BYTE.max };

/** What the analysis knew along the way, by the statements that it left. */
export interface Findings {
  /** Whether it changed any code, beside the ranges. */
  readonly changed: boolean;
  /** For an `exit`, this is where it leaves. */
  readonly after: Map<Statement, Bounds>;
  /** What holds at the start of each side of an `if`. */
  readonly sides: Map<Statement, Branch<Bounds>>;
  /** The value that the condition must have, if there is only one. */
  decide(condition: Expr, state: Bounds): boolean | undefined;
}

export function inferRanges(program: Program): boolean {
  return findRanges(program).changed;
}

export function findRanges(program: Program): Findings {
  const analysis = new ProgramRanges(program);
  analysis.solve();
  const changed = analysis.apply();
  const judge = new FunctionRanges(analysis, program.main);
  return {
    changed,
    after: analysis.after,
    sides: analysis.sides,
    decide: (test, state) => judge.decide(test, state),
  };
}

class ProgramRanges {
  readonly calls: CallGraph;
  readonly trips: TripCounts;
  readonly stale = new Set<Func>();
  /** By cell, by array for its length, and by function for its result. */
  readonly values = new Summaries(this.stale);
  readonly elements = new Summaries(this.stale);
  readonly after = new Map<Statement, Bounds>();
  readonly sides = new Map<Statement, Branch<Bounds>>();
  gaveUp = false;
  depth = 0;
  private readonly open = new Set<Func>();
  private readonly steady = new Map<Func, ReadonlyMap<Variable, object>>();
  private readonly latest = new Map<Func, FunctionRanges>();

  constructor(program: Program) {
    this.calls = new CallGraph(program);
    this.trips = new TripCounts(this.calls);
    this.stale.add(program.main);
  }

  solve(): void {
    const callersFirst = this.calls.functions.toReversed();
    for (let round = 0; this.stale.size > 0; round++) {
      if (round === MOST_ROUNDS) {
        this.gaveUp = true;
        for (const func of callersFirst) this.stale.add(func);
      }
      for (const func of callersFirst) this.analyse(func);
      if (this.gaveUp) return;
    }
  }

  /**
   * The globals and lengths that the function reads and does not change, each with the key of its summary. They
   * are like parameters: a table that is filled before the first call has its full length there.
   */
  steadyIn(func: Func): ReadonlyMap<Variable, object> {
    return obtain(this.steady, func, () => {
      if (this.calls.callCount(func) === 0) return new Map();
      const { reads, assigns } = this.calls.effectsOf(func);
      return new Map(
        reads
          .minus(assigns)
          .keys()
          .slice(0, MOST_STEADY)
          .map((variable) => [variable, {}]),
      );
    });
  }

  /** Analyses a callee at once where it can, so that one round carries results along a row of calls. */
  enter(func: Func): void {
    if (this.gaveUp || this.open.has(func)) return;
    if (!this.latest.has(func)) this.stale.add(func);
    if (this.depth < MOST_DEPTH) this.analyse(func);
    else this.values.grow(func, func.result ?? INT, func.result ?? INT);
  }

  apply(): boolean {
    const changed = changeBodies(
      [...this.latest.keys()],
      (func) => this.latest.get(func)?.result ?? func.body,
    );
    const values = new Map<Variable | Func, Range>();
    const elements = new Map<ArrayVar, Range>();
    for (const found of this.latest.values()) {
      for (const [key, range] of found.stored) include(values, key, range);
      for (const [array, range] of found.storedElements) include(elements, array, range);
    }
    for (const [array, range] of elements) array.range = clamp(range, array.range);
    for (const [key, range] of values) {
      if ("body" in key) key.result &&= clamp(range, key.result);
      else if (isCell(key)) key.range = clamp(range, key.range);
      else if (range.max < lengthRange(key).max) key.maxLength = range.max;
    }
    this.gaveUp = true;
    return changed;
  }

  private analyse(func: Func): void {
    if (!this.stale.delete(func)) return;
    const ranges = new FunctionRanges(this, func);
    this.latest.set(func, ranges);
    this.open.add(func);
    ranges.run();
    this.open.delete(func);
  }
}

class FunctionRanges extends IntervalFlow {
  result: Body = [];
  readonly stored = new Map<Variable | Func, Range>();
  readonly storedElements = new Map<ArrayVar, Range>();
  /** Where each inner loop stood when it was last left, so that nested loops do not multiply the work. */
  private heads = new Map<Loop, { head: Bounds; iterations: number }>();

  constructor(
    private readonly whole: ProgramRanges,
    private readonly func: Func,
  ) {
    super();
  }

  run(): void {
    this.recording = true;
    this.state = NOTHING_KNOWN;
    for (const param of this.func.params) {
      const range = this.reached(this.summary(param, param.range));
      this.state = this.state?.with(param, range);
    }
    for (const [variable, key] of this.whole.steadyIn(this.func)) {
      this.restrict(variable, this.reached(this.summary(key, declaredRange(variable))));
    }
    this.result = this.body(this.func.body);
    if (this.state) this.note(this.func, this.func.result ?? INT, INT);
  }

  decide(condition: Expr, state: Bounds): boolean | undefined {
    this.state = state;
    const { yes, no } = this.branch(condition);
    return yes && no ? undefined : yes !== undefined;
  }

  protected anywhere(variable: Variable): Range | undefined {
    return isLocal(variable) ? variable.range : this.summary(variable, declaredRange(variable));
  }

  protected elements(array: ArrayVar): Range | undefined {
    return this.whole.gaveUp ? array.range : this.whole.elements.read(array, this.func);
  }

  protected override statement(statement: Statement): Statement | Body {
    const before = this.state;
    this.whole.depth++;
    const result = super.statement(statement);
    this.whole.depth--;
    const after = statement.kind === "exit" ? before : this.state;
    if (this.recording && after && "kind" in result) this.whole.after.set(result, after);
    return result;
  }

  protected override choose(statement: StatementOf<"if">, branch: Branch<Bounds>): Statement | Body {
    const result = super.choose(statement, branch);
    if (this.recording && "kind" in result) this.whole.sides.set(result, branch);
    return result;
  }

  protected repeat(loop: Loop): Statement | Body {
    const entry = this.state as Bounds;
    const length = loop.kind === "each" ? this.boundsOf(loop.array) : undefined;
    if (length?.max === 0) return [];
    if (!this.recording) {
      const back = this.settle(loop, entry);
      this.state = length && (length.min > 0 ? back : this.join(entry, back));
      return loop;
    }
    this.state = this.headOf(loop, entry);
    const trips = this.whole.trips.boundsOf(loop, entry);
    for (const [variable, range] of trips.atHead) this.restrict(variable, range);
    const body = this.iterate(loop);
    this.state = length && (length.min > 0 ? this.state : this.join(entry, this.state));
    if (trips.atExit.size > 0) {
      const end = this.state;
      this.state = this.exits.get(loop.label);
      for (const [variable, range] of trips.atExit) this.restrict(variable, range);
      this.exits.set(loop.label, this.state);
      this.state = end;
    }
    return body === loop.body ? loop : { ...loop, body };
  }

  private headOf(loop: Loop, entry: Bounds): Bounds | undefined {
    if (nestsDeeper(loop.body, MOST_NESTING))
      return entry.minus(this.whole.calls.effectsOfBody([loop]).assigns);
    const { exits } = this;
    this.exits = new Map();
    this.heads = new Map();
    this.recording = false;
    const head = this.join(entry, this.settle(loop, entry));
    this.recording = true;
    this.exits = exits;
    return head;
  }

  /** Iterates to a fixed point at the head, and gives what holds at the end of an iteration. */
  private settle(loop: Loop, entry: Bounds): Bounds | undefined {
    const known = this.heads.get(loop);
    let head = known ? this.merge(entry, known.head) : entry;
    for (let iterations = known?.iterations ?? 0; ; iterations++) {
      this.state = head;
      this.iterate(loop);
      const back = this.state as Bounds | undefined;
      const grow = (old: Range, next: Range, variable: Variable): Range => {
        if (iterations === 0) return union(old, next);
        const stops = iterations < CAREFUL_ITERATIONS ? this.limits.get(variable) : undefined;
        return widened(old, next, declaredRange(variable), stops ?? []);
      };
      const next = back ? head.intersection(back, grow) : head;
      if (next === head) {
        this.heads.set(loop, { head, iterations });
        return back;
      }
      head = iterations < MOST_ITERATIONS ? next : next.minus(this.whole.calls.effectsOfBody([loop]).assigns);
    }
  }

  private iterate(loop: Loop): Body {
    if (loop.kind === "each") this.assign(loop.cell, this.reached(this.elements(loop.array)));
    const entered = this.state !== undefined;
    const body = this.body(loop.body);
    return entered ? body : [{ kind: "halt", at: loop.at }];
  }

  protected step(statement: Simple): Statement | Body {
    if (statement.kind === "call") return this.call(statement);
    const result = this.act(statement);
    return this.state ? result : { kind: "halt", at: statement.at };
  }

  private act(statement: Exclude<Simple, { kind: "call" }>): Statement | Body {
    const evaluated = (required?: Range): Statement =>
      mapExprs(statement, (expr) => this.value(expr, required));
    switch (statement.kind) {
      case "set": {
        const result = evaluated(statement.cell.range);
        this.assign(statement.cell, this.range);
        return result;
      }
      case "divmod": {
        const ranges: Range[] = [];
        const result = mapExprs(statement, (expr) => {
          const operand = this.value(expr);
          ranges.push(this.range);
          return operand;
        });
        this.assign(statement.quotient, BINARY.div.range(ranges[0], ranges[1], true));
        this.assign(statement.remainder, BINARY.rem.range(ranges[0], ranges[1]));
        return result;
      }
      case "store": {
        const index = this.index(statement.array, statement.index);
        const value = this.value(statement.value, statement.array.range);
        this.noteElement(statement.array, this.range);
        return index === statement.index && value === statement.value
          ? statement
          : { ...statement, index, value };
      }
      case "push": {
        const result = evaluated(statement.array.range);
        this.noteElement(statement.array, this.range);
        this.resize(statement.array, 1);
        return result;
      }
      case "push_int": {
        const result = evaluated();
        const length = this.boundsOf(statement.array);
        const longest = Number.isFinite(magnitude(this.range)) ? `${-magnitude(this.range)}`.length : INT.max;
        this.noteElement(statement.array, { min: this.range.min < 0 ? MINUS : ZERO, max: NINE });
        this.assign(statement.array, { min: length.min + 1, max: length.max + longest });
        return result;
      }
      case "extend":
        if (statement.values.length === 0) return [];
        this.noteElement(statement.array, statement.values.map(exactly).reduce(union));
        this.resize(statement.array, statement.values.length);
        return statement;
      case "pop":
        this.resize(statement.array, -1);
        if (statement.cell) this.assign(statement.cell, this.reached(this.elements(statement.array)));
        return statement;
      case "clear":
        this.assign(statement.array, exactly(0));
        return statement;
      case "read":
        this.assign(statement.cell, READ_RANGES[statement.what]);
        return statement;
      case "read_line":
        this.noteElement(statement.array, LINE_BYTE);
        this.assign(statement.array, INT);
        return statement;
      case "write_byte":
        return evaluated(BYTE);
      case "return": {
        this.range = INT;
        const result = evaluated(this.func.result);
        this.note(this.func, this.range, this.func.result ?? INT);
        return result;
      }
      default:
        return evaluated();
    }
  }

  private call(statement: StatementOf<"call">): Statement | Body {
    const { callee, cell, at } = statement;
    const ranges: Range[] = [];
    const result = mapExprs(statement, (arg) => {
      const value = this.value(arg, callee.params[ranges.length].range);
      ranges.push(this.range);
      return value;
    });
    if (!this.state) return { kind: "halt", at };
    for (const [index, param] of callee.params.entries()) this.note(param, ranges[index], param.range);
    for (const [variable, key] of this.whole.steadyIn(callee)) {
      const range = this.state.get(variable) ?? this.anywhere(variable) ?? declaredRange(variable);
      this.whole.values.grow(key, range, declaredRange(variable));
    }
    this.whole.enter(callee);
    this.state = this.state.minus(this.whole.calls.effectsOf(callee).assigns);
    const returned = this.reached(this.summary(callee, callee.result ?? INT));
    if (cell) this.assign(cell, returned);
    return this.state ? result : [result, { kind: "halt", at }];
  }

  private resize(array: ArrayVar, change: number): void {
    const { min, max } = this.boundsOf(array);
    this.assign(array, { min: min + change, max: max + change });
  }

  private assign(variable: Variable, value: Range): void {
    const declared = declaredRange(variable);
    const range = this.reached(intersection(value, declared));
    this.state = this.state?.with(variable, range);
    if (!isLocal(variable)) this.note(variable, range, declared);
    else if (this.recording && this.state) include(this.stored, variable, range);
  }

  private summary(key: object, declared: Range): Range | undefined {
    return this.whole.gaveUp ? declared : this.whole.values.read(key, this.func);
  }

  private note(key: Cell | ArrayVar | Func, range: Range, declared: Range): void {
    if (!this.state) return;
    this.whole.values.grow(key, range, declared);
    if (this.recording) include(this.stored, key, range);
  }

  private noteElement(array: ArrayVar, range: Range): void {
    if (!this.state) return;
    this.whole.elements.grow(array, clamp(range, array.range), array.range);
    if (this.recording) include(this.storedElements, array, range);
  }
}

function nestsDeeper(body: Body, loops: number): boolean {
  return body.some((statement) => {
    const left = statement.kind === "loop" || statement.kind === "each" ? loops - 1 : loops;
    return left < 0 || bodiesOf(statement).some((inner) => nestsDeeper(inner, left));
  });
}

function include<Key>(ranges: Map<Key, Range>, key: Key, range: Range): void {
  ranges.set(key, union(ranges.get(key) ?? range, range));
}
