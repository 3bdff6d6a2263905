/** Values that are a lane of digits and a sign: making, copying and converting them. Zero has no sign. */
import { magnitude, type Range } from "../../../ir/range.ts";
import { biasDigit, digitsOf, type Source, setConstant, transfer } from "../digits/sums.ts";
import { EMPTY, FILLED, isKnown } from "../flow/contents.ts";
import { inverse, type Split } from "../flow/flow.ts";
import { borrowed, isWide, type Machine, rangeOfValue, type Stored, type Value } from "../flow/machine.ts";
import { helper, type Slot, spot } from "../tape/code.ts";
import {
  addInto,
  divideNarrow,
  drain,
  isValue,
  ownNarrow,
  setNarrow,
  shiftNarrow,
  within,
} from "./narrow.ts";

/** A temporary lane at 0, which is about to hold a number in the range. */
export function wideTemporary(m: Machine, range: Range, hint?: Slot): Stored {
  const slot = m.temporary("lane", hint);
  m.flow.contents.set(slot, FILLED);
  return { slot, range };
}

/** The lane for a routine to read. If this is its last use, the routine empties it. */
export function sourceOf(m: Machine, value: Stored): Source {
  const keep = !m.owns(value);
  if (!keep) m.flow.contents.set(value.slot, EMPTY);
  return { lane: value.slot, keep };
}

export function isNegative(m: Machine, value: Value): Split {
  const { min, max } = rangeOfValue(value);
  if (min >= 0) return { yes: [], no: m.flow.leave() };
  if (max < 0 || typeof value === "number") return { yes: m.flow.leave(), no: [] };
  if (!isWide(value)) return within(m, value.slot, { min, max: -1 });
  return inverse(isValue(m, m.storage.signOf(value.slot), 0));
}

/** Copies a wide value to a lane that is at 0, and ends this use of it. */
export function moveWide(m: Machine, value: Stored, to: Slot): void {
  transfer(m.code, sourceOf(m, value), to);
  m.flow.contents.set(to, FILLED);
  const sign = { slot: m.storage.signOf(value.slot), range: FILLED };
  addInto(m, m.owns(value) ? sign : borrowed(sign), m.storage.signOf(to));
  m.drop(value);
}

export function toWide(m: Machine, value: Value, hint?: Slot): Stored {
  if (typeof value !== "number" && isWide(value)) return value;
  const known = typeof value === "number" ? rangeOfValue(value) : m.flow.contents.get(value.slot);
  if (typeof value !== "number" && !isKnown(known)) return widen(m, value, hint);
  m.drop(value);
  const wide = wideTemporary(m, known, hint);
  if (known.min === 0) m.flow.contents.set(wide.slot, EMPTY);
  setConstant(m.code, wide.slot, Math.abs(known.min));
  setNarrow(m, m.storage.signOf(wide.slot), +(known.min < 0));
  return wide;
}

/** The value as a wide temporary that may be changed. */
export function ownWide(m: Machine, value: Value, hint?: Slot): Stored {
  const wide = toWide(m, value, hint);
  if (m.owns(wide)) {
    m.flow.contents.set(wide.slot, FILLED);
    return { slot: wide.slot, range: wide.range };
  }
  const copy = wideTemporary(m, wide.range, hint);
  moveWide(m, wide, copy.slot);
  return copy;
}

function widen(m: Machine, value: Stored, hint?: Slot): Stored {
  const wide = wideTemporary(m, value.range, hint);
  const lane = wide.slot;
  const most = magnitude(value.range);
  const size = value.range.min < 0 ? absolute(m, value, m.storage.signOf(lane)) : value;
  let rest = size;
  const length = digitsOf(most, m.radix).length;
  for (let index = 0; index < length; index++) {
    const parts = index < length - 1 ? divideNarrow(m, rest, m.radix) : { quotient: rest, remainder: rest };
    drain(m, parts.remainder, 0, () => m.writer.add(spot(lane, index), 1));
    rest = parts.quotient;
  }
  const w = m.code;
  w.test(spot(lane, length - 1), () => w.add(spot(lane, length - 1), 1));
  for (let index = length - 2; index >= 0; index--) biasDigit(w, lane, index);
  return wide;
}

