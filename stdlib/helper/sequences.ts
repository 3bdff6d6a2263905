/** Comparing, searching and rearranging values of any type. */
import type { Builder } from "../../ir/builder.ts";
import { binary, negation, type Operand, toExpr } from "../../ir/expr.ts";
import type { Cell, Expr } from "../../ir/program.ts";
import { BOOL, NATURAL } from "../../ir/range.ts";
import {
  type Compound,
  elementAt,
  entriesFor,
  entriesOf,
  exprOf,
  forEach,
  loadFrom,
  minus,
  offsetOf,
  type Place,
  plus,
  push,
  type Sequence,
  type Stored,
  sequenceOf,
  sizeOf,
  stored,
  storeIn,
  unwrap,
} from "./places.ts";
import { kindOf } from "./types.ts";

export function step(b: Builder, cell: Cell, by: Operand = 1): void {
  b.set(cell, plus(cell, by));
}

export function isPresent(place: Place): Expr {
  if (kindOf(place.type) === "optional") return exprOf((place as Compound).parts[0]);
  return toExpr(Number(place.type !== "none"));
}

/** The types must be comparable. */
export function equal(b: Builder, x: Place, y: Place): Expr {
  if (x.type === "never" || y.type === "never") return toExpr(0);
  if (x.type === "none" || y.type === "none") return binary("eq", isPresent(x), isPresent(y));
  if ("expr" in x && "expr" in y) return binary("eq", x.expr, y.expr);
  const same = b.cell("same", BOOL);
  const also = (test: () => Expr): void => b.if(same, () => b.set(same, test()));
  if ([x, y].some(({ type }) => kindOf(type) === "optional")) {
    b.set(same, binary("eq", isPresent(x), isPresent(y)));
    b.if(isPresent(x), () => also(() => equal(b, unwrap(b, x), unwrap(b, y))));
  } else if ("parts" in x) {
    b.set(same, 1);
    for (const [index, part] of x.parts.entries()) also(() => equal(b, part, (y as Compound).parts[index]));
  } else {
    const [left, right] = [sequenceOf(x), sequenceOf(y)];
    b.set(same, binary("eq", sizeOf(left), sizeOf(right)));
    b.if(same, () => {
      const [walked, indexed] = "elements" in right ? [right, stored(b, left)] : [left, right];
      const isOrdered = left.type.kind !== "set" && left.type.kind !== "map";
      const index = b.let("index", 0, NATURAL);
      forEach(b, walked, (element, end) => {
        b.set(
          same,
          isOrdered ? equal(b, element, elementAt(b, indexed, index)) : contains(b, indexed, element),
        );
        b.exitIf(negation(toExpr(same)), end);
        step(b, index);
      });
    });
  }
  return toExpr(same);
}

/** Whether `x` comes before `y`. Sequences and tuples are ordered item by item. */
export function less(b: Builder, first: Place, second: Place): Expr {
  if ("expr" in first && "expr" in second) return binary("lt", first.expr, second.expr);
  const isLess = b.let("less", 0, BOOL);
  b.block((decided) => {
    const decide = (left: Place, right: Place): void => {
      const [x, y] = [unwrap(b, left), unwrap(b, right)];
      if (x.type === "never" || y.type === "never") return;
      if ("expr" in x && "expr" in y) {
        b.if(binary("ne", x.expr, y.expr), () => {
          b.set(isLess, binary("lt", x.expr, y.expr));
          b.exit(decided);
        });
      } else if ("parts" in x) {
        for (const [index, part] of x.parts.entries()) decide(part, (y as Compound).parts[index]);
      } else {
        const [xs, ys] = [sequenceOf(x), stored(b, sequenceOf(y))];
        const index = b.let("index", 0, NATURAL);
        forEach(b, xs, (element, end) => {
          b.exitIf(binary("ge", index, sizeOf(ys)), end);
          decide(element, elementAt(b, ys, index));
          step(b, index);
        });
        decide({ type: "int", expr: sizeOf(xs) }, { type: "int", expr: sizeOf(ys) });
      }
    };
    decide(first, second);
  });
  return toExpr(isLess);
}

