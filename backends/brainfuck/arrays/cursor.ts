/**
 * A cursor loop takes its variables along an array, in a space of their own in the carrier row. The elements are
 * then near at hand, and the loop costs steps in proportion to the length.
 *
 *     column     -2 -1  0  1  2  3 …
 *     base        x  x  0  0  0  0
 *     carrier     0  0  0  header, frames …
 *
 * Column 0 is the first zero of the `base` row, which is therefore the route home. To push to the base or pop from
 * it moves the whole space by one column.
 */
import type { ArrayVar } from "../../../ir/program.ts";
import { shiftUp, takeHighest } from "../digits/sums.ts";
import { EMPTY, FILLED, isClean, isKnown } from "../flow/contents.ts";
import { countingOf } from "../flow/counting.ts";
import type { Path, Split } from "../flow/flow.ts";
import type { Machine, Stored, Value } from "../flow/machine.ts";
import { setNarrow, testAndRelease } from "../numbers/narrow.ts";
import { toNarrow } from "../numbers/wide.ts";
import { helper, type Slot, type Spot, spot, type Writer } from "../tape/code.ts";
import type { Arrays, Index } from "./access.ts";
import { Digits } from "./digit-rows.ts";
import type { End } from "./ends.ts";
import { clearElement, type Element, encodeInPlace, fetchElement } from "./fixed-rows.ts";
import { along, HERE, type Route, reversed, visit } from "./routes.ts";
import type { DigitRow, FixedRow, Row, Rows } from "./rows.ts";
import type { Elements } from "./walk.ts";

/** Slots of the home space, each with the slot that stands for it in the cursor's. */
export type SlotPairs = readonly (readonly [home: Slot, away: Slot])[];

export class Cursor implements Arrays, Elements {
  private readonly route: Route;

  constructor(
    private readonly m: Machine,
    private readonly rows: Rows,
    private readonly base: Row,
    /** For a verbatim base: the variable that lives in its first zero, and so is pushed and popped for free. */
    private readonly port?: Slot,
  ) {
    this.route = along(m.writer, base.slot);
  }

  /** Takes the variables from home to the cursor, which is at the array's start or end if it is a row of digits. */
  enter(home: Machine, variables: SlotPairs, at: "start" | "end"): void {
    home.flow.join();
    if (this.base.format === "digits" && at === "end") {
      this.digits().markToEnd();
      this.route.home();
    }
    for (const [source, target] of variables) transfer(home, source, this.m, target, this.route);
    this.route.out();
  }

  /** Brings the variables home, to slots that are at 0. */
  leave(home: Machine, variables: SlotPairs): void {
    this.clearDead();
    for (const [target, source] of variables) transfer(this.m, source, home, target, reversed(this.route));
    if (this.base.format === "digits") this.digits().unmark();
    else this.route.home();
  }

  /** For a row of digits. */
  next(hint?: Slot): { value: Stored; ended: Path[] } {
    const { m } = this;
    const { slot } = this.base;
    const found = this.isNonzero(spot(slot, 1));
    m.flow.paths = found.yes;
    this.passElement();
    const { value, receive } = this.digits().receiver(hint);
    const w = m.writer;
    // The separator before the element is marked, so the first zero behind the cursor is the cell being read.
    receive(reversed(this.overElement()), true);
    w.add(spot(slot), 1);
    w.scan(slot, 1);
    return { value, ended: found.no };
  }

  load(array: ArrayVar, index: Index, hint?: Slot): Stored {
    const into = this.m.temporary("cell", hint);
    return fetchElement(this.m, this.elementAt(this.rows.fixed(array), index), into, true);
  }

  store(array: ArrayVar, index: Index, value: Value): void {
    const { row, column } = this.elementAt(this.rows.fixed(array), index);
    this.m.flow.join();
    clearElement(this.m, row, column);
    encodeInPlace(this.m, row, column, value);
  }

  push(_array: ArrayVar, value: Value): void {
    const { m, base, port } = this;
    if (base.format === "digits") {
      const append = this.digits().appender(value);
      append(this.overElement());
      return this.passElement();
    }
    if (port) {
      if (typeof value === "number") setNarrow(m, port, toNarrow(m, value, base.range) as number);
      const { code: w, contents } = m.flow;
      contents.setOffset(w, port, 0);
      contents.set(port, EMPTY);
      m.storage.release(port);
    } else encodeInPlace(m, base, 0, value);
    this.shift(1);
  }

  pop(_array: ArrayVar, hint?: Slot): Stored {
    const { m, base, port } = this;
    this.shift(-1);
    if (!port) return fetchElement(m, this.elementAt(base as FixedRow), m.temporary("cell", hint), false);
    m.flow.contents.set(port, { min: base.range.min, max: base.range.max, offset: 0 });
    return { slot: port, range: base.range };
  }

  discard(): void {
    this.shift(-1);
    clearElement(this.m, this.base as FixedRow, 0);
  }

