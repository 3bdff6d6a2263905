/** Multiplying and dividing the numbers of sums.ts. Results go into empty lanes, unless they replace an operand. */
import { CELL_MAX } from "../tape/cell.ts";
import { helper, keepApart, type Slot, type Spot, spot, type Writer } from "../tape/code.ts";
import {
  add,
  biasDigit,
  clearLane,
  compare,
  makePresent,
  shiftUp,
  subtract,
  takeHighest,
  trim,
} from "./sums.ts";

/** The greatest constant that a digit can be multiplied or divided by within one cell, with its carry. */
export function shortLimit(radix: number): number {
  return Math.floor((CELL_MAX + 1) / radix);
}

/** Where `scale` takes a number to add, which may be below its factor. The lane must then have a digit 0. */
export function carryIn(donor: Slot): Spot {
  return helper(donor);
}

/** Multiplies in place, by at most `shortLimit`. It borrows the helpers of the lane `donor`. */
export function scale(w: Writer, lane: Slot, factor: number, donor: Slot): void {
  keepApart(lane, donor);
  const [digit, total] = [spot(lane), carryIn(donor)];
  const carry = (): void => {
    makePresent(w, lane, 1);
    w.add(helper(donor, 1, 1), 1);
  };
  w.upward(lane, () => {
    w.add(digit, -1);
    w.times(digit, () => w.add(total, factor));
    w.move(total, digit);
    split(w, digit, lane.space.radix, carry, total);
    w.move(total, digit);
    w.add(digit, 1);
  });
  w.step(lane, -1);
  w.toHome(lane);
}

/** Reduces in place, modulo `top` times the radix to the power `index`. `top` divides the radix. */
export function truncate(w: Writer, lane: Slot, index: number, top: number, donor: Slot): void {
  keepApart(lane, donor);
  const [digit, aside, over] = [spot(lane), helper(donor), helper(donor, 2)];
  const reduce = (): void => {
    w.move(aside, digit);
    split(w, digit, top, undefined, over);
    w.move(over, digit);
    w.add(digit, 1);
  };
  w.step(lane, index);
  // With this digit set aside, those above it look like a lane of their own.
  w.move(digit, aside);
  w.step(lane, 1);
  clearLane(w, lane);
  w.step(lane, -1);
  if (top < lane.space.radix) w.times(aside, reduce, 1);
  else w.move(aside, digit);
  w.step(lane, -index);
  trim(w, lane);
}

/** Keeps `factor`, and empties `count`. It makes as many additions as `count`'s digits sum to. */
export function multiply(w: Writer, product: Slot, factor: Slot, count: Slot): void {
  const iteration = (): void => {
    shiftUp(w, product);
    w.test(spot(product, 1), () => w.add(spot(product), 1));
    takeHighest(w, count, () => add(w, product, { lane: factor, keep: true }));
  };
  w.loop(spot(count), iteration, 2);
}

export interface Division {
  /** It is emptied. */
  readonly dividend: Slot;
  readonly divisor: Slot;
  readonly quotient?: Slot;
  readonly remainder: Slot;
  /** A header cell at 0. */
  readonly order: Slot;
}

/** Unless `compact`, a divisor of one digit has a fast path. */
export function divide(w: Writer, division: Division, compact: boolean): void {
  if (compact) divideLong(w, division);
  else
    w.test(
      spot(division.divisor, 1),
      () => divideLong(w, division),
      () => divideByDigit(w, division),
    );
}

/** Short division by a variable. The divisor moves down the frames as the sum of `counted`, the remainder so far, and `uncounted`. */
function divideByDigit(w: Writer, { dividend, divisor, quotient, remainder }: Division): void {
  keepApart(divisor, remainder);
  const [digit, uncounted, counted] = [spot(dividend), spot(remainder), helper(divisor)];
  const whole = (): void => {
    w.move(counted, uncounted);
    if (quotient) w.add(spot(quotient), 1);
  };
  const countOne = (): void => {
    w.add(uncounted, -1);
    w.add(counted, 1);
    w.ifZero(uncounted, whole);
  };
  const iteration = (): void => {
    w.add(digit, -1);
    w.times(helper(divisor, 1, 1), () => {
      w.add(uncounted, 1);
      w.add(digit, dividend.space.radix);
    });
    w.move(spot(remainder, 1), uncounted);
    w.times(digit, countOne, 20);
    if (quotient) w.add(spot(quotient), 1);
    w.step(dividend, -1);
  };
  w.move(spot(divisor), counted, uncounted);
  w.move(counted, spot(divisor));
  w.add(uncounted, -1);
  w.upward(dividend, () => w.move(uncounted, spot(remainder, 1)));
  w.step(dividend, -1);
  w.loop(digit, iteration, 2);
  w.step(dividend, 1);
  w.clear(uncounted);
  w.move(counted, spot(remainder));
  w.test(spot(remainder), () => w.add(spot(remainder), 1));
  if (quotient) trim(w, quotient);
}

function divideLong(w: Writer, { dividend, divisor, quotient, remainder, order }: Division): void {
  const again = helper(order);
  const subtractOnce = (): void => {
    w.loop(spot(order), () => w.add(spot(order), 1), 1);
    subtract(w, remainder, { lane: divisor, keep: true });
    if (quotient) w.add(spot(quotient), 1);
    w.add(again, 1);
  };
  const trySubtracting = (): void => {
    compare(w, remainder, divisor, spot(order), true);
    w.add(spot(order), -2);
    w.loop(spot(order), subtractOnce, 0.7);
  };
  const iteration = (): void => {
    shiftUp(w, remainder);
    takeHighest(w, dividend, () => w.add(spot(remainder), 1));
    biasDigit(w, remainder);
    if (quotient) shiftUp(w, quotient);
    w.add(again, 1);
    w.times(again, trySubtracting);
    if (quotient) biasDigit(w, quotient);
  };
  w.loop(spot(dividend), iteration, 2);
}

/** Divides the cell by `base`, and leaves it at 0. It runs `eachWhole` as often as the quotient says, and adds the remainder to `over`. */
export function split(
  w: Writer,
  cell: Spot,
  base: number,
  eachWhole: (() => void) | undefined,
  over: Spot,
  direction = 1,
): void {
  const whole = (): void => {
    w.add(cell, -direction);
    w.add(over, 1 - base);
    eachWhole?.();
  };
  w.loop(
    cell,
    () => w.test(cell, whole, undefined, { ladder: { rungs: base - 1, tally: over, direction } }),
    2,
  );
}

/**
 * Short division in place, by at most `shortLimit`. Unless the quotient is `wanted`, the lane is just emptied.
 * It borrows the helpers of the lane `donor`, and adds the remainder to `remainder`, if that is given.
 */
export function divideShort(
  w: Writer,
  lane: Slot,
  divisor: number,
  donor: Slot,
  wanted: boolean,
  remainder?: Spot,
): void {
  keepApart(lane, donor);
  const digit = spot(lane);
  const { radix } = lane.space;
  const quotient = helper(donor, 2);
  w.downward(lane, () => {
    w.add(digit, -1);
    const bringDown = (): void => {
      w.add(digit, radix % divisor);
      if (wanted) w.add(quotient, Math.floor(radix / divisor));
    };
    w.times(helper(donor, 1, 1), bringDown, divisor / 3);
    split(w, digit, divisor, wanted ? () => w.add(quotient, 1) : undefined, helper(donor));
    if (!wanted) return;
    w.move(quotient, digit);
    w.add(digit, 1);
  });
  w.move(helper(donor), ...(remainder ? [remainder] : []));
  if (wanted) trim(w, lane);
}
