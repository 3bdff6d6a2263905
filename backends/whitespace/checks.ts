/**
 * A branch to a fault never comes back, so it can stand inside its block like any other instruction. Values are
 * then reused across a check, and a run of instructions that holds one can become a routine.
 */
import { setJump } from "../graph/block.ts";
import { destination } from "../graph/threading.ts";
import { type CodeBlock, type Instruction, totalBytes } from "./code.ts";
import { oppositeTest } from "./layout.ts";

export function absorbChecks(
  blocks: readonly CodeBlock[],
  exits: ReadonlySet<CodeBlock>,
  price: number,
): void {
  for (const block of blocks) {
    const { items, end, frequency } = block;
    if (end.kind !== "branch") continue;
    const { test: op, at } = end;
    const unless = !exits.has(destination(end.yes));
    const [callee, next] = unless ? [destination(end.no), end.yes] : [destination(end.yes), end.no];
    if (!exits.has(callee)) continue;
    const opposite = unless ? oppositeTest(block) : undefined;
    const ways: Instruction[][] = [
      [...items, { op, callee, unless, at }],
      ...(opposite ? [[...opposite, { op, callee, at }]] : []),
    ];
    const costOf = (code: readonly Instruction[]): number =>
      totalBytes(code) + code.length * frequency * price;
    block.items = ways.reduce((best, way) => (costOf(way) < costOf(best) ? way : best));
    setJump(block, next);
  }
}
