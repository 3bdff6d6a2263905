/** The JavaScript face of run-time values. Each method is one operation of the engine. */
import type { Position } from "../../ir/program.ts";
import { caller } from "./caller.ts";
import type { Engine } from "./engine.ts";
import { Misuse } from "./errors.ts";
import { callBlock, fill, perform } from "./handles.ts";
import type { Item } from "./item.ts";
import { refuseUnknownNames } from "./names.ts";
import { isSequence } from "./types.ts";

/** A run-time value, or a constant: a number, a string of one character, or a boolean. */
export type Operand = Value | number | string | boolean;
/** What an array can be made from. */
export type Elements = AnyArray | readonly (Operand | Elements)[] | string;
// biome-ignore lint/suspicious/noExplicitAny: only the engine knows what it holds
export type AnyArray = ArrayValue<any>;

export function handleFor(engine: Engine, { place }: Item): object {
  if (!isSequence(place.type)) return new Value(engine);
  return place.type.kind === "map" || place.type.kind === "set"
    ? new KeyedValue(engine)
    : new ArrayValue(engine);
}

const NOT_A_PRIMITIVE =
  "this value is only known when the built program runs, so JavaScript's operators, brackets and templates " +
  'cannot use it. Write `a.add(b)`, `a.lt(b)`, `a.eq(b)`, `list.get(i)` or `p.print("a is ", a)`';

/** An `int`, a `char` or a `bool` of the built program, or a big integer from `std`. */
export class Value {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  set(value: Operand): void {
    perform(this.#engine, caller(), "set", this, value);
  }

