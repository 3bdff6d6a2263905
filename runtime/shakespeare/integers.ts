import { PYTHON_DIGITS } from "../python-input.ts";
import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import type { BinaryOperator, UnaryOperator } from "./words.ts";

/** A `number` when it is a safe integer, and only otherwise a `bigint`. */
export type Integer = number | bigint;

/** One operation cannot be interrupted, so a limit on time needs a limit on its operands. */
export const MAX_INTEGER_BITS = 1 << 23;
export const MAX_INTEGER_DIGITS = Math.floor(MAX_INTEGER_BITS * Math.log10(2));

const SMALLEST_BOUND_BITS = 64;
const SLOW_BITS = 1024;
const bounds: (readonly [bigint, bigint])[] = [];

export function fromBig(value: bigint): Integer {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : value;
}

export function powerOfTwo(exponent: number): Integer {
  return exponent < 53 ? 2 ** exponent : 1n << BigInt(exponent);
}

/** A power of two that the value's bits do not pass. Comparing takes no time when lengths differ. */
export function bitsAtMost(value: bigint): number {
  for (let rank = 0; ; rank++) {
    const bits = SMALLEST_BOUND_BITS << rank;
    bounds[rank] ??= [-1n << BigInt(bits), 1n << BigInt(bits)];
    if (value > bounds[rank][0] && value < bounds[rank][1]) return bits;
  }
}

export function tooLarge(): Stop {
  const message = `out of memory: an integer may have at most ${MAX_INTEGER_BITS} bits`;
  return new Stop("runtime_error", message, undefined, "memoryBytes");
}

/** The result of arithmetic, once it has been held to the limits. */
export function bounded(value: bigint, session: Session): Integer {
  const bits = bitsAtMost(value);
  if (bits > MAX_INTEGER_BITS) throw tooLarge();
  if (bits > SLOW_BITS) session.checkTime();
  return fromBig(value);
}

/** Whether the limits of shakespearelang's host hold. */
export function heedsPython({ dialect, strict }: Session): boolean {
  return dialect === "esolang-agentic" || (dialect === "standard" && strict);
}

export function passesPythonDigits(decimal: string): boolean {
  return decimal.length - (decimal.startsWith("-") ? 1 : 0) > PYTHON_DIGITS;
}

function exact(value: number): number {
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : Number.NaN;
}

/** Arithmetic on safe integers. It gives NaN for NaN, for an error, and for any other kind of result. */
export const SMALL: Record<BinaryOperator | UnaryOperator, (a: number, b: number) => number> = {
  sum: (a, b) => exact(a + b),
  difference: (a, b) => exact(a - b),
  product: (a, b) => exact(a * b),
  quotient: (a, b) => exact(Math.trunc(a / b)),
  remainder: (a, b) => a - Math.trunc(a / b) * b,
  twice: (a) => exact(a + a),
  square: (a) => exact(a * a),
  cube: (a) => exact(a * a * a),
  root: (a) => (a < 2 ** 52 ? Math.floor(Math.sqrt(a)) : Number.NaN),
  factorial: (a) => (a >= 0 && a <= 18 ? Number(productUpTo(1, a)) : Number.NaN),
};

/** Applies an operator; a unary one ignores `b`. */
export function calculate(
  operator: BinaryOperator | UnaryOperator,
  a: Integer,
  b: Integer,
  session: Session,
): Integer {
  if (typeof a === "number" && typeof b === "number") {
    const result = SMALL[operator](a, b);
    if (!Number.isNaN(result)) return result;
  }
  const [left, right] = [BigInt(a), BigInt(b)];
  if (Math.max(bitsAtMost(left), bitsAtMost(right)) > SLOW_BITS) session.checkTime();
  const result = calculateLarge(operator, left, right);
  const faithful = session.dialect === "esolang-agentic";
  if (!faithful && !session.strict) return bounded(result, session);
  const rounded = throughFloats(operator, left, right) ?? result;
  if (session.strict && rounded !== result) {
    throw new Stop("runtime_error", `shakespearelang gets this ${operator} wrong, as it is above 2^53`);
  }
  return bounded(rounded, session);
}

function calculateLarge(operator: BinaryOperator | UnaryOperator, a: bigint, b: bigint): bigint {
  switch (operator) {
    case "sum":
      return a + b;
    case "difference":
      return a - b;
    case "product":
      return a * b;
    case "quotient":
    case "remainder":
      if (b === 0n) throw new Stop("runtime_error", "division by zero");
      return operator === "quotient" ? a / b : a % b;
    case "twice":
      return a + a;
    case "square":
      return a * a;
    case "cube":
      return a * a * a;
    case "root":
      if (a < 0n) throw new Stop("runtime_error", "a negative number has no square root");
      return squareRoot(a);
    case "factorial":
      if (a < 0n) throw new Stop("runtime_error", "a negative number has no factorial");
      if (Number(a) * Math.log2(Number(a) / Math.E) > MAX_INTEGER_BITS) throw tooLarge();
      return productUpTo(1, Number(a));
  }
}

function productUpTo(first: number, last: number): bigint {
  if (first >= last) return BigInt(first);
  const middle = (first + last) >> 1;
  return productUpTo(first, middle) * productUpTo(middle + 1, last);
}

function bitLength(magnitude: bigint): number {
  const hex = magnitude.toString(16);
  return hex.length * 4 - (Math.clz32(Number.parseInt(hex[0], 16)) - 28);
}

/** Newton's method, from the root of the upper half of the bits. */
function squareRoot(value: bigint): bigint {
  if (value < 2 ** 52) return BigInt(Math.floor(Math.sqrt(Number(value))));
  const shift = BigInt(bitLength(value) >> 2);
  let root = (squareRoot(value >> (2n * shift)) + 1n) << shift;
  while (root * root > value) root = (root + value / root) >> 1n;
  return root;
}

/** What shakespearelang gives for the three operators that it works out in floating point. */
function throughFloats(operator: BinaryOperator | UnaryOperator, a: bigint, b: bigint): bigint | undefined {
  if (operator === "root") return BigInt(Math.floor(Math.sqrt(toFloat(a))));
  if (operator === "remainder") return BigInt(toFloat(a) % toFloat(b));
  if (operator !== "quotient") return undefined;
  // Python rounds the true quotient once. Keep more bits than a float has, and mark any that are lost.
  const [top, bottom] = [a < 0n ? -a : a, b < 0n ? -b : b];
  if (top * 2n < bottom) return 0n;
  const shift = BigInt(Math.max(0, 64 - bitLength(top) + bitLength(bottom)));
  const scaled = top << shift;
  const size = BigInt(toFloat((scaled / bottom) | (scaled % bottom === 0n ? 0n : 1n))) >> shift;
  return a < 0n === b < 0n ? size : -size;
}

function toFloat(value: bigint): number {
  const float = Number(value);
  if (Number.isFinite(float)) return float;
  throw new Stop("runtime_error", "the number is too large for shakespearelang's floating point");
}
