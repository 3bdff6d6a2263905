/**
 * What `standard` cannot do in one instruction. Interpreters agree only on dividing numbers that are not
 * negative, and the difference of two numbers may not fit in 32 bits.
 */

import { Builder } from "../../ir/builder.ts";
import { likely, rangeOf, toExpr, unary } from "../../ir/expr.ts";
import { obtain } from "../../ir/obtain.ts";
import { withRange } from "../../ir/passes/rewrite.ts";
import { add, div, ge, lt, mul, rem, sub } from "../../ir/primitives/definitions.ts";
import type { Cell, Expr, Func, Position } from "../../ir/program.ts";
import { INT, INT_MAX, INT_MIN, NATURAL, type Range, union } from "../../ir/range.ts";
import { RoutinePlace } from "../../ir/runtime-place.ts";
import { type FunctionGraph, graphOf } from "../graph/from-ir.ts";

export type HelperKind = "div" | "rem" | "compare";

const POSITIVE: Range = { min: 1, max: INT_MAX };
export const NEGATIVE: Range = { min: INT_MIN, max: -1 };
const RARELY = 0.1;

export class Helpers {
  private readonly wanted = new Map<HelperKind, { func: Func; at: RoutinePlace; calls: number }>();

  /** The helper, whose parameters now allow these operands too. It has no body until `finish`. */
  for(kind: HelperKind, operands: readonly Expr[], site: Position, frequency: number): Func {
    const helper = obtain(this.wanted, kind, () => {
      const params = operands.map((operand) => ({ name: "operand", global: false, range: rangeOf(operand) }));
      return {
        func: { name: kind, params, result: INT, body: [] },
        at: new RoutinePlace(kind),
        calls: 0,
      };
    });
    const { func, at } = helper;
    at.usedAt(site);
    helper.calls += frequency;
    for (const [index, param] of func.params.entries())
      param.range = union(param.range, rangeOf(operands[index]));
    return func;
  }

  /** The helpers that are used, each written for just the operands that it can get. */
  finish(): FunctionGraph[] {
    return [...this.wanted].map(([kind, { func, at, calls }]) => {
      const b = new Builder(at);
      const [left, right] = func.params;
      // A constant that is on the stack already is cheaper to copy than to push again.
      if (kind !== "compare") right.range = union(right.range, { min: 1, max: 2 });
      func.body = b.capture(() =>
        kind === "compare" ? compare(b, left, right) : divide(b, kind, left, right),
      );
      return graphOf(func, calls);
    });
  }
}

/** Gives a number that is negative just if `left - right` is. */
function compare(b: Builder, left: Cell, right: Cell): void {
  const difference = (range: Range): Expr =>
    sub(withRange(toExpr(left), range), withRange(toExpr(right), range));
  b.if(likely(lt(right, 0), RARELY), () => {
    b.if(ge(left, 0), () => b.return(left));
    b.return(difference(NEGATIVE));
  });
  b.if(likely(lt(left, 0), RARELY), () => b.return(left));
  b.return(difference(NATURAL));
}

function divide(b: Builder, kind: "div" | "rem", dividend: Cell, divisor: Cell): void {
  const operator = kind === "div" ? div : rem;
  const size = b.let("size", divisor, union(divisor.range, POSITIVE));
  const sign = b.let("sign", 1, { min: -1, max: 1 });
  b.if(likely(lt(size, 0), RARELY), () => {
    // The least integer has no opposite, and goes only into itself.
    b.if(likely(lt(withRange(toExpr(size), divisor.range), -INT_MAX), RARELY), () => {
      b.if(lt(dividend, -INT_MAX), () => b.return(kind === "div" ? 1 : 0));
      b.return(kind === "div" ? 0 : dividend);
    });
    b.set(size, unary("neg", size));
    b.set(sign, -1);
  });
  const by = withRange(toExpr(size), POSITIVE);
  const give = (value: Expr): void => b.return(kind === "div" ? mul(value, sign) : value);
  b.if(likely(ge(dividend, 0), 1 - RARELY), () => give(operator(withRange(toExpr(dividend), NATURAL), by)));
  if (dividend.range.min > INT_MIN) {
    give(unary("neg", operator(withRange(unary("neg", dividend), NATURAL), by)));
    return;
  }
  const oneLess = b.let("one_less", sub(-1, dividend), NATURAL);
  const carried = operator(add(rem(oneLess, by), 1), by);
  give(kind === "div" ? sub(unary("neg", carried), div(oneLess, by)) : unary("neg", carried));
}