  /** Adds 1, or `amount`, to this variable. */
  inc(amount?: Operand): void {
    perform(this.#engine, caller(), "inc", this, amount);
  }

  dec(amount?: Operand): void {
    perform(this.#engine, caller(), "dec", this, amount);
  }

  add(other: Operand): Value {
    return perform(this.#engine, caller(), "add", this, other);
  }

  sub(other: Operand): Value {
    return perform(this.#engine, caller(), "sub", this, other);
  }

  mul(other: Operand): Value {
    return perform(this.#engine, caller(), "mul", this, other);
  }

  /** Rounds toward zero. */
  div(other: Operand): Value {
    return perform(this.#engine, caller(), "div", this, other);
  }

  /** The remainder of `div`, with the sign of this value. */
  rem(other: Operand): Value {
    return perform(this.#engine, caller(), "rem", this, other);
  }

  /** Rounds down. */
  floorDiv(other: Operand): Value {
    return perform(this.#engine, caller(), "floorDiv", this, other);
  }

  /** The remainder of `floorDiv`, with the sign of the divisor. */
  mod(other: Operand): Value {
    return perform(this.#engine, caller(), "mod", this, other);
  }

  bitAnd(other: Operand): Value {
    return perform(this.#engine, caller(), "bitAnd", this, other);
  }

  bitOr(other: Operand): Value {
    return perform(this.#engine, caller(), "bitOr", this, other);
  }

  bitXor(other: Operand): Value {
    return perform(this.#engine, caller(), "bitXor", this, other);
  }

  shl(other: Operand): Value {
    return perform(this.#engine, caller(), "shl", this, other);
  }

  shr(other: Operand): Value {
    return perform(this.#engine, caller(), "shr", this, other);
  }

  eq(other: Operand): Value {
    return perform(this.#engine, caller(), "eq", this, other);
  }

  ne(other: Operand): Value {
    return perform(this.#engine, caller(), "ne", this, other);
  }

  lt(other: Operand): Value {
    return perform(this.#engine, caller(), "lt", this, other);
  }

  le(other: Operand): Value {
    return perform(this.#engine, caller(), "le", this, other);
  }

  gt(other: Operand): Value {
    return perform(this.#engine, caller(), "gt", this, other);
  }

  ge(other: Operand): Value {
    return perform(this.#engine, caller(), "ge", this, other);
  }

  neg(): Value {
    return perform(this.#engine, caller(), "neg", this);
  }

  not(): Value {
    return perform(this.#engine, caller(), "not", this);
  }

  asInt(): Value {
    return perform(this.#engine, caller(), "asInt", this);
  }

  asChar(): Value {
    return perform(this.#engine, caller(), "asChar", this);
  }

  /** Of a digit, its value. */
  toInt(): Value {
    const at = caller();
    return perform(this.#engine, at, "parseInt", perform(this.#engine, at, "text", this));
  }

  toString(base?: Operand): AnyArray {
    const at = caller();
    if (base === undefined) return perform(this.#engine, at, "text", this);
    return perform(this.#engine, at, "std", "to_string", this, base);
  }

  charCodeAt(): Value {
    return perform(this.#engine, caller(), "asInt", this);
  }

  /** Whether it is an element of an array, a character of a string, or a key. */
  in(collection: Elements | KeyedValue): Value {
    return perform(this.#engine, caller(), "contains", collection, this);
  }

  /** With a function, the right side is only worked out if this is true. */
  and(other: Value | (() => Value)): Value {
    return this.#logic(caller(), "and", other);
  }

  /** With a function, the right side is only worked out if this is false. */
  or(other: Value | (() => Value)): Value {
    return this.#logic(caller(), "or", other);
  }

  [Symbol.toPrimitive](): never {
    throw new Misuse(NOT_A_PRIMITIVE, caller());
  }

  #logic(at: Position, op: "and" | "or", other: Value | (() => Value)): Value {
    const engine = this.#engine;
    if (typeof other !== "function") return perform(engine, at, op, this, other);
    const outcome = perform<Value>(engine, at, "unlessSettled", op, this);
    fill(engine, at, () => perform(engine, at, "settle", outcome, other()));
    return outcome;
  }
}

/** An array, a string, a heap or a deque of the built program. */
export class ArrayValue<Element = Value> {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  len(): Value {
    return perform(this.#engine, caller(), "len", this);
  }

  get length(): Value {
    return perform(this.#engine, caller(), "len", this);
  }

  /** As `get`, but a negative index counts from the end. */
  at(index: Operand): Element {
    return perform(this.#engine, caller(), "at", this, index);
  }

  charAt(index: Operand): Element {
    return perform(this.#engine, caller(), "get", this, index);
  }

  charCodeAt(index: Operand = 0): Value {
    const at = caller();
    return perform(this.#engine, at, "asInt", perform(this.#engine, at, "get", this, index));
  }

  /** A copy of the element. A row of an array of arrays is that row itself. */
  get(index: Operand): Element {
    return perform(this.#engine, caller(), "get", this, index);
  }

  set(index: Operand, element: Operand | Element): void {
    const at = caller();
    if (element === undefined) {
      throw new Misuse("`set` takes an index and an element. To replace them all, use `a.copyFrom(b)`", at);
    }
    perform(this.#engine, at, "store", this, index, element);
  }

  push(element: Operand | Element): void {
    perform(this.#engine, caller(), "push", this, element);
  }

  pop(): Element {
    return perform(this.#engine, caller(), "pop", this);
  }

  shift(): Element {
    return perform(this.#engine, caller(), "removeAt", this, 0);
  }

  unshift(element: Operand | Element): void {
    perform(this.#engine, caller(), "insertAt", this, 0, element);
  }

  /** A copy of a part. A negative bound counts from the end, and a negative step goes backwards. */
  slice(from?: Operand, to?: Operand, step?: Operand): ArrayValue<Element> {
    return perform(this.#engine, caller(), "slice", this, from, to, step);
  }

  substring(from?: Operand, to?: Operand): ArrayValue<Element> {
    return perform(this.#engine, caller(), "slice", this, from, to);
  }

  concat(...others: (Operand | Elements)[]): ArrayValue<Element> {
    return perform(this.#engine, caller(), "concat", this, ...others);
  }

  add(other: Operand | Elements): ArrayValue<Element> {
    return perform(this.#engine, caller(), "concat", this, other);
  }

  /** Whether it has the element, or for a string the part. */
  includes(wanted: Operand | Elements): Value {
    return perform(this.#engine, caller(), "contains", this, wanted);
  }

  join(separator: Operand | Elements = ","): ArrayValue {
    return perform(this.#engine, caller(), "joined", this, separator);
  }

  /** The pieces between separators; with "" the characters, and with none the words. */
  split(separator?: Operand | Elements | RegExp): AnyArray {
    const at = caller();
    if (separator instanceof RegExp) {
      if (/^(\\s| )\+$/.test(separator.source)) return perform(this.#engine, at, "std", "words", this);
      throw new Misuse('the built program has no patterns. Write `text.split(",")`, or `text.words()`', at);
    }
    if (separator === "") return perform(this.#engine, at, "listed", this);
    return perform(
      this.#engine,
      at,
      "std",
      ...(separator === undefined ? ["words", this] : ["split", this, separator]),
    );
  }

  /** In place, in ascending order. */
  sort(...unwanted: never[]): this {
    const at = caller();
    if (unwanted.length > 0)
      throw new Misuse(
        "`sort` takes no function: numbers are in ascending order. Write `a.sort()`, and then `a.reverse()` for the opposite",
        at,
      );
    perform(this.#engine, at, "std", "sort", this);
    return this;
  }

  reverse(): this {
    perform(this.#engine, caller(), "std", "reverse", this);
    return this;
  }

  /** The number that a string spells. */
  toInt(): Value {
    return perform(this.#engine, caller(), "parseInt", this);
  }

  forEach(body: (element: Element, index: Value) => void): void {
    each(this.#engine, caller(), this, body);
  }

  map<Result>(change: (element: Element, index: Value) => Result): ArrayValue<Result> {
    const [engine, at] = [this.#engine, caller()];
    const made = perform<ArrayValue<Result>>(engine, at, "array");
    const parses = change === (Number as unknown) || change === (Number.parseInt as unknown);
    each(engine, at, this, (element: Element, index: Value) => {
      perform(
        engine,
        at,
        "push",
        made,
        parses ? perform(engine, at, "parseInt", element) : change(element, index),
      );
    });
    return made;
  }

  /** Whether the test holds for any element. It stops at the first. */
  some(holds: (element: Element, index: Value) => Value): Value {
    return this.#finds(caller(), holds, true);
  }

  every(holds: (element: Element, index: Value) => Value): Value {
    return this.#finds(caller(), holds, false);
  }

  /** For numbers. */
  reduce(combine: (total: Value, element: Element) => Operand, first: Operand): Value {
    const [engine, at] = [this.#engine, caller()];
    if (first === undefined) throw new Misuse("`reduce` needs a first value, as in `a.reduce(f, 0)`", at);
    const total = perform<Value>(engine, at, "int", first);
    each(engine, at, this, (element: Element) => perform(engine, at, "set", total, combine(total, element)));
    return total;
  }

  #finds(at: Position, holds: (element: Element, index: Value) => Value, wanted: boolean): Value {
    const engine = this.#engine;
    const outcome = perform<Value>(engine, at, "bool", !wanted);
    each(engine, at, this, (element: Element, index: Value) => {
      perform(engine, at, "set", outcome, holds(element, index));
      perform(engine, at, "if", wanted ? outcome : perform(engine, at, "not", outcome));
      fill(engine, at, () => perform(engine, at, "break"));
    });
    return perform(engine, at, "and", outcome, outcome);
  }

  filter(keeps: (element: Element, index: Value) => Value): ArrayValue<Element> {
    const [engine, at] = [this.#engine, caller()];
    const made = perform<ArrayValue<Element>>(engine, at, "slice", this, 0, 0);
    each(engine, at, this, (element: Element, index: Value) => {
      perform(engine, at, "if", keeps(element, index));
      fill(engine, at, () => perform(engine, at, "push", made, element));
    });
    return made;
  }

  eq(other: Operand | Elements): Value {
    return perform(this.#engine, caller(), "eq", this, other);
  }

  ne(other: Operand | Elements): Value {
    return perform(this.#engine, caller(), "ne", this, other);
  }

  lt(other: Elements): Value {
    return perform(this.#engine, caller(), "lt", this, other);
  }

  le(other: Elements): Value {
    return perform(this.#engine, caller(), "le", this, other);
  }

  gt(other: Elements): Value {
    return perform(this.#engine, caller(), "gt", this, other);
  }

  ge(other: Elements): Value {
    return perform(this.#engine, caller(), "ge", this, other);
  }

  clear(): void {
    perform(this.#engine, caller(), "clear", this);
  }

  /** Replaces the elements with copies of others. */
  copyFrom(source: Elements): void {
    perform(this.#engine, caller(), "copyFrom", this, source);
  }

  equals(other: Elements): Value {
    return perform(this.#engine, caller(), "equals", this, other);
  }

  [Symbol.toPrimitive](): never {
    throw new Misuse(NOT_A_PRIMITIVE, caller());
  }

  [Symbol.iterator](): never {
    throw new Misuse(
      "JavaScript cannot loop over a run-time array. Write `p.each(a, (x) => {...})`",
      caller(),
    );
  }
}

/** A map or a set of the built program. It keeps its keys in the order in which they came. */
export class KeyedValue<Entry = Value> {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  len(): Value {
    return perform(this.#engine, caller(), "len", this);
  }

  get size(): Value {
    return perform(this.#engine, caller(), "len", this);
  }

  has(key: Operand | Elements): Value {
    return perform(this.#engine, caller(), "contains", this, key);
  }

  /** A missing key gives `otherwise`, and without that is a fault. */
  get(key: Operand | Elements, ...otherwise: [] | [Operand | Elements]): Entry {
    return perform(this.#engine, caller(), "lookup", this, key, ...otherwise);
  }

  set(key: Operand | Elements, value: Operand | Elements): void {
    perform(this.#engine, caller(), "put", this, key, value);
  }

  add(key: Operand | Elements): void {
    perform(this.#engine, caller(), "put", this, key);
  }

  /** Gives whether the key was there. */
  delete(key: Operand | Elements): Value {
    return perform(this.#engine, caller(), "delete", this, key);
  }

  clear(): void {
    perform(this.#engine, caller(), "clear", this);
  }

  keys(): AnyArray {
    return perform(this.#engine, caller(), "listed", this);
  }

  values(): AnyArray {
    return perform(this.#engine, caller(), "listed", this, 1);
  }

  equals(other: KeyedValue<Entry>): Value {
    return perform(this.#engine, caller(), "eq", this, other);
  }

  [Symbol.toPrimitive](): never {
    throw new Misuse(NOT_A_PRIMITIVE, caller());
  }

  [Symbol.iterator](): never {
    throw new Misuse(
      "JavaScript cannot loop over a run-time map or set. Write `p.each(m.keys(), (key) => {...})`",
      caller(),
    );
  }
}

/** The body gets each element, and its index if it takes a second parameter. */
export function each(
  engine: Engine,
  at: Position,
  items: unknown,
  body: unknown,
  giveBack?: (value: unknown) => void,
): void {
  requireFunction(body, at);
  const next = body.length > 1 && perform<Value>(engine, at, "int", 0);
  const element = perform(engine, at, "each", items);
  fill(engine, at, () => {
    const index = next ? perform(engine, at, "copy", next) : undefined;
    if (next) perform(engine, at, "inc", next);
    return callBlock(engine, at, body, [element, index], giveBack);
  });
}

export function requireFunction(
  body: unknown,
  at: Position,
): asserts body is (...given: unknown[]) => unknown {
  if (typeof body !== "function")
    throw new Misuse("a block is a function: write `() => {...}` as the last argument", at);
}

refuseUnknownNames(KeyedValue);
refuseUnknownNames(Value);
refuseUnknownNames(ArrayValue);
