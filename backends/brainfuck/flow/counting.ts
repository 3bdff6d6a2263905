/**
 * A narrow value is moved by counting, so its cost depends on where the count starts. That is an end of its range,
 * or for text the last printable character. A greater byte still gets its right value, since its count wraps around.
 * That is quick only with cells of 8 bits, so a build for wider cells counts text up from its least value.
 */
import { contains, type Range } from "../../../ir/range.ts";
import { isSmall, LAST_PRINTABLE } from "../flow/contents.ts";
import type { Slot } from "../tape/code.ts";

/** The value is `origin` plus `direction` times the count. */
export interface Counting {
  readonly origin: number;
  readonly direction: 1 | -1;
}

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
  return slot.lookahead === "seldom" ? upFrom(range.min) : countingFor(range, slot.space.wraps);
}

export function countingFor(range: Range, wraps: boolean): Counting {
  if (isSmall(range) || range.min < 0 || (!wraps && range.max > LAST_PRINTABLE)) return upFrom(range.min);
  return contains(range, LETTER)
    ? { origin: Math.min(range.max, LAST_PRINTABLE), direction: -1 }
    : upFrom(range.min);
}
