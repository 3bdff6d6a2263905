/**
 * Marks the path to element i, given i as a number. A mark is a 1 at the path's first zero, so i marks move that
 * zero on by i elements. The lowest digit of i takes trips that leave one mark each, the next digit trips that
 * leave ten, and each hundred takes one trip, with a local loop at the far end. In base 16, read
 * sixteen for ten.
 */
import { decrement } from "../digits/sums.ts";
import { EMPTY, isSmall } from "../flow/contents.ts";
import { isWide, type Machine, type Stored, type Value } from "../flow/machine.ts";
import { divideNarrow, drain } from "../numbers/narrow.ts";
import { ownWide } from "../numbers/wide.ts";
import { CELL_MAX } from "../tape/cell.ts";
import { type Slot, type Spot, spot, type Writer } from "../tape/code.ts";
import { along, farTest, ferry, type Route, visit } from "./routes.ts";

export interface Path {
  /** The row that takes the marks. */
  readonly slot: Slot;
  readonly carrier: Slot;
  /** A cell that is 0 when the path has passed the array's end, if the index may be too great. */
  readonly guard?: Spot;
  readonly mostLength: number;
  /** Spend bytes on making fewer trips. */
  readonly fast: boolean;
}

/** The most trips of ten marks that a fast path merges into one. */
const TENS_RUNGS = 5;

/** A greater constant is treated as a variable would be. */
const MOST_UNROLLED = 20;

/** The most columns by which a path with a guard passes the end of its row. */
export function mostOverrun(radix: number): number {
  return Math.max(CELL_MAX, 2 * radix ** 2) + radix;
}

/** Ends the use of the index, which is not negative. With a guard, it may stop early once it is past the end. */
export function seek(m: Machine, path: Path, index: Value): void {
  const seeker = new Seeker(m, path);
  if (typeof index === "number" && index <= MOST_UNROLLED) seeker.constant(index);
  else if (typeof index === "number" || isWide(index)) seeker.wide(ownWide(m, index));
  else seeker.narrow({ ...index, range: { min: 0, max: Math.max(0, index.range.max) } });
}

class Seeker {
  private readonly w: Writer;
  private readonly route: Route;
  /** For trips that leave marks. Each mark finds its own way out, and ends on the cell that it has set. */
  private readonly marking: Route;
  private readonly count: Spot;

  constructor(
    private readonly m: Machine,
    private readonly path: Path,
  ) {
    this.w = m.code;
    this.route = along(this.w, path.slot);
    this.marking = { out() {}, home: () => this.w.toHome(path.slot) };
    this.count = spot(path.carrier);
  }

  constant(index: number): void {
    if (index > 0) visit(this.marking, () => this.mark(index));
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
    const { slot } = index;
    const { radix } = m;
    m.flow.join();
    const most = this.saturate(index);
    const sendDigit = (frame: number): void => {
      const digit = spot(slot, frame);
      const forEach = (each: () => void): void => w.times(digit, () => w.times(digit, each), frame ? 0.4 : 1);
      this.send(forEach, radix ** frame, Math.floor(most / radix ** frame));
    };
    sendDigit(0);
    const hasHundreds = most >= radix ** 2;
    if (hasHundreds && m.compact) this.countDown(slot, 1, () => this.mark(radix));
    else if (hasHundreds && this.path.fast) this.sendTensAndHundreds(slot);
    else {
      if (most >= radix) sendDigit(1);
      if (hasHundreds) this.countDown(slot, 2, () => this.markHundred());
    }
    m.flow.contents.set(slot, EMPTY);
    m.drop(index);
  }

  /**
   * A short array needs only the lowest digits of an index. One with more is made just great enough to be past the
   * end, and the program is then about to stop. It gives the greatest index that is still to be told apart.
   */
  private saturate({ slot, range }: Stored): number {
    const { w, path } = this;
    const { radix } = this.m;
    const frames = path.mostLength <= radix ? 1 : 2;
    if (path.mostLength > radix ** frames || range.max < radix ** frames) return range.max;
    const tooGreat = (): void => {
      w.clear(spot(slot, frames));
      w.add(spot(slot, frames - 1), radix);
    };
    if (path.guard) w.loop(spot(slot, frames), tooGreat, 0);
    return radix ** frames - 1;
  }

