/**
 * Rows that the program swaps or resizes. Their items are a small heap: a row is a handle to a stretch of it, and a
 * row that outgrows its capacity moves to the end, with as much again to spare.
 *
 *     ["ab", "cde"], after pushing 'x' to the first
 *
 *     starts 5 2    lengths 3 3    capacities 5 3    items a b c d e a b x 0 0
 *
 * Before the heap grows it is compacted, if it is mostly garbage or would pass the target's room. That costs no
 * more than it did to make the garbage.
 */
import { binary, ROOM, toExpr } from "../../ir/expr.ts";
import type { Expr } from "../../ir/program.ts";
import { INT_MAX, NATURAL } from "../../ir/range.ts";
import {
  countOf,
  type Elements,
  hasCapacities,
  isRows,
  itemAt,
  leadOf,
  leavesGarbage,
  lengthOfPart,
  minus,
  offset,
  plus,
  type Row,
  type Rows,
  spareFor,
  type Table,
  type Window,
} from "./storage.ts";
import { append, boundsOf, clear, forEach, forEachRow, pushHandle, rowAt, windowFrom } from "./tables.ts";
import type { Writer } from "./writer.ts";

const ZERO = toExpr(0);

/** The source must not be in the same table. */
export function replaceRow(w: Writer, { rows, index: position }: Row, source: Elements): void {
  w.note(rows, "replace");
  w.helper("replace_row", [rows, source.items], [position, ...boundsOf(source)], ([index, ...bounds]) => {
    shortenRow(w, { rows, index }, ZERO);
    extend(w, { rows, index }, { items: source.items, window: windowFrom(bounds) });
  });
}

/** The source must not be in the same table. */
export function appendToRow(w: Writer, { rows, index: position }: Row, source: Elements): void {
  w.note(rows, "grow");
  w.helper("append_to_row", [rows, source.items], [position, ...boundsOf(source)], ([index, ...bounds]) =>
    extend(w, { rows, index }, { items: source.items, window: windowFrom(bounds) }),
  );
}

/** Adds an element of no set value to the row, and gives its index among the items. */
export function growRow(w: Writer, row: Row): Expr {
  w.note(row.rows, "grow");
  return lengthen(w, row, toExpr(1));
}

export function shortenRow(w: Writer, { rows, index }: Row, length: Expr): void {
  w.note(rows, "shrink");
  const lost = minus(itemAt(rows.lengths, index), length);
  release(w, rows, { start: offset({ start: itemAt(rows.starts, index), length }, length), length: lost });
  w.put(rows.lengths, index, length);
}

/** Notes that no row needs these items any more, nor the rows inside them. */
export function release(w: Writer, rows: Rows, window: Window): void {
  if (leavesGarbage(rows)) w.increase(rows.garbage, window.length);
  emptyRowsIn(w, rows.items, window);
}

/** To be called before a new row's items are added. */
export function makeRoomForRow(w: Writer, rows: Rows, length: Expr): void {
  if (leavesGarbage(rows) || hasCapacities(rows)) makeRoom(w, rows, length, ZERO);
}

function emptyRowsIn(w: Writer, table: Table, window: Window): void {
  for (const rows of table.filter(isRows)) w.along(window, (index) => shortenRow(w, { rows, index }, ZERO));
}

function extend(w: Writer, row: Row, source: Elements): void {
  const first = lengthen(w, row, lengthOfPart(source));
  for (const [i, column] of row.rows.items.entries()) {
    const next = w.let("next", first, NATURAL);
    const from = source.items[i];
    if (isRows(column)) {
      forEachRow(w, from as Rows, source.window, (inner) => {
        replaceRow(w, { rows: column, index: toExpr(next) }, inner);
        w.increase(next);
      });
    } else {
      forEach(w, leadOf(from), source.window, (item) => {
        w.put(column, next, item);
        w.increase(next);
      });
    }
  }
}

