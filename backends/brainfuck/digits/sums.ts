/**
 * Natural numbers in lanes: copying, adding, subtracting and comparing. Frame k holds digit k plus 1, or 0 past
 * the last digit, so a lane marks its own length and 0 is the empty lane.
 *
 *     frame   -1  0  1  2  3
 *     405      0  6  1  5  0
 *
 * Every routine starts and ends with the home numbering of frames, in which frame 0 holds the lowest digit.
 */
import { helper, keepApart, type Slot, type Spot, spot, type Writer } from "../tape/code.ts";

/** A lane to read, and whether it must still hold its number afterwards. If not, it is left empty. */
export interface Source {
  readonly lane: Slot;
  readonly keep: boolean;
}

/** The lowest digit first. */
export function digitsOf(value: number, radix: number): number[] {
  return value === 0 ? [] : [value % radix, ...digitsOf(Math.floor(value / radix), radix)];
}

/** Into an empty lane. */
export function setConstant(w: Writer, lane: Slot, value: number): void {
  for (const [index, digit] of digitsOf(value, lane.space.radix).entries())
    w.add(spot(lane, index), digit + 1);
}

export function clearLane(w: Writer, lane: Slot): void {
  w.downward(lane, () => w.clear(spot(lane)));
}

/** Into an empty lane. */
export function transfer(w: Writer, { lane, keep }: Source, to: Slot): void {
  w.downward(lane, () => {
    if (keep) w.copy(spot(lane), spot(to), helper(lane));
    else w.move(spot(lane), spot(to));
  });
}

export function increment(w: Writer, lane: Slot): void {
  const { radix } = lane.space;
  const digit = spot(lane);
  w.add(digit, -radix);
  w.whileZero(digit, () => {
    w.add(digit, 1);
    w.step(lane, 1);
    w.add(digit, -radix);
  });
  w.add(digit, radix);
  makePresent(w, lane);
  w.add(digit, 1);
  w.toHome(lane);
}

/** The number is not 0. */
export function decrement(w: Writer, lane: Slot): void {
  const { radix } = lane.space;
  const digit = spot(lane);
  w.add(digit, -1);
  w.whileZero(digit, () => {
    w.add(digit, radix);
    w.step(lane, 1);
    w.add(digit, -1);
  });
  w.add(digit, -1);
  biasDigit(w, lane);
  w.step(lane, -1);
  w.toHome(lane);
}

export function add(w: Writer, sum: Slot, addend: Source): void {
  const { radix } = sum.space;
  const digit = spot(sum);
  eachDigit(w, sum, addend, () => {
    makePresent(w, sum);
    const addUnits = (): void => {
      w.add(digit, -radix - 1);
      eachUnit(w, addend, () => {
        w.add(digit, 1);
        w.ifZero(digit, () => {
          w.add(digit, -radix);
          carry(w, addend, () => raiseNext(w, addend));
        });
      });
      w.add(digit, radix + 1);
    };
    w.loop(spot(addend.lane), addUnits, 1);
  });
  w.step(sum, -1);
  w.toHome(sum);
}

/** Leaves the absolute difference, and adds 1 to `swapped` if `taken` was the greater. Without `swapped`, it must not be. */
export function subtract(w: Writer, rest: Slot, taken: Source, swapped?: Spot): void {
  const { radix } = rest.space;
  const digit = spot(rest);
  const borrowPastEnd = (): void => {
    if (!swapped) return raiseNext(w, taken);
    const belowZero = (): void => {
      w.add(helper(rest, 1, 1), 1);
      raiseNext(w, taken, -1);
    };
    w.test(spot(rest, 1), () => raiseNext(w, taken), belowZero);
  };
  eachDigit(w, rest, taken, () => {
    if (swapped) makePresent(w, rest);
    eachUnit(w, taken, () => {
      w.add(digit, -1);
      w.ifZero(digit, () => {
        w.add(digit, radix);
        carry(w, taken, borrowPastEnd);
      });
    });
  });
  if (swapped) w.times(helper(rest), () => complement(w, rest, swapped), 0.3);
  trim(w, rest);
}

/** Adds to `order`: 0 if they are equal, 1 if `a` is the greater, and 2 if `b` is (or 1, unless `ordered`). */
export function compare(w: Writer, a: Slot, b: Slot, order: Spot, ordered: boolean): void {
  keepApart(a, b);
  const verdict = helper(b, 2);
  // Going home to frame 0 also ends the loop over the digits, whose next step is to the frame of zeros.
  const report = (): void => {
    w.toHome(b);
    w.add(order, 1);
  };
  w.scan(b, 1);
  w.test(spot(a), () => {
    w.step(b, -1);
    report();
  });
  w.step(b, -1);
  const compareDigit = (): void => {
    compareCells(w, spot(a), spot(b), verdict, ordered);
    const differ = (): void => {
      if (ordered) w.times(verdict, report, 0.5);
      report();
    };
    w.times(verdict, differ, 0.8);
    w.step(b, -1);
  };
  w.loop(spot(b), compareDigit, 1.2);
  w.step(b, 1);
}