  /** Leaves `marks` marks for each time that `forEach` runs its argument, which is at most `most` times. */
  private send(forEach: (each: () => void) => void, marks: number, most: number): void {
    const { w, marking: route, count } = this;
    const deliver = (): void => this.mark(marks);
    if (!this.path.fast) return forEach(() => visit(route, deliver));
    forEach(() => w.add(count, 1));
    ferry(w, route, count, {
      rungs: Math.max(1, Math.min(most, marks > 1 ? TENS_RUNGS : this.m.radix - 1)),
      deliver,
    });
  }

  /** Each hundred goes as ten more tens, through the same code. */
  private sendTensAndHundreds(lane: Slot): void {
    const { m, w, route, marking, count } = this;
    const { radix } = m;
    const temporaries = [m.temporary("cell"), m.temporary("cell")];
    const [again, isPastEnd] = temporaries.map((slot) => spot(slot));
    const giveUp = (): void => {
      w.clear(count);
      w.add(isPastEnd, 1);
    };
    const guarded = { ...marking, home: () => this.tripIfWithin(route.home, giveUp) };
    const nextHundred = (): void => {
      this.decrementFrom(lane, 2);
      w.add(again, 1);
      w.add(count, radix);
    };
    const round = (): void => {
      ferry(w, this.path.guard ? guarded : marking, count, {
        rungs: TENS_RUNGS,
        deliver: () => this.mark(radix),
      });
      w.addTest(spot(lane, 2), w.capture(nextHundred, 0.1), []);
      if (this.path.guard) w.times(isPastEnd, () => w.clear(again), 0);
    };
    w.times(spot(lane, 1), () => w.move(spot(lane, 1), count), 0.4);
    w.add(again, 1);
    w.times(again, round, 1);
    for (const slot of temporaries) m.storage.release(slot);
  }

  /** Counts down the number that the lane holds from `frame` up, with a trip for each. */
  private countDown(lane: Slot, frame: number, atFarEnd: () => void): void {
    const goOn = (): void => {
      atFarEnd();
      this.marking.home();
      this.decrementFrom(lane, frame);
    };
    this.w.loop(
      spot(lane, frame),
      () => this.tripIfWithin(goOn, () => this.w.clear(spot(lane, frame))),
      0.05,
    );
  }

  /** The frames below are empty. */
  private decrementFrom(lane: Slot, frame: number): void {
    this.w.step(lane, frame);
    decrement(this.w, lane);
    this.w.step(lane, -frame);
  }

  /**
   * Goes out, and runs `within`, which comes home. If the path has passed the row's end, it comes home and runs
   * `giveUp` instead. That may leave the lane in any state, since the program is about to stop.
   */
  private tripIfWithin(within: () => void, giveUp: () => void): void {
    const { w, route } = this;
    const { guard, carrier } = this.path;
    route.out();
    if (!guard) return within();
    const { options, enter } = farTest(w, guard, carrier);
    const goOn = (): void => {
      enter();
      within();
    };
    const stop = (): void => {
      enter();
      route.home();
      giveUp();
    };
    w.test(guard, goOn, stop, options);
  }

  /** The first zero stays unmarked until the end, as a near home for nine trips of eleven marks. */
  private markHundred(): void {
    const { w, marking: route, count } = this;
    const { radix } = this.m;
    w.step(this.path.slot, 1);
    w.add(count, radix - 1);
    w.times(count, () => visit(route, () => this.mark(radix + 1)), radix);
    w.add(spot(this.path.slot, -1), 1);
  }

  private mark(count: number): void {
    for (let done = 0; done < count; done++) {
      this.route.out();
      this.w.add(spot(this.path.slot), 1);
    }
  }
}