  /** The test is of an array against the base's end, or of whether the base is empty. */
  isLonger(array: ArrayVar, than: End): Split {
    if (than.array) return this.isNonzero(spot(this.rows.of(array).slot, than.offset));
    const { flow } = this.m;
    const { slot } = this.base;
    // The port may be in use, but the cells after it are not.
    const set = spot(slot, 1);
    flow.code.add(set, 1);
    const found = flow.fork(spot(slot, -1), { landings: { first: set, set, last: spot(slot, 3) } });
    flow.everywhere((w) => w.add(set, -1), [...found.yes, ...found.no]);
    return found;
  }

  /** For a cell with no zeros known beside it. Its count is set aside, which lets the brackets round it end. */
  private isNonzero(cell: Spot): Split {
    const { m } = this;
    const flag = m.temporary("cell");
    const { code: w, contents } = m.flow;
    const aside = spot(this.rows.carrier);
    const found = (): void => {
      w.move(cell, aside);
      w.add(spot(flag), 1);
    };
    w.loop(cell, found, 1);
    w.move(aside, cell);
    contents.set(flag, FILLED);
    return testAndRelease(m, flag);
  }

  private elementAt(row: FixedRow, index?: Index): Element {
    const column = index?.end?.offset ?? 0;
    return { row, route: HERE, column, fast: false, carrier: this.rows.carrier };
  }

  private digits(): Digits {
    this.m.flow.join();
    return new Digits(this.m, this.base as DigitRow, this.rows.carrier, false);
  }

  /** In a row of digits: from one zero to the next. */
  private overElement(): Route {
    const w = this.m.writer;
    const go = (direction: 1 | -1) => (): void => {
      w.step(this.base.slot, direction);
      w.scan(this.base.slot, direction);
    };
    return { out: go(1), home: go(-1) };
  }

  /** In a row of digits: marks the separator at the cursor, and moves on to the next. */
  private passElement(): void {
    const slots = this.clearDead();
    const w = this.m.code;
    w.add(spot(this.base.slot), 1);
    w.loop(spot(this.base.slot), () => this.carry(slots, 1), 2);
  }

  private shift(direction: 1 | -1): void {
    this.carry(this.clearDead(), direction);
  }

  /** Gives the slots that are not at 0 afterwards. */
  private clearDead(): Slot[] {
    const { code: w, contents } = this.m.flow;
    for (const slot of contents.slots()) {
      const content = contents.get(slot);
      if (!this.m.storage.isBusy(slot)) contents.clear(w, slot);
      else if (slot.kind === "cell") contents.setOffset(w, slot, countingOf(slot, content).origin);
    }
    return contents.slots().filter((slot) => !isClean(contents.get(slot)));
  }

  /** A slot's first helper lies one column ahead of it, so its contents move into that, or out of it. */
  private carry(slots: readonly Slot[], direction: 1 | -1): void {
    const w = this.m.writer;
    if (direction < 0) w.step(this.base.slot, -1);
    for (const slot of slots) {
      const ends = [spot(slot), helper(slot)];
      const [from, to] = direction > 0 ? ends : ends.reverse();
      if (slot.kind === "cell") {
        const { direction: sign } = countingOf(slot, this.m.flow.contents.get(slot));
        moveCount(w, from, sign, () => w.add(to, sign));
        continue;
      }
      const moveDigit = (): void => {
        w.move(from, to);
        w.step(slot, -1);
      };
      w.loop(from, () => w.step(slot, 1), 2);
      w.step(slot, -1);
      w.loop(from, moveDigit, 2);
      w.step(slot, 1);
    }
    if (direction > 0) w.step(this.base.slot, 1);
  }
}

function moveCount(w: Writer, from: Spot, sign: number, each: () => void): void {
  w.loop(from, () => {
    w.add(from, -sign);
    each();
  });
}

/** Moves a variable to a slot of the other space, which is at 0 and at the far end of `route`. */
function transfer(from: Machine, source: Slot, to: Machine, target: Slot, route: Route): void {
  const has = to.flow.contents;
  const { code: w, contents: had } = from.flow;
  const content = had.get(source);
  if (source.kind === "cell") {
    const { origin, direction } = countingOf(source, content);
    had.setOffset(w, source, origin);
    if (!isKnown(content))
      moveCount(w, spot(source), direction, () => visit(route, () => w.add(spot(target), direction)));
    has.set(target, had.get(source));
    had.set(source, EMPTY);
    return;
  }
  transfer(from, from.storage.signOf(source), to, to.storage.signOf(target), route);
  if (isClean(content)) return;
  // The two spaces' frames are of different widths, so the digits go one at a time.
  const moveDigit = (): void => {
    visit(route, () => {
      shiftUp(w, target);
      w.add(spot(target), 1);
    });
    takeHighest(w, source, () => visit(route, () => w.add(spot(target), 1)));
  };
  w.loop(spot(source), moveDigit, 1.5);
  had.set(source, EMPTY);
  has.set(target, FILLED);
}
