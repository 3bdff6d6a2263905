/** The integers from `min` to `max`, both included. An infinite end is no bound. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

export const INT_MIN = -(2 ** 31);
export const INT_MAX = 2 ** 31 - 1;

export const INT: Range = { min: INT_MIN, max: INT_MAX };
export const NATURAL: Range = { min: 0, max: INT_MAX };
export const BYTE: Range = { min: 0, max: 255 };
export const BOOL: Range = { min: 0, max: 1 };
/** The numbers whose squares fit 32 bits. */
export const SQUARABLE: Range = { min: -46340, max: 46340 };
export const UNBOUNDED: Range = { min: Number.NEGATIVE_INFINITY, max: Number.POSITIVE_INFINITY };

/** Up to here, the sum of two ends is exact in floating point. */
export const GREATEST_BOUND = 2 ** 52;

export function exactly(value: number): Range {
  return { min: value, max: value };
}

export function contains(range: Range, value: number | bigint): boolean {
  return range.min <= value && value <= range.max;
}

export function isWithin(inner: Range, outer: Range): boolean {
  return outer.min <= inner.min && inner.max <= outer.max;
}

export function fitsInt(range: Range): boolean {
  return isWithin(range, INT);
}

export function union(a: Range, b: Range): Range {
  if (isWithin(b, a)) return a;
  return { min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) };
}

export function intersection(a: Range, b: Range): Range | undefined {
  if (isWithin(a, b)) return a;
  const min = Math.max(a.min, b.min);
  const max = Math.min(a.max, b.max);
  return min <= max ? { min, max } : undefined;
}

export function sameRange(a: Range, b: Range): boolean {
  return a.min === b.min && a.max === b.max;
}

/** The part of `range` inside `bounds`. If there is none the code is never reached, and any value will do. */
export function clamp(range: Range, bounds: Range): Range {
  if (isWithin(range, bounds)) return range;
  const inside = (value: number): number => Math.min(bounds.max, Math.max(bounds.min, value));
  return { min: inside(range.min), max: inside(range.max) };
}

/** The least range that holds the values. Adding 0 turns -0 into 0. */
export function spanning(...values: number[]): Range {
  return { min: Math.min(...values) + 0, max: Math.max(...values) + 0 };
}

/** The range without the ends that are too far out to be exact. */
export function roundedOut(range: Range): Range {
  if (magnitude(range) <= GREATEST_BOUND) return range;
  const { min, max } = range;
  return {
    min: min < -GREATEST_BOUND ? UNBOUNDED.min : Math.min(min, GREATEST_BOUND),
    max: max > GREATEST_BOUND ? UNBOUNDED.max : Math.max(max, -GREATEST_BOUND),
  };
}

export function magnitude(range: Range): number {
  return Math.max(-range.min, range.max);
}

/** Targets hold a byte more cheaply than a number that is not negative (1), and that than any other (2). */
export function widthOf(range: Range): 0 | 1 | 2 {
  if (range.min < 0) return 2;
  return range.max > BYTE.max ? 1 : 0;
}
