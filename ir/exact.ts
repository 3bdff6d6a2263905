/** Ranges that hold even where values may leave 32 bits. An end of `int` then stands for no bound. */
import { rangeOf } from "./expr.ts";
import { BINARY, UNARY } from "./ops.ts";
import type { Expr } from "./program.ts";
import { clamp, INT, INT_MAX, INT_MIN, type Range, UNBOUNDED } from "./range.ts";

/** The range to declare for a cell that takes this value, in a program with `exactRanges`. */
export function declarableRange(expr: Expr): Range {
  return clamp(exactRange(expr), INT);
}

function exactRange(expr: Expr): Range {
  if (expr.range || expr.kind === "const" || expr.kind === "length") return rangeOf(expr);
  if (expr.kind === "unary") return UNARY[expr.op].range(exactRange(expr.operand), true);
  if (expr.kind === "binary")
    return BINARY[expr.op].range(exactRange(expr.left), exactRange(expr.right), true);
  return opened(rangeOf(expr));
}

export function opened({ min, max }: Range): Range {
  return { min: min === INT_MIN ? UNBOUNDED.min : min, max: max === INT_MAX ? UNBOUNDED.max : max };
}
