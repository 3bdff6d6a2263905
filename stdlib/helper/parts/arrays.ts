/** Growable arrays of any type. A string is an array of characters. */
import { CallGraph } from "../../../ir/analysis/call-graph.ts";
import type { Builder } from "../../../ir/builder.ts";
import { binary, isConstant, load, toExpr } from "../../../ir/expr.ts";
import type { ArrayVar, Body, Cell, Expr } from "../../../ir/program.ts";
import { NATURAL } from "../../../ir/range.ts";
import type { Engine, Part } from "../engine.ts";
import type { Item } from "../item.ts";
import {
  allocate,
  append,
  assign,
  BLANK,
  copy,
  elementAt,
  entriesOf,
  flatArray,
  minus,
  type Place,
  plus,
  push,
  type Sequence,
  type Stored,
  scalar,
  sizeOf,
  stored,
  storeIn,
} from "../places.ts";
import type { Loop } from "../scope.ts";
import { checkIndex, dropLast, insertAt, removeAt, replaceAt, step } from "../sequences.ts";
import {
  fits,
  isScalar,
  isText,
  join,
  kindOf,
  listOf,
  present,
  type ScalarType,
  type SequenceType,
  STRING,
  type Type,
  typeName,
} from "../types.ts";
import { collections } from "./collections.ts";
import { changeable, decide, elementFor, readable, withInts } from "./elements.ts";
import { loopBody } from "./loop-body.ts";
import { strings } from "./strings.ts";

function declare(engine: Engine, type: Type, label: unknown, fill: (b: Builder, made: Stored) => void): Item {
  const name = engine.name(label);
  const made = allocate<Stored>(withInts(type), name ?? "items");
  engine.write((b) => {
    assign(b, made, BLANK);
    fill(b, made);
  });
  return engine.declare(made, "variable", name);
}

const arrayOf = (element: Type): SequenceType => (element === "char" ? STRING : listOf(element));

/** A sequence whose elements an array of `element` can take. */
function elementsFor(engine: Engine, element: Type, source: unknown): Sequence {
  if (Array.isArray(source) && isScalar(element) && source.every((part) => isScalar(engine.typeOf(part)))) {
    return {
      type: arrayOf(element),
      elements: source.map((part) => scalar(element, engine.convert(part, element))),
    };
  }
  const sequence = readable(engine, source);
  if (fits(sequence.type.of, element)) return sequence;
  return engine.fail(`expected elements of type ${typeName(element)}, but got ${engine.describe(source)}`);
}

function natural(engine: Engine, value: unknown, hint: string): Expr {
  const expr = engine.convert(value, "int");
  if (expr.kind === "const" && expr.value < 0) engine.fail(`${expr.value} is out of range: ${hint}`);
  return expr;
}

/** In Python, and with `at`, a negative index counts from the end. */
function indexIn(
  engine: Engine,
  b: Builder,
  sequence: Sequence,
  value: unknown,
  wraps = engine.host === "python",
): Expr {
  if (!wraps) return natural(engine, value, "an index counts from 0. The last element is `a.at(-1)`");
  const index = engine.convert(value, "int");
  if (index.kind === "const") return index.value < 0 ? plus(sizeOf(sequence), index) : index;
  const wrapped = b.let("index", index);
  b.if(binary("lt", wrapped, 0), () => step(b, wrapped, sizeOf(sequence)));
  return toExpr(wrapped);
}

function get(engine: Engine, target: unknown, position: unknown, wraps?: boolean): unknown {
  const sequence = readable(engine, target);
  return engine.compute("element", (b) => {
    const whole = stored(b, sequence);
    const [array, index] = [flatArray(whole), indexIn(engine, b, whole, position, wraps)];
    if (array) return scalar(whole.column.type as ScalarType, load(array, index));
    checkIndex(b, index, sizeOf(whole));
    return elementAt(b, whole, index);
  });
}

/** One end of a slice, kept within the sequence as Python and JavaScript keep it. */
function bound(b: Builder, given: Expr | undefined, size: Expr, isBackward: boolean, isEnd: boolean): Cell {
  const [low, high] = isBackward ? [toExpr(-1), minus(size, 1)] : [toExpr(0), size];
  const index = b.let("bound", given ?? (isBackward === isEnd ? low : high));
  if (!given) return index;
  b.if(binary("lt", index, 0), () => step(b, index, size));
  b.if(binary("lt", index, low), () => b.set(index, low));
  b.if(binary("gt", index, high), () => b.set(index, high));
  return index;
}

