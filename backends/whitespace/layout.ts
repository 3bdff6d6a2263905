/** Puts blocks in the order that needs the fewest jumps, turning tests round where that is free. */
import { contains, INT } from "../../ir/range.ts";
import { edgesOf, predecessorsIn } from "../graph/block.ts";
import { chainBlocks } from "../graph/chains.ts";
import {
  type CodeBlock,
  copyOf,
  type Instruction,
  LABELLED_BYTES,
  RETURN_BYTES,
  totalBytes,
} from "./code.ts";
import { isBareEnd } from "./link.ts";

/** How many values each instruction of an operand adds to the stack. */
const GROWTH: Partial<Record<Instruction["op"], number>> = {
  ...{ push: 1, dup: 1, copy: 1, retrieve: 0 },
  ...{ add: -1, sub: -1, mul: -1, div: -1, mod: -1 },
};

/** The first block stays first. */
export function layOut(blocks: readonly CodeBlock[], price: number): CodeBlock[] {
  const predecessors = predecessorsIn(blocks);
  const turned = new Map(blocks.map((block) => [block, oppositeTest(block)]));
  const jumpCost = (to: CodeBlock, frequency: number): number =>
    isBareEnd(to) ? RETURN_BYTES : LABELLED_BYTES + price * frequency;
  /** What the block's end costs if this successor is the one that is not branched to. */
  const endings = (block: CodeBlock): { to: CodeBlock; base: number; jump: number }[] => {
    const edges = edgesOf(block).map(([to, chance]) => ({
      to,
      base: 0,
      jump: jumpCost(to, block.frequency * chance),
    }));
    const opposite = turned.get(block);
    if (!opposite) return edges.slice(-1);
    const steps = opposite.length - block.items.length;
    const base = totalBytes(opposite) - totalBytes(block.items) + steps * price * block.frequency;
    return [edges[1], { ...edges[0], base }];
  };
  const links = blocks.flatMap((from) => {
    const choices = endings(from);
    const otherwise = Math.min(...choices.map(({ base, jump }) => base + jump));
    return choices.map(({ to, base }) => {
      const label = predecessors(to).length === 1 ? LABELLED_BYTES : 0;
      return { from, to, gain: otherwise - base + label };
    });
  });

  const order = chainBlocks(blocks, links);
  for (const [index, block] of order.entries()) {
    const { end } = block;
    const opposite = turned.get(block);
    if (end.kind !== "branch" || !opposite) continue;
    const [kept, other] = endings(block).map(
      ({ to, base, jump }) => base + (order[index + 1] === to ? 0 : jump),
    );
    if (kept <= other) continue;
    block.items = opposite;
    block.end = { ...end, yes: end.no, no: end.yes };
  }
  return order;
}

/** For a block that tests `x + k < 0`, instructions that test `(-1 - k) - x < 0`, which is the opposite. */
export function oppositeTest({ items, end }: CodeBlock): Instruction[] | undefined {
  if (end.kind !== "branch" || end.test !== "jn" || items.length < 2) return undefined;
  const [constant, { op, at }] = items.slice(-2);
  const number = -1 - (constant.number ?? 0);
  if (op !== "add" || constant.op !== "push" || !contains(INT, number)) return undefined;
  const push: Instruction = { op: "push", number, at };
  const subtract: Instruction = { op: "sub", at };
  const start = operandStart(items, items.length - 2);
  if (start === undefined) return [...items.slice(0, -2), push, { op: "swap", at }, subtract];
  let height = 0;
  const operand = items.slice(start, -2).map((item) => {
    const depth = item.op === "dup" ? 0 : item.op === "copy" ? (item.number as number) : -1;
    const moved = depth >= height ? copyOf(depth + 1, item.at) : item;
    height += GROWTH[item.op] as number;
    return moved;
  });
  return [...items.slice(0, start), push, ...operand, subtract];
}

/** Where the instructions begin that push the top value and touch nothing under it, if there are such. */
function operandStart(items: readonly Instruction[], end: number): number | undefined {
  let height = 0;
  for (let index = end - 1; index >= 0; index--) {
    const growth = GROWTH[items[index].op];
    if (growth === undefined) return undefined;
    height += growth;
    if (height === 1) return index;
  }
  return undefined;
}
