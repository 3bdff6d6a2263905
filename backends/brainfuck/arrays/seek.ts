/**
 * Marks the path to element i, given i as a number. A mark is a 1 at the path's first zero, so i marks move that
 * zero on by i elements. The lowest digit of i takes trips that leave one mark each, the next digit trips that
 * leave ten, and each hundred takes one trip, with a local loop at the far end.
 */
import { decrement } from "../digits/sums.ts";
import { EMPTY, isSmall } from "../flow/contents.ts";
import { isWide, type Machine, type Stored, type Value } from "../flow/machine.ts";
import { divideNarrow, drain } from "../numbers/narrow.ts";
import { ownWide } from "../numbers/wide.ts";
import { type Slot, type Spot, spot } from "../tape/code.ts";
import { along, farTest, ferry, visit } from "./routes.ts";

export interface Path {
  /** The row that takes the marks. */
  readonly slot: Slot;
  readonly carrier: Slot;
  /** From the path's first zero, marks it and goes on to the next. */
  mark(): void;
  /** A cell that is 0 when the path has passed the array's end, if the index may be too great. */
  readonly guard?: Spot;
  /** Spend bytes on making fewer trips. */
  readonly fast: boolean;
}

/** The most trips of ten marks that a fast path merges into one. */
const TENS_RUNGS = 4;

/** A greater constant is treated as a variable would be. */
const MOST_UNROLLED = 20;

/** Ends the use of the index, which is not negative. With a guard, it may stop early once it is past the end. */
export function seek(m: Machine, path: Path, index: Value): void {
  const seeker = new Seeker(m, path);
  if (typeof index === "number" && index <= MOST_UNROLLED) seeker.constant(index);
  else if (typeof index === "number" || isWide(index)) seeker.wide(ownWide(m, index));
  else seeker.narrow({ ...index, range: { min: 0, max: Math.max(0, index.range.max) } });
}

class Seeker {
  private readonly w;
  private readonly route;
  private readonly count: Spot;

  constructor(
    private readonly m: Machine,
    private readonly path: Path,
  ) {
    this.w = m.code;
    this.route = along(this.w, path.slot);
    this.count = spot(path.carrier);
  }

  constant(index: number): void {
    if (index > 0) visit(this.route, () => this.mark(index));
  }

  narrow(index: Stored): void {
    const { m } = this;
    m.assume(index);
    const send = (value: Stored, marks: number): void =>
      this.send((each) => drain(m, value, 0, each), marks, value.range.max);
    if (isSmall(index.range)) return send(index, 1);
    const { quotient, remainder } = divideNarrow(m, index, m.radix);
    send(remainder, 1);
    send(quotient, m.radix);
  }

  wide(index: Stored): void {
    const { m, w } = this;
    const { slot, range } = index;
    const { radix } = m;
    m.flow.join();
    const sendDigit = (frame: number): void => {
      const digit = spot(slot, frame);
      const forEach = (each: () => void): void => w.times(digit, () => w.times(digit, each), frame ? 0.4 : 1);
      this.send(forEach, radix ** frame, Math.floor(range.max / radix ** frame));
    };
    sendDigit(0);
    if (m.compact && range.max >= radix ** 2) this.countDown(slot, 1, () => this.mark(radix));
    else {
      if (range.max >= radix) sendDigit(1);
      if (range.max >= radix ** 2) this.countDown(slot, 2, () => this.markHundred());
    }
    m.flow.contents.set(slot, EMPTY);
    m.drop(index);
  }

  /** Leaves `marks` marks for each time that `forEach` runs its argument, which is at most `most` times. */
  private send(forEach: (each: () => void) => void, marks: number, most: number): void {
    const { w, route, count } = this;
    const deliver = (): void => this.mark(marks);
    if (!this.path.fast) return forEach(() => visit(route, deliver));
    forEach(() => w.add(count, 1));
    ferry(w, route, count, {
      rungs: Math.max(1, Math.min(most, marks > 1 ? TENS_RUNGS : this.m.radix - 1)),
      deliver,
    });
  }

  /** Counts down the number that the lane holds from `frame` up, with a trip for each. The frames below are empty. */
  private countDown(lane: Slot, frame: number, atFarEnd: () => void): void {
    const { w, route } = this;
    const { guard, carrier } = this.path;
    const goOn = (): void => {
      atFarEnd();
      route.home();
      w.step(lane, frame);
      decrement(w, lane);
      w.step(lane, -frame);
    };
    const trip = (): void => {
      route.out();
      if (!guard) return goOn();
      const { options, enter } = farTest(w, guard, carrier);
      const within = (): void => {
        enter();
        goOn();
      };
      // The rest of the lane is left as it is, since the program is about to stop.
      const giveUp = (): void => {
        enter();
        route.home();
        w.clear(spot(lane, frame));
      };
      w.test(guard, within, giveUp, options);
    };
    w.loop(spot(lane, frame), trip, 0.05);
  }

  /** The first zero stays unmarked until the end, as a near home for nine trips of eleven marks. */
  private markHundred(): void {
    const { w, route, count } = this;
    const { radix } = this.m;
    w.step(this.path.slot, 1);
    w.add(count, radix - 1);
    w.times(count, () => visit(route, () => this.mark(radix + 1)), radix);
    w.add(spot(this.path.slot, -1), 1);
  }

  private mark(count: number): void {
    for (let done = 0; done < count; done++) this.path.mark();
  }
}
