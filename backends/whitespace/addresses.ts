/** Heap addresses for cells. The most named get the shortest, and cells that are never live together share. */
import { obtain } from "../../ir/obtain.ts";
import type { Cell } from "../../ir/program.ts";
import { cellsSetBy } from "../../ir/walk.ts";
import type { CodeBlock } from "./code.ts";
import type { Plan } from "./plan.ts";

interface Slot {
  readonly cells: Set<Cell>;
  readonly owners: Set<Plan | undefined>;
  /** One of the cells is live across a call, so no other routine may have the address. */
  spansCall: boolean;
}

/** Writes the addresses into the instructions, and gives the cells at each. */
export function assignAddresses(blocks: readonly CodeBlock[], plans: readonly Plan[]): Cell[][] {
  const mentions = new Map<Cell, number>();
  for (const { items } of blocks) {
    for (const { cell } of items) if (cell) mentions.set(cell, (mentions.get(cell) ?? 0) + 1);
  }
  const owners = new Map(plans.flatMap((plan) => [...plan.uses.keys()].map((cell) => [cell, plan])));
  const { conflicts, acrossCalls } = findConflicts(plans, (cell) => mentions.has(cell) && owners.has(cell));
  const shareable: Slot[] = [];
  const all: Slot[] = [];
  const addresses = new Map<Cell, number>();
  for (const [cell] of [...mentions].sort((a, b) => b[1] - a[1])) {
    const owner = owners.get(cell);
    const taken = new Set([...(conflicts.get(cell) ?? [])].map((other) => all[addresses.get(other) ?? -1]));
    const accepts = (slot: Slot): boolean => {
      const sameRoutine = slot.owners.size === 1 && slot.owners.has(owner);
      return !taken.has(slot) && (sameRoutine || !(slot.spansCall || acrossCalls.has(cell)));
    };
    let slot = owner && shareable.find(accepts);
    addresses.set(cell, slot ? all.indexOf(slot) : all.length);
    if (!slot) {
      slot = { cells: new Set(), owners: new Set(), spansCall: false };
      all.push(slot);
      if (owner) shareable.push(slot);
    }
    slot.cells.add(cell);
    slot.owners.add(owner);
    slot.spansCall ||= acrossCalls.has(cell);
  }
  for (const block of blocks) {
    block.items = block.items.map((instruction) => {
      const { cell, at } = instruction;
      return cell ? { op: "push", number: addresses.get(cell), at } : instruction;
    });
  }
  return all.map(({ cells }) => [...cells]);
}

function findConflicts(
  plans: readonly Plan[],
  matters: (cell: Cell) => boolean,
): { conflicts: Map<Cell, Set<Cell>>; acrossCalls: Set<Cell> } {
  const conflicts = new Map<Cell, Set<Cell>>();
  const acrossCalls = new Set<Cell>();
  const setAmong = (cell: Cell, live: Iterable<Cell>): void => {
    if (!matters(cell)) return;
    for (const other of live) {
      if (!matters(other)) continue;
      obtain(conflicts, cell, () => new Set()).add(other);
      obtain(conflicts, other, () => new Set()).add(cell);
    }
  };
  for (const { func, blocks, live } of plans) {
    for (const param of func.params) setAmong(param, func.params);
    for (const { block } of blocks) {
      live.sweep(block, (operation, needed) => {
        const [target] = cellsSetBy(operation);
        if (target) setAmong(target, needed);
        if (operation.kind === "call") for (const cell of needed) if (cell !== target) acrossCalls.add(cell);
        return true;
      });
    }
  }
  return { conflicts, acrossCalls };
}
