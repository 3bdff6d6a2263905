/**
 * The control-flow graph of the back ends that jump. It is generic over the instruction, so one graph serves
 * from the IR's statements down to the target's own code.
 */
import type { FaultKind } from "../../ir/ops.ts";
import type { Expr, Position } from "../../ir/program.ts";

/** `Test` is what a branch decides by. `Callee` is for a back end whose calls end a block. */
export interface Block<Item, Test, Callee = never> {
  items: Item[];
  end: End<Item, Test, Callee>;
  /** How often it is estimated to run, in a whole run of the program. */
  frequency: number;
}

export type End<Item, Test, Callee = never, To = Block<Item, Test, Callee>> = { readonly at: Position } & (
  | { readonly kind: "jump"; readonly to: To }
  /** `chance` is how likely `yes` is. */
  | {
      readonly kind: "branch";
      readonly test: Test;
      readonly yes: To;
      readonly no: To;
      readonly chance: number;
    }
  /** A computed jump. Its targets have no other way in, and no pass here replaces them. */
  | { readonly kind: "table"; readonly targets: readonly To[] }
  /** Control comes back at `to`. */
  | { readonly kind: "call"; readonly callee: Callee; readonly to: To }
  | { readonly kind: "return"; readonly value?: Expr; readonly from?: Callee }
  /** With a `fault`, its message has yet to be printed. That, or `failed`, gives the exit status 1. */
  | { readonly kind: "halt"; readonly fault?: FaultKind; readonly failed?: boolean }
);

export type AnyBlock = Block<unknown, unknown, unknown>;
export type ItemOf<B extends AnyBlock> = B["items"][number];
export type TestOf<B extends AnyBlock> = Extract<B["end"], { kind: "branch" }>["test"];

/** An empty block that halts, until it is given another end. */
export function newBlock<B extends AnyBlock>(at: Position, frequency = 0): B {
  return { items: [] as unknown[], end: { kind: "halt", at }, frequency } as B;
}

export function setJump<B extends AnyBlock>(block: B, to: B, at = block.end.at): void {
  block.end = { kind: "jump", to, at };
}

/** Cuts the block before this item, and gives the rest, to which it now jumps. */
export function splitAt<B extends AnyBlock>(block: B, index: number): B {
  const rest = { ...block, items: block.items.splice(index) };
  setJump(block, rest);
  return rest;
}

export function successorsOf<B extends AnyBlock>({ end }: B): B[] {
  if (end.kind === "branch") return [end.yes, end.no] as B[];
  if (end.kind === "table") return [...end.targets] as B[];
  return "to" in end ? [end.to as B] : [];
}

/** Each successor, with how likely it is. */
export function edgesOf<B extends AnyBlock>(block: B): [to: B, chance: number][] {
  const { end } = block;
  return successorsOf(block).map((to, index, all) => {
    if (end.kind !== "branch") return [to, 1 / all.length];
    return [to, index === 0 ? end.chance : 1 - end.chance];
  });
}

export function redirect<B extends AnyBlock>(block: B, change: (to: B) => B): void {
  const { end } = block;
  if ("to" in end) block.end = { ...end, to: change(end.to as B) };
  if (end.kind === "branch") block.end = { ...end, yes: change(end.yes as B), no: change(end.no as B) };
}

/** What the entry reaches, in reverse postorder: an edge goes backwards only if it closes a cycle. */
export function reversePostorder<B extends AnyBlock>(entry: B, next: (block: B) => B[] = successorsOf): B[] {
  const finished: B[] = [];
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

/** Gives one entry for each edge that comes to a block. */
export function predecessorsIn<B extends AnyBlock>(blocks: Iterable<B>): (block: B) => B[] {
  const found = new Map<B, B[]>();
  for (const block of blocks) found.set(block, []);
  for (const block of found.keys()) for (const next of successorsOf(block)) found.get(next)?.push(block);
  return (block) => found.get(block) ?? [];
}
