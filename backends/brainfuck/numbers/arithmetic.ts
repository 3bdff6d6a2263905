/** Signed sums and products of wide values. Each takes the range of its result, and ends the use of its operands. */
import { INT, magnitude, type Range, spanning } from "../../../ir/range.ts";
import { type BitwiseOp, combineBits } from "../digits/bits.ts";
import { carryIn, multiply, scale, shortLimit } from "../digits/products.ts";
import { add, biasDigit, decrement, increment, makePresent, shiftUp, subtract } from "../digits/sums.ts";
import { EMPTY, FILLED } from "../flow/contents.ts";
import { inverse, type Split } from "../flow/flow.ts";
import { isWide, type Machine, rangeOfValue, type Stored, type Value } from "../flow/machine.ts";
import { type Slot, spot } from "../tape/code.ts";
import { drain, ownNarrow, setNarrow, testAndRelease } from "./narrow.ts";
import { isNegative, normalizeZero, ownWide, sourceOf, toggleSign, toWide, wideTemporary } from "./wide.ts";

export function negate(m: Machine, value: Value, range: Range, hint?: Slot): Stored {
  const { slot } = ownWide(m, value, hint);
  if (range.min < 0 && range.max >= 0) toggleSign(m, slot);
  return normalizeZero(m, { slot, range });
}

export function sum(m: Machine, a: Value, b: Value, range: Range, hint?: Slot): Stored {
  const fitness = (value: Value): number => {
    if (typeof value === "number") return 0;
    if (!isWide(value)) return 1;
    return m.owns(value) ? (value.slot === hint ? 4 : 3) : 2;
  };
  return fitness(b) > fitness(a) ? accumulate(m, b, a, 1, range, hint) : accumulate(m, a, b, 1, range, hint);
}

export function difference(m: Machine, a: Value, b: Value, range: Range, hint?: Slot): Stored {
  return accumulate(m, a, b, -1, range, hint);
}

function accumulate(m: Machine, a: Value, b: Value, direction: 1 | -1, range: Range, hint?: Slot): Stored {
  const total = ownWide(m, a, hint);
  const { min, max } = rangeOfValue(b);
  // A few increments or decrements are shorter than an addition, and no slower.
  const stepwise = !isWide(b) && (min >= 0 || max <= 0) && magnitude({ min, max }) <= (m.compact ? 9 : 2);
  if (stepwise) takeSteps(m, total, b, direction, range);
  else addWide(m, total, toWide(m, b), direction, range);
  m.assume({ slot: total.slot, range });
  return { slot: total.slot, range };
}

/** Splits the paths by whether the two signs differ. A range that does not cross zero counts as one sign. */
export function signsDiffer(m: Machine, a: Stored, b: Value): Split {
  const { flow } = m;
  const ofB = (): Split => (rangeOfValue(b).max <= 0 ? { yes: flow.leave(), no: [] } : isNegative(m, b));
  const ofA = isNegative(m, a);
  const first = flow.splitFrom(ofA.no, ofB);
  const second = flow.splitFrom(ofA.yes, ofB);
  return { yes: [...first.yes, ...second.no], no: [...first.no, ...second.yes] };
}

function mayChangeSign(before: Range, after: Range): boolean {
  return !(before.min >= 0 && after.min >= 0) && !(before.max < 0 && after.max <= 0);
}

function addWide(m: Machine, total: Stored, addend: Stored, direction: number, range: Range): void {
  const { flow } = m;
  const differ = signsDiffer(m, total, addend);
  const shrink = (): void => {
    const swapped = mayChangeSign(total.range, range) ? m.temporary("cell") : undefined;
    subtract(m.code, total.slot, sourceOf(m, addend), swapped && spot(swapped));
    if (!swapped)
      return void normalizeZero(m, { slot: total.slot, range: spanning(range.min, range.max, 0) });
    flow.contents.set(swapped, FILLED);
    const flip = (): void => toggleSign(m, total.slot);
    flow.branch(testAndRelease(m, swapped), flip, () => normalizeZero(m, { slot: total.slot, range: INT }));
  };
  flow.branch(direction > 0 ? differ : inverse(differ), shrink, () =>
    add(m.code, total.slot, sourceOf(m, addend)),
  );
  m.drop(addend);
}

function takeSteps(m: Machine, total: Stored, b: Value, direction: number, range: Range): void {
  const { slot } = total;
  const sign = m.storage.signOf(slot);
  const bounds = rangeOfValue(b);
  const up = bounds.max > 0 === direction > 0;
  const single = typeof b === "number" && Math.abs(b) === 1;
  const counter = single ? undefined : stepCount(m, b);
  const { code: w, contents } = m.flow;
  const passed = spanning(total.range.min, total.range.max, range.min, range.max);
  const rise = (): void => {
    decrement(w, slot);
    if (range.max >= 0) w.ifZero(spot(slot), () => w.add(spot(sign), -1));
  };
  const fall = (): void => {
    if (passed.min >= 0) return decrement(w, slot);
    if (total.range.max >= 0) w.ifZero(spot(slot), () => w.add(spot(sign), 1));
    if (passed.max <= 0) increment(w, slot);
    else
      w.test(
        spot(sign),
        () => increment(w, slot),
        () => decrement(w, slot),
      );
  };
  const step = (): void => {
    if (!up) fall();
    else if (passed.min >= 0) increment(w, slot);
    else if (passed.max <= 0) rise();
    else w.test(spot(sign), rise, () => increment(w, slot));
  };
  if (passed.min < 0) {
    contents.setOffset(w, sign, 0);
    contents.set(sign, FILLED);
  }
  if (counter) drain(m, counter, 0, step);
  else step();
}

