/** Tests for overflow that do not overflow themselves, and divide only numbers of one sign. */
import type { Builder } from "../builder.ts";
import { binary, exact, likely, type Operand, rangeOf, sameExpr, toExpr, unary } from "../expr.ts";
import type { BinaryOp, FaultKind } from "../ops.ts";
import type { Cell, Expr, ExprOf } from "../program.ts";
import {
  BOOL,
  INT,
  INT_MAX,
  INT_MIN,
  isWithin,
  type Range,
  SQUARABLE,
  spanning,
  UNBOUNDED,
} from "../range.ts";
import { mapOperands } from "../walk.ts";
import {
  add,
  all,
  any,
  type Definition,
  type Definitions,
  div,
  eq,
  ge,
  gt,
  lt,
  named,
  ne,
  sub,
} from "./definitions.ts";

/** Gives the value in a form that is cheap to name again. */
export function faultIfOutside(b: Builder, expr: Expr, range: Range, fault: FaultKind): Expr {
  if (isWithin(rangeOf(expr), range)) return expr;
  const value = named(b, expr);
  b.faultIf(isOutside(value, range), fault);
  return value;
}

export function faultIfOverflows(b: Builder, value: Expr): void {
  b.faultIf(unary("overflows", value), "overflow");
}

/** `read int` on a machine with exact integers, which can read the number first and test it afterwards. */
export function readBoundedInt(b: Builder, definitions: Definitions, cell: Cell): void {
  const build = (inner: Builder): void => {
    const number = inner.cell("number", UNBOUNDED);
    inner.read("exact_int", number);
    faultIfOverflows(inner, toExpr(number));
    inner.return(number);
  };
  b.set(cell, definitions.value(b, { name: "read_bounded_int", result: INT, build }));
}

/** Gives back its argument, or faults. For a machine with exact integers. */
export const FITTED: Definition = {
  name: "check_overflow",
  params: { value: UNBOUNDED },
  result: INT,
  build(b, [value]) {
    faultIfOutside(b, toExpr(value), INT, "overflow");
    b.return(value);
  },
};

/** Gives the result of the operator, or faults. */
export function checkedOperator(op: BinaryOp): Definition {
  return {
    name: `checked_${op}`,
    params: { left: INT, right: INT },
    result: INT,
    build(b, [left, right]) {
      ifOverflows(b, exact(binary(op, left, right)), () => b.fault("overflow"));
      b.return(binary(op, left, right));
    },
  };
}

/** The test that the value is outside the range, at just the ends where it can be. */
export function isOutside(value: Expr, { min, max }: Range): Expr {
  const known = rangeOf(value);
  const tests = [...(known.min < min ? [lt(value, min)] : []), ...(known.max > max ? [gt(value, max)] : [])];
  return tests.length > 0 ? any(...tests) : toExpr(0);
}

/** A comparison or two that tell whether the operator leaves 32 bits, if the operands' ranges allow that. */
export function shortOverflowTest(expr: Expr): Expr | undefined {
  if (expr.kind === "unary" && expr.op === "neg") return eq(expr.operand, INT_MIN);
  if (expr.kind !== "binary" || !expr.exact) return toExpr(0);
  const { op, left, right } = expr;
  if (op === "div") return all(eq(right, -1), eq(left, INT_MIN));
  if (op === "add") return sumTest(left, right) ?? sumTest(right, left);
  if (op === "mul") return productTest(left, right) ?? productTest(right, left);
  if (op !== "sub") return toExpr(0);
  const [a, c] = [rangeOf(left), rangeOf(right)];
  if (c.min >= 0) return lt(left, add(right, INT_MIN));
  if (c.max <= 0) return gt(left, add(right, INT_MAX));
  if (a.min >= -1) return lt(right, sub(left, INT_MAX));
  return a.max < 0 ? gt(right, sub(left, INT_MIN)) : undefined;
}

/** Writes a test of whether the operator leaves 32 bits, with `then` on each way to that answer. */
export function ifOverflows(b: Builder, expr: Expr, then: () => void): void {
  const operation = mapOperands(expr, (operand) => named(b, operand));
  const test = shortOverflowTest(operation);
  if (test) {
    b.if(test, then);
    return;
  }
  const { op, left, right } = operation as ExprOf<"binary">;
  if (op === "mul") {
    ifProductOverflows(b, left, right, then);
    return;
  }
  const given = (sign: Range) => (): void =>
    b.if(shortOverflowTest(exact(binary(op, left, { ...right, range: sign }))) as Expr, then);
  b.if(likely(lt(right, 0), 0.2), given({ min: INT_MIN, max: -1 }), given({ min: 0, max: INT_MAX }));
}

function sumTest(value: Expr, addend: Expr): Expr | undefined {
  const { min, max } = rangeOf(addend);
  if (min >= 0) return gt(value, sub(INT_MAX, addend));
  return max <= 0 ? lt(value, sub(INT_MIN, addend)) : undefined;
}

function productTest(value: Expr, factor: Expr): Expr | undefined {
  if (factor.kind === "const") {
    const ends = [INT_MIN, INT_MAX].map((end) => Math.trunc(end / factor.value));
    return isOutside(value, spanning(...ends));
  }
  if (sameExpr(value, factor)) return isOutside(value, SQUARABLE);
  if (value.kind === "const" || rangeOf(value).min < 0 || rangeOf(factor).min < 0) return undefined;
  return all(ne(factor, 0), gt(value, div(INT_MAX, factor)));
}

/** Works on the factors made negative, where there is room for the size of the least integer. */
function ifProductOverflows(b: Builder, left: Operand, right: Operand, then: () => void): void {
  const positive = b.let("positive", 1, BOOL);
  const [x, y] = [left, right].map((factor) => {
    const negated = b.let("factor", factor);
    b.if(likely(ge(negated, 0), 0.8), () => {
      b.set(negated, unary("neg", negated));
      b.set(positive, sub(1, positive));
    });
    return negated;
  });
  // A factor of 0 cannot overflow, nor one of -1 or 1 in a negative product. Those are the divisions that would fault.
  b.if(all(lt(add(x, 1), positive), lt(add(y, div(add(positive, INT_MIN), x)), 0)), then);
}
