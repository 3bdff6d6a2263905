/**
 * A narrow value is moved by counting, so its cost depends on where the count starts. Any origin gives the right
 * value, since a count that starts on the wrong side wraps around. That is quick only with cells of 8 bits.
 */
import { contains, type Range } from "../../../ir/range.ts";
import { isSmall } from "../flow/contents.ts";
import type { Slot } from "../tape/code.ts";

/** The value is `origin` plus `direction` times the count, modulo 256. */
export interface Counting {
  readonly origin: number;
  readonly direction: 1 | -1;
}

/** Most text is small letters, which lie just below the last printable character. */
const LAST_PRINTABLE = 126;
const LETTER = "m".charCodeAt(0);

const SMALL_LETTERS: Range = { min: "a".charCodeAt(0), max: "z".charCodeAt(0) };
const SMALL_NUMBERS: Range = { min: 0, max: 12 };

/** The values that are guessed to be the commonest, as far as they lie in one of the parts. */
export function likelyPart(parts: readonly Range[]): Range | undefined {
  const likely = parts.some(({ min }) => min < 0) ? SMALL_NUMBERS : SMALL_LETTERS;
  const overlaps = parts.map(({ min, max }) => ({
    min: Math.max(min, likely.min),
    max: Math.min(max, likely.max),
  }));
  const [widest] = overlaps.sort((a, b) => b.max - b.min - (a.max - a.min));
  return widest.max - widest.min >= (likely.max - likely.min) / 2 ? widest : undefined;
}

export function upFrom(origin: number): Counting {
  return { origin, direction: 1 };
}

export function countingOf(slot: Slot, range: Range): Counting {
  return slot.lookahead === "seldom" ? upFrom(range.min) : countingFor(range);
}

/** A range that goes below zero is taken to hold a small number, such as a character less '0'. */
export function countingFor(range: Range): Counting {
  if (isSmall(range)) return upFrom(range.min);
  if (range.min < 0) return upFrom(Math.min(0, range.max));
  return contains(range, LETTER)
    ? { origin: Math.min(range.max, LAST_PRINTABLE), direction: -1 }
    : upFrom(range.min);
}
