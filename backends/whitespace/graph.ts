/** Blocks and the edges between them, both before instructions are chosen and after. */
import type { Expr, Position } from "../../ir/program.ts";

export interface Block<Item> {
  items: Item[];
  end: End<Item>;
  /** How often it is guessed to run. */
  frequency: number;
}

/** Once there are instructions, an end has no `value`: it is on the stack. */
export type End<Item> = { readonly at: Position; readonly value?: Expr } & (
  | { readonly kind: "jump"; readonly to: Block<Item> }
  | {
      readonly kind: "branch";
      readonly test: "jz" | "jn";
      readonly yes: Block<Item>;
      readonly no: Block<Item>;
      /** How likely `yes` is, once that is known or guessed. */
      readonly chance?: number;
    }
  | { readonly kind: "return" }
  | { readonly kind: "halt" }
);

export function newBlock<Item>(at: Position, frequency = 0): Block<Item> {
  return { items: [], end: { kind: "halt", at }, frequency };
}

export function successorsOf<Item>({ end }: Block<Item>): Block<Item>[] {
  if (end.kind === "branch") return [end.yes, end.no];
  return end.kind === "jump" ? [end.to] : [];
}

/** Each successor, with how likely it is. */
export function edgesOf<Item>({ end }: Block<Item>): [Block<Item>, number][] {
  if (end.kind !== "branch") return end.kind === "jump" ? [[end.to, 1]] : [];
  const { yes, no, chance = 0.5 } = end;
  return [
    [yes, chance],
    [no, 1 - chance],
  ];
}

export function redirect<Item>(block: Block<Item>, change: (to: Block<Item>) => Block<Item>): void {
  const { end } = block;
  if (end.kind === "jump") block.end = { ...end, to: change(end.to) };
  if (end.kind === "branch") block.end = { ...end, yes: change(end.yes), no: change(end.no) };
}

/** What the entry reaches, in reverse postorder: an edge goes backwards only if it closes a cycle. */
export function ordered<Item>(entry: Block<Item>, next = successorsOf<Item>): Block<Item>[] {
  const finished: Block<Item>[] = [];
  const seen = new Set([entry]);
  const path = [{ block: entry, rest: next(entry) }];
  for (let step = path.at(-1); step; step = path.at(-1)) {
    const block = step.rest.pop();
    if (!block) {
      finished.push(step.block);
      path.pop();
    } else if (!seen.has(block)) {
      seen.add(block);
      path.push({ block, rest: next(block) });
    }
  }
  return finished.reverse();
}

/** One entry for each edge that comes to a block. */
export function predecessorsIn<Item>(blocks: readonly Block<Item>[]): (block: Block<Item>) => Block<Item>[] {
  const found = new Map(blocks.map((block) => [block, [] as Block<Item>[]]));
  for (const block of blocks) for (const next of successorsOf(block)) found.get(next)?.push(block);
  return (block) => found.get(block) ?? [];
}

/** Sends edges past blocks that only jump, and joins each block that only one jump reaches to that jump's. */
export function straighten<Item>(blocks: readonly Block<Item>[], entries: ReadonlySet<Block<Item>>): void {
  for (const block of blocks.toReversed()) redirect(block, destination);
  const reached = new Set(entries);
  for (const block of reached) for (const next of successorsOf(block)) reached.add(next);
  const predecessors = predecessorsIn([...reached]);
  for (const block of reached) {
    while (
      block.end.kind === "jump" &&
      !entries.has(block.end.to) &&
      predecessors(block.end.to).length === 1
    ) {
      const next = block.end.to;
      for (const item of next.items) block.items.push(item);
      block.end = next.end;
      reached.delete(next);
    }
  }
}

/** Where a jump to the block comes to something that acts. */
export function destination<Item>(start: Block<Item>): Block<Item> {
  const passed = new Set<Block<Item>>();
  let block = start;
  while (block.items.length === 0 && block.end.kind === "jump" && !passed.has(block)) {
    passed.add(block);
    block = block.end.to;
  }
  return block;
}
