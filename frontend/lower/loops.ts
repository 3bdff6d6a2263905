/** The two kinds of `for`. `body` is given the label that ends the loop. */
import { declarableRange } from "../../ir/exact.ts";
import { binary, toExpr } from "../../ir/expr.ts";
import type { Expr as IrExpr, Label } from "../../ir/program.ts";
import { NATURAL, spanning } from "../../ir/range.ts";
import { type StatementOf, variableOf } from "../check/tree.ts";
import { isScalar, rangeOfType } from "../check/types.ts";
import { copy } from "./changes.ts";
import type { Frame } from "./frame.ts";
import { checkIndex, locate, valueUntil } from "./places.ts";
import { scalar } from "./scalars.ts";
import {
  arrayIn,
  elementAt,
  elementOf,
  leadOf,
  lengthOfPart,
  offset,
  type Place,
  scalarIn,
  viewOf,
  windowOf,
} from "./storage.ts";

type LoopBody = (end: Label) => void;

export function countLoop(frame: Frame, loop: StatementOf<"count">, body: LoopBody): void {
  const { w, usage, layout } = frame;
  const { variable, inclusive } = loop;
  const [first, bound] = w.inOrder([() => scalar(frame, loop.start), () => scalar(frame, loop.end)]);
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
  const isSteady = loop.end.kind === "variable" && !usage.isWritten(loop.end.variable, loop.body.span);
  const end = isSteady ? w.pin(bound) : w.keep(bound, "end");

  const turn = (label: Label): void => {
    const home = layout.local(variable, usage.isEverWritten(variable) ? undefined : counter);
    if (home.cell !== counter) w.set(home.cell, counter);
    frame.bind(variable, [home]);
    body(label);
    if (!canPassEnd) w.exitIf(binary("ge", counter, end), label);
    w.increase(counter);
  };
  const goesOn = binary(inclusive ? "le" : "lt", counter, end);
  if (canPassEnd) w.while(goesOn, turn);
  else w.if(goesOn, () => w.loop(turn));
}

export function eachLoop(frame: Frame, loop: StatementOf<"each">, body: LoopBody): void {
  const { w, usage, layout } = frame;
  const { variable, array: subject, span } = loop;
  const { place, checks } = variableOf(subject)
    ? locate(frame, subject, "loop")
    : { place: valueUntil(frame, subject, span.end), checks: [] };
  const array = arrayIn(place);
  if (array.kind === "whole" && isScalar(variable.type)) {
    const home = layout.local(variable);
    frame.bind(variable, [home]);
    w.each(home.cell, leadOf(array.items[0]), body);
    return;
  }

  const changes = frame.isWritten(place, loop.body.span);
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
  w.count(index, window?.start ?? 0, end, (label) => {
    if (changes) {
      w.append(checks);
      checkIndex(frame, array, toExpr(index));
    }
    take((changes ? elementOf : elementAt)(array, toExpr(index)));
    body(label);
  });
}
