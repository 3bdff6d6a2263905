/**
 * About how many bytes each piece of IR takes in Brainfuck, in a program of middling size. Steps are roughly in
 * proportion. The estimates guide inlining, sharing and spilling.
 */
import { rangeOf } from "../../../ir/expr.ts";
import { isBitOp, readsNumber } from "../../../ir/ops.ts";
import type { ArrayVar, Expr, ExprOf, Statement } from "../../../ir/program.ts";
import { magnitude } from "../../../ir/range.ts";
import { exprsOf, walkExpr } from "../../../ir/walk.ts";
import { indexEnd } from "../arrays/ends.ts";
import { hasFixedFormat } from "../arrays/rows.ts";
import { isSmall } from "../flow/contents.ts";
import { fitsCell, isShortDivisor } from "../numbers/representation.ts";
import type { Frequencies } from "./frequencies.ts";
import type { Tuning } from "./tuning.ts";

/** To copy a wide value, and to clear the copy. */
export const COPY_BYTES = 200;
export const SEEK_BYTES = 700;
const NARROW_BYTES = 40;

/** The estimates cannot tell which of several nests of loops is the hot one. */
const SURELY_HOT = 30;

/** Without its operands and bodies. */
export function bytesOf(node: Expr | Statement): number {
  switch (node.kind) {
    case "const":
    case "block":
    case "exit":
      return 0;
    case "cell":
      return fitsCell(node.cell.range) ? 10 : COPY_BYTES / 2;
    case "binary":
      return operatorBytes(node);
    case "divmod":
      return divisionBytes(node.left, node.right);
    case "load":
      return elementBytes(node.array) + seekBytes(node.array, node.index);
    case "store":
      return 1.4 * elementBytes(node.array) + seekBytes(node.array, node.index);
    case "push":
      return node.value.kind === "const" ? 100 : elementBytes(node.array);
    case "pop":
      return node.cell ? elementBytes(node.array) : 100;
    case "each":
      return 2 * elementBytes(node.array);
    case "read":
      return readsNumber(node.what) ? 1100 : 150;
    case "read_line":
      return 800;
    case "write_int":
      return 400;
    case "write_text":
      return 100 + 12 * node.bytes.length;
    default:
      return NARROW_BYTES;
  }
}

/** The estimates for a whole program: its bytes, and the same weighted by how often each statement runs. */
export function totalsOf(frequencies: Frequencies): { bytes: number; steps: number } {
  const totals = { bytes: 1, steps: 1 };
  for (const [statement, frequency] of frequencies) {
    let bytes = bytesOf(statement);
    for (const root of exprsOf(statement)) {
      walkExpr(root, (expr) => {
        bytes += bytesOf(expr);
      });
    }
    totals.bytes += bytes;
    totals.steps += bytes * frequency;
  }
  return totals;
}

/**
 * From what frequency an array access spends bytes on making fewer trips. The larger the program, the smaller a
 * share of it those bytes are, and the longer its arrays are likely to be.
 */
export function hotFrequency(frequencies: Frequencies, { fastFrom }: Tuning): number {
  const { bytes, steps } = totalsOf(frequencies);
  if (bytes < fastFrom) return Number.POSITIVE_INFINITY;
  return Math.min(SURELY_HOT, (steps / bytes) * (fastFrom / bytes) ** 2);
}

function elementBytes(array: ArrayVar): number {
  return !hasFixedFormat(array) ? 900 : isSmall(array.range) ? 120 : 450;
}

function seekBytes(array: ArrayVar, index: Expr): number {
  return indexEnd(array, index) ? 0 : isSmall(rangeOf(index)) ? 100 : SEEK_BYTES;
}

function operatorBytes(expr: ExprOf<"binary">): number {
  const { op, left, right } = expr;
  const [a, b] = [rangeOf(left), rangeOf(right)];
  if (op === "div" || op === "rem") return divisionBytes(left, right);
  if (isBitOp(op)) return 1000;
  if (fitsCell(a) && fitsCell(b) && (op !== "mul" || right.kind === "const")) return NARROW_BYTES;
  if (op === "mul") return right.kind === "const" && magnitude(b) <= 16 ? 400 : 1000;
  if (op !== "add" && op !== "sub")
    return right.kind === "const" ? (magnitude(b) < 10_000 ? 100 : 1200) : a.min < 0 && b.min < 0 ? 750 : 600;
  const signed = a.min < 0 || b.min < 0 || rangeOf(expr).min < 0;
  if (magnitude(b) <= 2) return signed ? 450 : 200;
  return signed ? 1400 : op === "add" ? 400 : 650;
}

function divisionBytes(dividend: Expr, divisor: Expr): number {
  if (!isShortDivisor(divisor)) return divisor.kind === "const" && isPowerOfTwo(divisor.value) ? 700 : 2500;
  return fitsCell(rangeOf(dividend)) ? 120 : 600;
}

export function isPowerOfTwo(value: number): boolean {
  return value > 0 && (value & (value - 1)) === 0;
}
