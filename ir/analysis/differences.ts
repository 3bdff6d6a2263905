/**
 * Bounds on one value minus another: what tests and arithmetic have shown on the way to a point. A chain of them
 * gives more, as `j < i` and `i < len` give `j < len`. That is what settles most index checks.
 */
import { obtain } from "../obtain.ts";
import { exactly, intersection, type Range, spanning, UNBOUNDED, union } from "../range.ts";
import { PersistentMap } from "./persistent-map.ts";
import type { Value } from "./value-table.ts";

/** Two bases, the lower first. Its bounds are on `low - high`. */
interface Pair {
  readonly low: number;
  readonly high: number;
}

/** A search follows the latest few pairs of each value, and only so many in all. */
const MOST_NEIGHBOURS = 8;
const MOST_STEPS = 40;

export class Differences {
  constructor(
    /** Every pair that any state of this function has bounded, by each of its bases. */
    private readonly pairs = new Map<number, Pair[]>(),
    private readonly bounds = new PersistentMap<Pair, Range>(),
  ) {}

  /** The bounds of `a - b`. */
  of(a: Value, b: Value): Range {
    const offset = a.offset - b.offset;
    if (a.base === b.base) return exactly(offset);
    // What is known of a value is mostly in terms of older ones, so the search starts from the newer.
    return shifted(
      a.base > b.base ? this.search(a.base, b.base) : negated(this.search(b.base, a.base)),
      offset,
    );
  }

  /** With the fact that `a - b` is in the range. */
  with(a: Value, b: Value, range: Range): Differences {
    if (a.base === b.base || (range.min === UNBOUNDED.min && range.max === UNBOUNDED.max)) return this;
    if (a.base > b.base) return this.with(b, a, negated(range));
    const pair = this.pairOf(a.base, b.base);
    const bounds = shifted(range, b.offset - a.offset);
    const known = intersection(this.bounds.get(pair) ?? UNBOUNDED, bounds) ?? bounds;
    return new Differences(this.pairs, this.bounds.with(pair, known));
  }

  /** What holds where this path meets the other. */
  merged(other: Differences): Differences {
    return new Differences(this.pairs, this.bounds.intersection(other.bounds, union));
  }

  private pairOf(low: number, high: number): Pair {
    const own = obtain(this.pairs, high, () => []);
    let pair = own.findLast((other) => other.low === low && other.high === high);
    if (!pair) {
      pair = { low, high };
      own.push(pair);
      // Constants have the base 0. Intervals know them better, so no search goes on from there.
      if (low !== 0) obtain(this.pairs, low, () => []).push(pair);
    }
    return pair;
  }

  private search(from: number, to: number): Range {
    const found = new Map([[from, exactly(0)]]);
    let steps = 0;
    for (const [base, distance] of found) {
      if (base === to) continue;
      const pairs = this.pairs.get(base) ?? [];
      for (let index = pairs.length - 1, seen = 0; index >= 0 && steps < MOST_STEPS; index--) {
        const pair = pairs[index];
        const next = pair.low === base ? pair.high : pair.low;
        const bounds = (next === to || seen < MOST_NEIGHBOURS) && this.bounds.get(pair);
        if (!bounds) continue;
        seen++;
        steps++;
        const { min, max } = pair.low === base ? bounds : negated(bounds);
        const reached = { min: distance.min + min, max: distance.max + max };
        if (reached.min === UNBOUNDED.min && reached.max === UNBOUNDED.max) continue;
        found.set(next, intersection(found.get(next) ?? UNBOUNDED, reached) ?? reached);
      }
    }
    return found.get(to) ?? UNBOUNDED;
  }
}

function negated({ min, max }: Range): Range {
  return spanning(-min, -max);
}

function shifted({ min, max }: Range, offset: number): Range {
  return { min: min + offset, max: max + offset };
}
