/** The one table of operators: how each is written, what it gives, and what range it can give. */
import {
  BOOL,
  BYTE,
  clamp,
  contains,
  fitsInt,
  INT,
  INT_MIN,
  intersection,
  magnitude,
  type Range,
  roundedOut,
  spanning,
  UNBOUNDED,
} from "./range.ts";

export const FAULT_KINDS = [
  "overflow",
  "division by zero",
  "shift",
  "index",
  "empty",
  "char",
  "no number",
  "text",
  "out of memory",
] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

/** What a program prints when it stops at a fault. */
export function faultMessage(kind: FaultKind): string {
  return `${FAULT_PREFIX}${kind}\n`;
}

export const FAULT_PREFIX = "\nerror: ";

/**
 * What a `read` takes. A NUL ends the input, so 0 always means an end.
 * - `char`, `peek`: the next byte, taken or left; 0 at the end of input, and ever after.
 * - `line_char`: the next byte of the line; 0 at its end, where it takes the LF or CRLF.
 * - `int`: as Eso's `read_int`.
 * - `exact_int`: the same, but of any length, so that its only fault is `no number`.
 * - `valid_int`: the same as `int`, but a target may assume that it does not fault.
 */
export const PROTOCOL_READS = ["char", "peek", "line_char", "int", "exact_int", "valid_int"] as const;

/**
 * The targets' own instructions, which read on past a NUL. The protocol's reads are defined by one of them,
 * with cells that look ahead, so a program uses only these or only the protocol's.
 * - `raw`: the next byte, or 0 at the end of input.
 * - `signed`: the same, but the end of input may be -1.
 * - `code_point`: the next character of UTF-8, or -1 at the end of input. A byte that is not UTF-8 gives a
 *   surrogate, as in Python.
 */
export const RAW_READS = ["raw", "signed", "code_point"] as const;

export const READ_KINDS = [...PROTOCOL_READS, ...RAW_READS] as const;
export type ProtocolRead = (typeof PROTOCOL_READS)[number];
export type RawRead = (typeof RAW_READS)[number];
export type ReadKind = ProtocolRead | RawRead;

export const LAST_CODE_POINT = 0x10ffff;

export const READ_RANGES: Readonly<Record<ReadKind, Range>> = {
  char: BYTE,
  peek: BYTE,
  line_char: BYTE,
  int: INT,
  exact_int: UNBOUNDED,
  valid_int: INT,
  raw: BYTE,
  signed: { min: -1, max: BYTE.max },
  code_point: { min: -1, max: LAST_CODE_POINT },
};

export function isRawRead(kind: ReadKind): kind is RawRead {
  return RAW_READS.includes(kind as RawRead);
}

export function readsNumber(kind: ReadKind): kind is "int" | "exact_int" | "valid_int" {
  return kind === "int" || kind === "exact_int" || kind === "valid_int";
}

export interface UnaryOperator {
  apply(value: number): number | FaultKind;
  /** The results that are possible without a fault. With `exact`, to leave 32 bits is none. */
  range(value: Range, exact?: boolean): Range;
}

export interface BinaryOperator {
  readonly symbol: string;
  apply(left: number, right: number): number | FaultKind;
  /** The results that are possible without a fault. With `exact`, to leave 32 bits is none. */
  range(left: Range, right: Range, exact?: boolean): Range;
}

export type UnaryOp = "neg" | "not" | "to_char" | "overflows";

export const UNARY: Readonly<Record<UnaryOp, UnaryOperator>> = {
  neg: { apply: (a) => fitted(-a), range: (a, exact) => arithmetic(negated)(a, a, exact) },
  /** Takes 0 or 1. */
  not: { apply: (a) => 1 - a, range: (a) => clamp(spanning(1 - a.min, 1 - a.max), BOOL) },
  /** Changes nothing, unless it faults. */
  to_char: { apply: (a) => (contains(BYTE, a) ? a : "char"), range: (a) => clamp(a, BYTE) },
  /** Whether the value is outside 32 bits. */
  overflows: { apply: () => 0, range: (a) => spanning(+!intersection(a, INT), +!fitsInt(a)) },
};

export const SHIFTS: Range = { min: 0, max: 31 };

export type Comparison = "eq" | "ne" | "lt" | "le" | "gt" | "ge";
export const BIT_OPS = ["bit_and", "bit_or", "bit_xor", "shl", "shr"] as const;
export type BitOp = (typeof BIT_OPS)[number];
export type BinaryOp = "add" | "sub" | "mul" | "div" | "rem" | BitOp | Comparison | "and" | "or";

