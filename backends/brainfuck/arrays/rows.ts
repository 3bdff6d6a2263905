/**
 * How each array is stored. An array is one or two rows, and each row has a cell in every column.
 *
 *     column    -1  0  1  2  3  4  5  6
 *     [2, 0]     0  3  1  0                  fixed: the element's count, plus 1
 *     "hi"       0  4  4  0                  fixed, in a pair of rows: the count in base 7
 *                0  1  0  0
 *     [45, 0]    0  0  8  7  0  2  0  0      digits: a 0, then each element's digits and a 0
 *
 * A scan along the first row of a fixed array finds its end. The `carrier` is a row of zeros, in which counts wait.
 */
import { obtain } from "../../../ir/obtain.ts";
import type { ArrayVar } from "../../../ir/program.ts";
import type { Range } from "../../../ir/range.ts";
import { LAST_PRINTABLE } from "../flow/contents.ts";
import { countingFor } from "../flow/counting.ts";
import { fitsCell } from "../numbers/representation.ts";
import { newSlot, type Slot, type Space } from "../tape/code.ts";

/** A count travels to and from an array by a trip for each 1 in it, so a wider range is split over two rows. */
const SINGLE_SPAN = 15;

/** About the square root of a typical count, which makes the sum of the two cells least. */
export const PAIR_BASE = 7;

/** One cell of an element of fixed size. */
export interface Part {
  readonly slot: Slot;
  /** What each 1 in the cell adds to the element. */
  readonly factor: number;
  /** What the cell holds for a count of 0. */
  readonly bias: number;
  readonly mostCount: number;
}

/** An element is `origin` plus its parts. */
export interface FixedRow {
  readonly format: "fixed";
  readonly slot: Slot;
  readonly range: Range;
  readonly origin: number;
  readonly parts: readonly Part[];
}

export interface DigitRow {
  readonly format: "digits";
  readonly slot: Slot;
  readonly range: Range;
}

export type Row = FixedRow | DigitRow;

export function hasFixedFormat(array: ArrayVar): boolean {
  return fitsCell(array.range);
}

/** Whether the cells of one array are also right for the other, or the other holds nothing but its length. */
export function canCopyCells(from: ArrayVar, to: ArrayVar): boolean {
  if (!hasFixedFormat(from) || !hasFixedFormat(to)) return hasFixedFormat(from) === hasFixedFormat(to);
  const [a, b] = [encodingOf(from.range), encodingOf(to.range)];
  return to.range.min === to.range.max || (a.origin === b.origin && a.factors[0] === b.factors[0]);
}

/** Ranges with the same format lose little by sharing a row. */
export function elementFormat(range: Range): string {
  if (!fitsCell(range)) return "digits";
  const { origin, factors } = encodingOf(range);
  return factors[0] < 0 ? "text" : `${factors[0]} from ${Math.round(origin / SINGLE_SPAN)}`;
}

function encodingOf(range: Range): { origin: number; factors: number[] } {
  if (range.max - range.min <= SINGLE_SPAN) return { origin: range.min, factors: [1] };
  const { origin, direction } = countingFor(range, true);
  return { origin, factors: [PAIR_BASE * direction, direction] };
}

/** Whether the array's counts start from the last printable character, and so wrap for any byte above it. */
export function holdsText(array: ArrayVar): boolean {
  const { origin, factors } = encodingOf(array.range);
  return hasFixedFormat(array) && origin === LAST_PRINTABLE && factors[0] < 0;
}

/** The cells of a constant, part by part. A count below 0 is all in the last, which is then right at any width. */
export function cellsOf({ origin, parts }: FixedRow, value: number): number[] {
  const count = (value - origin) * Math.sign(parts[0].factor);
  if (count < 0) return [1, count];
  return parts.length === 1 ? [count + 1] : [Math.floor(count / PAIR_BASE) + 1, count % PAIR_BASE];
}

export class Rows {
  readonly carrier: Slot;
  /** Marks the way to an element of a fixed array, while it is accessed by a numeric index. */
  readonly trail: Slot;
  /** A second row of zeros, where that does not widen the columns. */
  readonly spare?: Slot;
  private readonly walkTrails: Slot[] = [];
  private readonly rows = new Map<ArrayVar, Row>();

  constructor(
    private readonly space: Space,
    /** The arrays whose cells are the bytes themselves. */
    private readonly verbatim: ReadonlySet<ArrayVar>,
    /** Those that hold text, but are to count up from 0. */
    private readonly upward: ReadonlySet<ArrayVar>,
    needsTrail: boolean,
  ) {
    this.carrier = newSlot("row", space);
    this.trail = newSlot("row", space);
    this.spare = needsTrail ? this.trail : undefined;
  }

  of(array: ArrayVar): Row {
    return obtain(this.rows, array, () => this.make(array));
  }

  walkTrail(depth: number): Slot {
    this.walkTrails[depth] ??= newSlot("row", this.space);
    return this.walkTrails[depth];
  }

  fixed(array: ArrayVar): FixedRow {
    return this.of(array) as FixedRow;
  }

  private make(array: ArrayVar): Row {
    const { range } = array;
    const slot = newSlot("row", this.space);
    slot.names.add(array.name);
    if (!hasFixedFormat(array)) return { format: "digits", slot, range };
    const counted = this.upward.has(array) ? { origin: 0, factors: [PAIR_BASE, 1] } : encodingOf(range);
    const { origin, factors } = this.verbatim.has(array) ? { origin: 1, factors: [1] } : counted;
    const span = range.max - Math.min(origin, range.min);
    const parts = factors.map((factor, index) =>
      index === 0
        ? { slot, factor, bias: 1, mostCount: Math.floor(span / Math.abs(factor)) }
        : { slot: newSlot("row", this.space), factor, bias: 0, mostCount: PAIR_BASE - 1 },
    );
    return { format: "fixed", slot, range, origin, parts };
  }
}
