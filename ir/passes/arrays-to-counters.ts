/** An array whose elements are never read becomes a cell that holds its length. */
import { arrayUses } from "../analysis/array-uses.ts";
import type { Builder } from "../builder.ts";
import { lengthRange, rangeOf, toExpr } from "../expr.ts";
import { add, gt, le, sub } from "../primitives/definitions.ts";
import { forEachLineByte } from "../primitives/input.ts";
import type { ArrayVar, Cell, Expr, Program, Statement } from "../program.ts";
import { INT_MAX } from "../range.ts";
import { functionsOf, mapExprs, rewriteExpr, walkExprs } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { inPlaceOf, rewriteProgram, withRange } from "./rewrite.ts";

export function arraysToCounters(program: Program, { target, unchecked }: PassOptions): boolean {
  const functions = functionsOf(program);
  const read = new Set<Cell>();
  for (const func of functions) walkExprs(func.body, (expr) => expr.kind === "cell" && read.add(expr.cell));
  const counters = new Map<ArrayVar, Cell>();
  for (const [array, { statements, loads }] of arrayUses(functions)) {
    const takes = (statement: Statement): boolean =>
      "cell" in statement && !!statement.cell && read.has(statement.cell);
    if (loads > 0 || statements.some((statement) => statement.kind === "push_int" || takes(statement)))
      continue;
    counters.set(array, { name: `${array.name}_length`, range: lengthRange(array), global: true });
  }
  if (counters.size === 0) return false;
  // With no array to fill the memory, a count could pass 32 bits.
  const guarded = !unchecked && !target.exactIntegers;
  const counted = (expr: Expr): Expr => {
    const counter = expr.kind === "length" && counters.get(expr.array);
    return counter ? withRange(toExpr(counter), rangeOf(expr)) : expr;
  };
  return rewriteProgram(program, (original) => {
    const statement = mapExprs(original, (root) => rewriteExpr(root, counted));
    const counter = "array" in statement && counters.get(statement.array);
    return counter ? inPlaceOf(statement, (b) => count(b, statement, counter, guarded)) : statement;
  });
}

function count(b: Builder, statement: Statement, counter: Cell, guarded: boolean): void {
  const grow = (by: number): void => {
    if (guarded && counter.range.max === INT_MAX) b.faultIf(gt(counter, INT_MAX - by), "out of memory");
    b.set(counter, add(counter, by));
  };
  if (statement.kind === "clear" || statement.kind === "read_line") b.set(counter, 0);
  if (statement.kind === "read_line") forEachLineByte(b, () => grow(1));
  else if (statement.kind === "push") grow(1);
  else if (statement.kind === "extend") grow(statement.values.length);
  else if (statement.kind === "pop") b.set(counter, sub(counter, 1));
  else if (statement.kind === "each") {
    const left = b.let("left", counter, counter.range);
    const body = b.capture(() => {
      b.exitIf(le(left, 0), statement.label);
      b.set(left, sub(left, 1));
      b.append(statement.body);
    });
    b.add({ kind: "loop", label: statement.label, body });
  }
}