function clear(b: Builder, { row, column }: Stored): void {
  if (row) storeIn(b, row.rows.lengths, row.number, 0);
  else for (const array of entriesOf(column)) b.clear(array);
}

export const arrays: Part = {
  ...collections,
  ...strings,

  array(engine, source = [], name) {
    if (typeof source === "number" || engine.typeOf(Array.isArray(source) ? [] : source) === "int") {
      const length = typeof source === "number" ? source : "n";
      engine.fail(
        `an array starts from a list of elements. For ${length} zeros, write \`p.filled(${length}, 0)\``,
      );
    }
    const types = Array.isArray(source) ? source.map((part) => engine.typeOf(part)) : [];
    const isCodes = types.includes("int") && types.every(isScalar);
    const element = isCodes ? "int" : engine.sequence(source).type.of;
    const elements = elementsFor(engine, element, source);
    const setup = engine.gap();
    const item = declare(engine, arrayOf(element), name, (b, made) => append(b, made, elements));
    if (element === "never") item.undecided = { columns: new Set([(item.place as Stored).column]), setup };
    return item;
  },

  string(engine, source = [], name) {
    const elements = elementsFor(engine, "char", source);
    return declare(engine, STRING, name, (b, made) => append(b, made, elements));
  },

  filled(engine, length, value = 0, name) {
    const count = natural(engine, length, "a length cannot be negative");
    const element = engine.place(value);
    return declare(engine, arrayOf(element.type), name, (b, made) => {
      b.faultIf(binary("lt", count, 0), "index");
      b.count(b.cell("filled"), 0, count, () => push(b, made, element));
    });
  },

  readLine: (engine, name) =>
    declare(engine, STRING, name, (b, made) =>
      b.add({ kind: "read_line", array: made.column.array as ArrayVar }),
    ),

  len: (engine, target) => engine.result("int", sizeOf(engine.sequence(target))),
  get: (engine, target, position) => get(engine, target, position),
  at: (engine, target, position) => get(engine, target, position, true),

  store(engine, target, position, value) {
    const element = elementFor(engine, target, changeable(engine, target).column, value);
    const sequence = changeable(engine, target);
    engine.write((b) => {
      const [array, index] = [flatArray(sequence), indexIn(engine, b, sequence, position)];
      if (array && "expr" in element) return b.store(array, index, element.expr);
      checkIndex(b, index, sizeOf(sequence));
      replaceAt(b, sequence, index, element);
    });
  },

  push(engine, target, value) {
    const sequence = changeable(engine, target);
    if (sequence.type.kind === "heap") return engine.call("enqueue", [target, value]);
    if (sequence.type.kind === "string" && isText(engine.typeOf(value)) && engine.typeOf(value) !== "char") {
      return engine.call("extend", [target, value]);
    }
    const element = elementFor(engine, target, sequence.column, value);
    return engine.write((b) => push(b, sequence, element));
  },

  pop(engine, target) {
    readable(engine, target);
    const sequence = changeable(engine, target);
    const array = flatArray(sequence);
    return engine.compute("variable", (b) => {
      if (array) {
        const cell = b.cell("popped", array.range);
        b.pop(array, cell);
        return scalar(sequence.column.type as ScalarType, cell);
      }
      b.faultIf(binary("eq", sizeOf(sequence), 0), "empty");
      const last = elementAt(b, sequence, minus(sizeOf(sequence), 1));
      dropLast(b, sequence);
      return last;
    });
  },

  insertAt(engine, target, position, value) {
    const sequence = changeable(engine, target);
    const element = elementFor(engine, target, sequence.column, value);
    engine.write((b) => insertAt(b, sequence, indexIn(engine, b, sequence, position), element));
  },

  removeAt(engine, target, position) {
    readable(engine, target);
    const sequence = changeable(engine, target);
    return engine.compute("variable", (b) => removeAt(b, sequence, indexIn(engine, b, sequence, position)));
  },

  clear: (engine, target) => engine.write((b) => clear(b, changeable(engine, target))),

  copyFrom(engine, target, source) {
    if (source === target) return;
    const sequence = changeable(engine, target);
    decide(
      engine,
      target,
      sequence.column,
      Array.isArray(source) ? "never" : engine.sequence(source).type.of,
    );
    const elements = elementsFor(engine, sequence.column.type, source);
    engine.write((b) => {
      const kept =
        "column" in elements && elements.column === sequence.column ? copy<Stored>(b, elements) : elements;
      clear(b, sequence);
      append(b, sequence, kept);
    });
  },

  extend(engine, target, source) {
    const sequence = changeable(engine, target);
    decide(engine, target, sequence.column, engine.sequence(source).type.of);
    const elements = elementsFor(engine, sequence.column.type, source);
    engine.write((b) => append(b, sequence, elements));
  },

  equals: (engine, target, other) =>
    engine.call("eq", [engine.declare(readable(engine, target), "variable"), other]),

  concat(engine, ...values) {
    const types = values.map((value) => present(engine.typeOf(value)));
    if (types.some((type) => isScalar(type) && type !== "char")) {
      const [left, right] = values.map((value) => engine.describe(value));
      const [toText, toNumber] = engine.spell("p.str(n) text.toInt()", "str(n) int(text)").split(" ");
      engine.fail(`cannot add ${left} and ${right}. \`${toText}\` and \`${toNumber}\` convert`);
    }
    const parts = values.map((value) => readable(engine, value));
    const type = parts.map((part) => part.type).reduce<Type | undefined>(join, "never");
    if (!type || kindOf(type) === "mixed") {
      return engine.fail(
        `cannot join ${values.map((value) => engine.describe(value)).join(" and ")}: they differ in type`,
      );
    }
    return engine.compute("result", (b) => {
      const made = copy<Stored>(b, BLANK, type);
      for (const part of parts) append(b, made, part);
      return made;
    });
  },

  repeat(engine, target, times) {
    const [sequence, count] = [readable(engine, target), engine.convert(times, "int")];
    return engine.compute("result", (b) => {
      const made = copy<Stored>(b, BLANK, sequence.type);
      b.count(b.cell("done"), 0, count, () => append(b, made, sequence));
      return made;
    });
  },

  slice(engine: Engine, target, from, to, by = 1) {
    const sequence = readable(engine, target);
    const [start, end] = [from, to].map((given) =>
      given === undefined ? given : engine.convert(given, "int"),
    );
    const stride = engine.convert(by, "int");
    if (isConstant(stride, 0)) engine.fail("the step must be a number other than 0");
    return engine.compute("result", (b) => {
      if (!start && !end && isConstant(stride, 1)) return copy(b, sequence);
      const [whole, made] = [stored(b, sequence), copy<Stored>(b, BLANK, sequence.type)];
      const size = toExpr(b.let("length", sizeOf(whole), NATURAL));
      const walk = (isBackward: boolean) => () => {
        const [index, last] = [
          bound(b, start, size, isBackward, false),
          bound(b, end, size, isBackward, true),
        ];
        b.while(binary(isBackward ? "gt" : "lt", index, last), () => {
          push(b, made, elementAt(b, whole, index));
          step(b, index, stride);
        });
      };
      if (stride.kind === "const") walk(stride.value < 0)();
      else {
        b.faultIf(binary("eq", stride, 0), "index");
        b.if(binary("lt", stride, 0), walk(true), walk(false));
      }
      return made;
    });
  },

  /** With `isLive`, the loop also reaches what its body adds, as Python's `for` does. */
  each(engine, target, isLive) {
    let whole = readable(engine, target) as Stored;
    engine.write((b) => {
      whole = stored(b, whole);
    });
    const array = flatArray(whole);
    const index: Cell = { name: "index", range: NATURAL, global: false };
    const cell: Cell = { name: "element", range: array?.range ?? NATURAL, global: false };
    const loop: Loop = { end: { name: "each" }, conditionLength: 0 };
    const finish = (statements: Body): void =>
      engine.write((b) => {
        const body = loopBody(loop, statements, b.at);
        const resizes = isLive && changesLength(body, whole);
        if (array && !resizes) return b.add({ kind: "each", label: loop.end, cell, array, body });
        const length = resizes ? sizeOf(whole) : b.let("length", sizeOf(whole), NATURAL);
        b.set(index, 0);
        const round = b.capture(() => {
          b.exitIf(binary("ge", index, length), loop.end);
          if (array) b.set(cell, load(array, index));
          else checkIndex(b, index, sizeOf(whole));
          b.append(body);
          step(b, index);
        });
        b.add({ kind: "loop", label: loop.end, body: round });
      });
    engine.open({ loop, finish });
    if (array) return engine.declare(scalar(whole.column.type as ScalarType, cell), "counter");
    return engine.compute("variable", (b): Place => elementAt(b, whole, index));
  },
};

function changesLength(body: Body, { row, column }: Stored): boolean {
  const lengths = row?.rows.lengths ?? entriesOf(column)[0];
  // A copy, since the calls in a body are looked up only once, and its gaps may yet be filled.
  const main = { name: "body", params: [], body: [...body] };
  const { writes, assigns } = new CallGraph({ main }).effectsOfBody(main.body);
  return (row ? writes : assigns).has(lengths);
}
