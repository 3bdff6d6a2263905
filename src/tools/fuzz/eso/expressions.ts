/** Expressions of each type. */
import { INT, spanning } from "../../../../ir/range.ts";
import { applied, type Numeric, narrowed, negated, operation, toChar } from "./arithmetic.ts";
import { type Code, cast, code, featuring, infix, LEVEL, operand } from "./code.ts";
import { call } from "./functions.ts";
import { looseRead } from "./input.ts";
import { libraryCall } from "./library.ts";
import { compound, fixed, literal, someType, typed } from "./literals.ts";
import { elementOf, heldIn, indexInto, lengthOf, someArray, somePlace } from "./places.ts";
import type { Maker, Scope } from "./scope.ts";
import {
  type ArrayShape,
  admit,
  arrayShape,
  boolShape,
  charShape,
  fits,
  intShape,
  isScalar,
  isString,
  type Scalar,
  SHORT,
  type Shape,
  typeOf,
  type Value,
} from "./shapes.ts";

export const ORDERINGS = ["==", "!=", "<", "<=", ">", ">="] as const;

/** An expression with the type of `like`, at most `depth` operators deep. */
export function value<Of extends Shape>(scope: Scope, like: Of, depth: number): Value<Of>;
export function value(scope: Scope, like: Shape, depth: number): Value {
  const { dice, writer } = scope;
  const type = typeOf(like);
  const stored = (): Value | undefined => {
    const place = somePlace(scope, (shape) => typeOf(shape) === type);
    return place && heldIn(place);
  };
  const leaves: Maker<Value>[] = [
    [depth > 0 ? 3 : 12, stored],
    [depth > 0 ? 0.5 : 4, () => (dice.chance(0.7) ? literal(dice, like) : stored())],
    [0.6, () => looseRead(scope, type)],
  ];
  const branches = (): Maker<Value>[] => [
    ...operators(scope, like, depth - 1),
    [3, () => call(scope, like, depth - 1), "function"],
    [4, () => libraryCall(scope, like, depth - 1)],
    [isScalar(like) ? 0.8 : 2, () => popped(scope, type), "pop"],
    [0.3, () => elementOfTemporary(scope, like, depth - 1), "array", "index"],
  ];
  return writer.choose(depth > 0 ? [...leaves, ...branches()] : leaves) ?? literal(dice, like);
}

/** An expression that fits the shape, and so disturbs nothing that was expected of it. */
export function fitting(scope: Scope, shape: Shape, depth: number): Value {
  for (let attempt = 0; attempt < 3; attempt++) {
    const made = value(scope, shape, Math.max(0, depth - attempt));
    if (fits(made.shape, shape)) return made;
    const narrow = made.shape.kind === "int" && scope.writer.allows("%") && narrowed(scope, made as Numeric);
    if (narrow && fits(narrow.shape, shape)) return narrow;
  }
  return literal(scope.dice, shape);
}

export function intValue(scope: Scope, depth: number): Numeric {
  return value(scope, intShape(INT), depth);
}

export function charValue(scope: Scope, depth: number): Numeric {
  return value(scope, charShape(scope.writer.chars), depth);
}

/** What an operator takes: an `int`, or now and then a `char`. */
export function numeric(scope: Scope, depth: number): Numeric {
  const less = scope.dice.int(Math.min(0, depth), depth);
  return scope.dice.chance(0.1) ? charValue(scope, less) : intValue(scope, less);
}

/** The brackets are for a struct literal, which a condition may not begin with. */
export function condition(scope: Scope, depth: number): Code {
  return operand(value(scope, boolShape(), depth).code, LEVEL["||"]);
}

/** A number from `1 - limit` to `limit - 1`, whatever shrinking does. */
export function below(scope: Scope, limit: number): Code {
  const { dice, writer } = scope;
  if (!writer.allows("%") || dice.chance(0.3)) return fixed("int", dice.int(0, limit - 1));
  const natural = somePlace(scope, (shape) => shape.kind === "int" && shape.range.min > 0);
  const source = natural && dice.chance(0.7) ? heldIn(natural) : intValue(scope, 0);
  return infix(source.code, "%", fixed("int", limit));
}

/** The same, but mostly 2 or more, since much that goes wrong in a loop or a recursion needs a second round. */
export function rounds(scope: Scope, limit: number): Code {
  const { dice, writer } = scope;
  if (dice.chance(scope.planted ? 0.05 : 0.4)) return below(scope, limit);
  if (!writer.allows("%", "+") || dice.chance(0.4)) return fixed("int", dice.int(2, limit - 1));
  const parity = infix(intValue(scope, 0).code, "%", fixed("int", 2));
  return infix(parity, "+", fixed("int", limit - 2));
}

function operators(scope: Scope, like: Shape, depth: number): Maker<Value>[] {
  if (like.kind === "int") return intOperators(scope, depth);
  if (like.kind === "char") return [[4, () => toChar(scope, intValue(scope, depth)), "cast"]];
  if (isScalar(like)) return boolOperators(scope, depth);
  const built: Maker<Value> = [5, () => compound(scope.dice, like, (part) => value(scope, part, depth))];
  if (like.kind === "struct") return [built];
  return [
    built,
    [2, () => repeated(scope, like, depth), "repeat literal"],
    [isString(like) ? 4 : 0, () => joined(scope, like, depth), "concatenation"],
  ];
}

