/** Writes instructions while it keeps a picture of the routine's part of the stack. */
import type { Cell, Position } from "../../ir/program.ts";
import { INT } from "../../ir/range.ts";
import { copyOf, type Instruction } from "./code.ts";

/** The cell whose value is there, or nothing for a value that is no longer needed. */
export type Slot = Cell | undefined;

/** A value that an expression is still working on. These lie above all cells. */
export const WORKING: Cell = { name: "working", global: false, range: INT };

export class Stack {
  constructor(
    readonly slots: Slot[],
    readonly code: Instruction[],
    public at: Position,
  ) {}

  /** How far down the cell is, or -1. */
  depthOf(cell: Cell): number {
    const index = this.slots.lastIndexOf(cell);
    return index < 0 ? -1 : this.slots.length - 1 - index;
  }

  /** How many unneeded values lie together, from this depth down. */
  deadAt(depth: number): number {
    let index = this.slots.length - 1 - depth;
    while (index >= 0 && !this.slots[index]) index--;
    return Math.max(0, this.slots.length - 1 - depth - index);
  }

  name(depth: number, slot: Slot): void {
    this.slots[this.slots.length - 1 - depth] = slot;
  }

  /** Any instruction that takes and gives these many values. */
  apply(instruction: Omit<Instruction, "at">, takes: number, gives: 0 | 1, at = this.at): void {
    if ((instruction.op === "add" || instruction.op === "mul") && this.lastIs("swap")) this.code.pop();
    const { op, number, cell, callee, text } = instruction;
    this.code.push({ op, at, number, cell, callee, text });
    this.slots.length -= takes;
    if (gives) this.slots.push(WORKING);
  }

  push(number: number): void {
    this.apply({ op: "push", number }, 0, 1);
  }

  pushAddress(cell: Cell): void {
    this.apply({ op: "push", cell }, 0, 1);
  }

  /** Pushes the cell's value, from the stack if it is there. */
  fetch(cell: Cell): void {
    const depth = this.depthOf(cell);
    if (depth >= 0) {
      this.apply(copyOf(depth, this.at), 0, 1);
    } else {
      this.pushAddress(cell);
      this.apply({ op: "retrieve" }, 1, 1);
    }
  }

  /** Brings up a cell that is needed no more. With `cleansUp`, a step may go on removing dead values above it. */
  take(cell: Cell, cleansUp: boolean): void {
    let depth = this.depthOf(cell);
    if (depth > 0 && this.deadAt(0) === depth && (cleansUp || depth === 1)) this.discard(depth);
    else if (cleansUp && depth > 1 && this.deadAt(1) === depth - 1) this.slide(depth - 1);
    depth = this.depthOf(cell);
    if (depth === 1) this.swap();
    if (depth === 0 || depth === 1) {
      this.name(0, WORKING);
      return;
    }
    this.fetch(cell);
    if (depth > 0) this.name(depth + 1, undefined);
  }

  /** Moves a cell from the stack to its place in the heap. */
  spill(cell: Cell): void {
    this.pushAddress(cell);
    this.take(cell, false);
    this.apply({ op: "store" }, 2, 0);
  }

  swap(): void {
    const { slots } = this;
    slots.push(slots.splice(-2, 1)[0]);
    if (this.lastIs("swap")) this.code.pop();
    else if (!this.lastIs("dup")) this.apply({ op: "swap" }, 0, 0);
  }

  discard(count: number): void {
    if (count > 2) this.slide(count - 1);
    for (let left = count > 2 ? 1 : count; left > 0; left--) {
      if (this.lastIs("swap")) {
        this.code.pop();
        this.slide(1, this.slots.at(-2));
      } else {
        this.apply({ op: "discard" }, 1, 0);
      }
    }
  }

  slide(count: number, top = this.slots.at(-1)): void {
    if (count === 0) return;
    const earlier = this.lastIs("slide") ? (this.code.pop()?.number as number) : 0;
    this.apply({ op: "slide", number: count + earlier }, count + 1, 0);
    this.slots.push(top);
  }

  /** Makes the stack into `layout`, where an empty slot may hold anything. It uses the heap if it must. */
  arrange(layout: readonly Slot[]): void {
    const { slots } = this;
    let settled = 0;
    const spare = (slot: Slot): boolean => {
      const index = slots.indexOf(slot);
      return !slot || !layout.includes(slot, settled) || index < settled;
    };
    for (;;) {
      settled = 0;
      const most = Math.min(slots.length, layout.length);
      while (settled < most && (!layout[settled] || layout[settled] === slots[settled])) settled++;
      const extra = slots.length - settled;
      if (extra === 0) break;
      const top = slots[slots.length - 1] as Cell;
      const spareBelow = (depth: number): number => {
        let count = 0;
        while (depth + count < extra && spare(slots[slots.length - 1 - depth - count])) count++;
        return count;
      };
      if (spareBelow(0) > 0) this.discard(spareBelow(0));
      else if (spareBelow(1) > 0) this.slide(spareBelow(1));
      else if (extra === 2 && layout[settled] === top) this.swap();
      else if (extra === 1 && layout[settled + 1] === top) {
        this.supply(layout[settled]);
        this.swap();
      } else this.spill(top);
    }
    for (const slot of layout.slice(slots.length)) this.supply(slot);
    slots.splice(0, slots.length, ...layout);
  }

  private supply(slot: Slot): void {
    if (slot) this.fetch(slot);
    else this.push(0);
    this.name(0, slot);
  }

  private lastIs(op: Instruction["op"]): boolean {
    return this.code.at(-1)?.op === op;
  }
}