export const BINARY: Readonly<Record<BinaryOp, BinaryOperator>> = {
  add: { symbol: "+", apply: (a, b) => fitted(a + b), range: arithmetic(sumRange) },
  sub: { symbol: "-", apply: (a, b) => fitted(a - b), range: arithmetic((a, b) => sumRange(a, negated(b))) },
  mul: { symbol: "*", apply: (a, b) => fitted(a * b), range: arithmetic(corners((a, b) => a * b || 0)) },
  div: { symbol: "/", apply: (a, b) => divisionFault(a, b) ?? (a / b) | 0, range: arithmetic(quotientRange) },
  rem: { symbol: "%", apply: (a, b) => divisionFault(a, b) ?? (a % b) | 0, range: remainderRange },
  bit_and: { symbol: "&", apply: (a, b) => a & b, range: bitwise(maskedRange) },
  bit_or: { symbol: "|", apply: (a, b) => a | b, range: bitwise(mergedRange) },
  bit_xor: { symbol: "^", apply: (a, b) => a ^ b, range: bitwise(mergedRange) },
  shl: { symbol: "<<", apply: (a, b) => (b >>> 5 ? "shift" : a << b), range: bitwise(shiftedLeftRange) },
  shr: {
    symbol: ">>",
    apply: (a, b) => (b >>> 5 ? "shift" : a >> b),
    range: bitwise((a, b) => corners((x, y) => x >> y)(a, clamp(b, SHIFTS))),
  },
  eq: { symbol: "==", apply: (a, b) => +(a === b), range: () => BOOL },
  ne: { symbol: "!=", apply: (a, b) => +(a !== b), range: () => BOOL },
  lt: order("<", (a, b) => +(a < b)),
  le: order("<=", (a, b) => +(a <= b)),
  gt: order(">", (a, b) => +(a > b)),
  ge: order(">=", (a, b) => +(a >= b)),
  /** These two take 0 or 1, and evaluate the right side only if the left does not settle it. */
  and: { symbol: "&&", apply: (a, b) => a & b, range: () => BOOL },
  or: { symbol: "||", apply: (a, b) => a | b, range: () => BOOL },
};

/** `!(a OP b)` is `a NEGATED[OP] b`. */
export const NEGATED: Readonly<Record<Comparison, Comparison>> = {
  eq: "ne",
  ne: "eq",
  lt: "ge",
  le: "gt",
  gt: "le",
  ge: "lt",
};

/** `a OP b` is `b MIRRORED[OP] a`. */
export const MIRRORED: Readonly<Record<Comparison, Comparison>> = {
  eq: "eq",
  ne: "ne",
  lt: "gt",
  le: "ge",
  gt: "lt",
  ge: "le",
};

export function isComparison(op: BinaryOp): op is Comparison {
  return op in NEGATED;
}

export function isArithmetic(op: BinaryOp | UnaryOp): boolean {
  return op === "add" || op === "sub" || op === "mul" || op === "div" || op === "rem" || op === "neg";
}

export function isBitOp(op: BinaryOp): op is BitOp {
  return BIT_OPS.includes(op as BitOp);
}

function fitted(value: number): number | FaultKind {
  return contains(INT, value) ? value | 0 : "overflow";
}

function divisionFault(dividend: number, divisor: number): FaultKind | undefined {
  if (divisor === 0) return "division by zero";
  return dividend === INT_MIN && divisor === -1 ? "overflow" : undefined;
}

type Bounding = (a: Range, b: Range) => Range;

/** Cuts the true results off at 32 bits, unless the operator is exact or an operand is beyond them already. */
function arithmetic(results: Bounding): BinaryOperator["range"] {
  return (a, b, exact) =>
    exact || !fitsInt(a) || !fitsInt(b) ? roundedOut(results(a, b)) : clamp(results(a, b), INT);
}

function order(symbol: string, apply: (a: number, b: number) => number): BinaryOperator {
  return { symbol, apply, range: (a, b) => spanning(apply(a.min, b.max), apply(a.max, b.min)) };
}

function bitwise(results: Bounding): Bounding {
  return (a, b) => results(clamp(a, INT), clamp(b, INT));
}

/** For an operator whose extremes lie at the ends of its operands' ranges. */
function corners(apply: (a: number, b: number) => number): Bounding {
  return (a, b) =>
    spanning(apply(a.min, b.min), apply(a.min, b.max), apply(a.max, b.min), apply(a.max, b.max));
}

function negated(a: Range): Range {
  return spanning(-a.min, -a.max);
}

function sumRange(a: Range, b: Range): Range {
  return { min: a.min + b.min, max: a.max + b.max };
}

function quotientRange(a: Range, b: Range): Range {
  const divisors = [b.min, b.max, -1, 1].filter((divisor) => divisor !== 0 && contains(b, divisor));
  if (divisors.length === 0) return spanning(0);
  return spanning(...divisors.flatMap((d) => [Math.trunc(a.min / d) || 0, Math.trunc(a.max / d) || 0]));
}

function remainderRange(a: Range, b: Range): Range {
  const most = Math.max(0, magnitude(b) - 1);
  return clamp(spanning(a.min, a.max, 0), spanning(-most, most));
}

function maskedRange(a: Range, b: Range): Range {
  const bounds = [a, b].filter((range) => range.min >= 0).map((range) => range.max);
  return bounds.length > 0 ? spanning(0, Math.min(...bounds)) : mergedRange(a, b);
}

function mergedRange(a: Range, b: Range): Range {
  const limit = 2 ** (32 - Math.clz32(Math.max(a.max, b.max, ~a.min, ~b.min)));
  return spanning(a.min >= 0 && b.min >= 0 ? 0 : -limit, limit - 1);
}

function shiftedLeftRange(a: Range, b: Range): Range {
  const counts = clamp(b, SHIFTS);
  const exact = spanning(...[a.min, a.max].flatMap((x) => [x * 2 ** counts.min, x * 2 ** counts.max]));
  return contains(INT, exact.min) && contains(INT, exact.max) ? exact : INT;
}
