/**
 * The Whitespace back end. The stack holds arguments, results and the cells for which that is cheapest.
 * The heap holds the other cells, then the short arrays, and then the rest, interleaved so that each can grow:
 *
 *     0    1    …
 *     cell cell …    s[0] s[1] s[2] t[0] t[1] …    a[0] b[0] c[0] a[1] b[1] c[1] …
 */
import { NOWHERE } from "../../ir/builder.ts";
import { obtain } from "../../ir/obtain.ts";
import type { Cell, Func, Program } from "../../ir/program.ts";
import { cloneProgram } from "../../ir/rename.ts";
import { MOST_ELEMENTS } from "../../ir/target-traits.ts";
import { arraysOf, functionsOf, globalsOf, localsOf } from "../../ir/walk.ts";
import type { Backend, EmitOptions, Emitted } from "../backend.ts";
import { newBlock, setJump } from "../graph/block.ts";
import { checkSize } from "../size-limits.ts";
import { assignAddresses } from "./addresses.ts";
import { Arrays } from "./arrays.ts";
import { assemble } from "./assemble.ts";
import { absorbChecks } from "./checks.ts";
import type { CodeBlock } from "./code.ts";
import { layOut } from "./layout.ts";
import { allBlocks, inlineSingleCalls, shareTails, tidy } from "./link.ts";
import { lower } from "./lower.ts";
import { outline } from "./outline.ts";
import { peephole } from "./peephole.ts";
import { bestSchedule } from "./placement.ts";
import type { Plan } from "./plan.ts";
import { expandReads } from "./read-bytes.ts";
import { reuseValues } from "./reuse.ts";
import { cancelSwaps } from "./swaps.ts";
import { expandTexts, reportFaults } from "./text.ts";

const FEWEST_CELLS = 7;
/** How many operations may be scheduled in the search for placements, in all. */
const SEARCH_BUDGET = 60_000;
const SHARING_ROUNDS = 8;

export const backend: Backend = {
  target: "whitespace",

  traits: ({ dialect }) => ({
    native: new Set(["fault", "write_int", "write_text", "each", "extend", "mul", "div", "rem"]),
    callCost: 3,
    cellCost: 1,
    loadCost: 4,
    lengthCost: 3,
    uniformCells: true,
    maxLength: MOST_ELEMENTS,
    wordArithmetic: true,
    exactIntegers: dialect !== "standard",
    floatDivision: dialect !== "standard",
    input: { read: "signed" },
  }),

  emit(program, options) {
    checkSize(program);
    for (let room = likelyCells(program); ; ) {
      const { entry, cells, arrays, price } = translate(cloneProgram(program), room, options);
      if (cells.length <= room || arrays.lanes.size === 0) {
        return { ...finish(entry, price, options), names: namesOf(cells, arrays) };
      }
      room = cells.length + 2 + (cells.length >> 3);
    }
  },
};

/** The arrays lie above the cells, whose number is known only later. A program that needs more is compiled again. */
function likelyCells(program: Program): number {
  const locals = functionsOf(program).reduce((sum, func) => sum + localsOf(func).length, 0);
  return Math.max(
    FEWEST_CELLS,
    arraysOf(program).length + globalsOf(program).length + Math.floor(Math.sqrt(locals)),
  );
}

interface Translation {
  readonly entry: CodeBlock;
  /** The cells at each address. */
  readonly cells: readonly Cell[][];
  readonly arrays: Arrays;
  readonly price: number;
}

/** The arrays begin at the address `room`. */
function translate(program: Program, room: number, options: EmitOptions): Translation {
  const arrays = new Arrays(program, room);
  const { plans, price } = lower(program, arrays, options);
  const entry = scheduleAll(plans, price, options);
  return { entry, cells: assignAddresses(allBlocks(entry), plans), arrays, price };
}

function scheduleAll(
  plans: readonly Plan[],
  price: number,
  { optimize, effort = 1 }: EmitOptions,
): CodeBlock {
  const entries = new Map<Func, CodeBlock>();
  const entryOf = (func: Func): CodeBlock => obtain(entries, func, () => newBlock(NOWHERE));
  const size = plans
    .flatMap(({ blocks }) => blocks)
    .reduce((sum, { operations }) => sum + operations.length + 1, 0);
  const trials = optimize === "none" ? 1 : Math.max(1, Math.ceil((effort * SEARCH_BUDGET) / size));
  for (const plan of plans) {
    const { entry } = bestSchedule(plan, trials, { price, entryOf });
    entryOf(plan.func).frequency = entry.frequency;
    setJump(entryOf(plan.func), entry, entry.end.at);
  }
  return entryOf(plans[0].func);
}

function finish(entry: CodeBlock, price: number, options: EmitOptions): Emitted {
  const { dialect, optimize } = options;
  inlineSingleCalls(allBlocks(entry));
  const faultExits = reportFaults(allBlocks(entry));
  absorbChecks(allBlocks(entry), faultExits, price);
  tidy(entry);
  cancelSwaps(allBlocks(entry), price);
  expandTexts(allBlocks(entry), price);
  for (const block of allBlocks(entry)) block.items = peephole(reuseValues(block.items));
  expandReads(allBlocks(entry), dialect, price);
  tidy(entry);
  for (const share of optimize === "none" ? [] : [shareTails, outline, shareTails]) {
    for (let round = 0; round < SHARING_ROUNDS && share(allBlocks(entry), price); round++) tidy(entry);
  }
  return assemble(layOut(allBlocks(entry), price), options);
}

function namesOf(cells: readonly Cell[][], { lanes }: Arrays): Record<string, string> {
  return Object.fromEntries([
    ...cells.map((sharing, address) => [address, [...new Set(sharing.map(({ name }) => name))].join(", ")]),
    ...[...lanes].map(([{ name }, { start }]) => [start, `${name}[0]`]),
  ]);
}
