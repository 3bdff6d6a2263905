/**
 * Constant text. Its bytes are pushed last first, so that a repeated one can be a `copy`. Where a loop pays,
 * they are pushed as small negative numbers above a 0, and one shared routine prints them.
 */

import { FAULT_PREFIX, faultMessage } from "../../ir/ops.ts";
import { LF } from "../../ir/primitives/input.ts";
import type { Position } from "../../ir/program.ts";
import { RoutinePlace } from "../../ir/runtime-place.ts";
import { newBlock, setJump } from "../graph/block.ts";
import { shareFaultExits } from "../graph/faults.ts";
import { type CodeBlock, type Instruction, LABELLED_BYTES, totalBytes } from "./code.ts";
import { inlineSingleCalls } from "./link.ts";
import { reuseValues } from "./reuse.ts";

/** Bounds what a text puts on the stack. */
const PIECE_BYTES = 1024;
const LOOP_STEPS = 5;

/** Gives the blocks that report faults. With several kinds, each pushes its own words, and all share the rest. */
export function reportFaults(blocks: readonly CodeBlock[]): Set<CodeBlock> {
  const printing = (text: string, at: Position, half?: Instruction["half"]): CodeBlock => ({
    ...newBlock<CodeBlock>(at),
    items: [{ op: "printc", text: [...new TextEncoder().encode(text)], half, at }],
  });
  const exits = shareFaultExits(blocks, (kinds) => {
    if (kinds.size === 1) return [...kinds].map(([kind, at]) => printing(faultMessage(kind), at));
    const at = new RoutinePlace("report");
    const shared = printing(FAULT_PREFIX, at, "start");
    shared.items.push({ op: "push", number: LF, at }, { op: "printc", at });
    return [...kinds].map(([kind, site]) => {
      const own = printing(kind, site, "end");
      setJump(own, shared);
      return own;
    });
  });
  return new Set(exits);
}

export function expandTexts(blocks: readonly CodeBlock[], price: number): void {
  const uses = blocks.flatMap(({ items, frequency }) =>
    items.filter(({ text }) => text).map((instruction) => ({ instruction, frequency })),
  );
  if (uses.length === 0) return;
  const highest = uses.reduce((most, { instruction }) => (instruction.text ?? []).reduce(higher, most), 0);
  const place = new RoutinePlace("write_text");
  const printer = printingLoop(highest + 1, place);
  const choices = new Map<Instruction, { direct: Instruction[]; looped?: Instruction[] }>();
  let gain = -totalBytes(printer.items) - 2 * LABELLED_BYTES - 6;
  for (const { instruction, frequency } of uses) {
    const { text = [], half, at } = instruction;
    const direct = inPieces(text, (piece) => [
      ...pushes(piece, 0, at),
      ...piece.map((): Instruction => ({ op: "printc", at })),
    ]);
    const looped = inPieces(text, (piece) => [
      ...(half === "start" ? [] : [{ op: "push", number: 0, at } as const]),
      ...pushes(piece, highest + 1, at),
      ...(half === "end" ? [] : [{ op: "call", callee: printer, at } as const]),
    ]);
    const extraSteps = looped.length + 2 + LOOP_STEPS * text.length - direct.length;
    const saved = half ? Infinity : totalBytes(direct) - totalBytes(looped) - extraSteps * price * frequency;
    choices.set(instruction, { direct, looped: saved > 0 ? looped : undefined });
    if (saved <= 0) continue;
    place.usedAt(at);
    gain += saved;
    printer.frequency += frequency * text.length;
  }
  for (const block of blocks) {
    block.items = block.items.flatMap((instruction) => {
      const choice = choices.get(instruction);
      return choice ? (gain > 0 && choice.looped) || choice.direct : instruction;
    });
  }
  inlineSingleCalls(blocks, printer);
}

function higher(a: number, b: number): number {
  return Math.max(a, b);
}

function inPieces(text: readonly number[], write: (piece: number[]) => Instruction[]): Instruction[] {
  const starts = Array.from(
    { length: Math.ceil(text.length / PIECE_BYTES) },
    (_, index) => index * PIECE_BYTES,
  );
  return starts.flatMap((start) => write(text.slice(start, start + PIECE_BYTES)));
}

function pushes(piece: readonly number[], offset: number, at: Position): Instruction[] {
  return reuseValues(piece.toReversed().map((byte) => ({ op: "push", number: byte - offset, at })));
}

function printingLoop(offset: number, at: Position): CodeBlock {
  const loop: CodeBlock = newBlock(at);
  const done: CodeBlock = { items: [{ op: "discard", at }], end: { kind: "return", at }, frequency: 1 };
  loop.items.push(
    { op: "push", number: offset, at },
    { op: "add", at },
    { op: "printc", at },
    { op: "dup", at },
  );
  loop.end = { kind: "branch", test: "jn", yes: loop, no: done, chance: 0.9, at };
  return loop;
}
