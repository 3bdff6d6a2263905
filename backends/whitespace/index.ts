/**
 * The Whitespace back end. The stack holds arguments, results and the cells for which that is cheapest.
 * The heap holds the rest, and then the arrays, interleaved so that each can grow:
 *
 *     0    1    …    start
 *     cell cell …    a[0] b[0] c[0] a[1] b[1] c[1] …
 */
import { NOWHERE } from "../../ir/builder.ts";
import { obtain } from "../../ir/obtain.ts";
import type { Cell, Func } from "../../ir/program.ts";
import { cloneProgram } from "../../ir/rename.ts";
import { MOST_ELEMENTS } from "../../ir/target-traits.ts";
import type { Backend, EmitOptions, Emitted } from "../backend.ts";
import { assignAddresses } from "./addresses.ts";
import { Arrays } from "./arrays.ts";
import { assemble } from "./assemble.ts";
import { type CodeBlock, type StepPrice, stepPrice } from "./code.ts";
import { newBlock } from "./graph.ts";
import { layOut } from "./layout.ts";
import { allBlocks, inlineSingleCalls, tidy } from "./link.ts";
import { lower } from "./lower.ts";
import { outline } from "./outline.ts";
import { peephole } from "./peephole.ts";
import { bestSchedule } from "./placement.ts";
import type { Plan } from "./plan.ts";
import { expandReads } from "./read-bytes.ts";
import { reuseValues } from "./reuse.ts";
import { cancelSwaps } from "./swaps.ts";
import { shareTails } from "./tails.ts";
import { expandTexts } from "./text.ts";

/** Room for the cells of most programs. One that needs more is compiled again. */
const USUAL_CELLS = 7;
/** How many steps of routines may be scheduled in the search for placements, in all. */
const SEARCH_BUDGET = 60_000;
const SHARING_ROUNDS = 8;

export const backend: Backend = {
  target: "whitespace",

  traits: ({ dialect }) => ({
    native: new Set(["write_int", "write_text", "each", "mul", "div", "rem"]),
    callCost: 3,
    cellCost: 1,
    loadCost: 4,
    lengthCost: 3,
    maxLength: MOST_ELEMENTS,
    exactIntegers: dialect !== "standard",
    floatDivision: dialect !== "standard",
    input: { read: "signed" },
  }),

  emit(program, options) {
    for (let room = USUAL_CELLS; ; ) {
      const copy = cloneProgram(program);
      const arrays = new Arrays(copy, room);
      const plans = lower(copy, arrays, options);
      const entry = scheduleAll(plans, options);
      const cells = assignAddresses(allBlocks(entry), plans);
      if (cells.length <= room || arrays.lanes.size === 0) {
        return { ...finish(entry, options), names: namesOf(cells, arrays) };
      }
      room = cells.length + 2 + (cells.length >> 3);
    }
  },
};

function scheduleAll(plans: readonly Plan[], { optimize, effort = 1 }: EmitOptions): CodeBlock {
  const entries = new Map<Func, CodeBlock>();
  const entryOf = (func: Func): CodeBlock => obtain(entries, func, () => newBlock(NOWHERE));
  const size = plans.flatMap(({ blocks }) => blocks).reduce((sum, { steps }) => sum + steps.length + 1, 0);
  const trials = optimize === "none" ? 1 : Math.max(1, Math.ceil((effort * SEARCH_BUDGET) / size));
  for (const plan of plans) {
    const { entry } = bestSchedule(plan, trials, { price: stepPrice(optimize), entryOf });
    entryOf(plan.func).frequency = entry.frequency;
    entryOf(plan.func).end = { kind: "jump", to: entry, at: entry.end.at };
  }
  return entryOf(plans[0].func);
}

function finish(entry: CodeBlock, { dialect, optimize }: EmitOptions): Emitted {
  const price = stepPrice(optimize);
  inlineSingleCalls(entry);
  tidy(entry);
  cancelSwaps(allBlocks(entry), price);
  expandTexts(allBlocks(entry), price);
  for (const block of allBlocks(entry)) block.items = peephole(reuseValues(block.items));
  expandReads(allBlocks(entry), dialect, price);
  tidy(entry);
  if (optimize !== "none") for (const pass of [shareTails, outline, shareTails]) repeat(pass, entry, price);
  return assemble(layOut(allBlocks(entry), price), dialect);
}

function repeat(pass: typeof outline, entry: CodeBlock, price: StepPrice): void {
  for (let round = 0; round < SHARING_ROUNDS && pass(allBlocks(entry), price); round++) tidy(entry);
}

function namesOf(cells: readonly Cell[][], { lanes }: Arrays): Record<string, string> {
  return Object.fromEntries([
    ...cells.map((sharing, address) => [address, [...new Set(sharing.map(({ name }) => name))].join(", ")]),
    ...[...lanes].map(([{ name }, { start }]) => [start, `${name}[0]`]),
  ]);
}
