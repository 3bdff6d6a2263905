/** Expressions that give an `int`, a `char` or a `bool`. */
import { binary, negation, toExpr, unary } from "../../ir/expr.ts";
import type { Expr as IrExpr } from "../../ir/program.ts";
import { BOOL, BYTE, INT } from "../../ir/range.ts";
import { literalValue } from "../check/constants.ts";
import type { Expr, ExprOf } from "../check/tree.ts";
import { isScalar } from "../check/types.ts";
import { pop } from "./aggregates.ts";
import { call } from "./calls.ts";
import { compare, equalsConstant } from "./comparisons.ts";
import type { Frame } from "./frame.ts";
import { locate, valueNow, valueUntil } from "./places.ts";
import { arrayIn, lengthOfPart, scalarIn } from "./storage.ts";

/** A constant array up to this long is compared without a loop. */
const SHORT_CONSTANT = 8;

/** Writes the statements that the expression needs. What it returns must be used before any more are written. */
export function scalar(frame: Frame, expr: Expr): IrExpr {
  const { w } = frame;
  switch (expr.kind) {
    case "constant":
      return toExpr(expr.value as number);
    case "variable":
      return scalarIn(frame.placeOf(expr.variable)[0]);
    case "index":
    case "field":
      return placed(frame, expr, scalarIn(locate(frame, expr, "access").place[0]));
    case "len": {
      const value = literalValue(expr.array);
      if (Array.isArray(value)) return toExpr(value.length);
      return lengthOfPart(arrayIn(locate(frame, expr.array).place));
    }
    case "unary": {
      const operand = scalar(frame, expr.operand);
      return w.shallow(
        expr.op === "not" ? negation(operand) : unary(expr.op, operand, frame.position(expr.span)),
      );
    }
    case "binary":
      return expr.op === "and" || expr.op === "or" ? logical(frame, expr) : arithmetic(frame, expr);
    case "compare":
      return comparison(frame, expr);
    case "read": {
      const cell = w.cell("input", expr.what === "int" ? INT : BYTE);
      frame.at(expr.span, () => w.read(expr.what, cell));
      return toExpr(cell);
    }
    case "pop": {
      if (expr.array.type.kind !== "array") break;
      const home = frame.layout.local({ name: "item", type: expr.array.type.element });
      pop(frame, expr, [home]);
      return toExpr(home.cell);
    }
    case "call":
      return call(frame, expr) as IrExpr;
  }
  throw new Error(`${expr.kind} is not a scalar`);
}

function placed(frame: Frame, { span }: Expr, value: IrExpr): IrExpr {
  return value.kind === "load" ? frame.w.shallow({ ...value, at: frame.position(span) }) : value;
}

/** The left side is lowered directly, since a long chain leans that way and each frame of the host counts. */
function arithmetic(frame: Frame, expr: ExprOf<"binary">): IrExpr {
  const first = scalar(frame, expr.left);
  const [left, right] = frame.w.inOrder([() => first, () => scalar(frame, expr.right)]);
  return frame.w.shallow(fitting(binary(expr.op, left, right, frame.position(expr.mark)), expr.isSafe));
}

/** Arithmetic with a range annotation gets no check. */
export function fitting(result: IrExpr, isSafe = false): IrExpr {
  return isSafe ? { ...result, range: INT } : result;
}

function logical(frame: Frame, expr: ExprOf<"binary">): IrExpr {
  const { w } = frame;
  const left = scalar(frame, expr.left);
  const { body, value: right } = w.captureValue(() => scalar(frame, expr.right));
  if (body.length === 0) return w.shallow(binary(expr.op, left, right));
  const holds = w.let("holds", Number(expr.op === "or"), BOOL);
  w.if(expr.op === "and" ? left : negation(left), () => {
    w.append(body);
    w.set(holds, right);
  });
  return toExpr(holds);
}

function comparison(frame: Frame, { op, left, right }: ExprOf<"compare">): IrExpr {
  const { type } = left;
  if ((op === "eq" || op === "ne") && type.kind === "array") {
    for (const [side, other] of [
      [right, left],
      [left, right],
    ]) {
      const values = literalValue(side);
      if (!Array.isArray(values) || values.length > (isScalar(type.element) ? SHORT_CONSTANT : 0)) continue;
      const same = equalsConstant(frame.w, arrayIn(valueNow(frame, other)), values);
      return op === "eq" ? same : negation(same);
    }
  }
  return compare(frame.w, op, valueUntil(frame, left, frame.during(right).end), valueNow(frame, right));
}
