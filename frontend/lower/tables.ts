/** Reading whole tables, and changing them at their ends. */
import { binary, lengthOf, load, toExpr } from "../../ir/expr.ts";
import type { ArrayVar, Expr } from "../../ir/program.ts";
import { NATURAL } from "../../ir/range.ts";
import type { Value } from "../check/tree.ts";
import type { Type } from "../check/types.ts";
import {
  type ArrayPart,
  arrayIn,
  arraysIn,
  countOf,
  type Home,
  isRows,
  leadOf,
  lengthOfPart,
  offset,
  type Place,
  partsOf,
  type Rows,
  scalarIn,
  type Table,
  type Window,
  windowOf,
} from "./storage.ts";
import type { Writer } from "./writer.ts";

export function forEach(
  w: Writer,
  array: ArrayVar,
  window: Window | undefined,
  visit: (item: Expr) => void,
): void {
  if (window) {
    const index = w.cell("index", NATURAL);
    const end = w.let("end", offset(window, window.length), NATURAL);
    w.count(index, window.start, end, () => visit(load(array, index)));
  } else {
    const item = w.cell("item", array.range);
    w.each(item, array, () => visit(toExpr(item)));
  }
}

/** Where the items of row `index` start. The index may be one past the last row. */
export function startOf(w: Writer, { starts, items }: Rows, index: Expr): Expr {
  const start = w.let("start", countOf(items), NATURAL);
  w.if(binary("lt", index, lengthOf(starts)), () => w.set(start, load(starts, index)));
  return toExpr(start);
}

/** The items of the rows in the window. */
export function innerWindow(w: Writer, rows: Rows, window: Window | undefined): Window | undefined {
  if (!window) return undefined;
  const start = startOf(w, rows, window.start);
  const end = startOf(w, rows, w.pin(offset(window, window.length)));
  return { start, length: toExpr(w.let("length", binary("sub", end, start), NATURAL)) };
}

/** The bounds that a helper takes for the part: none if it is whole. */
export function boundsOf(part: ArrayPart): Expr[] {
  return part.kind === "slice" ? [part.window.start, part.window.length] : [];
}

export function windowFrom([start, length]: readonly Expr[]): Window | undefined {
  return start && { start, length };
}

export function clear(w: Writer, table: Table): void {
  for (const array of arraysIn(table)) w.clear(array);
}

/** The source must not be in the table. */
export function append(w: Writer, table: Table, source: ArrayPart): void {
  if (source.kind === "whole" && arraysIn(table).length === 1)
    appendWindow(w, table, source.items, undefined);
  else {
    w.helper("append", [table, source.items], boundsOf(source), (bounds) =>
      appendWindow(w, table, source.items, windowFrom(bounds)),
    );
  }
}

function appendWindow(w: Writer, table: Table, source: Table, window: Window | undefined): void {
  for (const [i, column] of table.entries()) {
    if (!isRows(column)) {
      forEach(w, leadOf(source[i]), window, (item) => w.push(column, item));
      continue;
    }
    const from = source[i] as Rows;
    const next = w.let("next", countOf(column.items), NATURAL);
    forEach(w, from.lengths, window, (item) => {
      const length = w.pin(item);
      w.push(column.starts, next);
      w.push(column.lengths, length);
      w.increase(next, length);
    });
    appendWindow(w, column.items, from.items, innerWindow(w, from, window));
  }
}

export function pushElement(w: Writer, table: Table, element: Place): void {
  for (const [i, column] of table.entries()) {
    if (!isRows(column)) {
      w.push(column, scalarIn(element[i]));
      continue;
    }
    const row = element[i] as ArrayPart;
    w.push(column.starts, countOf(column.items));
    w.push(column.lengths, lengthOfPart(row));
    append(w, column.items, row);
  }
}

/** Faults if the table is empty. */
export function popElement(w: Writer, table: Table, home: Home, into?: readonly Home[]): void {
  for (const [i, column] of table.entries()) {
    const target = into?.[i];
    if (!isRows(column)) {
      w.pop(column, target?.kind === "cell" ? target.cell : undefined);
      continue;
    }
    const [start, length] = [w.cell("start", NATURAL), w.cell("length", NATURAL)];
    w.pop(column.lengths, length);
    w.pop(column.starts, start);
    if (target?.kind === "whole") {
      const window = { start: toExpr(start), length: toExpr(length) };
      clear(w, target.items);
      append(w, target.items, { kind: "slice", home, items: column.items, window });
    }
    truncate(w, column.items, toExpr(start));
  }
}

export function truncate(w: Writer, table: Table, length: Expr): void {
  for (const column of table) {
    if (isRows(column)) {
      truncate(w, column.items, startOf(w, column, length));
      truncate(w, [column.starts, column.lengths], length);
    } else w.while(binary("gt", lengthOf(column), length), () => w.pop(column));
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
    const starts = [0];
    for (const length of lengths.slice(0, -1)) starts.push(starts[starts.length - 1] + length);
    w.add({ kind: "extend", array: column.starts, values: starts });
    w.add({ kind: "extend", array: column.lengths, values: lengths });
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