/** As `compare`, for two cells that have helpers of their own. It costs in proportion to `b`. */
export function compareCells(
  w: Writer,
  a: Spot,
  b: Spot,
  order: Spot,
  ordered: boolean,
  direction = 1,
): void {
  const change = (by: number): void => {
    w.add(a, by);
    w.add(b, by);
  };
  w.loop(b, () => {
    w.add(helper(b.slot), 1);
    if (ordered) w.ifZero(a, () => w.add(order, 1));
    change(-direction);
  });
  w.test(a, () => w.add(order, 1));
  w.times(helper(b.slot), () => change(direction));
}

/** Moves every digit up a frame, and leaves frame 0 at 0. */
export function shiftUp(w: Writer, lane: Slot): void {
  w.downward(lane, () => w.move(spot(lane), spot(lane, 1)));
}

/** Frame 0 is at 0. Moves every other digit down a frame. */
export function shiftDown(w: Writer, lane: Slot): void {
  w.step(lane, 1);
  w.upward(lane, () => w.move(spot(lane), spot(lane, -1)));
  w.step(lane, -2);
  w.toHome(lane);
}

/** Adds the 1 to a frame that holds a bare digit, unless that is a leading zero. */
export function biasDigit(w: Writer, lane: Slot, index = 0): void {
  const bias = (): void => w.add(spot(lane, index), 1);
  w.test(spot(lane, index), bias, () => w.test(spot(lane, index + 1), bias));
}

/** Removes the highest digit, and runs the body that many times, with the home numbering. */
export function takeHighest(w: Writer, lane: Slot, body: () => void): void {
  const reach = (): void => {
    w.toLast(lane);
    w.add(spot(lane), -1);
  };
  reach();
  w.loop(spot(lane), () => {
    w.toHome(lane);
    body();
    reach();
  });
  w.step(lane, -1);
  w.toHome(lane);
}

/** Drops leading zeros. It may start at any frame up to the first empty one. */
export function trim(w: Writer, lane: Slot): void {
  w.downward(lane, () => {
    w.add(spot(lane), -1);
    w.test(spot(lane), () => {
      w.add(spot(lane), 1);
      w.toHome(lane);
    });
  });
}

/** Turns an empty frame into the digit 0. */
export function makePresent(w: Writer, lane: Slot, index = 0): void {
  w.ifZero(spot(lane, index), () => w.add(spot(lane, index), 1));
}

/** Runs the body on each frame of the source, with the digit's 1 taken off. It ends past the last one. */
function eachDigit(w: Writer, other: Slot, { lane, keep }: Source, body: () => void): void {
  keepApart(other, lane);
  w.upward(lane, () => {
    w.add(spot(lane), -1);
    if (keep) w.add(helper(lane), 1);
    body();
    if (keep) w.move(helper(lane), spot(lane));
  });
}

function eachUnit(w: Writer, { lane, keep }: Source, body: () => void): void {
  w.times(spot(lane), () => {
    if (keep) w.add(helper(lane), 1);
    body();
  });
}

/** Passes a carry or borrow on, by adding 1 to the source's next digit. `ifAbsent` runs first if there is none. */
function carry(w: Writer, source: Source, ifAbsent: () => void): void {
  const { weight } = w;
  w.weight /= 5;
  w.ifZero(spot(source.lane, 1), ifAbsent);
  raiseNext(w, source);
  w.weight = weight;
}

/** Raises the source's next digit, and lowers the helper that restores it to match. */
function raiseNext(w: Writer, { lane, keep }: Source, amount = 1): void {
  w.add(spot(lane, 1), amount);
  if (keep) w.add(helper(lane, 1, 1), -amount);
}

/** Subtracts the digits, which are not all zeros, from the next power of the radix. It starts and ends past the last. */
function complement(w: Writer, lane: Slot, swapped: Spot): void {
  const { radix } = lane.space;
  const digit = spot(lane);
  w.step(lane, -1);
  w.toHome(lane);
  w.add(swapped, 1);
  w.add(digit, -1);
  w.whileZero(digit, () => {
    w.add(digit, 1);
    w.step(lane, 1);
    w.add(digit, -1);
  });
  w.upward(lane, () => {
    w.move(digit, helper(lane));
    w.add(digit, radix + 1);
    w.times(helper(lane), () => w.add(digit, -1));
  });
}
