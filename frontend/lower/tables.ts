/** Reading whole tables, and changing them at their ends. */
import { binary, lengthOf, toExpr } from "../../ir/expr.ts";
import type { ArrayVar, Expr } from "../../ir/program.ts";
import { NATURAL } from "../../ir/range.ts";
import type { Value } from "../check/tree.ts";
import type { Type } from "../check/types.ts";
import { makeRoomForRow, release } from "./scattered.ts";
import {
  type ArrayPart,
  arrayIn,
  arraysIn,
  countOf,
  type Elements,
  garbageIn,
  type Home,
  handlesOf,
  hasCapacities,
  isRectangular,
  isRows,
  isScattered,
  itemAt,
  leadOf,
  lengthOfPart,
  minus,
  offset,
  type Place,
  partsOf,
  type Rows,
  rowsIn,
  scalarIn,
  type Table,
  type Window,
  windowAt,
  windowOf,
} from "./storage.ts";
import type { Writer } from "./writer.ts";

export function forEach(
  w: Writer,
  array: ArrayVar,
  window: Window | undefined,
  visit: (item: Expr) => void,
): void {
  if (window) w.along(window, (index) => visit(itemAt(array, index)));
  else {
    const item = w.cell("item", array.range);
    w.each(item, array, () => visit(toExpr(item)));
  }
}

/** Visits the rows of one of the columns. */
export function forEachRow(
  w: Writer,
  rows: Rows,
  window: Window | undefined,
  visit: (row: Elements) => void,
): void {
  w.along(window ?? { start: toExpr(0), length: countOf([rows]) }, (index) => visit(rowAt(rows, index)));
}

export function rowAt(rows: Rows, index: Expr): Elements {
  return { items: rows.items, window: windowAt(rows, index) };
}

/** Where the items of row `index` start, in rows that lie in order. The index may be one past the last row. */
function startOf(w: Writer, rows: Rows, index: Expr): Expr {
  if (isRectangular(rows)) return w.keep(windowAt(rows, index).start, "start");
  const start = w.let("start", countOf(rows.items), NATURAL);
  w.if(binary("lt", index, lengthOf(rows.starts)), () => w.set(start, itemAt(rows.starts, index)));
  return toExpr(start);
}

/** The items of the rows in the window, which must lie in order. */
export function itemsOf(w: Writer, rows: Rows, window: Window | undefined): Elements {
  const { items } = rows;
  if (!window) return { items };
  const start = startOf(w, rows, window.start);
  const end = startOf(w, rows, w.pin(offset(window, window.length)));
  return { items, window: { start, length: toExpr(w.let("length", minus(end, start), NATURAL)) } };
}

/** The bounds that a helper takes for the elements: none if they are the whole table. */
export function boundsOf({ window }: Elements): Expr[] {
  return window ? [window.start, window.length] : [];
}

export function windowFrom([start, length]: readonly Expr[]): Window | undefined {
  return start && { start, length };
}

export function clear(w: Writer, table: Table): void {
  for (const array of arraysIn(table)) w.clear(array);
  for (const cell of garbageIn(table)) w.set(cell, 0);
}

/** Makes the table a copy of the source, which must not be in it. */
export function replace(w: Writer, table: Table, source: Elements): void {
  clear(w, table);
  takeWidths(w, table, source.items);
  append(w, table, source);
}

/** Makes the table `count` copies of the element, which must not be in it. */
export function repeat(w: Writer, table: Table, element: Place, count: Expr): void {
  clear(w, table);
  for (const [i, column] of table.entries()) {
    if (!isRows(column)) continue;
    const row = element[i] as ArrayPart;
    setWidth(w, column, lengthOfPart(row));
    takeWidths(w, column.items, row.items);
  }
  w.times(count, () => pushElement(w, table, element));
}

/** To be called before the program adds elements of its own choice to the table. */
export function mix(w: Writer, table: Table): void {
  for (const rows of rowsIn(table)) w.note(rows, "mix");
}

function takeWidths(w: Writer, table: Table, source: Table): void {
  const sources = rowsIn(source);
  for (const [i, rows] of rowsIn(table).entries()) {
    // What fills the source may not be lowered yet. It counts as rectangular until that shows otherwise.
    w.note(sources[i], "fill");
    setWidth(w, rows, isRectangular(sources[i]) ? toExpr(sources[i].width) : undefined);
  }
}

/** With no width, the rows differ. */
function setWidth(w: Writer, rows: Rows, width: Expr | undefined): void {
  w.note(rows, width && w.allowsRectangles ? "fill" : "mix");
  if (width && isRectangular(rows)) w.set(rows.width, width);
}

/** The source may be in the table only if it has a window, and all their rows are scattered. */
export function append(w: Writer, table: Table, source: Elements): void {
  if (!source.window && arraysIn(table).length === 1) appendColumns(w, table, source);
  else {
    w.helper("append", [table, source.items], boundsOf(source), (bounds) =>
      appendColumns(w, table, { items: source.items, window: windowFrom(bounds) }),
    );
  }
}

