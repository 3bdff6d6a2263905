/** The moves of the pointer between the slots of one space, with what each costs for every cell that it crosses. */
import type { Slot, Space, Spot } from "./code.ts";
import type { Instruction } from "./flatten.ts";

/** Slots are given by number. `OUTSIDE` stands for any cell of another space. */
export interface Move {
  readonly from: number;
  readonly fromHelper: number;
  readonly to: number;
  readonly toHelper: number;
  /** How many whole frames it crosses, outwards, and how many whole columns. */
  readonly frames: number;
  readonly columns: number;
  weight: number;
}

export const OUTSIDE = 0;

export class Moves {
  /** By number, from 1. */
  readonly slots: Slot[] = [];
  readonly hasHelpers: boolean[] = [];
  readonly all: Move[];
  private readonly numbers = new Map<Slot, number>();

  /** `stepWeight` is what one estimated step costs, beside 1 for a byte. */
  constructor(
    private readonly space: Space,
    code: readonly Instruction[],
    stepWeight: number,
  ) {
    const moves = new Map<string, Move>();
    let last: Spot | undefined;
    let [frames, columns] = [0, 0];
    for (const { spot, as, origin } of code) {
      const to = this.numberOf(spot);
      if (as) {
        this.numberOf(as);
        if (as.helper !== spot.helper || as.slot !== spot.slot) last = as;
        else {
          frames += frameOf(spot) - frameOf(as);
          columns += columnOf(spot) - columnOf(as);
        }
        continue;
      }
      if (last) {
        const from = this.numberOf(last);
        const [fromHelper, toHelper] = [last, spot].map((end) => (end.slot.kind === "row" ? 0 : end.helper));
        frames += frameOf(spot) - frameOf(last);
        columns += columnOf(spot) - columnOf(last);
        const key = `${from} ${fromHelper} ${to} ${toHelper} ${frames} ${columns}`;
        const move = moves.get(key) ?? { from, fromHelper, to, toHelper, frames, columns, weight: 0 };
        move.weight += 1 + origin.weight * stepWeight;
        moves.set(key, move);
      }
      last = spot;
      [frames, columns] = [0, 0];
    }
    this.all = [...moves.values()];
  }

  private numberOf({ slot, helper }: Spot): number {
    if (slot.space !== this.space || slot.pin) return OUTSIDE;
    let number = this.numbers.get(slot);
    if (number === undefined) {
      number = this.numbers.size + 1;
      this.numbers.set(slot, number);
      this.slots[number] = slot;
    }
    this.hasHelpers[number] ||= helper > 0 && slot.kind !== "row";
    return number;
  }
}

export function frameOf({ slot, index }: Spot): number {
  return slot.kind === "lane" ? index : 0;
}

/** Counted from the column of zeros that lies before the first elements. A row's helpers are its next two cells. */
export function columnOf({ slot, index, helper }: Spot): number {
  return slot.kind === "row" ? index + helper + 1 : 0;
}
