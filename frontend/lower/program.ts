/** From the checked program to the IR. docs/front-end.md gives the plan. */
import type { Body, Program } from "../../ir/program.ts";
import { type CheckedProgram, type Expr, type Routine, rootOf, variableOf } from "../check/tree.ts";
import { isScalar, libraryName, NONE } from "../check/types.ts";
import { type Report, textOf } from "../source.ts";
import { Frame } from "./frame.ts";
import { type Binding, Homes, Layout } from "./layout.ts";
import { BodyLowerer } from "./statements.ts";
import { scalarIn } from "./storage.ts";
import { setDecimal } from "./tables.ts";
import type { ProgramUsage } from "./usage.ts";
import { Writer } from "./writer.ts";

/** Each attempt may find just one more table of a chain of copies to be ragged. Past this many, all are taken to be. */
const MOST_RECTANGULAR_ATTEMPTS = 5;

const UNBOUND: Binding = { params: [], result: [] };

/** How rows lie depends on all that is done to them, so the program is lowered again until that is settled. */
export function lowerProgram(checked: CheckedProgram, usage: ProgramUsage): Program {
  const { span } = checked.main.body;
  const homes = new Homes();
  for (let attempt = 0; ; attempt++) {
    const w = new Writer({ ...span, end: span.start + 1 }, attempt < MOST_RECTANGULAR_ATTEMPTS);
    const program = lowerWith(new Layout(w, usage, homes), checked);
    if (!w.isStale) return program;
  }
}

function lowerWith(layout: Layout, { main, globals }: CheckedProgram): Program {
  const { w, usage } = layout;
  const lower = (routine: Routine, { params, result }: Binding): Body => {
    const frame = new Frame(layout, routine, result);
    if (routine.isLibrary && routine.name === "_decimal") {
      return frame.at(routine.body.span, () =>
        w.capture(() => setDecimal(w, result, scalarIn(params[0][0]))),
      );
    }
    for (const [i, param] of routine.params.entries()) frame.bind(param, params[i]);
    return w.capture(() => new BodyLowerer(frame).block(routine.body));
  };

  const bodies = globals.map(({ initializer }) => lower(initializer, UNBOUND));
  // The IR's `main` is never called, so one that Eso calls needs another round it.
  w.at = new Frame(layout, main, []).position(main.body.span);
  bodies.push(
    usage.isCalled(main)
      ? w.capture(() => w.call(layout.copyFor(main, UNBOUND).func, []))
      : lower(main, UNBOUND),
  );
  for (const copy of layout.copies) copy.func.body = lower(copy.routine, copy);
  return {
    main: { name: "main", params: [], body: [...layout.prologue, ...bodies].flat() },
    exactRanges: true,
  };
}

/** Reports a global whose first value needs one that is not yet set. */
export function checkOrderOfGlobals({ globals }: CheckedProgram, usage: ProgramUsage, report: Report): void {
  globals.forEach(({ variable, initializer }, i) => {
    const { globalsTouched } = usage.of(initializer);
    if (globalsTouched < usage.bitOf(variable)) return;
    const unset = globals.slice(i).find((other) => globalsTouched & usage.bitOf(other.variable))?.variable;
    const message = `the first value of \`${variable.name}\` uses \`${unset?.name}\`, which is not set yet`;
    report(variable.span, message, "globals are set from top to bottom, before `main` starts");
  });
}

function isInMap(place: Expr): boolean {
  if (place.kind === "index") return isInMap(place.array);
  return place.kind === "field" && (libraryName(place.record.type) === "Map" || isInMap(place.record));
}

/** An array and one of its elements can be passed together only to be read. */
export function checkOverlaps(usage: ProgramUsage, report: Report): void {
  for (const { callee, items, overlaps = [] } of usage.calls) {
    items.forEach((item, i) => {
      const variable = variableOf(item);
      const { globalsWritten } = usage.of(callee);
      if (isScalar(item.type) || !isInMap(item) || !(globalsWritten & usage.bitOf(variable))) return;
      if (!usage.of(callee).isEverWritten(callee.params[i])) return;
      // By then, its room in the map may be another key's.
      const message = `\`${callee.name}\` changes both \`${textOf(item.span)}\` and the map that holds it`;
      report(item.span, message, "pass a copy, and assign it to its key after the call");
    });
    for (const { part, container } of overlaps) {
      if (![part, container].some((i) => usage.of(callee).isEverWritten(callee.params[i]))) continue;
      const [inner, outer] = [textOf(items[part].span), textOf(items[container].span)];
      const message = `\`${inner}\` is passed together with \`${outer}\`, which contains it, and \`${callee.name}\` changes one of them`;
      report(items[part].span, message, `copy it first: \`let item = ${inner};\``);
    }
  }
}

/** A constant or a slice is passed as a temporary, so what the callee does to it is lost. */
export function warnOfChangedCopies(usage: ProgramUsage, warn: Report): void {
  for (const { callee, items, type } of usage.calls) {
    items.forEach((item, i) => {
      const param = callee.params[i];
      const variable = variableOf(item);
      if (!param.seemsOwn || !variable || isScalar(item.type) || !usage.of(callee).isEverWritten(param))
        return;
      const message = `\`${callee.name}\` changes \`${textOf(item.span)}\` itself, since a parameter of this type is no copy`;
      const hint = `for a copy, start the function with \`let ${param.name} = ${param.name};\``;
      warn(item.span, message, hint);
    });
    // A function with a result may well use its argument as scratch.
    if (type !== NONE) continue;
    items.forEach((item, i) => {
      const root = rootOf(item);
      if (isScalar(item.type) || !usage.of(callee).isEverWritten(callee.params[i])) return;
      const loss = `so \`${callee.name}\` changes only a copy`;
      if (root.kind === "constant" && root.name)
        warn(root.span, `\`${root.name}\` is a constant, ${loss}`, "declare it with `let`");
      if (root.kind === "slice")
        warn(root.span, `a slice is a new array, ${loss}`, "keep it in a variable first");
    });
  }
}