/** The absolute value, in a temporary that `drain` can count down without its helpers. */
function stepCount(m: Machine, value: Value): Stored {
  if (typeof value === "number") return ownNarrow(m, Math.abs(value));
  if (value.range.min >= 0) return ownNarrow(m, value);
  const slot = m.temporary("cell");
  const { code: w, contents } = m.flow;
  const most = -value.range.min;
  drain(m, value, -most, () => w.add(spot(slot), -1));
  contents.set(slot, { min: 0, max: most, offset: most });
  return { slot, range: { min: 0, max: most } };
}

/**
 * One step of Horner's rule: `a * base + digit` for an `a` that is not below zero, or `a * base - digit` for one
 * that is not above it. The base is at most `shortLimit`, and the digit is below it.
 */
export function withDigit(
  m: Machine,
  a: Value,
  base: number,
  digit: Value,
  range: Range,
  hint?: Slot,
): Stored {
  const { slot } = ownWide(m, a, hint);
  const w = m.code;
  const addDigit = (each: (amount: number) => void): void => {
    if (typeof digit !== "number") drain(m, digit, 0, () => each(1));
    else if (digit > 0) each(digit);
  };
  if (base === m.radix) {
    shiftUp(w, slot);
    addDigit((amount) => w.add(spot(slot), amount));
    biasDigit(w, slot);
  } else {
    const donor = m.storage.laneBeside(slot);
    addDigit((amount) => {
      makePresent(w, slot);
      w.add(carryIn(donor), amount);
    });
    scale(w, slot, base, donor);
  }
  if (range.min < 0) setNarrow(m, m.storage.signOf(slot), 1);
  return normalizeZero(m, { slot, range });
}

export function product(m: Machine, a: Value, b: Value, range: Range, hint?: Slot): Stored {
  if (typeof a === "number" && typeof b !== "number") return product(m, b, a, range, hint);
  if (typeof b === "number" && b !== 0 && shiftOf(Math.abs(b), m.radix).rest <= shortLimit(m.radix))
    return timesConstant(m, a, b, range, hint);
  const [left, right] = [toWide(m, a), toWide(m, b)];
  const copyCost = (value: Stored): number => magnitude(value.range) + (m.owns(value) ? 0 : 2 ** 32);
  const [factor, multiplier] = copyCost(right) <= copyCost(left) ? [left, right] : [right, left];
  const count = ownWide(m, multiplier);
  const result = wideTemporary(m, range, hint);
  multiply(m.code, result.slot, factor.slot, count.slot);
  m.flow.contents.set(count.slot, EMPTY);
  setProductSign(m, result, factor, count);
  m.drop(factor);
  m.drop(count);
  return result;
}

/** Neither operand is negative. */
export function bitwise(m: Machine, op: BitwiseOp, a: Value, b: Value, range: Range, hint?: Slot): Stored {
  const operands = [ownWide(m, a), ownWide(m, b)];
  const result = wideTemporary(m, range, hint);
  combineBits(m.code, op, result.slot, operands[0].slot, operands[1].slot);
  for (const operand of operands) {
    m.flow.contents.set(operand.slot, EMPTY);
    m.drop(operand);
  }
  return result;
}

/** Gives a temporary the sign of a product or quotient of the two. */
export function setProductSign(m: Machine, result: Stored, a: Stored, b: Value): void {
  const sign = m.storage.signOf(result.slot);
  if (result.range.min < 0 && result.range.max >= 0) {
    const negative = (): void => {
      setNarrow(m, sign, 1);
      normalizeZero(m, result);
    };
    m.flow.branch(signsDiffer(m, a, b), negative, () => setNarrow(m, sign, 0));
  } else normalizeZero(m, result);
}

/** The constant as `rest` times the radix to the power `places`. */
export function shiftOf(constant: number, radix: number): { places: number; rest: number } {
  if (constant % radix !== 0) return { places: 0, rest: constant };
  const { places, rest } = shiftOf(constant / radix, radix);
  return { places: places + 1, rest };
}

function timesConstant(m: Machine, a: Value, factor: number, range: Range, hint?: Slot): Stored {
  const { slot } = ownWide(m, a, hint);
  const { places, rest } = shiftOf(Math.abs(factor), m.radix);
  if (rest > 1) scale(m.code, slot, rest, m.storage.laneBeside(slot));
  repeat(m, places, () => {
    shiftUp(m.writer, slot);
    m.writer.test(spot(slot, 1), () => m.writer.add(spot(slot), 1));
  });
  return factor < 0 ? negate(m, { slot, range: rangeOfValue(a) }, range) : { slot, range };
}

/** Writes the body once, to run `times` times. It must not fork the flow. */
export function repeat(m: Machine, times: number, body: () => void): void {
  m.flow.join();
  if (times === 1) body();
  else if (times > 1) drain(m, ownNarrow(m, times), 0, body);
}
