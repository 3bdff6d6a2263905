/** Moves a `swap` that opens a block back into the blocks before it, where that lets two cancel. */

import { predecessorsIn } from "../graph/block.ts";
import { bytesOf, type CodeBlock } from "./code.ts";
import { calleesOf } from "./link.ts";

export function cancelSwaps(blocks: readonly CodeBlock[], price: number): void {
  const predecessors = predecessorsIn(blocks);
  const called = new Set(blocks.flatMap(calleesOf));
  const cost = ({ frequency }: CodeBlock): number => bytesOf({ op: "swap" }) + price * frequency;
  const endsInSwap = ({ items }: CodeBlock): boolean => items.at(-1)?.op === "swap";
  for (const block of blocks) {
    const earlier = predecessors(block);
    if (block.items[0]?.op !== "swap" || called.has(block)) continue;
    if (earlier.some((other) => other.end.kind !== "jump" || other === block)) continue;
    const gain = earlier.reduce(
      (sum, other) => sum + (endsInSwap(other) ? cost(other) : -cost(other)),
      cost(block),
    );
    if (gain <= 0) continue;
    const [swap] = block.items.splice(0, 1);
    for (const other of earlier) {
      if (endsInSwap(other)) other.items.pop();
      else other.items.push(swap);
    }
  }
}
