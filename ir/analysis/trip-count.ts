/** A loop with a known most number of turns bounds what it only adds to: tallies, and arrays that it fills. */
import { isCellExpr, rangeOf } from "../expr.ts";
import { BINARY, UNARY } from "../ops.ts";
import type { Body, Statement } from "../program.ts";
import { exactly, fitsInt, type Range, spanning, union } from "../range.ts";
import { bodiesOf } from "../walk.ts";
import type { CallGraph } from "./call-graph.ts";
import { countedLoop, exitsTo } from "./counted-loop.ts";
import type { Loop } from "./forward-flow.ts";
import { type Bounds, declaredRange } from "./interval-flow.ts";
import { forEachWrite, NO_VARIABLES, type Variable } from "./variables.ts";

export interface TripBounds {
  readonly atHead: ReadonlyMap<Variable, Range>;
  /** Where the loop's own label is left. */
  readonly atExit: ReadonlyMap<Variable, Range>;
}

export function tripBounds(loop: Loop, entry: Bounds, calls: CallGraph): TripBounds {
  const bounds = { atHead: new Map<Variable, Range>(), atExit: new Map<Variable, Range>() };
  const trips = tripsOf(loop, entry, calls);
  if (!trips || !fitsInt(trips)) return bounds;
  const whole = loop.kind === "loop" && !exitsTo(loop.body.slice(1), loop.label);
  // An `each` is at its head only when a turn is to come.
  const before = loop.kind === "each" ? trips.max - 1 : trips.max;
  for (const [variable, change] of changesInTurn(loop, calls)) {
    const start = entry.get(variable);
    if (!start) continue;
    const after = (least: number, most: number): Range => {
      return BINARY.add.range(start, BINARY.mul.range(spanning(least, most), change, true), true);
    };
    bounds.atHead.set(variable, after(0, before));
    if (whole) bounds.atExit.set(variable, after(trips.min, trips.max));
  }
  return bounds;
}

function tripsOf(loop: Loop, entry: Bounds, calls: CallGraph): Range | undefined {
  const known = (variable: Variable): Range => entry.get(variable) ?? declaredRange(variable);
  if (loop.kind === "each") return known(loop.array);
  const counted = countedLoop(loop, calls);
  if (!counted) return undefined;
  const [start, limit] = [known(counted.counter), rangeOf(counted.limit)];
  const [low, high] = counted.step > 0 ? [start, limit] : [limit, start];
  const extra = counted.inclusive ? 1 : 0;
  return { min: Math.max(0, high.min - low.max + extra), max: Math.max(0, high.max - low.min + extra) };
}

/** What one whole turn adds to each variable that the loop changes only by adding. */
function changesInTurn(loop: Loop, calls: CallGraph): Map<Variable, Range> {
  const changes = new Map<Variable, Range>();
  let others = loop.kind === "each" ? NO_VARIABLES.with(loop.cell, true) : NO_VARIABLES;
  const visit = (body: Body, always: boolean): void => {
    for (const statement of body) {
      if (statement.kind === "loop" || statement.kind === "each" || statement.kind === "call") {
        others = others.union(calls.effectsOfBody([statement]).writes);
        continue;
      }
      for (const inner of bodiesOf(statement)) visit(inner, false);
      forEachWrite(statement, (variable) => {
        const change = changeBy(statement);
        if (!change) others = others.with(variable, true);
        else {
          const total = changes.get(variable) ?? exactly(0);
          changes.set(variable, BINARY.add.range(total, always ? change : union(change, exactly(0)), true));
        }
      });
    }
  };
  visit(loop.body, true);
  for (const variable of changes.keys()) if (others.has(variable)) changes.delete(variable);
  return changes;
}

function changeBy(statement: Statement): Range | undefined {
  if (statement.kind === "push") return exactly(1);
  if (statement.kind === "pop") return statement.cell ? undefined : exactly(-1);
  if (statement.kind === "store") return exactly(0);
  if (statement.kind === "extend") return exactly(statement.values.length);
  if (statement.kind !== "set" || statement.value.kind !== "binary") return undefined;
  const { op, left, right } = statement.value;
  if (!isCellExpr(left, statement.cell) || (op !== "add" && op !== "sub")) return undefined;
  return op === "add" ? rangeOf(right) : UNARY.neg.range(rangeOf(right), true);
}
