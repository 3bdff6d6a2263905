/** From blocks in their order to white space. The most named labels are the shortest. */
import { INT_MIN } from "../../ir/range.ts";
import { encode } from "../../runtime/whitespace/instructions.ts";
import type { EmitOptions, Emitted } from "../backend.ts";
import { newBlock } from "../graph/block.ts";
import { SpanWriter } from "../graph/spans.ts";
import type { CodeBlock, Instruction } from "./code.ts";
import { hidesLabel, portableLabels, shortestLabels } from "./labels.ts";
import { isBareEnd } from "./link.ts";

export function assemble(blocks: readonly CodeBlock[], { dialect, optimize }: EmitOptions): Emitted {
  const isPortable = dialect === "standard" && optimize !== "size";
  const code = blocks.flatMap((block, index): Instruction[] => [
    { op: "label", callee: block, at: (block.items[0] ?? block.end).at },
    ...block.items.flatMap(expanded).flatMap((each) => (isPortable ? within31Bits(each) : each)),
    ...endOf(block, blocks[index + 1]),
  ]);
  const mentions = new Map<CodeBlock, number>();
  for (const { op, callee } of code)
    if (callee && op !== "label") mentions.set(callee, (mentions.get(callee) ?? 0) + 1);
  let isReached = true;
  const kept = code.filter(({ op, callee }) => {
    if (op === "label" ? !mentions.has(callee as CodeBlock) : !isReached) return false;
    isReached = op !== "jump" && op !== "return" && op !== "end";
    return true;
  });
  const textOf = ({ op, number, callee }: Instruction, label?: string): string =>
    encode({ op, argument: callee ? label : number === undefined ? undefined : BigInt(number) }, dialect);

  const names = isPortable
    ? portableLabels(kept.map((each) => textOf(each, "0")).join(""))
    : shortestLabels();
  const ranked = [...mentions].sort((a, b) => b[1] - a[1]);
  const labels = new Map(ranked.map(([block]) => [block, names.next().value]));
  const writer = new SpanWriter();
  let text = "";
  for (const instruction of kept) {
    const { op, callee, at } = instruction;
    if (isPortable && op === "label" && hidesLabel(text))
      writer.write(textOf(instruction, names.next().value), at);
    text = textOf(instruction, callee && labels.get(callee));
    writer.write(text, at);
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

/** Some interpreters gather a number's size in a C `int`, which the least one passes. */
function within31Bits(instruction: Instruction): Instruction | Instruction[] {
  const { op, number, at } = instruction;
  if (op !== "push" || number !== INT_MIN) return instruction;
  return [
    { op, number: INT_MIN + 1, at },
    { op, number: -1, at },
    { op: "add", at },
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
