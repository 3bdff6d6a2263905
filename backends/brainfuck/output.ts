/** Writing bytes and numbers. */
import { MINUS, ZERO } from "../../ir/primitives/input.ts";
import { divideShort } from "./digits/products.ts";
import { biasDigit } from "./digits/sums.ts";
import { EMPTY, FILLED } from "./flow/contents.ts";
import { isWide, type Machine, type Stored, type Value } from "./flow/machine.ts";
import { ownNarrow, shiftNarrow } from "./numbers/narrow.ts";
import { isNegative, ownWide, toWide, wideTemporary } from "./numbers/wide.ts";
import { spot } from "./tape/code.ts";
import { writeText } from "./text.ts";

export function writeByte(m: Machine, value: Value): void {
  if (typeof value === "number") return writeText(m, [value]);
  const { code: w, contents } = m.flow;
  contents.setOffset(w, value.slot, 0);
  w.write(spot(value.slot));
  m.drop(value);
}

export function writeInt(m: Machine, value: Value): void {
  if (typeof value === "number") return writeText(m, [...new TextEncoder().encode(String(value))]);
  if (isWide(value) || value.range.min < 0 || value.range.max > 9) return writeWide(m, toWide(m, value));
  const digit = ownNarrow(m, value);
  shiftNarrow(m, digit.slot, ZERO);
  writeByte(m, digit);
}

function writeWide(m: Machine, number: Stored): void {
  m.flow.branch(isNegative(m, number), () => writeText(m, [MINUS]));
  const value = m.radix === 10 ? number : inDecimal(m, number);
  const { slot } = value;
  const digit = spot(slot);
  const keep = !m.owns(value);
  const { code: w, contents } = m.flow;
  w.ifZero(digit, () => w.add(digit, 1));
  w.downward(slot, () => {
    w.add(digit, ZERO - 1);
    w.write(digit);
    if (keep) w.add(digit, 1 - ZERO);
    else if (m.flow.loopDepth > 0) w.clear(digit);
  });
  if (keep) {
    w.add(digit, -1);
    biasDigit(w, slot);
  }
  contents.set(slot, !keep && m.flow.loopDepth > 0 ? EMPTY : FILLED);
  m.drop(value);
}

/** A temporary with the decimal digits of the value, which each division by ten gives from the lowest up. */
function inDecimal(m: Machine, value: Stored): Stored {
  const rest = ownWide(m, value);
  const decimal = wideTemporary(m, value.range);
  const count = m.temporary("cell");
  const { slot } = decimal;
  const w = m.code;
  const addToLast = (): void => {
    w.toLast(slot);
    w.add(spot(slot), 1);
    w.toHome(slot);
  };
  w.loop(spot(rest.slot), () => {
    divideShort(w, rest.slot, 10, slot, true, spot(count));
    w.scan(slot, 1);
    w.add(spot(slot), 1);
    w.toHome(slot);
    w.times(spot(count), addToLast);
  });
  m.flow.contents.set(rest.slot, EMPTY);
  m.drop(rest);
  m.storage.release(count);
  return decimal;
}
