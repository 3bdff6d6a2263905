/**
 * Values in cells of signed bytes. One of a narrow range is a single cell, with a bias. Any other is digits in base
 * 126 that all have its sign, which `%` and `/` give with no step beyond 32 bits.
 */
import type { Range } from "../../../ir/range.ts";

/** The greatest number that one character pushes. */
export const RADIX = 126;
export const WORD_DIGITS = 5;
const CELL = { min: -128, max: 127 };

/** What to add so that every value of the range fits one cell, if anything does. */
export function biasFor({ min, max }: Range): number | undefined {
  if (max - min > CELL.max - CELL.min) return undefined;
  return Math.min(Math.max(0, CELL.min - min), CELL.max - max);
}

export function cellsFor(range: Range): number {
  if (biasFor(range) !== undefined) return 1;
  let digits = 2;
  while (Math.max(-range.min, range.max) >= (CELL.max + 1) * RADIX ** (digits - 1)) digits++;
  return digits;
}
