/** The whole program as blocks of instructions, in which a call names its routine's first block. */
import type { Position } from "../../ir/program.ts";
import { newBlock, redirect, reversePostorder, setJump, splitAt, successorsOf } from "../graph/block.ts";
import { mergeTails } from "../graph/tails.ts";
import { destination, threadJumps } from "../graph/threading.ts";
import { bytesOf, type CodeBlock, instructionNumbering, LABELLED_BYTES, RETURN_BYTES } from "./code.ts";

/** The blocks that its instructions name: routines, and the exits of faults. */
export function calleesOf({ items }: CodeBlock): CodeBlock[] {
  return items.flatMap(({ callee }) => callee ?? []);
}

/** Every block that can run, the entry first. */
export function allBlocks(entry: CodeBlock): CodeBlock[] {
  return reversePostorder(entry, (block) => [...successorsOf(block), ...calleesOf(block)]);
}

/** Whether the block only returns, or only ends the program. */
export function isBareEnd({ items, end }: CodeBlock): boolean {
  return items.length === 0 && (end.kind === "return" || end.kind === "halt");
}

/** Puts each routine that is called from one place in that place, or `only` that one. None may share a block. */
export function inlineSingleCalls(blocks: readonly CodeBlock[], only?: CodeBlock): void {
  const calls = new Map<CodeBlock, number>();
  for (const callee of blocks.flatMap(calleesOf)) calls.set(callee, (calls.get(callee) ?? 0) + 1);
  const single = [...calls.keys()].filter((callee) => calls.get(callee) === 1 && callee === (only ?? callee));
  const returns = new Map(
    single.map((callee) => [callee, reversePostorder(callee).filter(({ end }) => end.kind === "return")]),
  );
  const continuations = new Map<CodeBlock, CodeBlock>();
  const jumps: [CodeBlock, CodeBlock][] = [];
  for (const block of blocks) {
    for (let index = block.items.length - 1; index >= 0; index--) {
      const { callee, at } = block.items[index];
      if (!callee || !returns.has(callee)) continue;
      const rest = splitAt(block, index + 1);
      if (!continuations.has(block)) continuations.set(block, rest);
      block.items.pop();
      setJump(block, callee, at);
      for (const returning of returns.get(callee) ?? []) jumps.push([returning, rest]);
    }
  }
  for (const [returning, to] of jumps) setJump(continuations.get(returning) ?? returning, to);
}

/** Removes needless jumps, and makes a call before a return a jump. One block returns, and one ends. */
export function tidy(entry: CodeBlock): void {
  const ends = new Map<string, CodeBlock>();
  const shared = (kind: "return" | "halt", at: Position): CodeBlock => {
    if (!ends.has(kind)) ends.set(kind, { ...newBlock<CodeBlock>(at), end: { kind, at } });
    return ends.get(kind) as CodeBlock;
  };
  let blocks = allBlocks(entry);
  for (const block of blocks) {
    const { kind, at } = block.end;
    if (kind === "return" || kind === "halt") setJump(block, shared(kind, at));
  }
  for (const block of blocks) {
    const { items, end } = block;
    const last = items.at(-1);
    if (last?.op !== "call" || end.kind !== "jump" || destination(end.to) !== ends.get("return")) continue;
    setJump(block, last.callee as CodeBlock, last.at);
    items.pop();
  }
  for (const block of blocks) {
    redirect(block, destination);
    block.items = block.items.map((item) =>
      item.callee ? { ...item, callee: destination(item.callee) } : item,
    );
  }
  blocks = allBlocks(entry);
  threadJumps(blocks, { roots: [entry, ...ends.values(), ...blocks.flatMap(calleesOf)] });
}

/** Says whether anything changed. */
export function shareTails(blocks: readonly CodeBlock[], price: number): boolean {
  const merged = mergeTails(blocks, {
    keyOf: instructionNumbering(),
    testKey: (test) => test,
    bytesOf,
    endBytes: ({ end }) => (end.kind === "jump" && isBareEnd(end.to) ? RETURN_BYTES : LABELLED_BYTES),
    jumpBytes: LABELLED_BYTES,
    jumpPrice: price,
  });
  return merged !== undefined;
}
