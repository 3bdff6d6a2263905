/** `readc` as each dialect wants it. */
import type { Position } from "../../ir/program.ts";
import type { Dialect } from "../../runtime/types.ts";
import { splitAt } from "../graph/block.ts";
import { type CodeBlock, type Instruction, LABELLED_BYTES } from "./code.ts";

/** What a read in `esolang-bench` takes in place, beyond a call. */
const INLINE_BYTES = 10 + 3 * LABELLED_BYTES;

export function expandReads(blocks: readonly CodeBlock[], dialect: Dialect, price: number): void {
  const reads = blocks.flatMap(({ items }) => items.filter(({ op }) => op === "readc"));
  let routine: CodeBlock | undefined;
  for (const block of blocks) {
    const { items } = block;
    for (let index = items.length - 1; index >= 0; index--) {
      const { op, at } = items[index];
      if (op !== "readc") continue;
      const [before, after] = [items[index - 1], items[index + 1]];
      const again = before?.op === "push" && after?.op === "push" && before.number === after.number;
      if (dialect !== "esolang-bench") {
        if (again) items.splice(index, 2, { op: "dup", at }, items[index]);
        continue;
      }
      items.splice(index, again ? 2 : 1, ...(again ? [] : [{ op: "discard", at } as const]));
      if (reads.length === 1 || 2 * price * block.frequency > INLINE_BYTES) {
        readKeepingAddress(block, splitAt(block, index), at);
        continue;
      }
      routine ??= readingRoutine(at);
      routine.frequency += block.frequency;
      items.splice(index, 0, { op: "call", callee: routine, at });
    }
  }
}

function readingRoutine(at: Position): CodeBlock {
  const routine: CodeBlock = { items: [], end: { kind: "return", at }, frequency: 0 };
  readKeepingAddress(routine, splitAt(routine, 0), at);
  return routine;
}

/** At the end of input, `esolang-bench` keeps the address and pushes -1: just what `store` takes. */
function readKeepingAddress(block: CodeBlock, rest: CodeBlock, at: Position): void {
  const chance = 0.02;
  const store: Instruction = { op: "store", at };
  const ended: CodeBlock = { items: [store], end: { kind: "jump", to: rest, at }, frequency: chance };
  block.items.push({ op: "dup", at }, { op: "readc", at }, { op: "dup", at });
  block.end = { kind: "branch", test: "jn", yes: ended, no: rest, chance, at };
}
