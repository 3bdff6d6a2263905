/**
 * The Brainfuck back end. Narrow values are counts in the cells of a header. Wide ones are decimal digits:
 * frame k holds digit k of every one, so one short loop serves numbers of any length. Arrays are interleaved.
 *
 *     without arrays:   header | zeros | frame 0 | frame 1 | ...
 *     with arrays:      ... | frame 1 | frame 0 | zeros | header | zeros | column 0 | column 1 | ...
 */
import { CallGraph } from "../../ir/analysis/call-graph.ts";
import { Liveness } from "../../ir/analysis/liveness.ts";
import { assignSlots } from "../../ir/analysis/slots.ts";
import { reportFaults } from "../../ir/passes/report-faults.ts";
import type { Cell, Program } from "../../ir/program.ts";
import type { Primitive, TargetTraits } from "../../ir/target-traits.ts";
import { localsOf } from "../../ir/walk.ts";
import { type Backend, type EmitOptions, type Emitted, Unsupported } from "../backend.ts";
import { Access } from "./arrays/access.ts";
import { Rows } from "./arrays/rows.ts";
import { TrailLevels } from "./arrays/trail-levels.ts";
import { findVerbatim } from "./arrays/verbatim.ts";
import { Control } from "./control.ts";
import { nodeCost } from "./costs.ts";
import { Dispatcher } from "./dispatcher.ts";
import { Expressions } from "./expressions.ts";
import { Machine } from "./flow/machine.ts";
import type { Storage } from "./flow/storage.ts";
import { Functions } from "./functions.ts";
import { lowerArrays } from "./lowering/arrays.ts";
import { lowerCalls, saveLocals } from "./lowering/calls.ts";
import { DigitCells } from "./lowering/digit-cells.ts";
import { lowerInput } from "./lowering/input.ts";
import { planJourneys } from "./lowering/journeys.ts";
import { Representation } from "./representation.ts";
import { type Op, Writer } from "./tape/code.ts";
import { render } from "./tape/render.ts";

const NATIVE = new Set<Primitive>([
  "input",
  "fault",
  "write_int",
  "write_text",
  "each",
  "extend",
  "divmod",
  "mul",
  "div",
  "rem",
]);

/** The output grows with the square of this. */
const MOST_VALUES = 1000;

export const backend: Backend = {
  target: "brainfuck",
  traits,
  emit,
};

function traits({ optimize }: EmitOptions): TargetTraits {
  return {
    native: NATIVE,
    nodeCost,
    callCost: optimize === "size" ? 30 : 200,
    loadCost: 40,
    lengthCost: 20,
    exactIntegers: true,
  };
}

function emit(program: Program, options: EmitOptions): Emitted {
  const compact = options.optimize === "size";
  const { ahead, peeks } = lowerInput(program, compact);
  reportFaults(program, { target: { ...traits(options), native: new Set() } });
  const linkage = lowerCalls(program);
  const cells = new DigitCells();
  lowerArrays(program, cells);
  const journeys = planJourneys(program, cells, compact);
  saveLocals(program);
  const calls = new CallGraph(program);
  const liveness = new Liveness(program, calls, true);
  const representation = new Representation(program);

  const ops: Op[] = [];
  const writer = new Writer();
  const m = new Machine(writer, {}, ops, compact);
  house(m.storage, program, liveness, representation);
  if (ahead && m.storage.hasHome(ahead)) m.storage.homeOf(ahead).lookahead = peeks ? "often" : "seldom";
  const { arrays, ported } = findVerbatim(liveness, journeys, m.storage);
  const rows = new Rows(m.storage.space, cells.owners, arrays);
  const access = new Access(m, rows);
  const dispatcher = linkage.links.size > 0 && new Dispatcher(m, m.housed(liveness.atEntry(program.main)));
  const functions = dispatcher ? new Functions(m, dispatcher, liveness, linkage) : undefined;
  const levels = new TrailLevels(calls, journeys);
  const control = new Control(new Expressions(m, representation, access, access), {
    liveness,
    rows,
    journeys,
    levels,
    ported,
    functions,
  });
  for (const func of calls.functions.toReversed()) {
    m.storage.enterFunction(localsOf(func));
    if (func === program.main) control.body(func.body);
    else functions?.define(func, () => control.body(func.body));
    m.flow.leave();
    m.flow.loopDepth = 1;
  }
  const goal = { stepWeight: compact ? 0.002 : 1, effort: options.effort ?? 1 };
  return render([...writer.capture(() => rows.start(writer), 1), ...ops], goal);
}

function house(storage: Storage, program: Program, liveness: Liveness, representation: Representation): void {
  for (const kind of ["cell", "lane"] as const) {
    const only = (cell: Cell): boolean => representation.isNarrowCell(cell) === (kind === "cell");
    const { slotOf, count } = assignSlots(program, { liveness, only });
    if (count > MOST_VALUES)
      throw new Unsupported(
        `the program holds ${count} values at once; Brainfuck has room for ${MOST_VALUES}. Keep them in an array`,
      );
    const sharers = Array.from({ length: count }, (): Cell[] => []);
    for (const [cell, slot] of slotOf) sharers[slot].push(cell);
    for (const cells of sharers) storage.house(kind, cells);
  }
}
