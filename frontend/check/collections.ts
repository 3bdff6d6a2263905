/** What the language itself does with the library's `Map`, `Set` and `Deque`: `m[k]`, and `for`. */
import type { Span } from "../source.ts";
import { binary, byValue, elementOf, evaluation, fieldOf, held, tupleOf, twice } from "./build.ts";
import { callLibrary } from "./calls.ts";
import { expect } from "./conversions.ts";
import type { Scope } from "./scope.ts";
import { type Expr, type ExprOf, errorAt, type Statement, type Variable, variableOf } from "./tree.ts";
import { ERROR, libraryName, refined, type StructType } from "./types.ts";
import { Rewriter, walk } from "./walk.ts";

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

/**
 * A map's value is found by its position, and working out `later` could give that position to another key. If so,
 * this adds statements that hold the place's keys and what it has now, and gives the place to be found again.
 */
export function refound(
  place: Expr,
  later: readonly Expr[],
  statements: Statement[],
): { old: Expr; place: Expr } | undefined {
  const variable = variableOf(place);
  if (!variable || !hasEntry(place) || !later.some((expr) => mayChange(expr, variable))) return undefined;
  const steady = (part: Expr): Expr => {
    if (part.kind === "field") return { ...part, record: steady(part.record) };
    if (part.kind !== "index") return part;
    const lookup = lookupOf(part);
    const array = steady(part.array);
    if (!lookup || array.kind !== "field") return { ...part, array, index: held(statements, part.index) };
    const items = [fieldOf(array.record, MAP_KEYS), held(statements, lookup.items[1])];
    return { ...part, array, index: binary("sub", { ...lookup, items }, 1) };
  };
  const again = steady(place);
  return { old: held(statements, again), place: new Rewriter().expr(again) };
}

/** The call that finds the position, if this is an `m[k]`. */
function lookupOf({ index }: ExprOf<"index">): ExprOf<"call"> | undefined {
  // A map inside it wraps the position in a block, to use it twice.
  const [first] = index.kind === "block" ? index.statements : [];
  const position = first?.kind === "let" ? first.value : index;
  const call = position.kind === "binary" ? position.left : undefined;
  return call?.kind === "call" && call.callee.isLibrary && call.callee.name === "_slot" ? call : undefined;
}

function hasEntry(place: Expr): boolean {
  if (place.kind === "field") return hasEntry(place.record);
  return place.kind === "index" && (lookupOf(place) !== undefined || hasEntry(place.array));
}

function mayChange(expr: Expr, variable: Variable): boolean {
  let [isNamed, hasEffect, runsOwnCode] = [false, false, false];
  walk(expr, (node) => {
    if (!("kind" in node)) return;
    isNamed ||= node.kind === "variable" && node.variable === variable;
    hasEffect ||=
      node.kind === "assign" || (node.kind === "call" && /^(?:remove|clear|swap)$/.test(node.callee.name));
    runsOwnCode ||= node.kind === "call" && (!node.callee.isLibrary || node.callee.functions !== undefined);
    // A closure names variables of its own accord.
    isNamed ||= node.kind === "call" && node.callee.functions !== undefined;
  });
  return (runsOwnCode && variable.role !== "local") || (isNamed && (hasEffect || runsOwnCode));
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
