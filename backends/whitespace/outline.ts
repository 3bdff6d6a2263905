/** Makes a routine of a run of instructions that comes often. Calls have their own stack, so any run will do. */
import { obtain } from "../../ir/obtain.ts";
import {
  bytesOf,
  type CodeBlock,
  type Instruction,
  instructionNumbering,
  LABELLED_BYTES,
  RETURN_BYTES,
} from "./code.ts";

const LONGEST = 48;
/** A run that has lost more than this share of its gain to others waits for the next round. */
const TOLERANCE = 0.25;

interface Run {
  readonly starts: readonly number[];
  readonly length: number;
  readonly bytes: number;
}

/** Says whether anything changed. */
export function outline(blocks: readonly CodeBlock[], price: number): boolean {
  const numberOf = instructionNumbering();
  // All the instructions in a row, with a gap after each block.
  const code = blocks.flatMap(({ items }): (Instruction | undefined)[] => [...items, undefined]);
  const frequencies = blocks.flatMap(({ items, frequency }) =>
    new Array<number>(items.length + 1).fill(frequency),
  );
  const callCosts = frequencies.map((frequency) => LABELLED_BYTES + 2 * price * frequency);
  const keys = code.map((instruction) => instruction && numberOf(instruction));
  const taken = new Uint8Array(code.length);

  const weigh = ({ starts, length, bytes }: Run): { gain: number; chosen: number[] } => {
    const chosen: number[] = [];
    let gain = -bytes - LABELLED_BYTES - RETURN_BYTES;
    let free = 0;
    for (const start of starts) {
      if (start < free || bytes <= callCosts[start] || taken.subarray(start, start + length).includes(1))
        continue;
      chosen.push(start);
      gain += bytes - callCosts[start];
      free = start + length;
    }
    return { gain, chosen };
  };

  const candidates: { run: Run; gain: number }[] = [];
  const waiting: Run[] = [{ starts: [...code.keys()], length: 0, bytes: 0 }];
  for (let run = waiting.pop(); run; run = waiting.pop()) {
    const byNext = new Map<number | undefined, number[]>();
    for (const start of run.length < LONGEST ? run.starts : []) {
      obtain(byNext, keys[start + run.length], () => []).push(start);
    }
    const gain = run.bytes > LABELLED_BYTES ? weigh(run).gain : 0;
    if (gain > 0) candidates.push({ run, gain });
    for (const [key, starts] of byNext) {
      if (key === undefined || starts.length < 2) continue;
      const bytes = run.bytes + bytesOf(code[starts[0] + run.length] as Instruction);
      waiting.push({ starts, length: run.length + 1, bytes });
    }
  }

  const calls = new Map<number, Instruction>();
  for (const { run, gain: hoped } of candidates.sort((a, b) => b.gain - a.gain)) {
    const { gain, chosen } = weigh(run);
    if (gain < hoped * (1 - TOLERANCE)) continue;
    const items = code.slice(chosen[0], chosen[0] + run.length) as Instruction[];
    const frequency = chosen.reduce((sum, start) => sum + frequencies[start], 0);
    const callee: CodeBlock = { items, end: { kind: "return", at: items[0].at }, frequency };
    for (const start of chosen) {
      taken.fill(1, start, start + run.length);
      calls.set(start, { op: "call", callee, at: (code[start] as Instruction).at });
    }
  }

  let first = 0;
  for (const block of blocks) {
    const { items } = block;
    block.items = items.flatMap(
      (item, index) => calls.get(first + index) ?? (taken[first + index] ? [] : item),
    );
    first += items.length + 1;
  }
  return calls.size > 0;
}
