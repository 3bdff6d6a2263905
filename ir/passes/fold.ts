/**
 * Constant folding and algebra. Every rule gives the same value exactly, and computes nothing that could
 * overflow where the original does not. What is exact stays so. Constants end on the right.
 */
import {
  binary,
  exact,
  isConstant,
  isLogic,
  likely,
  negation,
  rangeOf,
  sameExpr,
  splitOffset,
  toExpr,
  unary,
  withoutRange,
} from "../expr.ts";
import { BINARY, type BinaryOp, type Comparison, isComparison, MIRRORED, UNARY } from "../ops.ts";
import type { Expr, ExprOf } from "../program.ts";
import { BOOL, contains, fitsInt, INT, isWithin, magnitude } from "../range.ts";
import { rewriteExpr } from "../walk.ts";
import { withRange } from "./rewrite.ts";

const COMMUTATIVE: ReadonlySet<BinaryOp> = new Set(["add", "mul", "bit_and", "bit_or", "bit_xor"]);

export function fold(expr: Expr): Expr {
  return rewriteExpr(expr, foldTop);
}

/** The opposite of a folded condition, folded. */
export function opposite(condition: Expr): Expr {
  return foldTop(unary("not", condition));
}

/** An operator on folded operands, folded. */
export function combine(op: BinaryOp, left: Expr, right: Expr | number): Expr {
  return foldTop(binary(op, left, right));
}

function foldTop(expr: Expr): Expr {
  const folded =
    expr.kind === "binary" ? foldBinary(expr) : expr.kind === "unary" ? foldUnary(expr) : undefined;
  if (!folded) return expr;
  const { at, chance } = expr;
  const placed = at && !folded.at && "op" in folded ? { ...folded, at } : folded;
  const kept = likely(fitsInt(rangeOf(withoutRange(expr))) ? placed : exact(placed), chance);
  return expr.range ? withRange(kept, expr.range) : kept;
}

function constant(result: number | string): Expr | undefined {
  return typeof result === "number" ? toExpr(result) : undefined;
}

function negative(expr: Expr): Expr {
  return foldTop(unary("neg", expr));
}

function foldUnary({ op, operand }: ExprOf<"unary">): Expr | undefined {
  if (operand.kind === "const") return constant(UNARY[op].apply(operand.value));
  if (op === "to_char" || op === "overflows") return undefined;
  if (operand.kind === "unary" && operand.op === op) return operand.operand;
  if (operand.kind !== "binary") return undefined;
  if (op === "neg") return operand.op === "sub" ? combine("sub", operand.right, operand.left) : undefined;
  if (isComparison(operand.op)) return negation(operand);
  if (!isLogic(operand)) return undefined;
  return binary(operand.op === "and" ? "or" : "and", opposite(operand.left), opposite(operand.right));
}

function foldBinary(expr: ExprOf<"binary">): Expr | undefined {
  const { op, left, right } = expr;
  if (op === "and" || op === "or") return foldLogic(op === "and" ? 1 : 0, left, right);
  if (left.kind === "const") {
    if (right.kind === "const") return constant(BINARY[op].apply(left.value, right.value));
    if (COMMUTATIVE.has(op)) return combine(op, right, left);
    if (isComparison(op)) return combine(MIRRORED[op], right, left);
    if (left.value === 0) return op === "sub" ? negative(right) : left;
  }
  if (isComparison(op)) return foldComparison(op, left, right);
  if (op === "add" || op === "sub")
    return right.kind === "const" ? foldOffset(expr) : foldSum(op, left, right);
  if (right.kind === "const") return foldByConstant(op, left, right.value);
  if (!sameExpr(left, right) || op === "mul" || op === "shl") return undefined;
  return op === "bit_and" || op === "bit_or" ? left : toExpr(op === "div" ? 1 : 0);
}

/** `neutral` is the truth value that leaves the matter to the other side. */
function foldLogic(neutral: number, left: Expr, right: Expr): Expr | undefined {
  if (left.kind === "const") return left.value === neutral ? right : left;
  if (right.kind === "const") return right.value === neutral ? left : right;
  return sameExpr(left, right) ? left : undefined;
}

function foldOffset(expr: ExprOf<"binary">): Expr | undefined {
  const { base, offset } = splitOffset(expr);
  if (offset === 0) return base;
  if (base.kind === "binary" && base.op === "sub" && base.left.kind === "const") {
    const start = base.left.value + offset;
    return contains(INT, start) ? combine("sub", toExpr(start), base.right) : undefined;
  }
  const inner = splitOffset(base);
  const total = inner.offset + offset;
  if (Math.abs(total) > INT.max) return undefined;
  if (inner.base === base && expr.op === (total < 0 ? "sub" : "add")) return undefined;
  return total === 0 ? inner.base : binary(total < 0 ? "sub" : "add", inner.base, Math.abs(total));
}

