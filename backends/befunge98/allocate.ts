/** Gives every cell a place in memory. A cell that lives on the stack never uses it. */
import { Liveness } from "../../ir/analysis/liveness.ts";
import { assignSlots } from "../../ir/analysis/slots.ts";
import { usageWeights } from "../../ir/analysis/weights.ts";
import type { Cell, Program } from "../../ir/program.ts";
import { arraysOf } from "../../ir/walk.ts";
import { ByteMemory, formatOf } from "./byte-memory.ts";
import type { Constants } from "./constants.ts";
import type { Abilities } from "./dialects.ts";
import type { Memory } from "./memory.ts";
import { WordMemory } from "./word-memory.ts";

const WIDTHS = [1, 2, 3, 4];

/** `extras` are cells that the IR does not name. Each gets a place to itself. */
export function allocate(
  program: Program,
  extras: readonly Cell[],
  capacity: number,
  abilities: Abilities,
  constants: Constants,
): Memory {
  const liveness = new Liveness(program);
  const weights = usageWeights(program);
  const arrays = arraysOf(program).sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0));
  const widthOf = (cell: Cell): number => (abilities.unbounded ? 1 : formatOf(cell.range).bytes);
  const places = new Map<Cell, number>();
  let used = 0;
  for (const width of abilities.unbounded ? [1] : WIDTHS) {
    const { slotOf, count } = assignSlots(program, { liveness, only: (cell) => widthOf(cell) === width });
    for (const [cell, slot] of slotOf) places.set(cell, used + slot * width);
    used += count * width;
  }
  for (const cell of extras) {
    places.set(cell, used);
    used += widthOf(cell);
  }
  if (abilities.unbounded) return new WordMemory(places, used, arrays, constants);
  return new ByteMemory(places, arrays, capacity, constants, abilities.digits.length);
}
