/** The loops of a function's graph, and from them an estimate of how often each block runs. */
import { obtain } from "../../ir/obtain.ts";
import { type AnyBlock, edgesOf, predecessorsIn } from "./block.ts";

/** Estimates multiply their errors as loops nest, so none is trusted to turn more often than this. */
const MOST_TURNS = 7;

export class Loops<B extends AnyBlock> {
  /** Each loop's blocks in order, by its header. Inner loops come first, and every cycle is inside some loop. */
  readonly bodies = new Map<B, ReadonlySet<B>>();
  private readonly holders = new Map<B, ReadonlySet<B>[]>();

  /** In the order given, an edge may go backwards only if it closes a cycle. */
  constructor(private readonly blocks: readonly B[]) {
    const places = new Map(blocks.map((block, index) => [block, index]));
    const place = (block: B): number => places.get(block) as number;
    const predecessors = predecessorsIn(blocks);
    for (const header of blocks.toReversed()) {
      const inside = (block: B): boolean => place(block) >= place(header);
      const found = new Set(predecessors(header).filter(inside));
      if (found.size === 0) continue;
      for (const block of found) for (const earlier of predecessors(block).filter(inside)) found.add(earlier);
      const body = new Set([...found.add(header)].sort((a, b) => place(a) - place(b)));
      this.bodies.set(header, body);
      for (const block of body) obtain(this.holders, block, () => []).push(body);
    }
  }

  /** Whether some loop holds both. */
  together(a: B, b: B): boolean {
    return this.holders.get(a)?.some((body) => body.has(b)) ?? false;
  }

  /** Sets every block's frequency from the chances of the branches, and from how often the first is entered. */
  estimateFrequencies(entries: number): void {
    const turns = new Map<B, number>();
    for (const [header, body] of this.bodies) {
      turns.set(header, 1 / Math.max(1 - propagate([...body], 1, turns), 1 / MOST_TURNS));
    }
    propagate(this.blocks, entries, turns);
  }
}

/** Sets frequencies from that of the first block, and gives how much comes back to it. */
function propagate<B extends AnyBlock>(blocks: readonly B[], first: number, turns: Map<B, number>): number {
  const arriving = new Map([[blocks[0], first]]);
  for (const block of blocks) {
    block.frequency = (arriving.get(block) ?? 0) * (turns.get(block) ?? 1);
    arriving.set(block, 0);
    for (const [next, chance] of edgesOf(block)) {
      arriving.set(next, (arriving.get(next) ?? 0) + block.frequency * chance);
    }
  }
  return arriving.get(blocks[0]) as number;
}
