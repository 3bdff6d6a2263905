/** Seeded random choices, the same on every machine and in every version of our dependencies. */
import { INT, type Range } from "../../ir/range.ts";
import { Random } from "../../runtime/random.ts";

/** Where a number gains a digit in some layout, or a product stops fitting. */
const THRESHOLDS = [
  ...Array.from({ length: 9 }, (_, power) => 10 ** (power + 1)),
  ...[7, 8, 8, 8, 15, 16, 24, 30, 31, 31, 31, 31].map((power) => 2 ** power),
  46341,
];

export class Dice extends Random {
  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.int(0, items.length - 1)];
  }

  /** Picks by weight. */
  weighted<T>(options: readonly (readonly [weight: number, option: T])[]): T {
    let rest = this.fraction() * options.reduce((total, [weight]) => total + weight, 0);
    for (const [weight, option] of options) {
      rest -= weight;
      if (rest < 0) return option;
    }
    throw new RangeError("there is nothing to pick from");
  }

  list<T>(length: number, item: (index: number) => T): T[] {
    return Array.from({ length }, (_, index) => item(index));
  }

  shuffled<T>(items: Iterable<T>): T[] {
    const rest = [...items];
    return this.list(rest.length, () => rest.splice(this.int(0, rest.length - 1), 1)[0]);
  }

  text(length: number, alphabet: ArrayLike<string>): string {
    return this.list(length, () => this.pick(alphabet)).join("");
  }

  /** An integer at or near a power of ten or of two, or an end of the range. */
  corner(range: Range = INT): number {
    const near = this.pick(THRESHOLDS) * this.pick([1, 1, -1]) + this.pick([-2, -1, -1, 0, 0, 1]);
    return Math.min(range.max, Math.max(range.min, near));
  }
}
