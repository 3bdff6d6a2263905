/**
 * The Befunge-98 back end. docs/targets/befunge98.md shows what it emits; word-memory.ts and byte-memory.ts
 * show the two memory layouts.
 */
import type { Cell, Program } from "../../ir/program.ts";
import { INT } from "../../ir/range.ts";
import { MOST_ELEMENTS, type Primitive, type TargetTraits } from "../../ir/target-traits.ts";
import { arraysOf, functionsOf, globalsOf, localsOf } from "../../ir/walk.ts";
import { type Backend, type EmitOptions, type Emitted, Unsupported } from "../backend.ts";
import { stepPrice } from "../graph/price.ts";
import { checkSize } from "../size-limits.ts";
import { allocate } from "./allocate.ts";
import { CallPlan, LONGEST_LINE } from "./calls.ts";
import { poolConstants } from "./constant-pool.ts";
import { Constants } from "./constants.ts";
import { ABILITIES } from "./dialects.ts";
import { Expressions } from "./expressions.ts";
import { layOutInGrid } from "./grid/draw.ts";
import { layOutInLine } from "./line/assemble.ts";
import { Linker } from "./link.ts";
import { lower } from "./lower.ts";
import type { Memory } from "./memory.ts";
import { tidy } from "./tidy.ts";

/** The elements that each array has room for, in the dialects whose space is bounded. */
const DEFAULT_CAPACITY = 2048;
/** An index and a value travel as one number, and the harnesses divide exactly only below 2^53. */
const GREATEST_CAPACITY = 1_000_000;
/** In bytes, for a program whose blocks each run once. */
const STEP_PRICE = { line: 2, grid: 1.5 };

/** Text takes about a byte of code for each of its own, so there may be more than on other targets. */
const MOST_TEXT_BYTES = 4_000_000;

const NATIVE = new Set<Primitive>(["fault", "write_int", "write_text", "extend", "mul", "div", "rem"]);

export const backend: Backend = { target: "befunge98", traits, emit };

function traits(options: EmitOptions): TargetTraits {
  const { unbounded, readsNumbers } = ABILITIES[options.dialect];
  return {
    native: NATIVE,
    callCost: 8,
    cellCost: unbounded ? 2 : 6,
    loadCost: unbounded ? 2 : 8,
    uniformCells: unbounded,
    maxLength: MOST_ELEMENTS,
    wordArithmetic: true,
    ...(!unbounded && { capacity: capacityFor(options) }),
    input: { read: "raw", costlyBranches: true, readsNumbers },
  };
}

function emit(program: Program, options: EmitOptions): Emitted {
  const { dialect, optimize, effort = 1 } = options;
  const abilities = ABILITIES[dialect];
  checkSize(program, MOST_TEXT_BYTES);
  const printer = lower(program, abilities, options);
  const plan = new CallPlan(program, abilities);
  const goal = {
    stepPrice: stepPrice(plan.routines, optimize, abilities.skips ? STEP_PRICE.line : STEP_PRICE.grid),
    effort: optimize === "none" ? 0 : effort,
  };

  const constants = new Constants(abilities);
  const pool = abilities.unbounded ? poolConstants(plan.routines, constants, goal.stepPrice) : [];
  const scratch: Cell = { name: "divisor", global: true, range: INT };
  const extras = [...pool, ...plan.returnCells.values(), scratch];
  const memory = allocate(program, extras, capacityFor(options), abilities, constants);
  const opening = pool.map((cell) => constants.keep(cell.range.min, memory.load(cell)) + memory.store(cell));

  const expressions = new Expressions(memory, constants, abilities, scratch);
  const linker = new Linker(plan, { abilities, constants, memory, expressions }, goal);
  for (const routine of plan.routines) {
    if (routine.func === printer) linker.addPrinter(routine, optimize === "size");
    else linker.addRoutine(routine);
  }
  const blocks = tidy(linker.finish(opening.join("")), abilities, goal);
  const emitted = abilities.skips
    ? layOutInLine(blocks, abilities, goal, memory.frame)
    : layOutInGrid(blocks, goal, memory.frame);
  if (abilities.skips && !abilities.unbounded && emitted.code.length > LONGEST_LINE) {
    throw new Unsupported(
      `the program is over ${LONGEST_LINE} bytes, the most that a call can span in ${dialect}`,
    );
  }
  return { ...emitted, names: namesOf(program, memory) };
}

function capacityFor({ memory = DEFAULT_CAPACITY, dialect }: EmitOptions): number {
  if (
    ABILITIES[dialect].unbounded ||
    (Number.isInteger(memory) && memory >= 1 && memory <= GREATEST_CAPACITY)
  ) {
    return memory;
  }
  throw new Unsupported(
    `Befunge's memory is the elements of one array, from 1 to ${GREATEST_CAPACITY}, not ${memory}`,
  );
}

function namesOf(program: Program, memory: Memory): Record<string, string> {
  const names = new Map<string, Set<string>>();
  for (const variable of [
    ...arraysOf(program),
    ...globalsOf(program),
    ...functionsOf(program).flatMap(localsOf),
  ]) {
    const address = memory.addressOf(variable);
    names.set(address, (names.get(address) ?? new Set<string>()).add(variable.name));
  }
  return Object.fromEntries([...names].map(([address, held]) => [address, [...held].join(", ")]));
}
