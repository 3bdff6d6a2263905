/** Instructions, and what they cost. */
import { obtain } from "../../ir/obtain.ts";
import type { Cell, Position } from "../../ir/program.ts";
import { codesOf, type Mnemonic } from "../../runtime/whitespace/instructions.ts";
import type { Block } from "../graph/block.ts";

export interface Instruction {
  readonly op: Mnemonic;
  readonly at: Position;
  readonly number?: number;
  /** A `push` of this cell's address, until addresses are chosen. */
  readonly cell?: Cell;
  /** The label that it names. Inside a block, that of a `jz` or `jn` is a fault's. */
  readonly callee?: CodeBlock;
  /** That `jz` or `jn` goes to the fault where its test fails. */
  readonly unless?: boolean;
  /** A `printc` of all these bytes, until it is chosen how. */
  readonly text?: readonly number[];
  /** The text is half of one that the printing loop gets: the `end` is pushed first, and the `start` prints both. */
  readonly half?: "start" | "end";
}

export type CodeBlock = Block<Instruction, "jz" | "jn">;

/** About what a label, or an instruction that names one, takes. */
export const LABELLED_BYTES = 7;
export const RETURN_BYTES = 3;
const ADDRESS_BYTES = 6;
const CODES = codesOf("standard");

export function bytesOf({ op, number, cell, callee, unless }: Omit<Instruction, "at">): number {
  if (cell) return ADDRESS_BYTES;
  if (callee) return unless ? 3 * LABELLED_BYTES : LABELLED_BYTES;
  return CODES[op].length + (number === undefined ? 0 : 34 - Math.clz32(Math.abs(number)));
}

export function totalBytes(code: readonly Omit<Instruction, "at">[]): number {
  let bytes = 0;
  for (const instruction of code) bytes += bytesOf(instruction);
  return bytes;
}

export function copyOf(depth: number, at: Position): Instruction {
  return depth === 0 ? { op: "dup", at } : { op: "copy", number: depth, at };
}

/** Gives equal instructions equal numbers. */
export function instructionNumbering(): (instruction: Instruction) => number {
  const numbers = new Map<string | CodeBlock, number>();
  const numberOf = (key: string | CodeBlock): number => obtain(numbers, key, () => numbers.size);
  return ({ op, number, callee, unless = false }) =>
    numberOf(`${op} ${callee ? numberOf(callee) : number} ${unless}`);
}