/** Gives the index, among the items, of the first element that it adds. */
function lengthen(w: Writer, { rows, index: position }: Row, count: Expr): Expr {
  const first = w.cell("first", NATURAL);
  const build = ([index, added]: Expr[]): void => {
    const old = toExpr(w.let("old", itemAt(rows.lengths, index), NATURAL));
    const length = toExpr(w.let("length", plus(old, added), NATURAL));
    w.if(binary("gt", length, itemAt(rows.capacities, index)), () =>
      enlarge(w, { rows, index }, old, length),
    );
    w.put(rows.lengths, index, length);
    if (leavesGarbage(rows)) w.set(rows.garbage, minus(rows.garbage, added));
    w.return(plus(itemAt(rows.starts, index), old));
  };
  w.helper("lengthen_row", [rows], [position, count], build, first);
  return toExpr(first);
}

/** Gives a row that has `old` items the capacity for `length`. */
function enlarge(w: Writer, { rows, index }: Row, old: Expr, length: Expr): void {
  const { starts, capacities, items } = rows;
  const isEarlier = binary("ne", plus(itemAt(starts, index), itemAt(capacities, index)), countOf(items));
  const needed = w.let("needed", minus(length, old), NATURAL);
  w.if(isEarlier, () => w.set(needed, plus(length, old)));
  makeRoom(w, rows, toExpr(needed), plus(index, 1));

  const before = w.let("before", countOf(items), NATURAL);
  const start = w.let("start", itemAt(starts, index), NATURAL);
  const capacity = w.let("capacity", length, NATURAL);
  w.if(binary("ne", plus(start, itemAt(capacities, index)), before), () => {
    // A row that is being replaced has been emptied.
    if (rows.changes.has("grow")) {
      const window = { start: toExpr(start), length: old };
      append(w, items, { items, window });
      emptyRowsIn(w, items, window);
      w.increase(capacity, old);
    }
    w.set(start, before);
    w.put(starts, index, start);
  });
  w.put(capacities, index, capacity);
  const end = w.let("end", plus(start, capacity), NATURAL);
  if (leavesGarbage(rows)) w.increase(rows.garbage, minus(end, before));
  w.times(minus(end, countOf(items)), () => {
    for (const column of items) {
      if (isRows(column)) pushHandle(w, column, ZERO, ZERO);
      else w.push(column, 0);
    }
  });
}

function makeRoom(w: Writer, rows: Rows, needed: Expr, first: Expr): void {
  // This folds away on a target that fixes no room.
  const isFull = binary(
    "and",
    binary("lt", ROOM, INT_MAX),
    binary("gt", plus(countOf(rows.items), needed), ROOM),
  );
  w.if(leavesGarbage(rows) ? binary("or", isWasteful(rows), isFull) : isFull, () => compact(w, rows, first));
}

/** After compaction, each row that grows moves once. That must not bring on the next, so such rows get more leeway. */
function isWasteful(rows: Rows): Expr {
  const size = countOf(rows.items);
  const live = minus(size, rows.garbage);
  const allowed = rows.changes.has("grow") ? plus(plus(live, live), live) : live;
  return binary("gt", rows.garbage, plus(allowed, countOf([rows])));
}

/** Lays the rows end to end, from row `first` round to the one before it, which can then grow where it is. */
function compact(w: Writer, rows: Rows, first: Expr): void {
  w.helper("compact", [rows], [first], ([from]) => {
    const spare = spareFor(rows.items);
    const index = w.let("index", from, NATURAL);
    w.times(countOf([rows]), () => {
      w.if(binary("eq", index, countOf([rows])), () => w.set(index, 0));
      const start = w.let("start", countOf(spare), NATURAL);
      append(w, spare, rowAt(rows, toExpr(index)));
      w.put(rows.starts, index, start);
      if (hasCapacities(rows)) w.put(rows.capacities, index, itemAt(rows.lengths, index));
      w.increase(index);
    });
    clear(w, rows.items);
    append(w, rows.items, { items: spare });
    clear(w, spare);
    if (leavesGarbage(rows)) w.set(rows.garbage, 0);
  });
}
