/**
 * Where values lie in the IR's cells and flat arrays, and how they are copied.
 *
 * A record is its parts side by side. A sequence is a column: one array for each scalar in its element. Where the
 * element is a sequence, the column holds row numbers, and the rows' items lie in a column of their own:
 *
 *     ["ab", "c"]    array 0 1    starts 0 2    lengths 2 1    rooms 2 1    items a b c
 *
 * So sorting moves only numbers, and a row that has been looked up stays the same row.
 */
import type { Variable } from "../../ir/analysis/variables.ts";
import type { Builder } from "../../ir/builder.ts";
import { binary, lengthOf, negation, type Operand, toExpr, unary } from "../../ir/expr.ts";
import type { ArrayVar, Cell, Expr, ExprOf, Label } from "../../ir/program.ts";
import { INT, NATURAL, type Range } from "../../ir/range.ts";
import {
  isRecord,
  isScalar,
  isSequence,
  isText,
  kindOf,
  present,
  RANGES,
  type RecordType,
  type ScalarType,
  type SequenceType,
  STRING,
  type Type,
} from "./types.ts";

export interface Column {
  type: Type;
  /** Absent for a record, which has `parts`. */
  array?: ArrayVar;
  parts?: Column[];
  rows?: Rows;
}

export interface Rows {
  readonly starts: ArrayVar;
  readonly lengths: ArrayVar;
  readonly rooms: ArrayVar;
  readonly items: Column;
}

export interface Scalar {
  readonly type: ScalarType | "none" | "never";
  readonly expr: Expr;
}

export interface Compound {
  readonly type: RecordType;
  readonly parts: readonly Place[];
}

/** A whole column, or one row of one. */
export interface Stored {
  readonly type: SequenceType;
  readonly column: Column;
  readonly row?: { readonly rows: Rows; readonly number: Expr };
}

/** A sequence that the script wrote out. */
export interface Literal {
  readonly type: SequenceType;
  readonly elements: readonly Place[];
}

export type Sequence = Stored | Literal;
export type Place = Scalar | Compound | Sequence;

/** A literal of more equal elements than this is made by a loop. */
const LONGEST_RUN = 16;

export const scalar = (type: Scalar["type"], value: Operand): Scalar => ({ type, expr: toExpr(value) });
export const NONE = scalar("none", 0);
/** Serves for any type, as its zero. */
export const BLANK = scalar("never", 0);

export function textLiteral(text: string): Literal {
  return {
    type: STRING,
    elements: Array.from(new TextEncoder().encode(text), (byte) => scalar("char", byte)),
  };
}

export const exprOf = (place: Place): Expr => (place as Scalar).expr;
export const cellOf = (place: Place): Cell => (exprOf(place) as ExprOf<"cell">).cell;
export const plus = (a: Operand, b: Operand): Expr => binary("add", a, b);
export const minus = (a: Operand, b: Operand): Expr => binary("sub", a, b);
const rangeFor = (type: Type): Range => (isScalar(type) ? RANGES[type] : NATURAL);

export function loadFrom(array: ArrayVar, index: Operand): Expr {
  return { kind: "load", array, index: toExpr(index), inBounds: true };
}

export function storeIn(b: Builder, array: ArrayVar, index: Operand, value: Operand): void {
  b.add({ kind: "store", array, index: toExpr(index), value: toExpr(value), inBounds: true });
}

/** With `first`, that array is the column's first, and gets the range that this needs. */
export function newColumn(type: Type, name: string, first?: ArrayVar): Column {
  if (isRecord(type)) {
    return { type, parts: type.items.map((item, index) => newColumn(item, name, index ? undefined : first)) };
  }
  const array = Object.assign(first ?? { name }, { range: rangeFor(type) });
  if (!isSequence(type)) return { type, array };
  const [starts, lengths, rooms] = ["starts", "lengths", "rooms"].map((name) => ({ name, range: NATURAL }));
  return { type, array, rows: { starts, lengths, rooms, items: newColumn(type.of, name) } };
}

