/**
 * The same program with integers of any length. A default build may compute that one, on a machine whose
 * integers do not wrap, and so needs no test for overflow.
 */
import { exact, rangeOf } from "./expr.ts";
import { BINARY, UNARY } from "./ops.ts";
import type { Expr, Program, Statement } from "./program.ts";
import { clamp, fitsInt, INT, INT_MAX, INT_MIN, type Range, UNBOUNDED } from "./range.ts";
import { arraysOf, cellsIn, functionsOf, mapExprs, rewriteBody, rewriteExpr } from "./walk.ts";

/** The range to declare for a cell that takes this value, in a program with `exactRanges`. */
export function declarableRange(expr: Expr): Range {
  return clamp(exactRange(expr), INT);
}

/** Changes a program with `exactRanges` in place. Arithmetic with a range annotation is known to fit. */
export function widenIntegers(program: Program): void {
  for (const func of functionsOf(program)) {
    func.body = rewriteBody(func.body, (statement) =>
      statement.kind === "if" && statement.avoidsOverflow ? [] : statement,
    );
  }
  changeRanges(program, opened);
  changeCode(
    program,
    (expr) => (expr.range ? expr : exact(expr)),
    (read) => (read.what === "int" ? { ...read, what: "exact_int" } : read),
  );
}

/** Changes the program in place, so that to leave 32 bits is a fault everywhere. */
export function narrowIntegers(program: Program): void {
  changeRanges(program, (range) => clamp(range, INT));
  changeCode(
    program,
    (expr) => {
      if (!expr.exact && fitsInt(expr.range ?? INT)) return expr;
      return { ...expr, exact: undefined, range: expr.range && clamp(expr.range, INT) };
    },
    (read) => (read.what === "exact_int" || read.what === "valid_int" ? { ...read, what: "int" } : read),
  );
}

function exactRange(expr: Expr): Range {
  if (expr.range || expr.kind === "const" || expr.kind === "length") return rangeOf(expr);
  if (expr.kind === "unary") return UNARY[expr.op].range(exactRange(expr.operand), true);
  if (expr.kind === "binary")
    return BINARY[expr.op].range(exactRange(expr.left), exactRange(expr.right), true);
  return opened(rangeOf(expr));
}

function opened({ min, max }: Range): Range {
  return { min: min === INT_MIN ? UNBOUNDED.min : min, max: max === INT_MAX ? UNBOUNDED.max : max };
}

function changeRanges(program: Program, change: (range: Range) => Range): void {
  for (const array of arraysOf(program)) array.range = change(array.range);
  for (const func of functionsOf(program)) {
    func.result &&= change(func.result);
    for (const cell of cellsIn(func.body, new Set(func.params))) cell.range = change(cell.range);
  }
}

function changeCode(
  program: Program,
  changeExpr: (expr: Expr) => Expr,
  changeRead: (read: Statement & { kind: "read" }) => Statement,
): void {
  for (const func of functionsOf(program)) {
    func.body = rewriteBody(func.body, (statement) =>
      statement.kind === "read"
        ? changeRead(statement)
        : mapExprs(statement, (root) => rewriteExpr(root, changeExpr)),
    );
  }
}
