/** Last touches for the back ends: no range annotation that says nothing, and a test for zero where that is the same. */
import { likely, rangeOf, withoutRange } from "../expr.ts";
import { BINARY, isComparison } from "../ops.ts";
import type { Expr, Program } from "../program.ts";
import { isWithin } from "../range.ts";
import { mapExprs, rewriteExpr } from "../walk.ts";
import { combine } from "./fold.ts";
import { rewriteProgram } from "./rewrite.ts";

export function tidyAnnotations(program: Program): boolean {
  return rewriteProgram(program, (statement) => mapExprs(statement, (root) => rewriteExpr(root, tidied)));
}

function tidied(expr: Expr): Expr {
  const bare = withoutRange(expr);
  if (expr.range && !isWithin(rangeOf(bare), expr.range)) return expr;
  if (bare.kind !== "binary" || !isComparison(bare.op) || bare.right.kind !== "const") return bare;
  const { op, left, right } = bare;
  const { min, max } = rangeOf(left);
  if (min !== 0 || max === 0) return bare;
  const [atZero, atOne, atMost] = [0, 1, max].map((value) => BINARY[op].apply(value, right.value));
  const isOrder = op !== "eq" && op !== "ne";
  if (atZero === atOne || atOne !== atMost || !(isOrder || max === 1)) return bare;
  return likely(combine(atZero ? "eq" : "ne", left, 0), expr.chance);
}