function intOperators(scope: Scope, depth: number): Maker<Value>[] {
  const length = (): Value | undefined => {
    const array = someArray(scope);
    return array && typed(lengthOf(array.code), intShape(spanning(array.shape.least, SHORT.max)));
  };
  const converted = (from: Scalar): Value => {
    const { code: node, shape } = value(scope, from, depth);
    return typed(cast(node, "int"), intShape(shape.range));
  };
  return [
    [20, () => operation(scope, numeric(scope, depth), numeric(scope, depth))],
    [1.5, () => narrowed(scope, intValue(scope, depth)), "%"],
    [1.2, () => negated(scope, intValue(scope, depth)), "negation"],
    [0.8, () => converted(boolShape()), "cast"],
    [0.6, () => converted(charShape(scope.writer.chars)), "cast"],
    [2, length, "len"],
  ];
}

function boolOperators(scope: Scope, depth: number): Maker<Value>[] {
  const { dice } = scope;
  const truth = (node: Code | undefined): Value | undefined => node && typed(node, boolShape());
  const side = (): Code => value(scope, boolShape(), Math.max(1, depth) - +dice.chance(0.5)).code;
  const not = (): Code => ({
    ...featuring(code`!${operand(side(), LEVEL.prefix)}`, "!"),
    level: LEVEL.prefix,
  });
  return [
    [16, () => truth(comparison(scope, depth))],
    [depth > 0 ? 9 : 0, () => truth(infix(side(), dice.pick(["&&", "||"] as const), side()))],
    [depth > 0 ? 2 : 0, () => truth(not()), "!"],
    [3, () => truth(equality(scope, depth))],
    [1, () => truth(guardedDivision(scope)), "&&", "/", "%"],
    [2, () => truth(guardedElement(scope)), "&&", "index"],
  ];
}

/** Often against a constant that is next to the value, where a wrong comparison shows. */
function comparison(scope: Scope, depth: number): Code {
  const { dice } = scope;
  const left = numeric(scope, depth);
  const { min, max } = left.shape.range;
  const near = spanning(Math.max(INT.min, min - 1), Math.min(INT.max, max + 1));
  const right = dice.chance(0.4) ? literal(dice, intShape(near)) : numeric(scope, depth);
  return infix(left.code, dice.pick(ORDERINGS), right.code);
}

export function equality(scope: Scope, depth: number): Code {
  const place = somePlace(scope, (shape) => shape.kind !== "int");
  const left = place ? heldIn(place) : value(scope, someType(scope.writer), depth);
  const operator = scope.dice.pick(isString(left.shape) ? ORDERINGS : ORDERINGS.slice(0, 2));
  const node = infix(left.code, operator, value(scope, left.shape, depth).code);
  return isScalar(left.shape) ? node : featuring(node, "deep comparison");
}

/** Faults if the right side of `&&` is evaluated when it should not be. */
function guardedDivision(scope: Scope): Code | undefined {
  const divisor = somePlace<Scalar>(scope, (shape) => shape.kind === "int");
  if (!divisor) return undefined;
  const positive = { code: divisor.code, shape: intShape(spanning(1, INT.max)) };
  const quotient = applied(intValue(scope, 0), scope.dice.pick(["div", "rem"]), positive);
  const test = infix(quotient.code, scope.dice.pick(ORDERINGS), intValue(scope, 0).code);
  return infix(infix(divisor.code, ">", fixed("int", 0)), "&&", test);
}

function guardedElement(scope: Scope): Code | undefined {
  const array = someArray(scope);
  if (!array || !isScalar(array.shape.item)) return undefined;
  const index = fixed("int", scope.dice.int(0, 3));
  const test = infix(elementOf(array.code, index), "!=", value(scope, array.shape.item, 0).code);
  if (scope.dice.chance(0.5)) return infix(infix(index, "<", lengthOf(array.code)), "&&", test);
  return infix(infix(lengthOf(array.code), "<=", index), "||", test);
}

function popped(scope: Scope, type: string): Value | undefined {
  if (scope.repeats > 1) return undefined;
  const array = somePlace<ArrayShape>(
    scope,
    (shape, root) =>
      shape.kind === "array" &&
      typeOf(shape.item) === type &&
      root.assignable &&
      (shape.least > 0 || scope.writer.reckless()),
  );
  if (!array) return undefined;
  array.shape.least = Math.max(0, array.shape.least - 1);
  return heldIn({ code: featuring(code`${array.code}.pop()`, "pop"), shape: array.shape.item });
}

function elementOfTemporary(scope: Scope, like: Shape, depth: number): Value | undefined {
  if (!isScalar(like)) return undefined;
  const array = value(scope, arrayShape(like, 1), depth);
  if (array.shape.least === 0) return undefined;
  return typed(elementOf(array.code, indexInto(scope, array)), array.shape.item);
}

function repeated(scope: Scope, like: ArrayShape, depth: number): Value {
  const { dice, writer } = scope;
  const item = value(scope, like.item, depth);
  const varies = writer.allows("%", "+") && dice.chance(0.4);
  const length = varies ? 1 : dice.int(0, 4);
  const count = varies
    ? infix(below(scope, 3), "+", fixed("int", writer.reckless() ? 0 : 3))
    : fixed("int", length);
  return typed(featuring(code`[${item.code}; ${count}]`, "repeat literal"), arrayShape(item.shape, length));
}

/** Where code repeats, only a character is added, so that a string cannot keep doubling. */
export function joined(scope: Scope, like: ArrayShape, depth: number): Value {
  const left = value(scope, like, depth);
  const right: Value =
    scope.repeats > 1 || scope.dice.chance(0.4) ? charValue(scope, 0) : value(scope, like, depth);
  const more = right.shape.kind === "array" ? right.shape : arrayShape(right.shape, 1);
  const shape = arrayShape(structuredClone(left.shape.item), left.shape.least + more.least);
  admit(shape.item, more.item);
  return typed(featuring(infix(left.code, "+", right.code), "concatenation"), shape);
}
