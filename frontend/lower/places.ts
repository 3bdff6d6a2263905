/** Finding where an array or struct is, without copying it. */

import { binary, rangeOf, toExpr } from "../../ir/expr.ts";
import type { Body, Expr as IrExpr } from "../../ir/program.ts";
import { NATURAL } from "../../ir/range.ts";
import { literalValue } from "../check/constants.ts";
import { type Expr, type ExprOf, variableOf } from "../check/tree.ts";
import { isScalar } from "../check/types.ts";
import { built } from "./aggregates.ts";
import type { Frame } from "./frame.ts";
import { scalar } from "./scalars.ts";
import {
  type ArrayPart,
  arrayIn,
  elementAt,
  elementOf,
  fieldOf,
  homesOf,
  isArray,
  lengthOfPart,
  minus,
  offset,
  type Place,
  type Slice,
  viewOf,
  windowOf,
} from "./storage.ts";

export interface Location {
  readonly place: Place;
  /** The checks of its indices, to run again if a container may have shrunk. */
  readonly checks: Body;
}

/**
 * - `statement`: checked, and good to the end of the statement.
 * - `loop`: checked, and good even if the variables in its indices change.
 * - `access`: for one load or store at once, which checks a flat array's index by itself.
 * - `store`: with its last check left for the caller to run.
 */
export type Purpose = "statement" | "loop" | "access" | "store";

export function locate(frame: Frame, expr: Expr, purpose: Purpose = "statement"): Location {
  switch (expr.kind) {
    case "variable":
      return { place: frame.placeOf(expr.variable), checks: [] };
    case "field": {
      const { place, checks } = locate(frame, expr.record, purpose);
      return { place: fieldOf(place, expr.record.type, expr.field), checks };
    }
    case "index":
      return locateElement(frame, expr, purpose);
    case "slice":
      return { place: [viewOfSlice(frame, expr)], checks: [] };
    case "record":
      return { place: viewOfRecord(frame, expr), checks: [] };
    default:
      if (expr.kind === "constant" && expr.name)
        return { place: frame.layout.constant(expr.name, expr.value, expr.type), checks: [] };
      return { place: built(frame, expr), checks: [] };
  }
}

/** The value as it is now, safe from what the code up to the moment `end` does. */
export function valueUntil(frame: Frame, expr: Expr, end: number): Place {
  if (isScalar(expr.type)) return [{ kind: "value", value: frame.w.pin(scalar(frame, expr)) }];
  const { place } = locate(frame, expr);
  if (frame.isWritten(place.filter(isArray), { start: frame.during(expr).end, end }))
    return frame.copied(place, expr.type);
  return place.map((part) => viewOf(part, (value) => frame.w.pin(value)));
}

export function valueNow(frame: Frame, expr: Expr): Place {
  return valueUntil(frame, expr, frame.during(expr).end);
}

/** Checks the location again, if the code from `start` to `end` may have changed its container. */
export function recheck(frame: Frame, { place, checks }: Location, start: number, end: number): void {
  if (checks.length > 0 && frame.isWritten(place, { start, end })) frame.w.append(checks);
}

export function checkIndex(frame: Frame, array: ArrayPart, index: IrExpr): void {
  const tooGreat = binary("ge", index, lengthOfPart(array));
  frame.w.faultIf(
    rangeOf(index).min >= 0 ? tooGreat : binary("or", binary("lt", index, 0), tooGreat),
    "index",
  );
}

function locateElement(frame: Frame, expr: ExprOf<"index">, purpose: Purpose): Location {
  const { w } = frame;
  const container = locateContainer(
    frame,
    expr.array,
    frame.during(expr.index).end,
    purpose === "loop" ? purpose : "statement",
  );
  const array = arrayIn(container.place);
  const value = scalar(frame, expr.index);
  if (purpose === "access" && array.kind === "whole")
    return { place: elementAt(array, value, expr.isSafe === true), checks: [] };
  const index = purpose === "loop" ? w.keep(value) : w.pin(value);
  recheck(frame, container, frame.during(expr.array).end, frame.during(expr.index).end);
  const check = expr.isSafe
    ? []
    : w.capture(() => frame.at(expr.span, () => checkIndex(frame, array, index)));
  if (purpose !== "store") w.append(check);
  return { place: elementOf(array, index), checks: [...container.checks, ...check] };
}

function viewOfSlice(frame: Frame, expr: ExprOf<"slice">): Slice {
  const { w } = frame;
  const { end: last } = frame.during(expr);
  const container = locateContainer(frame, expr.array, last, "statement");
  const array = arrayIn(container.place);
  const start = w.keep(scalar(frame, expr.start), "start");
  const given = expr.end && w.keep(scalar(frame, expr.end), "end");
  recheck(frame, container, frame.during(expr.array).end, last);
  const end = given ?? w.keep(lengthOfPart(array), "end");
  const faults = [
    ...(rangeOf(start).min < 0 ? [binary("lt", start, 0)] : []),
    binary("gt", start, end),
    ...(given ? [binary("gt", end, lengthOfPart(array))] : []),
  ];
  frame.at(expr.span, () =>
    w.faultIf(
      faults.reduce((some, next) => binary("or", some, next)),
      "index",
    ),
  );
  const window = {
    start: toExpr(w.let("start", offset(windowOf(array), start), NATURAL)),
    length: toExpr(w.let("length", minus(end, start), NATURAL)),
  };
  return { kind: "slice", home: homesOf([array])[0], items: array.items, window };
}

/** `end` is the moment by which its indices are worked out. */
function locateContainer(frame: Frame, array: Expr, end: number, purpose: Purpose): Location {
  if (variableOf(array)) return locate(frame, array, purpose);
  // A literal that is indexed is a table to look things up in, so it is built only once.
  const table = literalValue(array);
  const name = (array.kind === "constant" && array.name) || "table";
  const place = table ? frame.layout.constant(name, table, array.type) : valueUntil(frame, array, end);
  return { place, checks: [] };
}

/** For a place that will be changed. What is not in a variable is copied, since it may be a view. */
export function locateToChange(frame: Frame, expr: Expr): Location {
  return variableOf(expr) ? locate(frame, expr) : { place: built(frame, expr), checks: [] };
}

function viewOfRecord(frame: Frame, record: ExprOf<"record">): Place {
  const { items, fields } = record;
  const places: Place[] = [];
  items.forEach((item, i) => {
    places[fields[i]] = valueUntil(frame, item, frame.during(record).end);
  });
  return places.flat();
}
