/** Tail merging: blocks that go to the same place, and end with the same items, share one copy of them. */
import { obtain } from "../../ir/obtain.ts";
import { type AnyBlock, type ItemOf, setJump, splitAt, successorsOf, type TestOf } from "./block.ts";

export interface TailCosts<B extends AnyBlock> {
  /** Equal for items that do the same. */
  keyOf(item: ItemOf<B>): unknown;
  /** The same for tests. Without this, blocks that branch are left alone. */
  testKey?(test: TestOf<B>): string;
  bytesOf(item: ItemOf<B>): number;
  /** What the block's end takes, where nothing follows it in line. */
  endBytes(block: B): number;
  /** What a new jump takes, and what it costs in bytes to run it once. */
  readonly jumpBytes: number;
  readonly jumpPrice: number;
}

/** Gives the blocks with each new tail after the last that leads to it, or nothing if no merge pays. */
export function mergeTails<B extends AnyBlock>(blocks: readonly B[], costs: TailCosts<B>): B[] | undefined {
  const places = new Map(blocks.map((block, index) => [block, index]));
  const endKey = (block: B): string | undefined => {
    const { end } = block;
    const test = end.kind === "branch" ? costs.testKey?.(end.test) : end.kind === "jump" ? "" : undefined;
    return test === undefined ? undefined : `${test} ${successorsOf(block).map((next) => places.get(next))}`;
  };
  const tails = new Map<B, B>();
  const waiting = groupsOf(blocks, endKey).map((group) => ({ group, length: 0, whole: group.length }));
  for (const { group, length: known, whole } of waiting) {
    const keyAt = ({ items }: B, depth: number): unknown =>
      depth < items.length ? costs.keyOf(items[items.length - 1 - depth]) : undefined;
    const agree = (depth: number): boolean => {
      const key = keyAt(group[0], depth);
      return key !== undefined && group.every((block) => keyAt(block, depth) === key);
    };
    let length = known;
    while (agree(length)) length++;
    if (length > 0 && gainOf(group, length, group.length === whole, costs) > 0) {
      tails.set(group[group.length - 1], share(group, length));
      continue;
    }
    for (const part of groupsOf(group, (block) => keyAt(block, length))) {
      waiting.push({ group: part, length, whole });
    }
  }
  return tails.size > 0
    ? blocks.flatMap((block) => [block, tails.get(block) ?? []].flat() as B[])
    : undefined;
}

/** The groups of two or more, among the blocks that have a key. */
function groupsOf<B>(blocks: readonly B[], keyOf: (block: B) => unknown): B[][] {
  const groups = new Map<unknown, B[]>();
  for (const block of blocks) obtain(groups, keyOf(block), () => []).push(block);
  groups.delete(undefined);
  return [...groups.values()].filter((group) => group.length > 1);
}

/** `whole` says that no other block has the group's end. */
function gainOf<B extends AnyBlock>(group: B[], length: number, whole: boolean, costs: TailCosts<B>): number {
  const [first] = group;
  const bytes = first.items.slice(-length).reduce<number>((sum, item) => sum + costs.bytesOf(item), 0);
  const endBytes = costs.endBytes(first);
  // Then the tail only moves to the head of the target, and the same jumps lead there.
  if (whole && first.end.kind === "jump" && endBytes >= costs.jumpBytes) return bytes;
  // One block runs on into the tail, and one that is all tail needs no jump either.
  const jumping = group
    .filter(({ items }) => items.length > length)
    .sort((a, b) => b.frequency - a.frequency);
  const runs = jumping.slice(1).reduce((sum, { frequency }) => sum + frequency, 0);
  return (group.length - 1) * (bytes + endBytes) - jumping.length * costs.jumpBytes - runs * costs.jumpPrice;
}

function share<B extends AnyBlock>(group: readonly B[], length: number): B {
  const [tail] = group.map((block) => splitAt(block, block.items.length - length));
  tail.frequency = group.reduce((sum, { frequency }) => sum + frequency, 0);
  for (const block of group) setJump(block, tail);
  return tail;
}
