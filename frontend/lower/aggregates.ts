/** Making and changing arrays and structs. A new value is built straight into its destination. */
import { binary, rangeOf } from "../../ir/expr.ts";
import { literalValue } from "../check/constants.ts";
import type { Expr, ExprOf } from "../check/tree.ts";
import { isScalar, type Type } from "../check/types.ts";
import { call } from "./calls.ts";
import { copy, rowOf, setScalar } from "./changes.ts";
import type { Frame } from "./frame.ts";
import { type Location, locate, locateToChange, recheck, valueNow, valueUntil } from "./places.ts";
import { scalar } from "./scalars.ts";
import { appendToRow, growRow, shortenRow } from "./scattered.ts";
import {
  type ArrayPart,
  arrayIn,
  elementAt,
  elementOf,
  fieldOf,
  type Home,
  homesOf,
  isArray,
  isHome,
  leadOf,
  lengthOfPart,
  minus,
  type Place,
  type Table,
} from "./storage.ts";
import { append, clear, mix, popElement, pushElement, repeat, setConstant } from "./tables.ts";

/** The value in a temporary of its own. */
export function built(frame: Frame, expr: Expr): Home[] {
  const homes = frame.temporary(expr.type);
  buildInto(frame, expr, homes);
  return homes;
}

/** The expression must not touch the homes. */
export function buildInto(frame: Frame, expr: Expr, homes: readonly Home[]): void {
  frame.scoped(() => {
    const { w } = frame;
    const value = literalValue(expr);
    if (isScalar(expr.type)) setScalar(w, homes[0], scalar(frame, expr));
    else if (value !== undefined) setConstant(w, homes, value, expr.type);
    else if (expr.kind === "call") call(frame, expr, homes);
    else if (expr.kind === "pop") pop(frame, expr, homes);
    else if (expr.kind === "read_line") w.add({ kind: "read_line", array: leadOf(arrayIn(homes).items[0]) });
    else if (expr.kind === "list") buildList(frame, expr, arrayIn(homes).items);
    else if (expr.kind === "repeat") buildRepeat(frame, expr, arrayIn(homes).items);
    else if (expr.kind === "join") buildJoin(frame, expr, homes);
    else if (expr.kind !== "record") copy(w, homes, locate(frame, expr).place);
    else
      for (const [i, item] of expr.items.entries())
        buildInto(frame, item, fieldOf(homes, expr.type, expr.fields[i]));
  });
}

function buildList(frame: Frame, { items }: ExprOf<"list">, table: Table): void {
  clear(frame.w, table);
  mix(frame.w, table);
  for (const item of items) frame.scoped(() => pushElement(frame.w, table, valueNow(frame, item)));
}

function buildRepeat(frame: Frame, expr: ExprOf<"repeat">, table: Table): void {
  const { item, count } = expr;
  const { w } = frame;
  const element = valueUntil(frame, item, frame.during(expr).end);
  const length = w.pin(scalar(frame, count));
  if (rangeOf(length).min < 0) frame.at(count.span, () => w.faultIf(binary("lt", length, 0), "index"));
  repeat(w, table, element, length);
}

function buildJoin(frame: Frame, { items }: ExprOf<"join">, homes: readonly Home[]): void {
  const table = arrayIn(homes).items;
  const opensWithArray = !isScalar(items[0].type);
  if (opensWithArray) buildInto(frame, items[0], homes);
  else clear(frame.w, table);
  for (const item of items.slice(+opensWithArray)) appendItems(frame, table, item);
}

/** Adds an array, or a character, which must not touch the table. */
function appendItems(frame: Frame, table: Table, expr: Expr): void {
  const { w } = frame;
  const array = leadOf(table[0]);
  const values = expr.type.kind === "array" && isScalar(expr.type.element) ? literalValue(expr) : undefined;
  if (expr.kind === "join") for (const item of expr.items) appendItems(frame, table, item);
  else if (!Array.isArray(values)) frame.scoped(() => appendValue(frame, table, valueNow(frame, expr)));
  else if (values.length > 0) w.add({ kind: "extend", array, values });
}

