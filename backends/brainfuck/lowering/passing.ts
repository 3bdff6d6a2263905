/** How a value goes through a place that values of other ranges share: an argument's channel, or a stack. */
import { withRange } from "../../../ir/passes/rewrite.ts";
import { add, sub } from "../../../ir/primitives/definitions.ts";
import type { Expr } from "../../../ir/program.ts";
import { BYTE, isWithin, NATURAL, type Range, UNBOUNDED, union } from "../../../ir/range.ts";
import { fitsCell } from "../numbers/representation.ts";

/** It is below the letters, so that a cell with this range counts up from 0. */
const COUNTS: Range = { min: 0, max: 100 };

export interface Passing {
  /** A `count` is a value of a short range, less the least of that range. */
  readonly kind: "count" | "byte" | "number";
  /** Of what is passed. */
  readonly range: Range;
  encode(value: Expr): Expr;
  decode(passed: Expr): Expr;
}

export const PASSED_RANGES: Readonly<Record<Passing["kind"], Range>> = {
  count: COUNTS,
  byte: BYTE,
  number: UNBOUNDED,
};

export function passingOf(range: Range): Passing {
  const { min, max } = range;
  const same = (value: Expr): Expr => withRange(value, range);
  if (!fitsCell(range) || max - min > COUNTS.max) {
    const kind = isWithin(range, BYTE) ? "byte" : "number";
    return { kind, range: kind === "byte" ? BYTE : union(range, NATURAL), encode: same, decode: same };
  }
  const counts = { min: 0, max: max - min };
  return {
    kind: "count",
    range: counts,
    encode: (value) => (min === 0 ? same(value) : sub(same(value), min)),
    decode: (count) => (min === 0 ? same(count) : add(withRange(count, counts), min)),
  };
}
