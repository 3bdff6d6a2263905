/** What a program can do to an array from the header. Each access goes out along the tape, and comes back. */
import { lengthRange } from "../../../ir/expr.ts";
import type { ArrayVar } from "../../../ir/program.ts";
import type { Split } from "../flow/flow.ts";
import type { Machine, Stored, Value } from "../flow/machine.ts";
import { type Slot, type Spot, spot } from "../tape/code.ts";
import { Digits } from "./digit-rows.ts";
import type { End } from "./ends.ts";
import { addConstants, clearElement, type Element, encode, fetchElement, sendCounts } from "./fixed-rows.ts";
import { along, forkFar, HERE, type Route, visit } from "./routes.ts";
import { cellsOf, type DigitRow, type FixedRow, type Rows } from "./rows.ts";
import { seek } from "./seek.ts";
import { Walk } from "./walk.ts";

/** An end or a number. With neither, the path to the element has been marked already. */
export interface Index {
  readonly end?: End;
  readonly value?: Value;
}

/** The operations that a cursor loop has too. */
export interface Arrays {
  load(array: ArrayVar, index: Index, hint?: Slot): Stored;
  store(array: ArrayVar, index: Index, value: Value): void;
  push(array: ArrayVar, value: Value): void;
  pop(array: ArrayVar, hint?: Slot): Stored;
  discard(array: ArrayVar): void;
  isLonger(array: ArrayVar, than: End): Split;
}

export class Access implements Arrays {
  constructor(
    private readonly m: Machine,
    private readonly rows: Rows,
    /** The arrays whose accesses by a numeric index must find out whether the index is too great. */
    private readonly checked: ReadonlySet<ArrayVar>,
    /** An access that runs at least this often spends bytes on making fewer trips. */
    private readonly hotFrom: number,
  ) {}

  private get fast(): boolean {
    return this.m.writer.weight >= this.hotFrom;
  }

  load(array: ArrayVar, index: Index, hint?: Slot): Stored {
    const { m } = this;
    const row = this.rows.of(array);
    if (row.format === "digits") {
      const { digits, goOut } = this.findDigits(array, row, index);
      const { value, receive } = digits.receiver(hint);
      goOut();
      receive(digits.route, true);
      digits.unmark();
      return value;
    }
    const { element, goOut, goHome } = this.findFixed(array, row, index);
    const into = m.temporary("cell", hint);
    goOut();
    const value = fetchElement(m, element, into, true);
    goHome();
    return value;
  }

  store(array: ArrayVar, index: Index, value: Value): void {
    const { m } = this;
    const row = this.rows.of(array);
    if (row.format === "digits") {
      const overwrite = this.digits(row).overwriter(value, this.rows.spare);
      this.findDigits(array, row, index).goOut();
      return overwrite();
    }
    const encoded = encode(m, row, value);
    const { element, goOut, goHome } = this.findFixed(array, row, index);
    goOut();
    clearElement(m, row, element.column);
    addConstants(m, row, element.column, encoded);
    if (!encoded.some(({ counted }) => counted)) return goHome();
    element.route.home();
    sendCounts(m, element, encoded);
    if (index.end) return;
    element.route.out();
    goHome();
  }

  push(array: ArrayVar, value: Value): void {
    if (typeof value === "number") return this.extend(array, [value]);
    const { m } = this;
    const row = this.rows.of(array);
    if (row.format === "digits") {
      const digits = this.digits(row);
      const append = digits.appender(value, this.rows.spare);
      digits.markToEnd();
      digits.mark();
      digits.route.home();
      append(digits.route);
      digits.route.out();
      return digits.unmark();
    }
    const encoded = encode(m, row, value);
    const element = this.elementAt(row, { array, offset: -1 });
    visit(element.route, () => addConstants(m, row, 0, encoded));
    sendCounts(m, element, encoded);
  }

  extend(array: ArrayVar, values: readonly number[]): void {
    const row = this.rows.of(array);
    if (row.format === "digits") return this.digits(row).extend(values);
    const w = this.m.code;
    visit(along(w, row.slot), () => {
      for (const value of values) {
        for (const [index, cell] of cellsOf(row, value).entries()) w.add(spot(row.parts[index].slot), cell);
        w.step(row.slot, 1);
      }
    });
  }

  pop(array: ArrayVar, hint?: Slot): Stored {
    const { m } = this;
    const row = this.rows.of(array);
    if (row.format === "digits") {
      const digits = this.digits(row);
      const { value, receive } = digits.receiver(hint);
      digits.markToEnd();
      receive(digits.route, false);
      digits.unmark();
      return value;
    }
    const into = m.temporary("cell", hint);
    const element = this.elementAt(row, { array, offset: 0 });
    m.code.toLast(row.slot);
    const value = fetchElement(m, element, into, false);
    element.route.home();
    return value;
  }

  discard(array: ArrayVar): void {
    const { m } = this;
    const row = this.rows.of(array);
    const w = m.code;
    if (row.format === "digits") {
      const digits = this.digits(row);
      digits.markToEnd();
      digits.backOverElement(() => w.clear(spot(row.slot)));
      return digits.unmark();
    }
    w.toLast(row.slot);
    clearElement(m, row, 0);
    along(w, row.slot).home();
  }

  clear(array: ArrayVar): void {
    const row = this.rows.of(array);
    if (row.format === "digits") this.digits(row).clear();
    else this.m.code.downward(row.slot, () => clearElement(this.m, row, 0));
  }

