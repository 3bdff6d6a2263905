/**
 * The Brainfuck back end. Narrow values are counts in the cells of a header. Wide ones are lanes of digits: frame k
 * holds digit k of every one, so one short loop serves numbers of any length. Arrays are rows across the columns.
 *
 *     without arrays:   header | frame 0 | frame 1 | ...
 *     with arrays:      ... | frame 1 | frame 0 | header | zeros | column 0 | column 1 | ...
 *
 * A folder imports only from those before it in this list:
 *
 *     tape/       commands at symbolic addresses, and their placement
 *     digits/     arithmetic on lanes
 *     flow/       branches and jumps, and what each slot holds on each path
 *     numbers/    operations on signed values
 *     arrays/     operations on rows
 *     lowering/   rewrites of the IR, into what the files here generate code for
 */
import { CallGraph } from "../../ir/analysis/call-graph.ts";
import { Liveness } from "../../ir/analysis/liveness.ts";
import { assignSlots } from "../../ir/analysis/slots.ts";
import { BIT_OPS } from "../../ir/ops.ts";
import type { Cell, Program } from "../../ir/program.ts";
import { cloneProgram } from "../../ir/rename.ts";
import type { Primitive, TargetTraits } from "../../ir/target-traits.ts";
import { localsOf } from "../../ir/walk.ts";
import type { Backend, EmitOptions, Emitted } from "../backend.ts";
import { Access } from "./arrays/access.ts";
import { needsTrail } from "./arrays/ends.ts";
import { elementFormat, Rows } from "./arrays/rows.ts";
import { Control } from "./control.ts";
import { Expressions } from "./expressions.ts";
import { Machine } from "./flow/machine.ts";
import type { Storage } from "./flow/storage.ts";
import { Functions } from "./functions.ts";
import { bytesOf, hotFrequency } from "./lowering/costs.ts";
import { estimateFrequencies } from "./lowering/frequencies.ts";
import { lower } from "./lowering/pipeline.ts";
import { assertLocalsSaved } from "./lowering/recursion.ts";
import type { Positions } from "./lowering/sites.ts";
import { FOR_SIZE, FOR_SPEED, type Tuning } from "./lowering/tuning.ts";
import { Representation } from "./numbers/representation.ts";
import { type Attempt, fitToRing } from "./ring.ts";
import { type Op, Writer } from "./tape/code.ts";
import { render } from "./tape/render.ts";
import { writeFaultReport } from "./text.ts";
import { markUncounted } from "./uncounted.ts";
import { findUpward } from "./upward.ts";
import { findVerbatim } from "./verbatim.ts";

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
  ...BIT_OPS,
]);

/** The passes count costs in IR nodes. One stands for this many bytes. */
const BYTES_PER_NODE = 50;

export const backend = backendWith({});

export function backendWith(overrides: Partial<Tuning>): Backend {
  const tuningFor = ({ optimize, cellBits = 8 }: EmitOptions): Tuning => ({
    ...(optimize === "size" ? FOR_SIZE : FOR_SPEED),
    wraps: cellBits === 8,
    ...overrides,
  });
  return {
    target: "brainfuck",
    traits: (options) => traitsFor(tuningFor(options)),
    emit: (program, options) => emit(program, options, tuningFor(options)),
  };
}

function traitsFor({ callBytes }: Tuning): TargetTraits {
  return {
    native: NATIVE,
    nodeCost: (node) => bytesOf(node) / BYTES_PER_NODE,
    callCost: callBytes / BYTES_PER_NODE,
    loadCost: 40,
    elementFormat,
    exactIntegers: true,
  };
}

function emit(program: Program, options: EmitOptions, tuning: Tuning): Emitted {
  const { tape } = options;
  if (typeof tape !== "number") return generate(program, options, tuning).emitted;
  return fitToRing(tape, (columns) => generate(cloneProgram(program), options, tuning, columns)).emitted;
}

function generate(
  program: Program,
  options: EmitOptions,
  tuning: Tuning,
  ringColumns?: number,
): Attempt & { emitted: Emitted } {
  const { optimize: level, afterRewrite, effort = 1, eof } = options;
  const { wraps } = tuning;
  const lowered = lower(
    program,
    { level, target: traitsFor(tuning), afterPass: afterRewrite },
    tuning,
    ringColumns,
  );
  const { radix, cursorLoops, positions, lookahead, linkage } = lowered;
  const calls = new CallGraph(program);
  const liveness = new Liveness(program, calls, true);
  assertLocalsSaved(liveness);
  const frequencies = estimateFrequencies(program, calls);
  const representation = new Representation(program, linkage.channels);

  const ops: Op[] = [];
  const writer = new Writer();
  const m = new Machine(writer, { radix, wraps }, ops, level === "size");
  allocateSlots(m.storage, program, liveness, representation, positions);
  if (lookahead.ahead && m.storage.has(lookahead.ahead))
    m.storage.slotOf(lookahead.ahead).lookahead = lookahead.peeks ? "often" : "seldom";
  markUncounted(program, m.storage);
  const { arrays, ported } = findVerbatim(liveness, cursorLoops, m.storage);
  const rows = new Rows(m.storage.space, arrays, findUpward(program, wraps), needsTrail(program));
  const access = new Access(m, rows, lowered.checkedArrays, hotFrequency(frequencies, tuning));
  const functions = new Functions(m, liveness, linkage);
  const plan = {
    liveness,
    frequencies,
    rows,
    access,
    cursorLoops,
    ported,
    functions,
    readsMinusOne: eof === -1,
  };
  const control = new Control(new Expressions(m, representation, access, positions), plan);
  for (const func of calls.functions.toReversed()) {
    m.storage.enterFunction([...localsOf(func), ...linkage.channels]);
    if (func === program.main) control.body(func.body);
    else functions.define(func, () => control.body(func.body));
    m.flow.leave();
    m.flow.loopDepth = 1;
  }
  writer.ops = ops;
  writer.weight = 1;
  functions.writeDispatcher();
  writeFaultReport(m);
  const { digits, columns } = lowered;
  return { ...render(ops, { stepShare: tuning.stepShare, effort, digits }), columns };
}

function allocateSlots(
  storage: Storage,
  program: Program,
  liveness: Liveness,
  representation: Representation,
  positions: Positions,
): void {
  for (const kind of ["cell", "lane"] as const) {
    const only = (cell: Cell): boolean =>
      !positions.has(cell) && representation.isNarrowCell(cell) === (kind === "cell");
    const { slotOf, count } = assignSlots(program, { liveness, only });
    const sharers = Array.from({ length: count }, (): Cell[] => []);
    for (const [cell, slot] of slotOf) sharers[slot].push(cell);
    for (const cells of sharers) storage.allocate(kind, cells);
  }
}
