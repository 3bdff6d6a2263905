/** Moves narrow values to and from the elements of a fixed row. */
import { split } from "../digits/products.ts";
import { EMPTY } from "../flow/contents.ts";
import type { Machine, Stored, Value } from "../flow/machine.ts";
import { drain, ownNarrow } from "../numbers/narrow.ts";
import { toNarrow } from "../numbers/wide.ts";
import { CELL_MAX } from "../tape/cell.ts";
import { type Slot, type Spot, spot } from "../tape/code.ts";
import { ferry, type Route, reversed, visit } from "./routes.ts";
import { cellsOf, type FixedRow, PAIR_BASE, type Part } from "./rows.ts";

/** The most of a count that a fast access takes on one trip. */
const MOST_RUNGS = 6;

/** An element: the one in `column`, counted from the far end of `route`. */
export interface Element {
  readonly row: FixedRow;
  readonly route: Route;
  readonly column: number;
  /** The route runs through the element itself, whose first cell may then not be 0 during a trip. */
  readonly isOnRoute?: boolean;
  /** Spend bytes on making fewer trips. */
  readonly fast: boolean;
  readonly carrier: Slot;
}

/** What goes into one part of an element: a constant, and then perhaps a value, counted from `origin`. */
export interface Encoded {
  readonly constant: number;
  readonly counted?: Stored;
  readonly origin: number;
}

export function encode(m: Machine, row: FixedRow, value: Value): Encoded[] {
  const narrow = toNarrow(m, value, row.range);
  if (typeof narrow === "number") return cellsOf(row, narrow).map((constant) => ({ constant, origin: 0 }));
  if (row.parts.length === 1) return [{ constant: 1, counted: narrow, origin: row.origin }];
  const own = ownNarrow(m, narrow);
  const [high, low] = [m.temporary("cell"), m.temporary("cell")];
  splitCount(m, row, own, spot(high), spot(low));
  const { contents } = m.flow;
  return [high, low].map((part, index) => {
    const range = { min: 0, max: index ? PAIR_BASE - 1 : Math.floor(CELL_MAX / PAIR_BASE) };
    contents.set(part, { ...range, offset: 0 });
    return { constant: row.parts[index].bias, counted: { slot: part, range }, origin: 0 };
  });
}

/** Adds a value to an element that is within reach of plain moves, and whose cells are at 0. */
export function encodeInPlace(m: Machine, row: FixedRow, column: number, value: Value): void {
  const narrow = toNarrow(m, value, row.range);
  const [first, second] = row.parts.map(({ slot }) => spot(slot, column));
  const w = m.code;
  if (typeof narrow === "number") return addConstants(m, row, column, encode(m, row, narrow));
  if (second) splitCount(m, row, ownNarrow(m, narrow), first, second);
  else drain(m, narrow, row.origin, () => w.add(first, 1));
  w.add(first, 1);
}

/** Empties a temporary into the two parts of its count. */
function splitCount(m: Machine, row: FixedRow, { slot }: Stored, high: Spot, low: Spot): void {
  const { code: w, contents } = m.flow;
  contents.setOffset(w, slot, row.origin);
  split(w, spot(slot), PAIR_BASE, () => w.add(high, 1), low, row.parts[1].factor);
  contents.set(slot, EMPTY);
  m.storage.release(slot);
}

/** At the far end: leaves the element's cells at 0. */
export function clearElement(m: Machine, { parts }: FixedRow, column: number): void {
  for (const { slot, mostCount, bias } of parts) {
    if (mostCount === 0) m.writer.add(spot(slot, column), -bias);
    else m.writer.clear(spot(slot, column));
  }
}

/** At the far end: adds the constants to an element whose cells are at 0. */
export function addConstants(
  m: Machine,
  { parts }: FixedRow,
  column: number,
  encoded: readonly Encoded[],
): void {
  for (const [index, { constant }] of encoded.entries())
    m.writer.add(spot(parts[index].slot, column), constant);
}

/** From home: adds the counted values to the element, and ends their use. */
export function sendCounts(m: Machine, element: Element, encoded: readonly Encoded[]): void {
  const { row, route, column, carrier } = element;
  const w = m.writer;
  for (const [index, { counted, origin }] of encoded.entries()) {
    if (!counted) continue;
    const part = row.parts[index];
    const deliver = (): void => w.add(spot(part.slot, column), 1);
    const rungs = rungsFor(element, part);
    drain(m, counted, origin, () => (rungs > 1 ? w.add(spot(carrier), 1) : visit(route, deliver)));
    if (rungs > 1) ferry(w, route, spot(carrier), { rungs, deliver });
  }
}

/** At the far end: counts the element into `into`, which is at 0. Unless it is kept, its cells are left at 0. */
export function fetchElement(m: Machine, element: Element, into: Slot, keep: boolean): Stored {
  const { row, column, carrier } = element;
  const w = m.writer;
  const back = reversed(element.route);
  for (const part of row.parts) {
    const cell = spot(part.slot, column);
    const deliver = (): void => w.add(spot(into), part.factor);
    const rungs = rungsFor(element, part);
    const [count, saved] = [spot(carrier, -1), spot(carrier)];
    if (rungs > 1 || (element.isOnRoute && part.bias > 0)) {
      if (keep) w.copy(cell, count, saved);
      else w.move(cell, count);
      w.add(count, -part.bias);
      ferry(w, back, count, { rungs, deliver });
      continue;
    }
    w.add(cell, -part.bias);
    w.times(cell, () => {
      if (keep) w.add(saved, 1);
      visit(back, deliver);
    });
    if (!keep) continue;
    w.move(saved, cell);
    w.add(cell, part.bias);
  }
  m.flow.contents.set(into, { min: row.range.min, max: row.range.max, offset: row.origin });
  return { slot: into, range: row.range };
}

function rungsFor({ fast }: Element, { mostCount, factor }: Part): number {
  return fast ? Math.max(1, Math.min(mostCount, Math.abs(factor) > 1 ? MOST_RUNGS / 2 : MOST_RUNGS)) : 1;
}
