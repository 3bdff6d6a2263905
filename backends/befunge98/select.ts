/** From the lowered program to blocks of stack code, which are then only to be laid out. */
import type { Cell, Func, Program } from "../../ir/program.ts";
import { INT } from "../../ir/range.ts";
import { arraysOf, functionsOf, globalsOf, localsOf } from "../../ir/walk.ts";
import type { EmitOptions } from "../backend.ts";
import { stepPrice } from "../graph/price.ts";
import { allocate, type Storage } from "./allocate.ts";
import { CallPlan } from "./calls.ts";
import type { CodeBlock } from "./code.ts";
import { poolConstants } from "./constant-pool.ts";
import { Constants } from "./constants.ts";
import type { Abilities } from "./dialects.ts";
import { Expressions } from "./expressions.ts";
import { Linker } from "./link.ts";
import type { Memory } from "./memory.ts";
import type { Goal } from "./schedule.ts";
import { tidy } from "./tidy.ts";

export interface Selected<Kind extends Memory> {
  /** The entry is first. */
  readonly blocks: CodeBlock[];
  readonly memory: Kind;
  readonly goal: Goal;
  readonly names: Record<string, string>;
}

/** In bytes, for a program whose blocks each run once. Bytecode is for programs that are short of room. */
const STEP_PRICE = { line: 2, grid: 1.5, bytecode: 0.3 };

/** `printer` is what `lower` gave. The program is left as it is. */
export function select<Kind extends Memory>(
  program: Program,
  printer: Func | undefined,
  abilities: Abilities,
  { optimize, effort = 1 }: EmitOptions,
  storage: Storage<Kind>,
): Selected<Kind> {
  const plan = new CallPlan(program, abilities);
  const goal = {
    stepPrice: stepPrice(plan.routines, optimize, STEP_PRICE[abilities.layout]),
    effort: optimize === "none" ? 0 : effort,
  };

  const constants = new Constants(abilities);
  const pools = abilities.unbounded || abilities.layout === "bytecode";
  const pool = pools ? poolConstants(plan.routines, constants, goal.stepPrice) : [];
  const scratch: Cell = { name: "divisor", global: true, range: INT };
  const extras = [...pool, ...plan.returnCells.values(), ...(abilities.signedRemainder ? [] : [scratch])];
  const memory = allocate(program, extras, storage, constants);
  const opening = pool.map((cell) => constants.keep(cell.range.min, memory.load(cell)) + memory.store(cell));

  const expressions = new Expressions(memory, constants, abilities, scratch);
  const linker = new Linker(plan, { abilities, constants, memory, expressions }, goal);
  for (const routine of plan.routines) {
    if (routine.func === printer) linker.addPrinter(routine, optimize === "size");
    else linker.addRoutine(routine);
  }
  const blocks = tidy(linker.finish(opening.join("")), abilities, goal);
  return { blocks, memory, goal, names: namesOf(program, memory) };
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
