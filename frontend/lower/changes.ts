/** Changing any place, and saving arrays on stacks round a recursive call. */
import { lengthOf, toExpr } from "../../ir/expr.ts";
import type { ArrayVar, Expr } from "../../ir/program.ts";
import { NATURAL } from "../../ir/range.ts";
import { replaceRow } from "./scattered.ts";
import {
  type ArrayPart,
  arraysIn,
  garbageIn,
  type Home,
  handlesOf,
  isRectangular,
  itemAt,
  type Part,
  type Place,
  type Row,
  rowsIn,
  type Slice,
  scalarIn,
} from "./storage.ts";
import { replace } from "./tables.ts";
import type { Writer } from "./writer.ts";

export function setScalar(w: Writer, target: Part, value: Expr): void {
  if (target.kind === "cell") w.set(target.cell, value);
  else if (target.kind === "element")
    w.add({ kind: "store", array: target.array, index: target.index, value, inBounds: target.inBounds });
  else throw new Error("a view was written");
}

/** An array in the source must not share a home with the target, unless it is the very same part. */
export function copy(w: Writer, target: Place, source: Place): void {
  target.forEach((part, i) => {
    const from = source[i];
    if (part === from) return;
    if (part.kind === "slice") replaceRow(w, rowOf(part), from as ArrayPart);
    else if (part.kind !== "whole") setScalar(w, part, scalarIn(from));
    else replace(w, part.items, from as ArrayPart);
  });
}

/** Exchanges two elements of one table, or the same field of each. Rows exchange only their handles. */
export function swap(w: Writer, first: Place, second: Place): void {
  const indexOf = (part: Part): Expr =>
    w.pin(part.kind === "element" ? part.index : rowOf(part as Slice).index);
  const [i, j] = [indexOf(first[0]), indexOf(second[0])];
  for (const part of first) {
    if (part.kind === "slice") w.note(rowOf(part).rows, "swap");
    for (const array of handlesOf(part.kind === "element" ? part.array : rowOf(part as Slice).rows)) {
      const held = w.keep(itemAt(array, i), "held");
      w.put(array, i, itemAt(array, j));
      w.put(array, j, held);
    }
  }
}

/** Empties the homes, and gives the function that brings their values back. Saves nest. */
export function save(w: Writer, homes: readonly Home[]): () => void {
  const tables = homes.flatMap((home) => (home.kind === "whole" ? home.items : []));
  const widths = rowsIn(tables)
    .filter(isRectangular)
    .map(({ width }) => width);
  const cells = [
    ...homes.flatMap((home) => (home.kind === "cell" ? home.cell : [])),
    ...garbageIn(tables),
    ...widths,
  ];
  const values = cells.map((cell) => w.keep(toExpr(cell)));
  const arrays = arraysIn(tables);
  for (const array of arrays) setAside(w, array);
  for (const cell of garbageIn(tables)) w.set(cell, 0);
  return () => {
    for (const array of arrays.toReversed()) {
      w.clear(array);
      putBack(w, array);
    }
    for (const [i, cell] of cells.entries()) w.set(cell, values[i]);
  };
}

export function rowOf(slice: Slice): Row {
  if (!slice.row) throw new Error("a view was written");
  return slice.row;
}

function setAside(w: Writer, array: ArrayVar): void {
  w.helper("set_aside", [array], [], () => {
    const count = w.let("count", lengthOf(array), NATURAL);
    move(w, array, w.stack(array.range), toExpr(count));
    w.push(w.stack(NATURAL), count);
  });
}

function putBack(w: Writer, array: ArrayVar): void {
  w.helper("put_back", [array], [], () => {
    const count = w.cell("count", NATURAL);
    w.take(w.stack(NATURAL), count);
    move(w, w.stack(array.range), array, toExpr(count));
  });
}

function move(w: Writer, from: ArrayVar, to: ArrayVar, count: Expr): void {
  w.times(count, () => {
    const item = w.cell("item", from.range);
    w.take(from, item);
    w.push(to, item);
  });
}
