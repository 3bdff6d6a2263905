/** What a loop only adds to, such as tallies and arrays that it fills, is bounded by its number of iterations. */
import { isCellExpr, rangeOf } from "../expr.ts";
import { obtain } from "../obtain.ts";
import { BINARY, UNARY } from "../ops.ts";
import type { Body, Statement } from "../program.ts";
import { exactly, fitsInt, type Range, spanning, UNBOUNDED, union } from "../range.ts";
import { bodiesOf } from "../walk.ts";
import type { CallGraph } from "./call-graph.ts";
import { countedLoop, exitsTo } from "./counted-loop.ts";
import type { Loop } from "./forward-flow.ts";
import { type Bounds, declaredRange } from "./interval-flow.ts";
import { forEachWrite, NO_VARIABLES, type Variable, type VariableSet } from "./variables.ts";

export interface TripBounds {
  readonly atHead: ReadonlyMap<Variable, Range>;
  /** Where the loop's own label is left. */
  readonly atExit: ReadonlyMap<Variable, Range>;
}

/** What one whole iteration adds to each cell and length that the loop changes only by adding. */
export type Increments = ReadonlyMap<Variable, Range>;

interface Changes {
  readonly whole: Increments;
  /** The same for an iteration that may be left at any point. */
  readonly partial: Increments;
  /** What the loop changes in other ways. */
  readonly others: VariableSet;
}

export class TripCounts {
  private readonly changes = new Map<Loop, Changes>();

  constructor(private readonly calls: CallGraph) {}

  boundsOf(loop: Loop, entry: Bounds): TripBounds {
    const bounds = { atHead: new Map<Variable, Range>(), atExit: new Map<Variable, Range>() };
    const trips = this.tripsOf(loop, entry);
    if (!fitsInt(trips)) return bounds;
    const whole = loop.kind === "loop" && !exitsTo(loop.body.slice(1), loop.label);
    // An `each` is at its head only when an iteration is to come.
    const before = loop.kind === "each" ? trips.max - 1 : trips.max;
    for (const [variable, increment] of this.incrementsOf(loop)) {
      const start = entry.get(variable);
      if (!start) continue;
      bounds.atHead.set(variable, sum(start, times(spanning(0, before), increment)));
      if (whole) bounds.atExit.set(variable, sum(start, times(trips, increment)));
    }
    return bounds;
  }

  incrementsOf(loop: Loop): Increments {
    return this.changesOf(loop).whole;
  }

  private changesOf(loop: Loop): Changes {
    return obtain(this.changes, loop, () => this.findChanges(loop));
  }

  private tripsOf(loop: Loop, entry?: Bounds): Range {
    const known = (variable: Variable): Range => entry?.get(variable) ?? declaredRange(variable);
    if (loop.kind === "each") return known(loop.array);
    const counted = countedLoop(loop, this.calls);
    if (!counted) return { ...UNBOUNDED, min: 0 };
    const [start, limit] = [known(counted.counter), rangeOf(counted.limit)];
    const [low, high] = counted.step > 0 ? [start, limit] : [limit, start];
    const extra = counted.inclusive ? 1 : 0;
    return { min: Math.max(0, high.min - low.max + extra), max: Math.max(0, high.max - low.min + extra) };
  }

  private findChanges(loop: Loop): Changes {
    const whole = new Map<Variable, Range>();
    const partial = new Map<Variable, Range>();
    let others = loop.kind === "each" ? NO_VARIABLES.with(loop.cell, true) : NO_VARIABLES;
    const note = (variable: Variable, increment: Range, always: boolean): void => {
      const optional = union(increment, exactly(0));
      whole.set(variable, sum(whole.get(variable) ?? exactly(0), always ? increment : optional));
      partial.set(variable, sum(partial.get(variable) ?? exactly(0), optional));
    };
    const visit = (body: Body, always: boolean): void => {
      for (const statement of body) {
        if (statement.kind === "call") others = others.union(this.calls.effectsOfBody([statement]).assigns);
        else if (statement.kind === "loop" || statement.kind === "each") {
          const inner = this.changesOf(statement);
          const trips = spanning(0, this.tripsOf(statement).max);
          for (const [variable, increment] of inner.partial) note(variable, times(trips, increment), false);
          others = others.union(inner.others);
        } else {
          for (const inner of bodiesOf(statement)) visit(inner, false);
          forEachWrite(statement, (variable) => {
            const increment = incrementBy(statement, variable);
            if (increment) note(variable, increment, always);
            else others = others.with(variable, true);
          });
        }
      }
    };
    visit(loop.body, true);
    for (const variable of whole.keys()) {
      if (others.has(variable)) for (const increments of [whole, partial]) increments.delete(variable);
    }
    return { whole, partial, others };
  }
}

function sum(a: Range, b: Range): Range {
  return BINARY.add.range(a, b, true);
}

function times(a: Range, b: Range): Range {
  return BINARY.mul.range(a, b, true);
}

function incrementBy(statement: Statement, variable: Variable): Range | undefined {
  if (statement.kind === "push") return exactly(1);
  if (statement.kind === "pop") return variable === statement.array ? exactly(-1) : undefined;
  if (statement.kind === "store") return exactly(0);
  if (statement.kind === "extend") return exactly(statement.values.length);
  if (statement.kind !== "set" || statement.value.kind !== "binary") return undefined;
  const { op, left, right } = statement.value;
  if (!isCellExpr(left, statement.cell) || (op !== "add" && op !== "sub")) return undefined;
  return op === "add" ? rangeOf(right) : UNARY.neg.range(rangeOf(right), true);
}
