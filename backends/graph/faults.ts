import type { FaultKind } from "../../ir/ops.ts";
import type { Position } from "../../ir/program.ts";
import { type AnyBlock, setJump } from "./block.ts";

/**
 * Sends all the faults of one kind, in the whole program, to one block. `report` is given each kind with its
 * first place, and makes a block for each in that order, and then any that those share. Gives the new blocks.
 */
export function shareFaultExits<B extends AnyBlock>(
  blocks: readonly B[],
  report: (kinds: ReadonlyMap<FaultKind, Position>) => B[],
): B[] {
  const kinds = new Map<FaultKind, Position>();
  for (const { end } of blocks) {
    if (end.kind === "halt" && end.fault && !kinds.has(end.fault)) kinds.set(end.fault, end.at);
  }
  const exits = kinds.size > 0 ? report(kinds) : [];
  const order = [...kinds.keys()];
  for (const block of blocks) {
    if (block.end.kind === "halt" && block.end.fault) setJump(block, exits[order.indexOf(block.end.fault)]);
  }
  return exits;
}
