/** Code before it is laid out: blocks of instructions, written in the order in which they run. */
import type { Position } from "../../ir/program.ts";
import { type Block, newBlock } from "../graph/block.ts";
import { READ_OR_ZERO } from "./dialects.ts";

/** Cells that must stand side by side, such as a string. */
export interface Op {
  readonly text: string;
  readonly at: Position;
  /** For a `RETURN_ADDRESS`: where the call goes on. */
  readonly site?: CodeBlock;
}

/** Code that leaves a value to branch on. */
export interface Test {
  readonly code: string;
  /** The condition's truth when the value is not 0. */
  readonly sense: boolean;
  /** The value is 0 or 1. */
  readonly boolean: boolean;
}

/** A branch may use any one of its tests. A block that halts has the instruction for that as its last. */
export type CodeBlock = Block<Op, readonly Test[]>;

/** Stands for the code that pushes a return address, which is known only after layout. */
export const RETURN_ADDRESS = "®";
/** Prints the stack down to a 0, which it leaves. It must be entered heading east. */
export const PRINT_LOOP = ">:#,_";

const OP = new RegExp(`'.|"[^"]*"|${READ_OR_ZERO}|${PRINT_LOOP}|k,|1q|.`, "g");

export function piecesOf(code: string): string[] {
  return code.match(OP) ?? [];
}

export function opsOf(code: string, at: Position): Op[] {
  return piecesOf(code).map((text) => ({ text, at }));
}

export function textOf(ops: readonly Op[]): string {
  return ops.map((op) => op.text).join("");
}

export function codeBlock(frequency: number, at: Position, code = ""): CodeBlock {
  return { ...newBlock<CodeBlock>(at, frequency), items: opsOf(code, at) };
}

/** An estimate: a cell is a step, but `'` and its character are one. */
export function stepsOf(code: string): number {
  let steps = 0;
  for (let index = 0; index < code.length; index += code[index] === "'" ? 2 : 1) steps++;
  return steps;
}

/** In bytes, where a step is worth `price` of them. */
export function costOf(code: string, price = 1): number {
  return code.length + stepsOf(code) * price;
}

export function shortest(codes: readonly string[]): string {
  return codes.reduce((best, code) => (costOf(code) < costOf(best) ? code : best));
}

/** The shortest code that leaves a value with this sense, and 0 or 1 if that is asked for. */
export function testFor(tests: readonly Test[], sense: boolean, boolean = false): string {
  return shortest(
    tests.map((test) => {
      if (test.sense !== sense) return `${test.code}!`;
      return boolean && !test.boolean ? `${test.code}!!` : test.code;
    }),
  );
}