  /** For a loop over a row of digits, inside `depth` others. */
  walk(array: ArrayVar, depth: number): Walk {
    const { rows } = this;
    return new Walk(
      this.m,
      rows.of(array) as DigitRow,
      { trail: rows.walkTrail(depth), carrier: rows.carrier },
      this.fast,
    );
  }

  /** Into an empty array, column by column. `canCopyCells` must hold. */
  copy(from: ArrayVar, to: ArrayVar): void {
    const [source, target] = [this.rows.of(from), this.rows.of(to)];
    const w = this.m.code;
    const copyCell = (a: Slot, b: Slot): void => w.copy(spot(a), spot(b), spot(this.rows.carrier));
    if (source.format === "digits")
      return this.digits(source).forEachCell(() => copyCell(source.slot, target.slot));
    const { parts } = target as FixedRow;
    w.downward(source.slot, () => {
      if (to.range.min === to.range.max) w.add(spot(target.slot), 1);
      else for (const [index, { slot }] of source.parts.entries()) copyCell(slot, parts[index].slot);
    });
  }

  /** Writes each element as a byte, which is made in the carrier's cell beside it. */
  print(array: ArrayVar): void {
    const { slot, origin, parts } = this.rows.fixed(array);
    const w = this.m.code;
    const [pen, spare] = [spot(this.rows.carrier), spot(this.rows.carrier, 1)];
    w.upward(slot, () => {
      if (origin === 1 && parts.length === 1) return w.write(spot(slot));
      w.add(pen, origin - parts[0].factor);
      for (const part of parts) {
        w.times(spot(part.slot), () => {
          w.add(pen, part.factor);
          w.add(spare, 1);
        });
        w.move(spare, spot(part.slot));
      }
      w.write(pen);
      w.clear(pen);
    });
    along(w, slot).home();
  }

  isLonger(array: ArrayVar, than: End): Split {
    const { slot, format } = this.rows.of(array);
    const route = this.routeTo(than);
    route.out();
    const found = forkFar(this.m.flow, spot(slot, format === "digits" ? 1 : than.offset), this.rows.carrier);
    this.m.flow.everywhere(route.home, [...found.yes, ...found.no]);
    return found;
  }

  /** Marks the path to the element, for an access that is then given no index. */
  seek(array: ArrayVar, index: Value): void {
    const row = this.rows.of(array);
    const { carrier, trail } = this.rows;
    const slot = row.format === "digits" ? row.slot : trail;
    const path = {
      slot,
      carrier,
      guard: this.guardOf(array),
      mostLength: lengthRange(array).max,
      fast: this.fast,
    };
    this.m.writer.doing("seek", () => seek(this.m, path, index));
  }

  /** At the end of a path: the cell that is 0 if there is no such element, where that must be tested. */
  private guardOf(array: ArrayVar): Spot | undefined {
    const { slot, format } = this.rows.of(array);
    return this.checked.has(array) ? spot(slot, format === "digits" ? 1 : 0) : undefined;
  }

  /** Marks the path, if one is needed. `goOut` goes to the separator after the element. */
  private findDigits(
    array: ArrayVar,
    row: DigitRow,
    { end, value }: Index,
  ): { digits: Digits; goOut(): void } {
    const digits = this.digits(row);
    if (end) return { digits, goOut: () => digits.markToEnd() };
    if (value !== undefined) this.seek(array, value);
    const goOut = (): void => {
      digits.route.out();
      this.check(array, digits.route);
      digits.mark();
    };
    return { digits, goOut };
  }

  /** Marks the path, if one is needed. `goHome` goes home for the last time. */
  private findFixed(
    array: ArrayVar,
    row: FixedRow,
    { end, value }: Index,
  ): { element: Element; goOut(): void; goHome(): void } {
    const { carrier, trail } = this.rows;
    const w = this.m.code;
    if (end) {
      const element = this.elementAt(row, end);
      return { element, goOut: element.route.out, goHome: element.route.home };
    }
    if (value !== undefined) this.seek(array, value);
    const route = along(w, trail);
    const goOut = (): void => {
      route.out();
      this.check(array, route);
    };
    const goHome = (): void => {
      w.step(trail, -1);
      w.times(spot(trail), () => w.step(trail, -1), 2);
      w.step(trail, 1);
    };
    return { element: { row, route, column: 0, fast: this.fast, carrier }, goOut, goHome };
  }

  private elementAt(row: FixedRow, end: End): Element {
    const isOnRoute = end.array && this.rows.of(end.array) === row;
    const fast = this.fast && !!end.array;
    return { row, route: this.routeTo(end), column: end.offset, isOnRoute, fast, carrier: this.rows.carrier };
  }

  private routeTo({ array }: End): Route {
    const w = this.m.code;
    return array ? along(w, this.rows.of(array).slot) : HERE;
  }

  /** At the end of a path: stops with the fault `index` if there is no such element, and else stays there. */
  private check(array: ArrayVar, route: Route): void {
    const { flow } = this.m;
    const cell = this.guardOf(array);
    if (!cell) return;
    const { yes, no } = this.m.writer.doing("check", () => forkFar(flow, cell, this.rows.carrier));
    flow.from(no, () => {
      flow.everywhere(route.home);
      flow.fault("index");
    });
    flow.paths = yes;
    flow.join();
  }

  private digits(row: DigitRow): Digits {
    this.m.flow.join();
    return new Digits(this.m, row, this.rows.carrier, this.fast);
  }
}
