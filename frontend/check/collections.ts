/** What the language itself does with the library's `Map`, `Set` and `Deque`: `m[k]`, and `for`. */
import type { Span } from "../source.ts";
import { binary, byValue, elementOf, evaluation, fieldOf, held, tupleOf, twice } from "./build.ts";
import { callLibrary } from "./calls.ts";
import { expect } from "./conversions.ts";
import type { Scope } from "./scope.ts";
import { type Expr, errorAt, type Statement } from "./tree.ts";
import { ERROR, libraryName, refined, type StructType } from "./types.ts";

/** The fields of `Map` and of `Set`, as `stdlib/maps.eso` declares them. */
const MAP_KEYS = 0;
const MAP_VALUES = 1;
const SET_KEYS = 0;

/** `m[k]` is an element of the map's values, so it can be changed in place. A missing key gives the index -1. */
export function entryOf(scope: Scope, map: Expr, key: Expr, span: Span): Expr {
  const [first, again] = twice(map);
  const slot = callLibrary(scope, "_slot", [fieldOf(again, MAP_KEYS), keyFor(scope, map, key)], key.span);
  if (slot.type === ERROR) return errorAt(span);
  return { ...elementOf(fieldOf(first, MAP_VALUES), binary("sub", slot, 1)), span };
}

/** `m[k] = v`, which inserts once `v` is worked out. */
export function insertion(scope: Scope, map: Expr, key: Expr, value: Expr, span: Span): Statement {
  const wanted = (map.type as StructType).args[1];
  const args = [map, byValue(keyFor(scope, map, key)), byValue(expect(scope, value, wanted))];
  return evaluation(callLibrary(scope, "insert", args, span));
}

function keyFor(scope: Scope, map: Expr, key: Expr): Expr {
  return expect(scope, key, refined((map.type as StructType).args[0], key.type));
}

/** An array to go through in the collection's place, and the item for each of its elements. */
export function iterationOf(
  scope: Scope,
  subject: Expr,
  statements: Statement[],
): { array: Expr; itemAt?: (element: Expr) => Expr } {
  const { span } = subject;
  const name = libraryName(subject.type);
  if (name === "Deque") return { array: callLibrary(scope, "values", [subject], span) };
  if (name !== "Map" && name !== "Set") return { array: subject };
  // The loop sees the collection as it was. Lowering copies it only if the body changes it.
  const whole = held(statements, subject, "collection");
  const set = name === "Map" ? fieldOf(whole, MAP_KEYS) : whole;
  const itemAt = (position: Expr): Expr => {
    const key = elementOf(fieldOf(set, SET_KEYS), position);
    if (name === "Set") return key;
    const value = elementOf(fieldOf(whole, MAP_VALUES), position);
    return tupleOf([key, value], scope.declarations.types.tuple([key.type, value.type], span), span);
  };
  return { array: callLibrary(scope, "_ascending", [set], span), itemAt };
}
