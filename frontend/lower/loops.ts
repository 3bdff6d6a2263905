/** The two kinds of `for`. `body` is given the label that ends the loop. */
import { declarableRange } from "../../ir/exact.ts";
import { binary, toExpr } from "../../ir/expr.ts";
import type { Cell, Expr as IrExpr, Label } from "../../ir/program.ts";
import { clamp, contains, INT, NATURAL, spanning } from "../../ir/range.ts";
import { type StatementOf, type Variable, variableOf } from "../check/tree.ts";
import { CHAR, isScalar, rangeOfType } from "../check/types.ts";
import { copy } from "./changes.ts";
import type { Frame } from "./frame.ts";
import { checkIndex, locate, valueUntil } from "./places.ts";
import { scalar } from "./scalars.ts";
import {
  arrayIn,
  elementAt,
  elementOf,
  isRows,
  isScattered,
  leadOf,
  lengthOfPart,
  offset,
  type Part,
  type Place,
  scalarIn,
  viewOf,
  windowOf,
} from "./storage.ts";

type LoopBody = (end: Label) => void;

export function countLoop(frame: Frame, loop: StatementOf<"count">, body: LoopBody): void {
  const { w, usage } = frame;
  const { variable, inclusive } = loop;
  const [first, bound] = w.inOrder([() => scalar(frame, loop.start), () => scalar(frame, loop.end)]);
  if (loop.step || loop.isDescending) {
    const step = loop.step ? w.keep(scalar(frame, loop.step), "step") : toExpr(1);
    strideLoop(frame, loop, [w.keep(first, "start"), w.keep(bound, "end"), step], body);
    return;
  }
  if (!usage.isNamed(variable) && first.kind === "const" && first.value === +inclusive) {
    w.times(bound, body);
    return;
  }
  const [from, to] = [declarableRange(first), declarableRange(bound)];
  // The counter must not step past the end of its type.
  const canPassEnd = !inclusive || to.max < rangeOfType(variable.type).max;
  const counter = w.let(
    variable.name,
    first,
    spanning(from.min, from.max, to.max + +(inclusive && canPassEnd)),
  );
  const isSteady =
    loop.end.kind === "variable" && !usage.isWritten(loop.end.variable, frame.during(loop.body));
  const end = isSteady ? w.pin(bound) : w.keep(bound, "end");

  const turn = (label: Label): void => {
    bindCounter(frame, variable, counter);
    body(label);
    if (!canPassEnd) w.exitIf(binary("ge", counter, end), label);
    w.set(counter, binary("add", counter, 1));
  };
  const goesOn = binary(inclusive ? "le" : "lt", counter, end);
  if (canPassEnd) w.while(goesOn, turn);
  else w.if(goesOn, () => w.loop(turn));
}

function bindCounter(frame: Frame, variable: Variable, counter: Cell): void {
  const home = frame.layout.local(variable, frame.usage.isEverWritten(variable) ? undefined : counter);
  if (home.cell !== counter) frame.w.set(home.cell, counter);
  frame.bind(variable, [home]);
}

/** Counts down, or by a step. A step that would overflow ends the loop, since it leaves the range too. */
function strideLoop(
  frame: Frame,
  loop: StatementOf<"count">,
  [start, end, step]: readonly IrExpr[],
  body: LoopBody,
): void {
  const { w } = frame;
  const { variable, inclusive, isDescending } = loop;
  const [from, to, most] = [
    declarableRange(start),
    declarableRange(end),
    Math.max(1, declarableRange(step).max),
  ];
  // Going down from an end that is left out, the counter stays one above the variable.
  const isAbove = isDescending && !inclusive;
  const isSingle = isAbove && !loop.step;
  const overshoot = isDescending ? from.min - most + Number(isAbove) : to.max + most - Number(!inclusive);
  const mayOverflow = !isSingle && (most === INT.max || !contains(INT, overshoot));
  const reach = spanning(from.min, from.max, to.min, to.max, isSingle ? to.min : overshoot);
  const range = most === INT.max ? INT : clamp(reach, INT);
  const counter = w.let(variable.name, isDescending ? end : start, range);
  const advance = (): void => w.set(counter, binary(isDescending ? "sub" : "add", counter, step));
  const goesOn = isDescending
    ? binary(inclusive ? "ge" : "gt", counter, start)
    : binary(inclusive ? "le" : "lt", counter, end);
  w.while(goesOn, (label) => {
    if (isSingle) advance();
    if (isSingle || (!isAbove && variable.type !== CHAR)) bindCounter(frame, variable, counter);
    else
      bindCounter(
        frame,
        variable,
        w.let(variable.name, isAbove ? binary("sub", counter, 1) : counter, rangeOfType(variable.type)),
      );
    body(label);
    if (mayOverflow) {
      const condition = isDescending
        ? binary("and", binary("ge", start, INT.min), binary("lt", counter, binary("add", INT.min, step)))
        : binary("and", binary("le", end, INT.max), binary("gt", counter, binary("sub", INT.max, step)));
      w.add({ kind: "if", condition, yes: w.capture(() => w.exit(label)), no: [], avoidsOverflow: true });
    }
    if (!isSingle) advance();
  });
}

export function eachLoop(frame: Frame, loop: StatementOf<"each">, body: LoopBody): void {
  const { w, usage, layout } = frame;
  const { variable, array: subject } = loop;
  const { place, checks } = variableOf(subject)
    ? locate(frame, subject, "loop")
    : { place: valueUntil(frame, subject, frame.during(loop).end), checks: [] };
  const array = arrayIn(place);
  if (array.kind === "whole" && isScalar(variable.type)) {
    const home = layout.local(variable);
    frame.bind(variable, [home]);
    w.each(home.cell, leadOf(array.items[0]), body);
    return;
  }

  const changes = frame.isWritten(place, frame.during(loop.body));
  const take = (element: Place): void => {
    if (isScalar(variable.type)) {
      const home = layout.local(variable);
      w.set(home.cell, scalarIn(element[0]));
      frame.bind(variable, [home]);
    } else if (changes || usage.isEverWritten(variable)) {
      const homes = layout.homesOf(variable, frame.routine);
      copy(w, homes, element);
      frame.bind(variable, homes);
    } else {
      frame.bind(
        variable,
        element.map((part) => viewOf(part, (value) => w.keep(value, variable.name))),
      );
    }
  };
  const index = w.cell("index", NATURAL);
  // If the body can move the array, each element is looked up afresh. Otherwise the loop runs along the table.
  const window = changes ? undefined : windowOf(array);
  const end: IrExpr = w.keep(offset(window, lengthOfPart(array)), "end");
  // Rows that lie in order follow each other, so a loop over them all needs no table of their starts.
  const nextStarts = (changes || window ? [] : array.items).map((column) =>
    isRows(column) && !isScattered(column) ? w.let("next", 0, NATURAL) : undefined,
  );
  const withRunningStart = (part: Part, i: number): Part => {
    const next = nextStarts[i];
    if (!next || part.kind !== "slice") return part;
    const [start, length] = [w.keep(toExpr(next), "start"), w.keep(part.window.length, "length")];
    w.increase(next, length);
    return { ...part, window: { start, length } };
  };
  w.count(index, window?.start ?? 0, end, (label) => {
    if (changes) {
      w.append(checks);
      checkIndex(frame, array, toExpr(index));
    }
    take(changes ? elementOf(array, toExpr(index)) : elementAt(array, toExpr(index)).map(withRunningStart));
    body(label);
  });
}
