/**
 * A default build may compute with integers of any length, on a machine whose integers do not wrap. It then needs
 * no test for overflow.
 */
import { opened } from "../exact.ts";
import { exact } from "../expr.ts";
import type { Expr, Program, Statement } from "../program.ts";
import { clamp, fitsInt, INT, type Range } from "../range.ts";
import { arraysOf, cellsIn, functionsOf, mapExprs, rewriteExpr } from "../walk.ts";
import { rewriteProgram } from "./rewrite.ts";

/** Changes a program with `exactRanges` in place. Arithmetic with a range annotation is known to fit. */
export function widenIntegers(program: Program): boolean {
  rewriteProgram(program, (statement) =>
    statement.kind === "if" && statement.avoidsOverflow ? [] : statement,
  );
  changeRanges(program, opened);
  return changeCode(
    program,
    (expr) => (expr.range ? expr : exact(expr)),
    (read) => (read.what === "int" ? { ...read, what: "exact_int" } : read),
  );
}

/** Changes the program in place, so that to leave 32 bits is a fault everywhere. */
export function narrowIntegers(program: Program): boolean {
  changeRanges(program, (range) => clamp(range, INT));
  return changeCode(
    program,
    (expr) => {
      if (!expr.exact && fitsInt(expr.range ?? INT)) return expr;
      return { ...expr, exact: undefined, range: expr.range && clamp(expr.range, INT) };
    },
    (read) => (read.what === "exact_int" || read.what === "valid_int" ? { ...read, what: "int" } : read),
  );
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
): boolean {
  return rewriteProgram(program, (statement) =>
    statement.kind === "read"
      ? changeRead(statement)
      : mapExprs(statement, (root) => rewriteExpr(root, changeExpr)),
  );
}