function appendColumns(w: Writer, table: Table, { items, window }: Elements): void {
  for (const [i, column] of table.entries()) {
    const from = items[i] as Rows;
    if (!isRows(column)) forEach(w, leadOf(from), window, (item) => w.push(column, item));
    else if (isScattered(column) || isScattered(from))
      forEachRow(w, from, window, (row) => pushRow(w, column, row));
    else {
      const next = w.let("next", countOf(column.items), NATURAL);
      forEach(w, from.lengths, window, (item) => {
        const length = isRectangular(from) ? toExpr(from.width) : w.pin(item);
        pushHandle(w, column, toExpr(next), length);
        w.increase(next, length);
      });
      appendColumns(w, column.items, itemsOf(w, from, window));
    }
  }
}

export function pushElement(w: Writer, table: Table, element: Place): void {
  for (const [i, column] of table.entries()) {
    if (isRows(column)) pushRow(w, column, element[i] as ArrayPart);
    else w.push(column, scalarIn(element[i]));
  }
}

/** The length goes last, so that a pass can fill the row where its items are made. */
function pushRow(w: Writer, rows: Rows, row: Elements): void {
  const [starts, ...sizes] = handlesOf(rows);
  makeRoomForRow(w, rows, lengthOfPart(row));
  w.push(starts, countOf(rows.items));
  append(w, rows.items, row);
  for (const array of sizes) w.push(array, lengthOfPart(row));
}

export function pushHandle(w: Writer, rows: Rows, start: Expr, length: Expr): void {
  for (const array of handlesOf(rows)) w.push(array, array === rows.starts ? start : length);
}

/** Faults if the table is empty, unless it is known not to be. */
export function popElement(w: Writer, table: Table, inBounds: boolean, into?: readonly Home[]): void {
  for (const [i, column] of table.entries()) {
    const target = into?.[i];
    if (isRows(column))
      popRow(w, column, inBounds || i > 0, target?.kind === "whole" ? target.items : undefined);
    else w.take(column, target?.kind === "cell" ? target.cell : undefined, inBounds || i > 0);
  }
}

function popRow(w: Writer, rows: Rows, inBounds: boolean, into?: Table): void {
  const [start, length] = [w.cell("start", NATURAL), w.cell("length", NATURAL)];
  const window = { start: toExpr(start), length: toExpr(length) };
  w.note(rows, "drop");
  w.take(rows.lengths, length, inBounds);
  w.take(rows.starts, start);
  if (hasCapacities(rows)) w.take(rows.capacities);
  if (into) replace(w, into, { items: rows.items, window });
  if (isScattered(rows)) release(w, rows, window);
  else truncate(w, rows.items, window.start);
}

function truncate(w: Writer, table: Table, length: Expr): void {
  for (const column of table) {
    const isLonger = binary("gt", countOf([column]), length);
    if (!isRows(column)) w.while(isLonger, () => w.take(column));
    else w.while(isLonger, () => popRow(w, column, true));
  }
}

export function setConstant(w: Writer, homes: readonly Home[], value: Value, type: Type): void {
  for (const [i, part] of partValues(value, type).entries()) {
    const home = homes[i];
    if (home.kind === "cell") {
      w.set(home.cell, part as number);
      continue;
    }
    clear(w, home.items);
    fill(w, home.items, part as readonly Value[], home.type);
  }
}

function partValues(value: Value, type: Type): Value[] {
  if (type.kind !== "struct") return [value];
  return type.fields.flatMap((field, i) => partValues((value as readonly Value[])[i], field.type));
}

function fill(w: Writer, table: Table, values: readonly Value[], type: Type): void {
  if (values.length === 0 || type.kind !== "array") return;
  const elements = values.map((value) => partValues(value, type.element));
  for (const [i, { type: partType }] of partsOf("", type.element).entries()) {
    const column = table[i];
    const parts = elements.map((element) => element[i]);
    if (!isRows(column)) {
      w.add({ kind: "extend", array: column, values: parts as number[] });
      continue;
    }
    const lengths = (parts as Value[][]).map((row) => row.length);
    setWidth(w, column, new Set(lengths).size === 1 ? toExpr(lengths[0]) : undefined);
    const starts = [0];
    for (const length of lengths.slice(0, -1)) starts.push(starts[starts.length - 1] + length);
    for (const array of handlesOf(column))
      w.add({ kind: "extend", array, values: array === column.starts ? starts : lengths });
    fill(w, column.items, parts.flat(), partType);
  }
}

export function setDecimal(w: Writer, text: readonly Home[], value: Expr): void {
  const array = leadOf(arrayIn(text).items[0]);
  w.clear(array);
  w.add({ kind: "push_int", array, value });
}

export function writeBytes(w: Writer, text: ArrayPart): void {
  const array = leadOf(text.items[0]);
  const write = (window?: Window): void => forEach(w, array, window, (byte) => w.writeByte(byte));
  if (windowOf(text)) w.helper("print", [array], boundsOf(text), (bounds) => write(windowFrom(bounds)));
  else write();
}
