/**
 * Before everything that can fault comes a test that cannot, and a `fault` statement. The tests are in the
 * evaluator's order. Range analysis and value numbering later drop those that can never hold.
 */
import { CallGraph } from "../analysis/call-graph.ts";
import type { Builder } from "../builder.ts";
import { binary, lengthOf, rangeOf } from "../expr.ts";
import { isArithmetic, isBitOp, SHIFTS } from "../ops.ts";
import { Definitions, eq, ge, named } from "../primitives/definitions.ts";
import { indexLoop } from "../primitives/each.ts";
import { faultIfOutside, faultIfOverflows, readBoundedInt } from "../primitives/overflow.ts";
import type { ArrayVar, Expr, ExprOf, Program, Statement } from "../program.ts";
import { BYTE, contains, fitsInt, INT, UNBOUNDED } from "../range.ts";
import { mapOperands } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { inPlaceOf, lowerExprs, rewriteProgram, withRange } from "./rewrite.ts";

export function checkFaults(program: Program, { target }: PassOptions): boolean {
  const calls = new CallGraph(program);
  rewriteProgram(program, (statement) => {
    if (statement.kind !== "each" || !calls.effectsOfBody(statement.body).writes.has(statement.array)) {
      return statement;
    }
    return inPlaceOf(statement, (b) => indexLoop(b, statement, true));
  });
  const definitions = new Definitions();
  const lowering = (b: Builder, expr: Expr): Expr =>
    program.exactRanges && expr.range ? expr : checkExpr(b, expr);
  return rewriteProgram(program, (statement) =>
    inPlaceOf(statement, (b) => {
      if (statement.kind === "read" && statement.what === "int" && target.exactIntegers) {
        readBoundedInt(b, definitions, statement.cell);
      } else checkStatement(b, lowerExprs(b, statement, lowering));
    }),
  );
}

function checkStatement(b: Builder, statement: Statement): void {
  if (statement.kind === "store" && !statement.inBounds) {
    b.add({ ...statement, index: checkIndex(b, statement.array, statement.index) });
  } else if (statement.kind === "divmod") {
    const division = {
      ...binary("div", statement.left, statement.right),
      exact: !fitsInt(statement.quotient.range),
    };
    const { left, right } = checkExpr(b, division) as ExprOf<"binary">;
    b.add({ ...statement, left, right });
  } else {
    if (statement.kind === "pop" && !statement.inBounds) b.faultIf(eq(lengthOf(statement.array), 0), "empty");
    b.add(statement);
  }
}

function checkExpr(b: Builder, expr: Expr): Expr {
  if (expr.kind === "load" && !expr.inBounds)
    return { ...expr, index: checkIndex(b, expr.array, expr.index) };
  if (expr.kind === "unary" && expr.op === "to_char") {
    return { ...expr, operand: faultIfOutside(b, expr.operand, BYTE, "char") };
  }
  if (expr.kind === "binary" && isBitOp(expr.op)) return checkBits(b, expr);
  if ((expr.kind !== "binary" && expr.kind !== "unary") || !isArithmetic(expr.op)) return expr;
  const divides = expr.kind === "binary" && (expr.op === "div" || expr.op === "rem");
  let checked: Expr = expr;
  if (divides && contains(rangeOf(expr.right), 0)) {
    checked = { ...expr, right: named(b, expr.right) };
    b.faultIf(eq(checked.right, 0), "division by zero");
  }
  // A remainder faults where its quotient does.
  const result = (operation: Expr): Expr =>
    ({ ...operation, ...(divides && { op: "div" }), exact: true, range: undefined }) as Expr;
  if (expr.exact || fitsInt(rangeOf(result(checked)))) return checked;
  checked = mapOperands(checked, (operand) => named(b, operand));
  faultIfOverflows(b, result(checked));
  return checked;
}

/** The bits of an exact value beyond the 32nd would be lost. */
function checkBits(b: Builder, expr: ExprOf<"binary">): Expr {
  const fitted = (operand: Expr): Expr => {
    if (fitsInt(rangeOf(operand))) return operand;
    const value = named(b, operand);
    faultIfOverflows(b, value);
    return withRange(value, INT);
  };
  const left = fitted(expr.left);
  const shifts = expr.op === "shl" || expr.op === "shr";
  return {
    ...expr,
    left,
    right: shifts ? faultIfOutside(b, expr.right, SHIFTS, "shift") : fitted(expr.right),
  };
}

function checkIndex(b: Builder, array: ArrayVar, expr: Expr): Expr {
  const index = faultIfOutside(b, named(b, expr), { ...UNBOUNDED, min: 0 }, "index");
  b.faultIf(ge(index, lengthOf(array)), "index");
  return index;
}