/** The position of the first element that passes the test, or -1. */
export function position(b: Builder, sequence: Sequence, test: (element: Place) => Expr): Cell {
  const index = b.let("index", 0);
  b.block((found) => {
    forEach(b, sequence, (element) => {
      b.exitIf(test(element), found);
      step(b, index);
    });
    b.set(index, -1);
  });
  return index;
}

export function contains(b: Builder, sequence: Sequence, wanted: Place): Expr {
  if ("elements" in sequence && "expr" in wanted && sequence.elements.length <= 32) {
    const tests = sequence.elements.map((element) => equal(b, element, wanted));
    return tests.length > 0 ? tests.reduce((any, test) => binary("or", any, test)) : toExpr(0);
  }
  return binary(
    "ge",
    position(b, sequence, (element) => equal(b, element, wanted)),
    0,
  );
}

/** Whether all of `part` stands in the sequence from `start`, which is not negative. */
export function standsAt(b: Builder, sequence: Stored, part: Sequence, start: Operand): Expr {
  const same = b.let("same", binary("le", sizeOf(part), minus(sizeOf(sequence), start)), BOOL);
  b.if(same, () => {
    const index = b.let("index", start, NATURAL);
    forEach(b, part, (element, end) => {
      b.set(same, equal(b, element, elementAt(b, sequence, index)));
      b.exitIf(negation(toExpr(same)), end);
      step(b, index);
    });
  });
  return toExpr(same);
}

export function hasPart(b: Builder, text: Stored, part: Sequence): Expr {
  const [found, start] = [b.let("found", 0, BOOL), b.cell("start", NATURAL)];
  b.count(start, 0, plus(sizeOf(text), 1), (end) => {
    b.set(found, standsAt(b, text, part, start));
    b.exitIf(found, end);
  });
  return toExpr(found);
}

export function checkIndex(b: Builder, index: Operand, size: Operand): void {
  b.faultIf(binary("or", binary("lt", index, 0), binary("ge", index, size)), "index");
}

/** The element must be there. */
export function replaceAt(b: Builder, sequence: Stored, index: Operand, value: Place): void {
  const entries = entriesFor(b, sequence.column, value);
  for (const [part, array] of entriesOf(sequence.column).entries()) {
    storeIn(b, array, offsetOf(sequence, index), entries[part]);
  }
}

export function swap(b: Builder, sequence: Stored, i: Operand, j: Operand): void {
  const [first, second] = [i, j].map((index) => b.let("offset", offsetOf(sequence, index), NATURAL));
  for (const array of entriesOf(sequence.column)) {
    const kept = b.let("kept", loadFrom(array, first), array.range);
    storeIn(b, array, first, loadFrom(array, second));
    storeIn(b, array, second, kept);
  }
}

/** There must be one. */
export function dropLast(b: Builder, sequence: Stored): void {
  const { row, column } = sequence;
  if (row) storeIn(b, row.rows.lengths, row.number, minus(sizeOf(sequence), 1));
  else for (const array of entriesOf(column)) b.add({ kind: "pop", array, inBounds: true });
}

export function insertAt(b: Builder, sequence: Stored, index: Operand, value: Place): void {
  checkIndex(b, index, plus(sizeOf(sequence), 1));
  const here = b.let("here", sizeOf(sequence), NATURAL);
  push(b, sequence, value);
  b.while(binary("gt", here, index), () => {
    swap(b, sequence, minus(here, 1), here);
    step(b, here, -1);
  });
}

export function removeAt(b: Builder, sequence: Stored, index: Operand): Place {
  checkIndex(b, index, sizeOf(sequence));
  const element = elementAt(b, sequence, index);
  const here = b.cell("here", NATURAL);
  b.count(here, index, minus(sizeOf(sequence), 1), () =>
    replaceAt(b, sequence, here, elementAt(b, sequence, plus(here, 1))),
  );
  dropLast(b, sequence);
  return element;
}
