/**
 * How Eso values lie in flat IR arrays. A struct is its fields side by side, so a value is a list of parts,
 * each a scalar or an array. An array is a table with a column for each part of its element. A column of
 * arrays keeps all their items end to end, in a table of its own:
 *
 *     [Entry { name: "ab", score: 7 }, Entry { name: "cde", score: 9 }]
 *
 *     name    starts 0 2    lengths 2 3    items a b c d e
 *     score   7 9
 *
 * The rows lie in order and with no gaps, unless the program swaps or resizes them: see `scattered.ts`.
 */
import { binary, lengthOf, type Operand, toExpr } from "../../ir/expr.ts";
import type { Access, ArrayVar, Cell, Expr } from "../../ir/program.ts";
import { NATURAL } from "../../ir/range.ts";
import type { Routine, Variable } from "../check/tree.ts";
import { rangeOfType, type Type } from "../check/types.ts";

/**
 * - `fill`, `mix`: the table is given rows of one length, or of any.
 * - `swap`: two rows change places.
 * - `replace`: a row gets a new value.
 * - `grow`, `shrink`: a row gains items at its end, or loses some.
 * - `drop`: the last row goes.
 */
export type RowChange = "fill" | "mix" | "swap" | "replace" | "grow" | "shrink" | "drop";

export interface Rows {
  readonly starts: ArrayVar;
  readonly lengths: ArrayVar;
  readonly items: Table;
  /** What the program does to these rows, anywhere. */
  readonly changes: Set<RowChange>;
  /** How many items each row has space for. In use only if rows get longer. */
  readonly capacities: ArrayVar;
  /** How many items belong to no row. In use only if rows leave garbage. */
  readonly garbage: Cell;
  /** The length of every row. In use only if they are rectangular. */
  readonly width: Cell;
}

export type Column = ArrayVar | Rows;
export type Table = readonly Column[];

/** Whose a home is. With none of these, it is a constant's. */
export interface Owner {
  readonly routine?: Routine;
  /** It holds a parameter for callers that move the argument in. */
  readonly isSlot?: boolean;
  readonly global?: Variable;
}

interface HomeBase {
  readonly name: string;
  readonly type: Type;
  readonly owner: Owner;
}

/** A part of a variable or temporary. Places overlap only if they share a home. */
export type Home = HomeBase &
  ({ readonly kind: "cell"; readonly cell: Cell } | { readonly kind: "whole"; readonly items: Table });

/** A stretch of a table. */
export interface Window {
  readonly start: Expr;
  readonly length: Expr;
}

/** Some of a table's elements, or with no window all of them. A part that is an array is one. */
export interface Elements {
  readonly items: Table;
  readonly window?: Window;
}

export interface Slice {
  readonly kind: "slice";
  readonly home: Home;
  readonly items: Table;
  readonly window: Window;
  /** Which row it is. Without this it is a view, which is only read. */
  readonly row?: Row;
}

export interface Row {
  readonly rows: Rows;
  readonly index: Expr;
}

export type Part =
  | Home
  | Slice
  | (Access & { readonly kind: "element"; readonly home: Home; readonly index: Expr })
  | { readonly kind: "value"; readonly value: Expr };

export type ArrayPart = Extract<Part, { items: Table }>;
export type Place = readonly Part[];

/** The parts of a value, each with its name and type. */
export function partsOf(name: string, type: Type): { name: string; type: Type }[] {
  if (type.kind !== "struct") return [{ name, type }];
  return type.fields.flatMap((field) => partsOf(`${name}_${field.name}`, field.type));
}

function widthOf(type: Type): number {
  return type.kind === "struct" ? type.fields.reduce((width, field) => width + widthOf(field.type), 0) : 1;
}

/** The parts that belong to one field. */
export function fieldOf<Item>(parts: readonly Item[], type: Type, field: number): readonly Item[] {
  const widths =
    type.kind === "struct" ? type.fields.slice(0, field + 1).map((each) => widthOf(each.type)) : [];
  const end = widths.reduce((total, width) => total + width, 0);
  return parts.slice(end - widths[field], end);
}

/** A struct's cells are global, so that a function can be specialised for them as it is for arrays. */
export function allocate(name: string, type: Type, owner: Owner): Home[] {
  return partsOf(name, type).map((part) =>
    part.type.kind === "array"
      ? { ...part, owner, kind: "whole", items: tableFor(part.name, part.type.element) }
      : {
          ...part,
          owner,
          kind: "cell",
          cell: { name: part.name, range: rangeOfType(part.type), global: true },
        },
  );
}

function tableFor(name: string, element: Type): Table {
  return partsOf(name, element).map((part) => {
    if (part.type.kind !== "array") return { name: part.name, range: rangeOfType(part.type) };
    return rowsOf(part.name, tableFor(`${part.name}_items`, part.type.element));
  });
}

function rowsOf(name: string, items: Table): Rows {
  const natural = (suffix: string): ArrayVar => ({ name: `${name}_${suffix}`, range: NATURAL });
  return {
    starts: natural("starts"),
    lengths: natural("lengths"),
    items,
    changes: new Set(),
    capacities: natural("capacities"),
    garbage: { ...natural("garbage"), global: true },
    width: { ...natural("width"), global: true },
  };
}

