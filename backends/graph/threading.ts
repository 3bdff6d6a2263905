/** Jump threading and block merging. */
import {
  type AnyBlock,
  type ItemOf,
  predecessorsIn,
  redirect,
  setJump,
  successorsOf,
  type TestOf,
} from "./block.ts";

export interface ThreadingOptions<B extends AnyBlock> {
  /** The blocks that are entered by something other than an edge. By default, the first. */
  readonly roots?: Iterable<B>;
  /** The code that stands for a test whose outcome no longer matters. Without this, such a branch stays. */
  dropTest?(test: TestOf<B>, block: B): readonly ItemOf<B>[];
}

/**
 * Sends edges past blocks that only jump, and merges each block that only one jump reaches into that jump's.
 * Gives the blocks that can still be reached, in the same order.
 */
export function threadJumps<B extends AnyBlock>(
  blocks: readonly B[],
  options: ThreadingOptions<B> = {},
): B[] {
  const roots = new Set(options.roots ?? blocks.slice(0, 1));
  // From last to first, so that a long run of jumps is followed only once.
  for (const block of blocks.toReversed()) {
    redirect(block, destination);
    const { end } = block;
    if (end.kind !== "branch" || end.yes !== end.no || !options.dropTest) continue;
    block.items.push(...options.dropTest(end.test, block));
    setJump(block, end.yes as B);
  }
  const reached = new Set(roots);
  for (const block of reached) for (const next of successorsOf(block)) reached.add(next);
  const predecessors = predecessorsIn(reached);
  for (const block of reached) {
    while (block.end.kind === "jump") {
      const next = block.end.to as B;
      if (roots.has(next) || predecessors(next).length > 1) break;
      for (const item of next.items) block.items.push(item);
      block.end = next.end;
      reached.delete(next);
    }
  }
  return blocks.filter((block) => reached.has(block));
}

/** Where a jump to the block comes to something that acts. */
export function destination<B extends AnyBlock>(start: B): B {
  const passed = new Set<B>();
  let block = start;
  while (block.items.length === 0 && block.end.kind === "jump" && !passed.has(block)) {
    passed.add(block);
    block = block.end.to as B;
  }
  return block;
}
