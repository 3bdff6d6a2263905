/** Comparing arrays and structs. Their order is that of the first parts or elements that differ. */
import { binary, negation, toExpr } from "../../ir/expr.ts";
import type { Comparison } from "../../ir/ops.ts";
import type { Expr } from "../../ir/program.ts";
import { BOOL, NATURAL } from "../../ir/range.ts";
import {
  type ArrayPart,
  arrayIn,
  arraysIn,
  type Elements,
  elementOf,
  isArray,
  isRows,
  isScattered,
  itemAt,
  leadOf,
  lengthOfPart,
  offset,
  type Place,
  type Rows,
  scalarIn,
  viewOf,
} from "./storage.ts";
import { boundsOf, forEach, forEachRow, itemsOf, rowAt, windowFrom } from "./tables.ts";
import type { Writer } from "./writer.ts";

export function compare(w: Writer, op: Comparison, left: Place, right: Place): Expr {
  if (op === "eq" || op === "ne") {
    const tests = left.map((part, i) =>
      isArray(part)
        ? test(w, equal, part, right[i] as ArrayPart)
        : binary("eq", scalarIn(part), scalarIn(right[i])),
    );
    const same = all(w, tests);
    return op === "eq" ? same : negation(same);
  }
  const [a, b] = op === "lt" || op === "ge" ? [left, right] : [right, left];
  const isLess = precedes(w, a, b);
  return op === "lt" || op === "gt" ? isLess : negation(isLess);
}

function precedes(w: Writer, a: Place, b: Place): Expr {
  const [first] = a;
  if (a.length === 1 && isArray(first) && arraysIn(first.items).length === 1)
    return test(w, less, first, arrayIn(b));
  if (!a.some(isArray)) {
    const [left, right] = [a.map(scalarIn), b.map(scalarIn)];
    const isLess = (i: number): Expr => binary("lt", left[i], right[i]);
    const orTied = (rest: Expr, i: number): Expr =>
      w.shallow(binary("or", isLess(i), binary("and", binary("eq", left[i], right[i]), rest)));
    return [...left.keys()].slice(0, -1).reduceRight(orTied, isLess(left.length - 1));
  }
  const holds = w.let("holds", 0, BOOL);
  w.block((decided) =>
    onDifference(w, a, b, (isLess) => {
      w.set(holds, isLess);
      w.exit(decided);
    }),
  );
  return toExpr(holds);
}

/** `decide` is run at the first difference, and must leave. */
function onDifference(w: Writer, a: Place, b: Place, decide: (isLess: Expr) => void): void {
  const onScalars = (left: Expr, right: Expr): void => {
    const [x, y] = [w.pin(left), w.pin(right)];
    w.if(binary("ne", x, y), () => decide(binary("lt", x, y)));
  };
  for (const [i, part] of a.entries()) {
    if (!isArray(part)) {
      onScalars(scalarIn(part), scalarIn(b[i]));
      continue;
    }
    const [left, right] = [part, b[i]].map((side) => viewOf(side, (bound) => w.pin(bound)) as ArrayPart);
    const index = w.cell("index", NATURAL);
    w.count(index, 0, w.pin(lengthOfPart(left)), (shorter) => {
      w.exitIf(binary("ge", index, lengthOfPart(right)), shorter);
      onDifference(w, elementOf(left, toExpr(index)), elementOf(right, toExpr(index)), decide);
    });
    onScalars(lengthOfPart(left), lengthOfPart(right));
  }
}

/** Whether an array of scalars holds just these. */
export function equalsConstant(w: Writer, array: ArrayPart, values: readonly number[]): Expr {
  const tests = values.map((value, i) => binary("eq", scalarIn(elementOf(array, toExpr(i))[0]), value));
  return all(w, [binary("eq", lengthOfPart(array), values.length), ...tests]);
}

function all(w: Writer, tests: readonly Expr[]): Expr {
  return tests.reduce((earlier, next) => w.shallow(binary("and", earlier, next)));
}

function test(
  w: Writer,
  body: (w: Writer, a: Elements, b: Elements) => void,
  a: ArrayPart,
  b: ArrayPart,
): Expr {
  const result = w.cell("holds", BOOL);
  const split = boundsOf(a).length;
  const build = (bounds: Expr[]): void =>
    body(
      w,
      { items: a.items, window: windowFrom(bounds.slice(0, split)) },
      { items: b.items, window: windowFrom(bounds.slice(split)) },
    );
  w.helper(
    body === equal ? "equal" : "less",
    [a.items, b.items, ...(split > 0 ? [a.items] : [])],
    [...boundsOf(a), ...boundsOf(b)],
    build,
    result,
  );
  return toExpr(result);
}

function equal(w: Writer, left: Elements, right: Elements): void {
  const compareItems = (a: Elements, b: Elements): void =>
    a.items.forEach((column, i) => {
      const other = b.items[i] as Rows;
      const index = w.let("index", b.window?.start ?? 0, NATURAL);
      forEach(w, leadOf(column), a.window, (item) => {
        w.if(binary("ne", item, itemAt(leadOf(other), index)), () => w.return(0));
        w.increase(index);
      });
      if (!isRows(column)) return;
      if (!isScattered(column) && !isScattered(other)) {
        compareItems(itemsOf(w, column, a.window), itemsOf(w, other, b.window));
        return;
      }
      w.set(index, b.window?.start ?? 0);
      forEachRow(w, column, a.window, (row) => {
        compareItems(row, rowAt(other, toExpr(index)));
        w.increase(index);
      });
    });
  w.if(binary("ne", lengthOfPart(left), lengthOfPart(right)), () => w.return(0));
  // A scan of a whole array is cheaper than an index.
  if (left.window && !right.window) compareItems(right, left);
  else compareItems(left, right);
  w.return(1);
}

function less(w: Writer, a: Elements, b: Elements): void {
  const index = w.let("index", 0, NATURAL);
  forEach(w, leadOf(a.items[0]), a.window, (item) => {
    w.if(binary("eq", index, lengthOfPart(b)), () => w.return(0));
    const [x, y] = [w.pin(item), w.pin(itemAt(leadOf(b.items[0]), offset(b.window, toExpr(index))))];
    w.if(binary("ne", x, y), () => w.return(binary("lt", x, y)));
    w.increase(index);
  });
  w.return(binary("lt", index, lengthOfPart(b)));
}