function foldSum(op: "add" | "sub", left: Expr, right: Expr): Expr | undefined {
  if (right.kind === "unary" && right.op === "neg")
    return combine(op === "add" ? "sub" : "add", left, right.operand);
  if (left.kind === "binary" && left.op === (op === "add" ? "sub" : "add") && sameExpr(left.right, right)) {
    return left.left;
  }
  if (op === "add") {
    return left.kind === "unary" && left.op === "neg" ? combine("sub", right, left.operand) : undefined;
  }
  if (left.kind === "binary" && left.op === "add" && sameExpr(left.left, right)) return left.right;
  const [a, b] = [splitOffset(left), splitOffset(right)];
  const difference = a.offset - b.offset;
  return sameExpr(a.base, b.base) && contains(INT, difference) ? toExpr(difference) : undefined;
}

function foldByConstant(op: BinaryOp, left: Expr, value: number): Expr | undefined {
  const inner = left.kind === "binary" && left.right.kind === "const" ? left.right.value : undefined;
  const nested = (innerOp: BinaryOp): Expr | undefined =>
    left.kind === "binary" && left.op === innerOp && inner ? left.left : undefined;
  switch (op) {
    case "mul":
    case "div": {
      if (value === 0) return op === "mul" ? toExpr(0) : undefined;
      if (value === 1) return left;
      if (value === -1) return negative(left);
      const [operand, factor] = [nested(op), (inner ?? 0) * value];
      if (operand && contains(INT, factor)) return combine(op, operand, factor);
      const multiple = op === "div" && (inner ?? 0) % value === 0 && nested("mul");
      return multiple ? combine("mul", multiple, (inner ?? 0) / value) : undefined;
    }
    case "rem": {
      if (Math.abs(value) === 1) return toExpr(0);
      if (magnitude(rangeOf(left)) < Math.abs(value)) return left;
      if (value < 0 && value > INT.min) return combine(op, left, -value);
      const operand = (inner ?? 0) % value === 0 && nested(op);
      return operand ? combine(op, operand, value) : undefined;
    }
    case "bit_and": {
      const { min, max } = rangeOf(left);
      if (value === 0) return toExpr(0);
      return value === -1 || (min >= 0 && max <= value && (value & (value + 1)) === 0) ? left : undefined;
    }
    case "bit_xor":
      if (value === -1) return combine("sub", toExpr(-1), left);
      return value === 0 ? left : undefined;
    default:
      return value === 0 ? left : undefined;
  }
}

function foldComparison(op: Comparison, left: Expr, right: Expr): Expr | undefined {
  const { apply } = BINARY[op];
  const a = splitOffset(left);
  if (right.kind !== "const") {
    const b = splitOffset(right);
    if (sameExpr(a.base, b.base)) return constant(apply(a.offset, b.offset));
    if (a.offset === b.offset) return a.offset === 0 ? undefined : combine(op, a.base, b.base);
    const difference = a.offset - b.offset;
    if (difference === 1 && (op === "le" || op === "gt"))
      return combine(op === "le" ? "lt" : "ge", a.base, b.base);
    if (difference === -1 && (op === "lt" || op === "ge"))
      return combine(op === "lt" ? "le" : "gt", a.base, b.base);
    return undefined;
  }
  if (a.base !== left) {
    const bound = right.value - a.offset;
    if (contains(INT, bound)) return combine(op, a.base, bound);
    return fitsInt(rangeOf(a.base)) ? constant(apply(0, bound)) : undefined;
  }
  if (left.kind === "binary" && left.op === "sub" && isConstant(right, 0))
    return combine(op, left.left, left.right);
  if (left.kind === "unary" && left.op === "neg" && right.value > INT.min) {
    return combine(MIRRORED[op], left.operand, -right.value);
  }
  if (!isTruthValue(left)) return undefined;
  const [ifFalse, ifTrue] = [apply(0, right.value), apply(1, right.value)];
  if (ifFalse === ifTrue) return constant(ifTrue);
  return ifTrue ? left : opposite(left);
}

/** Whether it is 0 or 1 by its form, so that a target need not narrow it to branch on it. */
export function isTruthValue(expr: Expr): boolean {
  if (expr.kind === "cell") return isWithin(expr.cell.range, BOOL);
  if (expr.kind === "load") return isWithin(expr.array.range, BOOL);
  if (expr.kind === "unary") return expr.op === "not" || expr.op === "overflows";
  return expr.kind === "binary" && (isComparison(expr.op) || isLogic(expr));
}
