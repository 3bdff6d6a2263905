/** The operators on the evaluator's values, which `exact` arithmetic lets grow past 32 bits. */
import { BINARY, type BinaryOp, type FaultKind, isComparison, UNARY, type UnaryOp } from "./ops.ts";
import { contains, INT } from "./range.ts";

/** A `bigint` just where it does not fit 32 bits. */
export type Integer = number | bigint;

const ARITHMETIC: Partial<Record<BinaryOp, (a: bigint, b: bigint) => bigint>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  rem: (a, b) => a % b,
};

export function integerOf(value: bigint): Integer {
  return contains(INT, value) ? Number(value) : value;
}

export function applyUnary(op: UnaryOp, operand: Integer, exact = false): Integer | FaultKind {
  if (op === "neg") return applyBinary("sub", 0, operand, exact);
  if (typeof operand === "number") return UNARY[op].apply(operand);
  return op === "overflows" ? 1 : "char";
}

export function applyBinary(op: BinaryOp, left: Integer, right: Integer, exact = false): Integer | FaultKind {
  if (typeof left === "number" && typeof right === "number") {
    const result = BINARY[op].apply(left, right);
    if (!exact || result !== "overflow") return result;
  }
  if (isComparison(op)) return BINARY[op].apply(Number(BigInt(left) - BigInt(right)), 0);
  if (right === 0 && (op === "div" || op === "rem")) return "division by zero";
  const apply = ARITHMETIC[op];
  return apply ? integerOf(apply(BigInt(left), BigInt(right))) : "overflow";
}
