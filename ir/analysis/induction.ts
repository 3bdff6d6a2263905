/** What is known of the cells and lengths that a loop moves one way. */
import { type Range, UNBOUNDED } from "../range.ts";
import type { Differences } from "./differences.ts";
import type { Value } from "./value-table.ts";

export interface Induction {
  /** What each iteration adds. */
  readonly step: Range;
  /** Its value before the loop, and at the head of any iteration. */
  readonly start: Value;
  readonly head: Value;
}

/** Each stays on one side of its start, and one that moves no faster than another gains nothing on it. */
export function atHead(before: Differences, inductions: readonly Induction[]): Differences {
  let known = before;
  for (const x of inductions) {
    known = known.with(x.head, x.start, x.step.min >= 0 ? atLeast(0) : { ...UNBOUNDED, max: 0 });
    for (const y of inductions) {
      if (x !== y && x.step.min >= y.step.max)
        known = known.with(x.head, y.head, atLeast(before.of(x.start, y.start).min));
    }
  }
  return known;
}

/** Where the loop is left, whatever rises in each iteration has risen by as much as a counter has fallen. */
export function afterCountdown(
  left: Differences,
  inductions: readonly Induction[],
  zero: Value,
): Differences {
  let known = left;
  for (const counter of inductions.filter(({ step }) => step.min === -1)) {
    const end = left.of(counter.head, zero).max;
    for (const { step, start, head } of inductions) {
      if (step.min >= 1) known = known.with(head, counter.start, atLeast(left.of(start, zero).min - end));
    }
  }
  return known;
}

function atLeast(min: number): Range {
  return { ...UNBOUNDED, min };
}
