/** Gives every cell a place in memory. A cell that lives on the stack never uses it. */
import { Liveness } from "../../ir/analysis/liveness.ts";
import { assignSlots } from "../../ir/analysis/slots.ts";
import { usageWeights } from "../../ir/analysis/weights.ts";
import type { ArrayVar, Cell, Program } from "../../ir/program.ts";
import { arraysOf, functionsOf, globalsOf, localsOf } from "../../ir/walk.ts";
import type { Constants } from "./constants.ts";
import type { Memory } from "./memory.ts";

/** A kind of memory. */
export interface Storage<Kind extends Memory> {
  /** How many places the cell takes. */
  widthOf(cell: Cell): number;
  /** `places` numbers the cells from 0 up to `used`. The most used arrays come first. */
  memory(
    places: ReadonlyMap<Cell, number>,
    used: number,
    arrays: readonly ArrayVar[],
    constants: Constants,
  ): Kind;
}

/** `extras` are cells that the IR does not name. Each gets a place to itself. */
export function allocate<Kind extends Memory>(
  program: Program,
  extras: readonly Cell[],
  { widthOf, memory }: Storage<Kind>,
  constants: Constants,
): Kind {
  const liveness = new Liveness(program);
  const weights = usageWeights(program);
  const arrays = arraysOf(program).sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0));
  const widths = new Set([...globalsOf(program), ...functionsOf(program).flatMap(localsOf)].map(widthOf));
  const places = new Map<Cell, number>();
  let used = 0;
  for (const width of [...widths].sort((a, b) => a - b)) {
    const { slotOf, count } = assignSlots(program, { liveness, only: (cell) => widthOf(cell) === width });
    for (const [cell, slot] of slotOf) places.set(cell, used + slot * width);
    used += count * width;
  }
  for (const cell of extras) {
    places.set(cell, used);
    used += widthOf(cell);
  }
  return memory(places, used, arrays, constants);
}
