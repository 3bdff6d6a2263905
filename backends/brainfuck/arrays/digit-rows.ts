/**
 * Moves wide values to and from a row of digits. A 0 separates the elements, so the row is its own path: an access
 * marks the separators that it passes, and the first zero is then the place that it works at.
 *
 *     column        0  1  2  3  4  5  6  7
 *     [45, -3]      0  8  7  0 13  6  0  0
 *     at element 1  1  8  7  1 13  6  0  0
 *                                     ^
 *
 * An element is a minus sign if it has one, its digits from the lowest up, and padding. It keeps its cells when a
 * shorter number is stored, so the rest of the row moves only when an element grows longer than it has ever been.
 */
import { digitsOf, shiftDown, shiftUp } from "../digits/sums.ts";
import { EMPTY, FILLED } from "../flow/contents.ts";
import type { Machine, Stored, Value } from "../flow/machine.ts";
import { ownWide, wideTemporary } from "../numbers/wide.ts";
import { type Slot, type Spot, spot, type Writer } from "../tape/code.ts";
import { along, ferry, type Route, reversed } from "./routes.ts";
import type { DigitRow } from "./rows.ts";

const MARK = 1;

/** A cell holds this, plus a count: 0 for padding, a digit plus 1 as in a lane, or the next after those for a minus. */
const PADDING = 2;

/** The operations on one row. Each says where the pointer starts and ends. */
export class Digits {
  private readonly w: Writer;
  private readonly slot: Slot;
  private readonly cell: Spot;
  private readonly minus: number;
  readonly route: Route;

  constructor(
    private readonly m: Machine,
    private readonly row: DigitRow,
    private readonly carrier: Slot,
    /** Spend bytes on making one trip for each digit. */
    private readonly fast: boolean,
  ) {
    this.w = m.writer;
    this.slot = row.slot;
    this.cell = spot(row.slot);
    this.minus = m.radix + 1;
    this.route = along(this.w, row.slot);
  }

  /** From a separator to the next. */
  mark(): void {
    this.w.add(this.cell, MARK);
    this.route.out();
  }

  /** From home to the last separator, which it leaves as the first zero. */
  markToEnd(): void {
    this.w.loop(spot(this.slot, 1), () => this.mark());
  }

  /** From the first zero to home. */
  unmark(): void {
    const { w, cell, slot } = this;
    const passCell = (): void => {
      w.add(cell, MARK);
      w.step(slot, -1);
      w.add(cell, -MARK);
    };
    w.step(slot, -1);
    w.times(cell, () => {
      w.loop(cell, passCell, 2);
      w.step(slot, -1);
    });
    w.step(slot, 1);
  }

  /** From home to home: runs the body on each cell of each element, first to last. */
  forEachCell(body: () => void): void {
    const { w, slot } = this;
    w.step(slot, 1);
    w.upward(slot, () => w.upward(slot, body));
    this.returnUnmarked();
  }

  /** From home to home. */
  clear(): void {
    const { w, slot } = this;
    w.step(slot, 1);
    w.upward(slot, () => w.scan(slot, 1));
    this.returnUnmarked(() => w.clear(this.cell));
  }

  /** From home to home: appends constants. */
  extend(values: readonly number[]): void {
    const { w, slot } = this;
    w.step(slot, 1);
    w.upward(slot, () => w.scan(slot, 1));
    for (const value of values) {
      const digits = digitsOf(Math.abs(value), this.m.radix).map((digit) => digit + 1);
      for (const count of value < 0 ? [this.minus, ...digits] : value > 0 ? digits : [0]) {
        w.add(this.cell, PADDING + count);
        w.step(slot, 1);
      }
      w.step(slot, 1);
    }
    this.returnUnmarked();
  }

  /** From the separator after an element to the marked one before it, whose mark it takes off. */
  backOverElement(body: () => void): void {
    const { w, cell, slot } = this;
    const retreat = (): void => {
      w.step(slot, -1);
      w.add(cell, -MARK);
    };
    const iteration = (): void => {
      body();
      retreat();
    };
    retreat();
    w.loop(cell, iteration, 2);
  }

