/** Sets, maps and heaps, and searching. Each is an array, so a look-up costs its length. */
import type { Builder } from "../../../ir/builder.ts";
import { binary, negation, toExpr } from "../../../ir/expr.ts";
import type { Cell } from "../../../ir/program.ts";
import type { Engine, Part } from "../engine.ts";
import {
  allocate,
  assign,
  BLANK,
  type Column,
  type Compound,
  copy,
  elementAt,
  minus,
  type Place,
  push,
  type Sequence,
  type Stored,
  scalar,
  sizeOf,
  stored,
} from "../places.ts";
import { contains, equal, hasPart, less, position, removeAt, replaceAt, step, swap } from "../sequences.ts";
import {
  areComparable,
  fits,
  isScalar,
  isSequence,
  isText,
  join,
  kindOf,
  listOf,
  type RecordType,
  type SequenceType,
  type Type,
  tupleOf,
} from "../types.ts";
import { changeable, decide, elementFor, readable, withInts } from "./elements.ts";

/** One half of a map, as an array. */
function half({ column, row }: Stored, which: number): Stored {
  const part = (column.parts as Column[])[which];
  return { type: listOf(part.type), column: part, row };
}

function keysOf(sequence: Sequence): Sequence {
  if (sequence.type.kind !== "map") return sequence;
  if ("column" in sequence) return half(sequence, 0);
  const type = listOf((sequence.type.of as RecordType).items[0]);
  return { type, elements: sequence.elements.map((pair) => (pair as Compound).parts[0]) };
}

/** Checks that the value can be looked for, and gives it with the keys to look among. */
function search(engine: Engine, target: unknown, value: unknown): { keys: Sequence; key: Place } {
  const before = keysOf(engine.sequence(target));
  if ("column" in before && engine.isItem(target)) {
    decide(engine, target, before.column, engine.typeOf(value));
    target.undecided?.columns.delete(before.column);
  }
  const [keys, key] = [keysOf(engine.sequence(target)), engine.place(value)];
  if (areComparable(keys.type.of, key.type, false)) return { keys, key };
  return engine.fail(
    `cannot look for ${engine.describe(value)} in ${engine.describe(target)}: they differ in type`,
  );
}

function indexOf(b: Builder, { keys, key }: { keys: Sequence; key: Place }): Cell {
  return position(b, keys, (other) => equal(b, other, key));
}

