/**
 * The Befunge-98 back end. docs/targets/befunge98.md shows what it emits; word-memory.ts and byte-memory.ts
 * show the two memory layouts.
 */
import type { Cell, Program } from "../../ir/program.ts";
import { INT } from "../../ir/range.ts";
import {
  MOST_ELEMENTS,
  type OptimizationLevel,
  type Primitive,
  type TargetTraits,
} from "../../ir/target-traits.ts";
import { arraysOf, functionsOf, globalsOf, localsOf } from "../../ir/walk.ts";
import { type Backend, type EmitOptions, type Emitted, Unsupported } from "../backend.ts";
import { allocate } from "./allocate.ts";
import { Constants } from "./constants.ts";
import { ABILITIES } from "./dialects.ts";
import { Expressions } from "./expressions.ts";
import { draw } from "./layout/draw.ts";
import { nodesOf } from "./layout/nodes.ts";
import { findPlan } from "./layout/search.ts";
import { sketch } from "./layout/sketch.ts";
import { CallPlan, Linker } from "./link.ts";
import { lower } from "./lower.ts";
import type { Memory } from "./memory.ts";
import type { Goal } from "./schedule.ts";
import { tidy } from "./tidy.ts";

/** The elements that each array has room for, in the dialects whose space is bounded. */
const DEFAULT_CAPACITY = 2048;
/** An index and a value travel as one number, and the harnesses divide exactly only below 2^53. */
const GREATEST_CAPACITY = 1_000_000;

const NATIVE: ReadonlySet<Primitive> = new Set(["write_int", "write_text", "mul", "div", "rem"]);

/** How many percent more bytes are worth one percent fewer steps. */
const EXCHANGE_RATES: Record<OptimizationLevel, number> = { none: 1, speed: 1.5, size: 0.05 };

function traits(options: EmitOptions): TargetTraits {
  const { unbounded, readsNumbers } = ABILITIES[options.dialect];
  return {
    native: NATIVE,
    callCost: 8,
    cellCost: unbounded ? 2 : 6,
    loadCost: unbounded ? 2 : 8,
    maxLength: MOST_ELEMENTS,
    ...(!unbounded && { capacity: capacityFor(options) }),
    input: { read: "raw", costlyBranches: true, readsNumbers },
  };
}

function emit(program: Program, options: EmitOptions): Emitted {
  const abilities = ABILITIES[options.dialect];
  const capacity = capacityFor(options);
  const printer = lower(program, abilities);
  const plan = new CallPlan(program, abilities);
  const constants = new Constants(abilities);
  const scratch: Cell = { name: "divisor", global: true, range: INT };
  const memory = allocate(program, [...plan.returnCells.values(), scratch], capacity, abilities, constants);
  const expressions = new Expressions(memory, constants, abilities, scratch);
  const goal = goalFor(plan, options);

  const linker = new Linker(plan, { abilities, constants, memory, expressions }, goal);
  for (const routine of plan.routines) {
    if (routine.func === printer) linker.addPrinter(printer, options.optimize === "size");
    else linker.addRoutine(routine);
  }
  const nodes = nodesOf(tidy(linker.finish(), abilities), abilities);
  const layout = sketch(nodes, findPlan(nodes, abilities, goal), abilities.unbounded);
  const height = layout.rows.length;
  return { ...draw(layout, memory.frame(height)), names: namesOf(program, memory, height) };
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

/** Prices a step by the ratio of the program's size to the length of a run, both guessed. */
function goalFor(plan: CallPlan, { optimize, effort = 1 }: EmitOptions): Goal {
  let size = 0;
  let run = 0;
  for (const { func, steps, runs } of plan.routines) {
    for (const [index, { length }] of steps.entries()) {
      size += length;
      run += length * runs[index] * (plan.frequencies.get(func) ?? 1);
    }
  }
  return { stepPrice: (EXCHANGE_RATES[optimize] * size) / run, effort: optimize === "none" ? 0 : effort };
}

function namesOf(program: Program, memory: Memory, height: number): Record<string, string> {
  const names: Record<string, string> = {};
  for (const variable of [
    ...arraysOf(program),
    ...globalsOf(program),
    ...functionsOf(program).flatMap(localsOf),
  ]) {
    const address = memory.addressOf(variable, height);
    const known = names[address]?.split(", ") ?? [];
    if (!known.includes(variable.name)) names[address] = [...known, variable.name].join(", ");
  }
  return names;
}

export const backend: Backend = { target: "befunge98", traits, emit };