function appendValue({ w }: Frame, table: Table, text: Place): void {
  mix(w, table);
  if (isArray(text[0])) append(w, table, text[0]);
  else pushElement(w, table, text);
}

/** The value, copied if it has an array in the same home as one of the target's. */
function apartFrom(frame: Frame, target: Place, value: Place, type: Type): Place {
  const homes = homesOf(target);
  const overlaps = homesOf(value.filter(isArray)).some((home) => homes.includes(home));
  return overlaps ? frame.copied(value, type) : value;
}

/** Sets a location that was found before the value, and whose last check is still to run. */
export function assign(frame: Frame, { place, checks }: Location, value: Expr): void {
  const { w } = frame;
  if (value.kind === "variable" && frame.placeOf(value.variable).every((part, i) => part === place[i]))
    return;
  if (place.every(isHome)) {
    frame.hold(place);
    if (!frame.isTouched(place, frame.during(value))) {
      buildInto(frame, value, place);
      return;
    }
    if (value.kind === "join" && extendsItself(frame, place, value)) {
      for (const item of value.items.slice(1)) appendItems(frame, arrayIn(place).items, item);
      return;
    }
  }
  const source = apartFrom(frame, place, valueNow(frame, value), value.type);
  w.append(checks);
  copy(w, place, source);
}

/** As in `s = s + "!"`. */
function extendsItself(frame: Frame, place: Place, join: ExprOf<"join">): boolean {
  const [first] = join.items;
  if (first.kind !== "variable" || frame.placeOf(first.variable)[0] !== place[0]) return false;
  return !frame.isTouched(place, { start: frame.during(first).end, end: frame.during(join).end });
}

/** `+=` on an array. */
export function appendTo(frame: Frame, target: Expr, text: Expr): void {
  const { w } = frame;
  const { place, checks } = locate(frame, target);
  const array = arrayIn(place);
  if (array.kind === "whole" && !frame.isTouched(place, frame.during(text)))
    appendItems(frame, array.items, text);
  else if (frame.isWritten(place, frame.during(text))) {
    const joined = frame.copied(place, target.type);
    appendItems(frame, arrayIn(joined).items, text);
    w.append(checks);
    copy(w, place, joined);
  } else {
    const value = apartFrom(frame, place, valueNow(frame, text), text.type);
    mix(w, array.items);
    if (!isArray(value[0])) pushTo(frame, array, value);
    else if (array.kind === "slice") appendToRow(w, rowOf(array), value[0]);
    else append(w, array.items, value[0]);
  }
}

export function push(frame: Frame, { array: target, item }: ExprOf<"push">): void {
  const { w } = frame;
  const location = locateToChange(frame, target);
  const array = arrayIn(location.place);
  if (array.kind === "whole" && isScalar(item.type)) {
    w.push(leadOf(array.items[0]), scalar(frame, item));
    return;
  }
  const element = apartFrom(frame, location.place, valueNow(frame, item), item.type);
  recheck(frame, location, frame.during(target).end, frame.during(item).end);
  pushTo(frame, array, element);
}

function pushTo({ w }: Frame, array: ArrayPart, element: Place): void {
  mix(w, array.items);
  if (array.kind === "slice") copy(w, elementAt(array, growRow(w, rowOf(array))), element);
  else pushElement(w, array.items, element);
}

export function pop(
  frame: Frame,
  { array: source, span, isSafe = false }: ExprOf<"pop">,
  into?: readonly Home[],
): void {
  const { w } = frame;
  const { place } = locateToChange(frame, source);
  const array = arrayIn(place);
  frame.at(span, () => {
    if (array.kind === "whole") {
      popElement(w, array.items, isSafe, into);
      return;
    }
    const length = w.pin(lengthOfPart(array));
    if (!isSafe) w.faultIf(binary("eq", length, 0), "empty");
    const last = w.pin(minus(length, 1));
    if (into) copy(w, into, elementOf(array, last));
    shortenRow(w, rowOf(array), last);
  });
}