export const collections: Part = {
  /** An empty one. A sample of what it holds gives its type, which otherwise its first use does. */
  collection(engine, kind, ...samples) {
    const count = kind === "map" ? 2 : 1;
    const types = Array.from({ length: count }, (_, index) => engine.typeOf(samples[index] ?? 0));
    const type = { kind, of: withInts(kind === "map" ? tupleOf(...types) : types[0]) } as SequenceType;
    for (const sample of samples) engine.place(sample);
    const [setup, made] = [engine.gap(), allocate<Stored>(type, String(kind))];
    engine.write((b) => assign(b, made, BLANK));
    const columns = kind === "map" ? (made.column.parts as Column[]) : [made.column];
    const undecided = { columns: new Set(columns.filter((_, index) => samples[index] === undefined)), setup };
    return Object.assign(engine.declare(made, "variable"), { undecided });
  },

  /** A copy of a wider type, if the collection cannot take the elements of the sample as it is. */
  widened(engine, target, sample, isDeclared) {
    const [{ type }, { of }] = [engine.sequence(target), engine.typeOf(sample) as SequenceType];
    const isUndecided = engine.isItem(target) && target.undecided?.columns.size && type.of !== "char";
    if (isText(type) || isUndecided || fits(of, type.of)) return undefined;
    const wider = join(type.of, of);
    if (!wider || (isDeclared && isScalar(of) && isScalar(type.of))) return undefined;
    return engine.compute("variable", (b) => copy(b, engine.sequence(target), { ...type, of: wider }));
  },

  /** The keys of a map, or the elements of anything else, as a new list. */
  listed(engine, target, which = 0) {
    const sequence = readable(engine, target);
    return engine.compute("result", (b) => {
      const isHalf = sequence.type.kind === "map" && which !== "pairs";
      const source = isHalf ? half(stored(b, sequence), which as number) : sequence;
      return copy(b, source, listOf(source.type.of));
    });
  },

  /** A key, an element, or a part of a string. */
  contains(engine, target, value) {
    const type: Type = engine.typeOf(value);
    if (isSequence(type) && isText(type) && isText(engine.typeOf(target))) {
      const [text, part] = [engine.sequence(target), engine.sequence(value)];
      return engine.compute("result", (b) => scalar("bool", hasPart(b, stored(b, text), part)));
    }
    const { keys, key } = search(engine, target, value);
    return engine.compute("result", (b) => scalar("bool", contains(b, keys, key)));
  },

  find(engine, target, value) {
    const wanted = search(engine, target, value);
    return engine.compute("result", (b) => scalar("int", indexOf(b, wanted)));
  },

  /** The value for a key. If there is none, the third argument, or without one a fault. */
  lookup(engine, target, key, ...otherwise) {
    const wanted = search(engine, target, key);
    const whole = engine.sequence(target);
    if ("column" in whole && otherwise.length > 0)
      decide(engine, target, half(whole, 1).column, engine.typeOf(otherwise[0]));
    const map = readable(engine, target);
    const [fallback] = otherwise.map((value) => engine.place(value));
    return engine.compute("element", (b) => {
      const [values, index] = [half(stored(b, map), 1), indexOf(b, wanted)];
      const isMissing = binary("lt", index, 0);
      if (!fallback) {
        b.faultIf(isMissing, "index");
        return elementAt(b, values, index);
      }
      const type = join(values.type.of, fallback.type);
      if (!type)
        return engine.fail(`the default, ${engine.describe(otherwise[0])}, differs in type from the values`);
      const found = allocate(type);
      b.if(
        isMissing,
        () => assign(b, found, fallback),
        () => assign(b, found, elementAt(b, values, index)),
      );
      return found;
    });
  },

  /** Adds a key to a set, or gives it a value in a map. */
  put(engine, target, given, value) {
    search(engine, target, given);
    const { column, type } = changeable(engine, target);
    const parts = (type.kind === "map" ? (column.parts as Column[]) : [column]).map((part, index) =>
      elementFor(engine, target, part, [given, value][index]),
    );
    const [whole, wanted] = [changeable(engine, target), search(engine, target, given)];
    engine.write((b) => {
      const index = indexOf(b, wanted);
      b.if(
        binary("lt", index, 0),
        () =>
          push(b, whole, type.kind === "map" ? { type: whole.column.type as RecordType, parts } : parts[0]),
        () => type.kind === "map" && replaceAt(b, half(whole, 1), index, parts[1]),
      );
    });
  },

  /** Gives whether the key was there. */
  delete(engine, target, key) {
    const wanted = search(engine, target, key);
    const whole = changeable(engine, target);
    return engine.compute("variable", (b) => {
      const index = indexOf(b, wanted);
      b.if(binary("ge", index, 0), () => removeAt(b, whole, index));
      return scalar("bool", binary("ge", index, 0));
    });
  },

  /** A heap is in descending order, so that `pop` gives the least. */
  enqueue(engine, target, value) {
    const element = elementFor(engine, target, changeable(engine, target).column, value);
    const heap = changeable(engine, target);
    if (!areComparable(heap.type.of, heap.type.of, true))
      engine.fail(`a heap cannot order ${kindOf(heap.type.of)}s`);
    engine.write((b) => {
      const here = b.let("here", sizeOf(heap));
      push(b, heap, element);
      b.while(binary("gt", here, 0), (end) => {
        b.exitIf(negation(less(b, elementAt(b, heap, minus(here, 1)), element)), end);
        swap(b, heap, minus(here, 1), toExpr(here));
        step(b, here, -1);
      });
    });
  },
};
