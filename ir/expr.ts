/** Making expressions, and asking about them. Nothing here folds: that is the passes' work. */
import { BINARY, type BinaryOp, isArithmetic, isComparison, NEGATED, UNARY, type UnaryOp } from "./ops.ts";
import type { ArrayVar, Cell, Expr, ExprOf, Position } from "./program.ts";
import { clamp, exactly, INT_MAX, NATURAL, type Range } from "./range.ts";

/** Where an expression is wanted, a cell stands for its value and a number for a constant. */
export type Operand = Expr | Cell | number;

export function toExpr(operand: Operand): Expr {
  if (typeof operand === "number") return { kind: "const", value: operand + 0 };
  return "kind" in operand ? operand : { kind: "cell", cell: operand };
}

/** The most elements that an array may hold. It stays the greatest `int` on a target that fixes no room. */
export const ROOM: Expr = { kind: "const", value: INT_MAX, isRoom: true };

export function lengthOf(array: ArrayVar): Expr {
  return { kind: "length", array };
}

export function load(array: ArrayVar, index: Operand, at?: Position): Expr {
  return { kind: "load", array, index: toExpr(index), ...(at && { at }) };
}

export function unary(op: UnaryOp, operand: Operand, at?: Position): Expr {
  return { kind: "unary", op, operand: toExpr(operand), ...(at && { at }) };
}

export function binary(op: BinaryOp, left: Operand, right: Operand, at?: Position): Expr {
  return { kind: "binary", op, left: toExpr(left), right: toExpr(right), ...(at && { at }) };
}

/** The arithmetic, free to leave 32 bits. */
export function exact(expr: Expr): Expr {
  return (expr.kind === "binary" || expr.kind === "unary") && isArithmetic(expr.op) && !expr.exact
    ? { ...expr, exact: true }
    : expr;
}

/** The condition, with how likely it is to hold. */
export function likely(condition: Expr, chance: number | undefined): Expr {
  return chance === undefined || condition.kind === "const" ? condition : { ...condition, chance };
}

/** How likely the condition is to fail, where that is known. */
export function chanceAgainst({ chance }: Expr): number | undefined {
  return chance === undefined ? undefined : 1 - chance;
}

/** The opposite of a truth value, without a `not` where the operator has an opposite. */
export function negation(condition: Expr): Expr {
  if (condition.kind === "unary" && condition.op === "not") return condition.operand;
  if (condition.kind === "binary" && isComparison(condition.op)) {
    const { op, left, right, at } = condition;
    return likely(binary(NEGATED[op], left, right, at), chanceAgainst(condition));
  }
  return unary("not", condition);
}

/** The values that the expression can have, in a run with no fault. */
export function rangeOf(expr: Expr): Range {
  const seen = visibleRange(expr);
  return expr.range ? clamp(seen, expr.range) : seen;
}

export function lengthRange({ maxLength }: ArrayVar): Range {
  return maxLength === undefined ? NATURAL : { min: 0, max: maxLength };
}

/** Whether the two are written alike, range annotations and places aside. */
export function sameExpr(a: Expr, b: Expr): boolean {
  if (a.exact !== b.exact) return false;
  switch (a.kind) {
    case "const":
      return b.kind === "const" && a.value === b.value;
    case "cell":
      return b.kind === "cell" && a.cell === b.cell;
    case "length":
      return b.kind === "length" && a.array === b.array;
    case "load":
      return b.kind === "load" && a.array === b.array && sameExpr(a.index, b.index);
    case "unary":
      return b.kind === "unary" && a.op === b.op && sameExpr(a.operand, b.operand);
    case "binary":
      return b.kind === "binary" && a.op === b.op && sameExpr(a.left, b.left) && sameExpr(a.right, b.right);
  }
}

export function isCellExpr(expr: Expr, cell: Cell): boolean {
  return expr.kind === "cell" && expr.cell === cell;
}

export function isConstant(expr: Expr, value: number): boolean {
  return expr.kind === "const" && expr.value === value;
}

export function isLogic(expr: Expr): expr is ExprOf<"binary"> & { readonly op: "and" | "or" } {
  return expr.kind === "binary" && (expr.op === "and" || expr.op === "or");
}

/** The expression as something plus a constant. */
export function splitOffset(expr: Expr): { base: Expr; offset: number } {
  if (expr.kind === "binary" && expr.right.kind === "const") {
    if (expr.op === "add") return { base: expr.left, offset: expr.right.value };
    if (expr.op === "sub") return { base: expr.left, offset: -expr.right.value };
  }
  return { base: expr, offset: 0 };
}

export function withoutRange(expr: Expr): Expr {
  if (!expr.range) return expr;
  const { range: _, ...bare } = expr;
  return bare;
}

function visibleRange(expr: Expr): Range {
  switch (expr.kind) {
    case "const":
      return exactly(expr.value);
    case "cell":
      return expr.cell.range;
    case "length":
      return lengthRange(expr.array);
    case "load":
      return expr.array.range;
    case "unary":
      return UNARY[expr.op].range(rangeOf(expr.operand), expr.exact);
    case "binary":
      return BINARY[expr.op].range(rangeOf(expr.left), rangeOf(expr.right), expr.exact);
  }
}