  /**
   * Makes a temporary, and gives what fills it. That goes as `backOverElement` does, and `route` must lead to the
   * zero that it leaves in place of each cell in turn.
   */
  receiver(hint: Slot | undefined): { value: Stored; receive(route: Route, keep: boolean): void } {
    const { m, w, cell, carrier } = this;
    const value = wideTemporary(m, this.row.range, hint);
    const lane = value.slot;
    const buffer = m.temporary("cell");
    const sign = m.storage.signOf(lane);
    const signed = this.row.range.min < 0;
    const appendDigit = (): void => {
      shiftUp(w, lane);
      w.move(spot(buffer), spot(lane));
    };
    const arrive = (): void => {
      if (!signed) return appendDigit();
      w.add(spot(buffer), -this.minus);
      const isDigit = (): void => {
        w.add(spot(buffer), this.minus);
        appendDigit();
      };
      w.test(spot(buffer), isDigit, () => w.add(spot(sign), 1));
    };
    const receive = (route: Route, keep: boolean): void => {
      const [count, saved] = [spot(carrier, -1), spot(carrier)];
      this.backOverElement(() => {
        w.move(cell, count, ...(keep ? [saved] : []));
        w.add(count, MARK - PADDING);
        ferry(w, reversed(route), count, {
          rungs: this.rungs(),
          deliver: () => w.add(spot(buffer), 1),
          arrive,
          unlessZero: true,
        });
        if (!keep) return;
        w.move(saved, cell);
        w.add(cell, MARK);
      });
      if (signed) m.flow.contents.set(sign, FILLED);
      m.storage.release(buffer);
    };
    return { value, receive };
  }

  /**
   * Takes the value, and gives what writes it as a new last element. That starts and ends at the near end of `route`.
   * `spare` is a second row of zeros, if there is one, which saves going to another column.
   */
  appender(value: Value, spare?: Slot): (route: Route) => void {
    const send = this.sender(value);
    return (route) => send(route, spare ? spot(spare) : spot(this.slot, 1), () => {});
  }

  /** Takes the value, and gives what writes it over an element. That goes from the separator after the element to home. */
  overwriter(value: Value, spare?: Slot): () => void {
    const { w, cell, slot, carrier, route } = this;
    const send = this.sender(value);
    /** Set where the first zero is the element's separator, so that it has no room left. */
    const isFull = spot(carrier, 1);
    const makeRoom = (): void => {
      w.times(isFull, () => this.openGap(), 0.2);
      w.clear(spot(slot, 1));
    };
    return () => {
      w.add(isFull, 1);
      this.backOverElement(() => {
        w.clear(cell);
        w.add(cell, PADDING);
      });
      w.add(cell, MARK);
      w.step(slot, 1);
      w.add(cell, -PADDING);
      route.home();
      send(route, spare ? spot(spare) : spot(carrier, -1), makeRoom);
      route.out();
      w.add(cell, PADDING);
      w.times(isFull, () => w.add(cell, -PADDING), 1);
      route.out();
      w.clear(isFull);
      this.unmark();
    };
  }

  /** What it gives sends each count to `buffer`, and from there into the first zero, after `prepare`. */
  private sender(value: Value): (route: Route, buffer: Spot, prepare: () => void) => void {
    const { m, w, cell } = this;
    const own = ownWide(m, value);
    const lane = own.slot;
    const sign = m.storage.signOf(lane);
    const signed = own.range.min < 0;
    const again = m.temporary("cell");
    const count = this.fast ? spot(this.carrier) : spot(lane);
    const flow = m.flow;
    if (signed) flow.contents.setOffset(flow.code, sign, 0);
    return (route, buffer, prepare) => {
      const arrive = (): void => {
        prepare();
        w.add(cell, PADDING);
        w.move(buffer, cell);
      };
      const sendCount = (): void =>
        ferry(w, route, count, { rungs: this.rungs(), deliver: () => w.add(buffer, 1), arrive });
      if (signed) {
        // The minus sign goes first, as if it were one more digit.
        const addMinus = (): void => {
          shiftUp(w, lane);
          w.add(spot(lane), this.minus);
        };
        w.times(spot(sign), addMinus, 0.1);
        m.flow.contents.set(sign, EMPTY);
      }
      const sendDigit = (): void => {
        if (this.fast) w.move(spot(lane), count);
        sendCount();
        shiftDown(w, lane);
        w.test(spot(lane), () => w.add(spot(again), 1));
      };
      w.add(spot(again), 1);
      w.times(spot(again), sendDigit, 2);
      m.flow.contents.set(lane, EMPTY);
      m.storage.release(again);
      m.drop(own);
    };
  }

  /** At a separator: moves all that follows it on by one column. The carrier marks the way back. */
  private openGap(): void {
    const { w, slot, carrier } = this;
    const passed = spot(carrier);
    w.step(slot, 1);
    w.upward(slot, () => {
      w.upward(slot, () => w.add(passed, 1));
      w.add(passed, 1);
    });
    w.step(slot, -1);
    w.times(passed, () => {
      w.move(this.cell, spot(slot, 1));
      w.step(slot, -1);
    });
    w.add(spot(carrier, 2), 1);
  }

  /** From just past the last separator to home, where no separator is marked. */
  private returnUnmarked(body?: () => void): void {
    const { w, cell, slot } = this;
    const passCell = (): void => {
      body?.();
      w.step(slot, -1);
    };
    w.step(slot, -2);
    w.loop(cell, () => {
      w.loop(cell, passCell, 2);
      w.step(slot, -1);
    });
    w.step(slot, 1);
  }

  private rungs(): number {
    return this.fast ? this.minus - +(this.row.range.min >= 0) : 1;
  }
}