/** A new table for elements of the same type. */
export function spareFor(table: Table): Table {
  return table.map((column) =>
    isRows(column) ? rowsOf("spare", spareFor(column.items)) : { name: "spare", range: column.range },
  );
}

/** Whether the rows may lie out of order, or with gaps. */
export function isScattered({ changes }: Rows): boolean {
  return (["swap", "replace", "grow", "shrink"] as const).some((change) => changes.has(change));
}

/** Whether all the rows are always of one length. Nothing then reads their starts or lengths, and the passes drop them. */
export function isRectangular(rows: Rows): boolean {
  return rows.changes.has("fill") && !rows.changes.has("mix") && !isScattered(rows);
}

/** The table's columns of rows, and those inside them. */
export function rowsIn(table: Table): Rows[] {
  return table.filter(isRows).flatMap((rows) => [rows, ...rowsIn(rows.items)]);
}

export function hasCapacities({ changes }: Rows): boolean {
  return changes.has("grow") || changes.has("replace");
}

/** Whether garbage can outgrow what is live. A row that only grows leaves less behind than it holds. */
export function leavesGarbage(rows: Rows): boolean {
  return rows.changes.has("shrink") || (rows.changes.has("drop") && isScattered(rows));
}

/** The arrays that have one element for each of the column's. */
export function handlesOf(column: Column): ArrayVar[] {
  if (!isRows(column)) return [column];
  return [column.starts, column.lengths, ...(hasCapacities(column) ? [column.capacities] : [])];
}

/** The counts of garbage that the table keeps. */
export function garbageIn(table: Table): Cell[] {
  return rowsIn(table)
    .filter(leavesGarbage)
    .map(({ garbage }) => garbage);
}

/** A load that needs no check. */
export function itemAt(array: ArrayVar, index: Operand): Expr {
  return { kind: "load", array, index: toExpr(index), inBounds: true };
}

/** Of positions and lengths, which cannot overflow. */
export function plus(left: Operand, right: Operand): Expr {
  return { ...binary("add", left, right), range: NATURAL };
}

export function minus(greater: Operand, lesser: Operand): Expr {
  return { ...binary("sub", greater, lesser), range: NATURAL };
}

export function isRows(column: Column): column is Rows {
  return "items" in column;
}

export function isHome(part: Part): part is Home {
  return part.kind === "cell" || part.kind === "whole";
}

export function isArray(part: Part): part is ArrayPart {
  return "items" in part;
}

export function homesOf(place: Place): Home[] {
  return place.flatMap((part) => (part.kind === "value" ? [] : isHome(part) ? part : part.home));
}

/** The one part of an array's place. */
export function arrayIn(place: Place): ArrayPart {
  return place[0] as ArrayPart;
}

export function arraysIn(table: Table): ArrayVar[] {
  return table.flatMap((column) =>
    isRows(column) ? [...handlesOf(column), ...arraysIn(column.items)] : column,
  );
}

/** An array that has one element for each of the column's. */
export function leadOf(column: Column): ArrayVar {
  return isRows(column) ? column.lengths : column;
}

export function countOf(table: Table): Expr {
  return lengthOf(leadOf(table[0]));
}

export function lengthOfPart({ items, window }: Elements): Expr {
  return window?.length ?? countOf(items);
}

export function windowOf({ window }: Elements): Window | undefined {
  return window;
}

export function offset(window: Window | undefined, index: Expr): Expr {
  if (!window) return index;
  return index.kind === "const" && index.value === 0 ? window.start : plus(window.start, index);
}

/** The position must be in bounds. Its expressions look the rows up afresh, so the place stays right when rows move. */
export function elementOf(part: ArrayPart, position: Expr): Place {
  return elementAt(part, offset(windowOf(part), position));
}

/** The same for an index into the whole table. If it is not known to be in bounds, only its scalars may be used. */
export function elementAt(part: ArrayPart, index: Expr, inBounds = true): Place {
  const home = part.kind === "slice" ? part.home : part;
  return part.items.map((column) => {
    if (!isRows(column)) return { kind: "element", home, array: column, index, inBounds };
    return {
      kind: "slice",
      home,
      items: column.items,
      window: windowAt(column, index),
      row: { rows: column, index },
    };
  });
}

export function windowAt(rows: Rows, index: Expr): Window {
  if (!isRectangular(rows)) return { start: itemAt(rows.starts, index), length: itemAt(rows.lengths, index) };
  return { start: { ...binary("mul", index, rows.width), range: NATURAL }, length: toExpr(rows.width) };
}

export function scalarIn(part: Part): Expr {
  if (part.kind === "cell") return toExpr(part.cell);
  if (part.kind === "element")
    return { kind: "load", array: part.array, index: part.index, inBounds: part.inBounds };
  if (part.kind === "value") return part.value;
  throw new Error("an array was taken for a scalar");
}

/** The part as a view whose scalars, or whose bounds, have been through `change`. */
export function viewOf(part: Part, change: (expr: Expr) => Expr): Part {
  if (part.kind === "whole") return part;
  if (part.kind !== "slice") return { kind: "value", value: change(scalarIn(part)) };
  const { home, items, window } = part;
  return {
    kind: "slice",
    home,
    items,
    window: { start: change(window.start), length: change(window.length) },
  };
}
