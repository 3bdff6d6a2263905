/** The slots of one space: one for each variable, and whichever are free for temporary values. */
import type { Cell } from "../../../ir/program.ts";
import { newSlot, type Slot, type Space } from "../tape/code.ts";

type Kind = "cell" | "lane";

export class Storage {
  private readonly slots = new Map<Cell, Slot>();
  private readonly signs = new Map<Slot, Slot>();
  private readonly signed = new Map<Slot, Slot>();
  private readonly flags: Slot[] = [];
  private readonly spares: Slot[] = [];
  /** The slots of variables that this function may use as temporaries. Others may hold its callers' variables. */
  private reusable: Slot[] = [];
  private busy = new Set<Slot>();

  constructor(readonly space: Space) {}

  /** Gives the variables one new slot to share. */
  allocate(kind: Kind, cells: readonly Cell[]): Slot {
    const slot = newSlot(kind, this.space);
    for (const cell of cells) {
      this.slots.set(cell, slot);
      slot.names.add(cell.name);
    }
    return slot;
  }

  assign(cell: Cell, slot: Slot): void {
    this.slots.set(cell, slot);
  }

  has(cell: Cell): boolean {
    return this.slots.has(cell);
  }

  slotOf(cell: Cell): Slot {
    return this.slots.get(cell) as Slot;
  }

  /** The header cell that is 1 when the lane's number is below zero. */
  signOf(lane: Slot): Slot {
    let sign = this.signs.get(lane);
    if (!sign) {
      sign = newSlot("cell", this.space);
      for (const name of lane.names) sign.names.add(`sign of ${name}`);
      this.signs.set(lane, sign);
      this.signed.set(sign, lane);
    }
    return sign;
  }

  flag(index: number): Slot {
    this.flags[index] ??= newSlot("cell", this.space);
    return this.flags[index];
  }

  enterFunction(locals: readonly Cell[]): void {
    this.reusable = [...new Set(locals.filter((cell) => this.has(cell)).map((cell) => this.slotOf(cell)))];
  }

  /** Says that just these variables hold values. */
  keepOnly(live: readonly Cell[]): void {
    this.busy = new Set(live.map((cell) => this.slotOf(cell)));
  }

  isBusy(slot: Slot): boolean {
    return this.busy.has(this.signed.get(slot) ?? slot);
  }

  /** A free slot: `hint` if it is one, or else the one of least `cost`. It may hold an old value. */
  take(kind: Kind, cost: (slot: Slot) => number, hint?: Slot): Slot {
    let best = hint?.kind === kind && !this.busy.has(hint) ? hint : undefined;
    for (const slot of best ? [] : this.free(kind)) {
      if (!best || cost(slot) < cost(best)) best = slot;
    }
    if (!best) {
      best = newSlot(kind, this.space);
      this.spares.push(best);
    }
    this.busy.add(best);
    return best;
  }

  private free(kind: Kind): Slot[] {
    return [...this.reusable, ...this.spares].filter((slot) => slot.kind === kind && !this.busy.has(slot));
  }

  claim(slot: Slot): void {
    this.busy.add(slot);
  }

  release(slot: Slot): void {
    this.busy.delete(slot);
  }

  /** Some other lane, for its helpers. */
  laneBeside(lane: Slot): Slot {
    const isOther = (slot: Slot): boolean => slot.kind === "lane" && slot !== lane;
    const found = [...this.busy, ...this.reusable, ...this.spares].find(isOther);
    if (found) return found;
    this.spares.push(newSlot("lane", this.space));
    return this.laneBeside(lane);
  }
}