/** New storage, which must be assigned before it is read. */
export function allocate<Made extends Place = Place>(type: Type, name = "value"): Made {
  if (isSequence(type)) return { type, column: newColumn(type.of, name) } as Stored as Made;
  if (isRecord(type)) return { type, parts: type.items.map((item) => allocate(item, name)) } as Place as Made;
  return scalar(type, { name, range: rangeFor(type), global: false }) as Made;
}

export function copy<Made extends Place = Place>(b: Builder, source: Place, type = source.type): Made {
  const target = allocate<Made>(type);
  assign(b, target, source);
  return target;
}

/** The arrays that have one entry for each element. */
export function entriesOf({ array, parts = [] }: Column): ArrayVar[] {
  return array ? [array] : parts.flatMap(entriesOf);
}

export function arraysOf({ array, parts = [], rows }: Column): ArrayVar[] {
  if (!array) return parts.flatMap(arraysOf);
  return rows ? [array, rows.starts, rows.lengths, rows.rooms, ...arraysOf(rows.items)] : [array];
}

/** The cells and arrays of a place that `allocate` made. */
export function variablesOf(place: Place): Variable[] {
  if ("parts" in place) return place.parts.flatMap(variablesOf);
  return "column" in place ? arraysOf(place.column) : [cellOf(place)];
}

/** The one array of a sequence of scalars that is no row. */
export function flatArray(place: Place): ArrayVar | undefined {
  return "column" in place && !place.row && !place.column.rows ? place.column.array : undefined;
}

export function sizeOf(sequence: Sequence): Expr {
  if ("elements" in sequence) return toExpr(sequence.elements.length);
  const { column, row } = sequence;
  return row ? loadFrom(row.rows.lengths, row.number) : lengthOf(entriesOf(column)[0]);
}

/** Where an element lies in the column. */
export function offsetOf({ row }: Stored, index: Operand): Expr {
  return row ? plus(loadFrom(row.rows.starts, row.number), index) : toExpr(index);
}

/** A `char` becomes a string. */
export function sequenceOf(place: Place): Sequence {
  if (!("expr" in place)) return place as Sequence;
  return { type: STRING, elements: place.type === "char" ? [place] : [] };
}

export function stored(b: Builder, sequence: Sequence): Stored {
  return "column" in sequence ? sequence : copy(b, sequence);
}

/** The element, which must be there. */
export function elementAt(b: Builder, sequence: Stored, index: Operand): Place {
  const offset = offsetOf(sequence, index);
  const read = ({ type, array, parts = [], rows }: Column): Place => {
    if (!array) return { type: type as RecordType, parts: parts.map(read) };
    const entry = toExpr(b.let("element", loadFrom(array, offset), array.range));
    if (!rows) return scalar(type as ScalarType, entry);
    return { type: type as SequenceType, column: rows.items, row: { rows, number: entry } };
  };
  return read(sequence.column);
}

/** The length is read once. */
export function forEach(b: Builder, sequence: Sequence, body: (element: Place, end: Label) => void): void {
  const array = flatArray(sequence);
  if ("elements" in sequence) {
    if (sequence.elements.length > 4) forEach(b, stored(b, sequence), body);
    else {
      b.block((end) => {
        for (const element of sequence.elements) body(element, end);
      });
    }
  } else if (array) {
    const cell = b.cell("element", array.range);
    b.each(cell, array, (end) => body(scalar(sequence.column.type as ScalarType, cell), end));
  } else {
    const index = b.cell("index", NATURAL);
    b.count(index, 0, b.let("length", sizeOf(sequence), NATURAL), (end) =>
      body(elementAt(b, sequence, index), end),
    );
  }
}

/** The value of an optional, which faults if there is none. Any other place is given back. */
export function unwrap(b: Builder, place: Place): Place {
  if (!("parts" in place) || place.type.kind !== "optional") return place;
  b.faultIf(negation(exprOf(place.parts[0])), "empty");
  return place.parts[1];
}