/** The absolute value of a narrow one. It sets `sign`, which is at 0, if the value is negative. */
export function absolute(m: Machine, value: Stored, sign: Slot): Stored {
  const own = ownNarrow(m, value);
  const size = m.temporary("cell");
  const addAs = (factor: 1 | -1) => (): void => {
    if (factor < 0) setNarrow(m, sign, 1);
    addInto(m, own, size, factor, { origin: 0, direction: factor });
    m.storage.claim(own.slot);
    setNarrow(m, own.slot, 0);
  };
  m.flow.branch(isNegative(m, own), addAs(-1), addAs(1));
  m.storage.release(own.slot);
  return { slot: size, range: { min: 0, max: magnitude(value.range) } };
}

/** The value, whose range fits a cell, as a narrow one. */
export function toNarrow(m: Machine, value: Value, range: Range, hint?: Slot): Value {
  // A constant that does not fit is in code that never runs.
  if (typeof value === "number") return Math.min(Math.max(value, range.min), range.max);
  if (!isWide(value)) return value;
  const wide = ownWide(m, value);
  const most = Math.min(magnitude(range), magnitude(value.range));
  const size = m.temporary("cell", hint);
  const { code: w, contents } = m.flow;
  for (const index of digitsOf(most, m.radix).keys()) {
    const digit = spot(wide.slot, index);
    w.times(digit, () => w.times(digit, () => w.add(spot(size), m.radix ** index)), 1);
  }
  contents.set(wide.slot, EMPTY);
  contents.set(size, { min: 0, max: most, offset: 0 });
  const signed = withSignOf(m, { slot: size, range: { min: 0, max: most } }, { ...wide, range }, range);
  m.drop(wide);
  return signed;
}

/** Gives a narrow temporary, which is not below zero, the sign of another value. */
export function withSignOf(m: Machine, size: Stored, other: Value, range: Range): Stored {
  return negateWhere(m, isNegative(m, other), size, range);
}

export function negateWhere(m: Machine, negative: Split, size: Stored, range: Range): Stored {
  const { slot } = size;
  const negate = (): void => {
    const { code: w, contents } = m.flow;
    const { min, max } = contents.get(slot);
    contents.setOffset(w, slot, 0);
    w.move(spot(slot), helper(slot));
    w.times(helper(slot), () => w.add(spot(slot), -1));
    contents.set(slot, { min: Math.max(-max, range.min), max: -min, offset: 0 });
  };
  m.flow.branch(negative, negate, () => shiftNarrow(m, slot, 0, range));
  return { slot, range };
}

export function toggleSign(m: Machine, lane: Slot): void {
  const sign = m.storage.signOf(lane);
  const { code: w, contents } = m.flow;
  const content = contents.get(sign);
  if (isKnown(content)) return setNarrow(m, sign, 1 - content.min);
  contents.setOffset(w, sign, 0);
  w.add(helper(sign), 1);
  w.times(spot(sign), () => w.add(helper(sign), -1), 0.5);
  w.move(helper(sign), spot(sign));
}

/** Clears the sign of a temporary that has become 0. */
export function normalizeZero(m: Machine, value: Stored): Stored {
  const sign = m.storage.signOf(value.slot);
  if (value.range.min >= 0) setNarrow(m, sign, 0);
  else if (value.range.max < 0) setNarrow(m, sign, 1);
  else if (m.flow.paths.some(({ contents }) => contents.get(sign).max > 0)) {
    const { code: w, contents } = m.flow;
    contents.setOffset(w, sign, 0);
    w.ifZero(spot(value.slot), () => w.clear(spot(sign)));
    contents.set(sign, FILLED);
  }
  return value;
}
