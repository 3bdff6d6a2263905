/** From blocks in their order to white space. The most named labels are the shortest. */
import type { Dialect } from "../../runtime/types.ts";
import { encode } from "../../runtime/whitespace/instructions.ts";
import type { Emitted } from "../backend.ts";
import { newBlock } from "../graph/block.ts";
import { SpanWriter } from "../graph/spans.ts";
import type { CodeBlock, Instruction } from "./code.ts";
import { isBareEnd } from "./link.ts";

export function assemble(blocks: readonly CodeBlock[], dialect: Dialect): Emitted {
  const code = blocks.flatMap((block, index): Instruction[] => [
    { op: "label", callee: block, at: (block.items[0] ?? block.end).at },
    ...block.items.flatMap(expanded),
    ...endOf(block, blocks[index + 1]),
  ]);
  const mentions = new Map<CodeBlock, number>();
  for (const { op, callee } of code)
    if (callee && op !== "label") mentions.set(callee, (mentions.get(callee) ?? 0) + 1);
  const ranked = [...mentions].sort((a, b) => b[1] - a[1]);
  const labels = new Map(ranked.map(([block], rank) => [block, (rank + 1).toString(2).slice(1)]));

  const writer = new SpanWriter();
  let isReached = true;
  for (const { op, number, callee, at } of code) {
    if (op === "label" ? !labels.has(callee as CodeBlock) : !isReached) continue;
    const argument = callee ? labels.get(callee) : number === undefined ? undefined : BigInt(number);
    writer.write(encode({ op, argument }, dialect), at);
    isReached = op !== "jump" && op !== "return" && op !== "end";
  }
  return writer.finish();
}

/** No instruction jumps on the opposite of `jz` or `jn`, so such a check jumps over a jump. */
function expanded(instruction: Instruction): Instruction | Instruction[] {
  if (!instruction.unless) return instruction;
  const { op, callee, at } = instruction;
  const passed: CodeBlock = newBlock(at);
  return [
    { op, callee: passed, at },
    { op: "jump", callee, at },
    { op: "label", callee: passed, at },
  ];
}

function endOf({ end }: CodeBlock, next: CodeBlock | undefined): Instruction[] {
  const { at } = end;
  const goTo = (to: CodeBlock): Instruction[] => {
    if (to === next) return [];
    return [isBareEnd(to) ? { ...endOf(to, undefined)[0], at } : { op: "jump", callee: to, at }];
  };
  if (end.kind === "branch") return [{ op: end.test, callee: end.yes, at }, ...goTo(end.no)];
  return end.kind === "jump" ? goTo(end.to) : [{ op: end.kind === "halt" ? "end" : "return", at }];
}