/** A value as a type that it fits. The elements of a sequence are converted as they are copied. */
export function convert(b: Builder, value: Place, type: Type): Place {
  if (isRecord(type) && "expr" in value && (value.type === "never" || value.type === "none")) {
    return { type, parts: type.items.map(() => BLANK) };
  }
  if (kindOf(type) === "optional") {
    return kindOf(value.type) === "optional"
      ? value
      : { type: type as RecordType, parts: [scalar("bool", 1), value] };
  }
  const source = present(value.type) === value.type ? value : unwrap(b, value);
  if (!("expr" in source) || isRecord(type)) return source;
  if (!isSequence(type)) {
    return type === "char" && source.type === "int" ? scalar(type, unary("to_char", source.expr)) : source;
  }
  if (!isText(type) || source.type === "char" || source.type === "never") return sequenceOf(source);
  const text = copy<Stored>(b, BLANK, STRING);
  if (source.type === "int")
    b.add({ kind: "push_int", array: text.column.array as ArrayVar, value: source.expr });
  else {
    const spell = (word: string) => () => append(b, text, textLiteral(word));
    b.if(source.expr, spell("True"), spell("False"));
  }
  return text;
}

export function assign(b: Builder, target: Place, value: Place): void {
  if (target === value) return;
  const source = convert(b, value, target.type);
  if ("parts" in target) {
    for (const [index, part] of target.parts.entries()) assign(b, part, (source as Compound).parts[index]);
  } else if ("column" in target) {
    for (const array of arraysOf(target.column)) b.clear(array);
    append(b, target, source as Sequence);
  } else b.set(cellOf(target), exprOf(source));
}

export function append(b: Builder, target: Stored, source: Sequence): void {
  if (!("elements" in source)) return forEach(b, source, (element) => push(b, target, element));
  const array = flatArray(target);
  const values = source.elements.flatMap((element) =>
    "expr" in element && element.expr.kind === "const" ? element.expr.value : [],
  );
  if (!array || values.length < source.elements.length) {
    for (const element of source.elements) push(b, target, element);
  } else if (values.length > LONGEST_RUN && new Set(values).size === 1) {
    b.count(b.cell("filled", NATURAL), 0, values.length, () => b.push(array, values[0]));
  } else if (values.length > 0) b.add({ kind: "extend", array, values });
}

/** What stands for the value in each of the column's `entriesOf`. A sequence gets a row, unless it is one. */
export function entriesFor(b: Builder, column: Column, value: Place): Expr[] {
  const source = convert(b, value, column.type);
  const { parts, rows } = column;
  if (parts) return parts.flatMap((part, index) => entriesFor(b, part, (source as Compound).parts[index]));
  if (!rows) return [exprOf(source)];
  if ("row" in source && source.row?.rows === rows) return [source.row.number];
  const items: Stored = { type: column.type as SequenceType, column: rows.items };
  const number = b.let("row", lengthOf(rows.starts), NATURAL);
  const length = b.let("length", sizeOf(source as Sequence), NATURAL);
  b.push(rows.starts, sizeOf(items));
  append(b, items, source as Sequence);
  b.push(rows.lengths, length);
  b.push(rows.rooms, length);
  return [toExpr(number)];
}

export function push(b: Builder, target: Stored, value: Place): void {
  const entries = entriesFor(b, target.column, value);
  const arrays = entriesOf(target.column);
  if (!target.row) {
    for (const [index, array] of arrays.entries()) b.push(array, entries[index]);
    return;
  }
  const { rows, number } = target.row;
  const length = b.let("length", sizeOf(target), NATURAL);
  // A full row moves to the end, with as much room again.
  b.if(binary("eq", length, loadFrom(rows.rooms, number)), () => {
    const [start, index] = [b.let("start", lengthOf(arrays[0]), NATURAL), b.cell("index", INT)];
    b.count(index, 0, length, () => {
      for (const array of arrays) b.push(array, loadFrom(array, offsetOf(target, index)));
    });
    b.count(index, -1, length, () => {
      for (const array of arrays) b.push(array, 0);
    });
    storeIn(b, rows.starts, number, start);
    storeIn(b, rows.rooms, number, minus(lengthOf(arrays[0]), start));
  });
  for (const [index, array] of arrays.entries()) storeIn(b, array, offsetOf(target, length), entries[index]);
  storeIn(b, rows.lengths, number, plus(length, 1));
}
