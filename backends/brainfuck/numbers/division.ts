/** Signed division of wide values. It rounds toward zero, and the remainder has the dividend's sign. */
import type { Range } from "../../../ir/range.ts";
import { divide, divideShort, shortLimit, truncate } from "../digits/products.ts";
import { shiftDown } from "../digits/sums.ts";
import { EMPTY } from "../flow/contents.ts";
import { inverse } from "../flow/flow.ts";
import { borrowed, type Machine, rangeOfValue, type Stored, type Value } from "../flow/machine.ts";
import { helper, type Slot, type Spot, spot } from "../tape/code.ts";
import { repeat, setProductSign, shiftOf } from "./arithmetic.ts";
import { divideNarrow, isValue } from "./narrow.ts";
import { absolute, negateWhere, normalizeZero, ownWide, toWide, wideTemporary, withSignOf } from "./wide.ts";

/** A result that is wanted: its range, and a destination hint. */
export interface Wanted {
  readonly range: Range;
  readonly hint?: Slot;
}

export interface Parts<Part> {
  readonly quotient?: Part;
  readonly remainder?: Part;
}

export function division(m: Machine, a: Value, b: Value, wanted: Parts<Wanted>): Parts<Stored> {
  const quick = typeof b === "number" && b >= 1 && byConstant(m, a, b, wanted);
  if (quick) return quick;
  const dividend = ownWide(m, a);
  const divisor = toWide(m, b);
  const quotient = wanted.quotient && wideTemporary(m, wanted.quotient.range, wanted.quotient.hint);
  const remainder = wideTemporary(m, wanted.remainder?.range ?? dividend.range, wanted.remainder?.hint);
  const order = m.temporary("cell");
  divide(
    m.code,
    {
      dividend: dividend.slot,
      divisor: divisor.slot,
      quotient: quotient?.slot,
      remainder: remainder.slot,
      order,
    },
    m.compact,
  );
  m.flow.contents.set(dividend.slot, EMPTY);
  m.storage.release(order);
  if (quotient) setProductSign(m, quotient, dividend, divisor);
  if (wanted.remainder) setProductSign(m, remainder, dividend, 1);
  else m.drop(remainder);
  m.drop(dividend);
  m.drop(divisor);
  return { quotient, remainder: wanted.remainder && remainder };
}

/** For a narrow dividend that may be below zero. */
export function narrowRemainder(m: Machine, dividend: Stored, divisor: number, { range }: Wanted): Stored {
  const sign = m.temporary("cell");
  const { quotient, remainder } = divideNarrow(m, absolute(m, dividend, sign), divisor);
  m.drop(quotient);
  const found = range.min < 0 ? negateWhere(m, inverse(isValue(m, sign, 0)), remainder, range) : remainder;
  m.storage.release(sign);
  return found;
}

/** `write` divides the lane in place, and counts the remainder into a header cell, if it is given one. */
function inPlace(
  m: Machine,
  a: Value,
  divisor: number,
  wanted: Parts<Wanted>,
  write: (lane: Slot, over?: Spot) => void,
): Parts<Stored> {
  const dividend = ownWide(m, a, wanted.quotient?.hint);
  const over = wanted.remainder && m.temporary("cell", wanted.remainder.hint);
  m.flow.join();
  write(dividend.slot, over && spot(over));
  let remainder: Stored | undefined;
  if (over && wanted.remainder) {
    const size = { min: 0, max: divisor - 1 };
    m.flow.contents.set(over, { ...size, offset: 0 });
    remainder = signedRemainder(m, { slot: over, range: size }, dividend, wanted.remainder.range);
  }
  if (wanted.quotient)
    return { quotient: normalizeZero(m, { slot: dividend.slot, range: wanted.quotient.range }), remainder };
  m.flow.contents.set(dividend.slot, EMPTY);
  m.drop(dividend);
  return { remainder };
}

/** Gives nothing if the divisor has no shorter way than long division. */
function byConstant(m: Machine, a: Value, divisor: number, wanted: Parts<Wanted>): Parts<Stored> | undefined {
  const { radix, storage, writer: w } = m;
  const { quotient, remainder } = wanted;
  const short = (lane: Slot, by: number, over?: Spot): void =>
    divideShort(m.code, lane, by, storage.laneBeside(lane), !!quotient, over);
  const dropLowest = (lane: Slot, over?: Spot): void => {
    if (over) w.times(spot(lane), () => w.move(spot(lane), over), 1);
    else w.clear(spot(lane));
    shiftDown(w, lane);
  };
  if (remainder && !quotient && radix % divisor === 0)
    return { remainder: fromLowestDigit(m, a, divisor, remainder) };
  if (divisor === radix) return inPlace(m, a, divisor, wanted, (lane, over) => dropLowest(lane, over));
  if (divisor <= shortLimit(radix))
    return inPlace(m, a, divisor, wanted, (lane, over) => short(lane, divisor, over));
  const { places, rest } = shiftOf(divisor, radix);
  if (remainder && !quotient && radix % rest === 0) {
    const { slot } = ownWide(m, a, remainder.hint);
    const [index, top] = rest === 1 ? [places - 1, radix] : [places, rest];
    truncate(m.code, slot, index, top, storage.laneBeside(slot));
    return { remainder: normalizeZero(m, { slot, range: remainder.range }) };
  }
  if (remainder || rest > shortLimit(radix)) return undefined;
  return inPlace(m, a, divisor, wanted, (lane) => {
    repeat(m, places, () => dropLowest(lane));
    if (rest > 1) short(lane, rest);
  });
}

function fromLowestDigit(m: Machine, a: Value, divisor: number, { range, hint }: Wanted): Stored {
  const dividend = toWide(m, a);
  const lowest = spot(dividend.slot);
  const saved = helper(dividend.slot);
  let digit: Stored = {
    slot: m.temporary("cell", divisor === m.radix ? hint : undefined),
    range: { min: 0, max: m.radix - 1 },
  };
  const { code: w, contents } = m.flow;
  const copy = (): void => {
    w.add(saved, 1);
    w.move(lowest, saved, spot(digit.slot));
  };
  w.times(lowest, copy, 1);
  w.move(saved, lowest);
  contents.set(digit.slot, { ...digit.range, offset: 0 });
  if (divisor !== m.radix) {
    const { quotient, remainder } = divideNarrow(m, digit, divisor);
    m.drop(quotient);
    digit = remainder;
  }
  const signed = signedRemainder(m, digit, borrowed(dividend), range);
  m.drop(dividend);
  return signed;
}

/** A range that is not below zero asks for the absolute value of the remainder. */
function signedRemainder(m: Machine, size: Stored, dividend: Value, range: Range): Stored {
  return range.min >= 0 || rangeOfValue(dividend).min >= 0 ? size : withSignOf(m, size, dividend, range);
}
