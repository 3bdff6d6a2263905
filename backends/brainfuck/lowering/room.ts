/**
 * Beside arrays, or on a ring, there are only so many frames. So a number that is kept in a variable or an array
 * is tested, and one that is far outside 32 bits is the fault `overflow`.
 */
import type { Builder } from "../../../ir/builder.ts";
import { exact, rangeOf, toExpr } from "../../../ir/expr.ts";
import { inPlaceOf, rewriteProgram } from "../../../ir/passes/rewrite.ts";
import { div, ne } from "../../../ir/primitives/definitions.ts";
import type { Cell, Expr, Program } from "../../../ir/program.ts";
import { magnitude } from "../../../ir/range.ts";
import { functionsOf, mapExprs, walkExprs } from "../../../ir/walk.ts";

/**
 * A sum with a number up to this is not tested. It would take over 10^8 of them to pass the one digit that is
 * left to spare, and even then the pointer would leave the tape, rather than a wrong value be kept. On a ring
 * it would not, so there every sum is tested.
 */
const SMALL_STEP = 255;

/** A number with more digits than this is a fault. */
export function mostDigits(radix: number): number {
  return Math.ceil(Math.log(2 ** 33) / Math.log(radix));
}

export function checkRoom(program: Program, radix: number, onRing: boolean): void {
  const digits = mostDigits(radix);
  const mayOutgrow = (expr: Expr): boolean => {
    if (magnitude(rangeOf(expr)) < radix ** digits) return false;
    if (expr.kind === "unary") return mayOutgrow(expr.operand);
    if (expr.kind !== "binary") return false;
    const { op, left, right } = expr;
    if (op === "div") return mayOutgrow(left);
    if (op === "rem") return mayOutgrow(left) && mayOutgrow(right);
    const isStep = (step: Expr, from: Expr): boolean =>
      !onRing && magnitude(rangeOf(step)) <= SMALL_STEP && !mayOutgrow(from);
    return op === "mul" || !(isStep(right, left) || isStep(left, right));
  };
  // A constant has only 32 bits, so the power of the radix comes in two factors.
  const check = (b: Builder, cell: Cell): void =>
    b.faultIf(ne(exact(div(exact(div(cell, radix ** 5)), radix ** (digits - 5))), 0), "overflow");
  rewriteProgram(program, (statement) => {
    if (statement.kind === "if" || statement.kind === "write_int") return statement;
    return inPlaceOf(statement, (b) => {
      if (statement.kind === "set") {
        b.add(statement);
        if (mayOutgrow(statement.value) && magnitude(statement.cell.range) >= radix ** digits)
          check(b, statement.cell);
        return;
      }
      const checked = (expr: Expr): Expr => {
        if (!mayOutgrow(expr)) return expr;
        const cell = b.let("value", expr, rangeOf(expr));
        check(b, cell);
        return toExpr(cell);
      };
      b.add(mapExprs(statement, checked));
    });
  });
}

/** The most digits that a lane can hold at any time, once `checkRoom` has run. */
export function digitsNeeded(program: Program, radix: number): number {
  const kept = mostDigits(radix) + 1;
  const digitsOf = (expr: Expr): number => {
    const byRange = Math.ceil(Math.log(magnitude(rangeOf(expr)) + 1) / Math.log(radix));
    if (expr.kind === "unary") return Math.min(byRange, digitsOf(expr.operand));
    if (expr.kind !== "binary") return Math.min(byRange, kept);
    const [left, right] = [digitsOf(expr.left), digitsOf(expr.right)];
    if (expr.op === "div" || expr.op === "rem") return Math.min(byRange, left);
    return Math.min(byRange, expr.op === "mul" ? left + right : Math.max(left, right) + 1);
  };
  // One more for a minus sign on its way to an array, for the remainder inside a division, or for printing in decimal.
  let most = 11;
  for (const { body } of functionsOf(program)) {
    walkExprs(body, (expr) => {
      most = Math.max(most, digitsOf(expr) + 1);
    });
  }
  return radix === 10 ? most : Math.ceil(most * Math.log10(radix));
}
