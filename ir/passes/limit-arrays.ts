/**
 * For a target with a fixed room for each array: whatever would lengthen one past it is a fault, even in an unchecked build.
 * Only then does the room become the array's `maxLength`. Earlier that would be false, since an array that another
 * pass removes has no limit.
 */

import { lengthOf, lengthRange, toExpr } from "../expr.ts";
import { gt } from "../primitives/definitions.ts";
import type { Expr, Program } from "../program.ts";
import { INT_MAX } from "../range.ts";
import { arraysOf, mapExprs, rewriteExpr } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { inPlaceOf, rewriteProgram } from "./rewrite.ts";

/** Gives `room` its value, before any pass folds it. */
export function stateRoom(program: Program, { target: { capacity = INT_MAX } }: PassOptions): boolean {
  const stated = (expr: Expr): Expr => (expr.kind === "const" && expr.isRoom ? toExpr(capacity) : expr);
  return rewriteProgram(program, (statement) => mapExprs(statement, (root) => rewriteExpr(root, stated)));
}

export function limitArrays(program: Program, { target: { capacity } }: PassOptions): boolean {
  if (capacity === undefined) return false;
  const limited = new Set(arraysOf(program).filter((array) => lengthRange(array).max > capacity));
  const changed = rewriteProgram(program, (statement) => {
    if ((statement.kind !== "push" && statement.kind !== "extend") || !limited.has(statement.array))
      return statement;
    const count = statement.kind === "push" ? 1 : statement.values.length;
    return inPlaceOf(statement, (b) => {
      b.faultIf(gt(lengthOf(statement.array), capacity - count), "out of memory");
      b.append([statement]);
    });
  });
  for (const array of limited) array.maxLength = capacity;
  return changed;
}
