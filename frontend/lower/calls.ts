/** Evaluates a call's arguments, and decides which must be copied in and written back. */
import { toExpr } from "../../ir/expr.ts";
import type { Expr as IrExpr } from "../../ir/program.ts";
import { type Expr, type ExprOf, variableOf } from "../check/tree.ts";
import { isScalar, rangeOfType } from "../check/types.ts";
import { copy } from "./changes.ts";
import type { Frame } from "./frame.ts";
import { type Argument, handOver } from "./hand-over.ts";
import { type Location, locate, locateToChange, recheck, valueUntil } from "./places.ts";
import { scalar } from "./scalars.ts";
import { type Home, homesOf, isHome, type Place } from "./storage.ts";

interface Found extends Location {
  readonly expr: Expr;
  readonly isWritten: boolean;
}

interface WriteBack {
  readonly target: Location;
  readonly copied: Place;
}

/** Gives a scalar result. Any other goes to the destination, which the call must not touch. */
export function call(
  frame: Frame,
  expr: ExprOf<"call">,
  destination: readonly Home[] = [],
): IrExpr | undefined {
  const { w, mark } = frame;
  const { callee, items, span } = expr;
  const usage = frame.layout.usage.of(callee);
  const argumentsEnd = frame.during(expr).end - 1;
  const found: (Found | undefined)[] = [];

  const evaluate = (item: Expr, i: number): IrExpr | undefined => {
    if (isScalar(item.type)) return scalar(frame, item);
    const isWritten = usage.isEverWritten(callee.params[i]);
    let location: Location;
    if (isWritten) location = locateToChange(frame, item);
    else if (variableOf(item)) location = locate(frame, item);
    else location = { place: valueUntil(frame, item, argumentsEnd), checks: [] };
    found[i] = { ...location, expr: item, isWritten };
    return undefined;
  };

  const writeBacks: WriteBack[] = [];
  let handed!: ReturnType<typeof handOver>;
  const prepare = (): undefined => {
    for (const each of found) if (each) recheck(frame, each, frame.during(each.expr).end, argumentsEnd);
    const args = separate(frame, expr, found, writeBacks);
    const wanted = writeBacks.flatMap(({ target, copied }) => homesOf([...target.place, ...copied]));
    handed = handOver(frame, expr, args, destination, { mark, wanted });
    return undefined;
  };

  const scalars = w.inOrder([...items.map((item, i) => () => evaluate(item, i)), prepare]);
  const result = isScalar(callee.result) ? w.cell("result", rangeOfType(callee.result)) : undefined;
  frame.at(span, () => {
    w.call(handed.func, [...scalars, ...handed.args], result);
    handed.takeBack();
    for (const { target, copied } of writeBacks) {
      w.append(target.checks);
      copy(w, target.place, copied);
    }
  });
  frame.release(mark);
  return result && toExpr(result);
}

/**
 * A variable is passed as it is. So is any other argument, where no one could tell: if nothing changes it
 * during the call, or if it is a field that the callee can reach in no other way.
 */
function separate(
  frame: Frame,
  { callee, items }: ExprOf<"call">,
  found: readonly (Found | undefined)[],
  writeBacks: WriteBack[],
): Argument[] {
  const { usage } = frame.layout;
  const { globalsTouched, globalsWritten } = usage.of(callee);
  const written = new Set(found.flatMap((each) => (each?.isWritten ? homesOf(each.place) : [])));
  const changes = (home: Home): boolean =>
    written.has(home) || (globalsWritten & usage.bitOf(home.owner.global)) !== 0n;
  const sharers = new Map<Home, number>();
  for (const home of found.flatMap((each) => homesOf(each?.place ?? [])))
    sharers.set(home, (sharers.get(home) ?? 0) + 1);
  const isPrivate = (home: Home): boolean =>
    sharers.get(home) === 1 && (globalsTouched & usage.bitOf(home.owner.global)) === 0n;

  return items.map((_, i) => {
    const each = found[i];
    if (!each) return { place: [], isWritten: false, changes: false };
    const { place, expr, isWritten } = each;
    const argument = { place, isWritten, changes: homesOf(place).some(changes) };
    if (expr.kind === "variable" || !argument.changes) return argument;
    if (isWritten && place.every((part) => isHome(part) && isPrivate(part))) return argument;
    const copied = frame.copied(place, expr.type);
    // An unchanged copy must not undo what a closure did to the original.
    if (variableOf(expr) && (isWritten || !callee.functions)) writeBacks.push({ target: each, copied });
    return { place: copied, isWritten, changes: isWritten };
  });
}
