/** The generator's features, read back from a Whitespace program and a run of it. */
import { openSession } from "../../../../runtime/run.ts";
import { whitespace } from "../../../../runtime/whitespace/index.ts";
import { encode, type Instruction, takesLabel } from "../../../../runtime/whitespace/instructions.ts";
import { disassemble } from "../../../../runtime/whitespace/parse.ts";
import { CORNERS } from "../native/whitespace-writer.ts";
import type { Trial } from "../trial.ts";

export interface Spelled extends Instruction {
  readonly offset: number;
  /** As the program writes it, with the comments in and after it. */
  readonly text: string;
}

const LONG_LABEL = 64;
const FAR_ADDRESS = 1000n;

export function spelledOut({ program, dialect }: Trial): Spelled[] {
  const text = Buffer.from(program).toString("latin1");
  return disassemble(program, dialect).instructions.map(({ op, argument, offset }, index, all) => {
    return { op, argument, offset, text: text.slice(offset, all[index + 1]?.offset) };
  });
}

/** What is unusual in the way that an instruction is written. */
export function spellingsOf(instruction: Spelled, { dialect }: Trial): string[] {
  const bare = instruction.text.replace(/[^ \t\n]/g, "");
  const spellings = bare === instruction.text ? [] : ["comment"];
  if (bare === encode(instruction, dialect)) return spellings;
  return [...spellings, bare === "  \t\n" ? "negative zero" : "number with leading zeros"];
}

/** Gives nothing if the program reaches a corner that its dialect does not define. */
export function featuresOfProgram(trial: Trial): string[] | undefined {
  const code = spelledOut(trial);
  const corners = new Set([...cornersOfText(code, trial), ...cornersOfRun(code, trial)]);
  if ([...corners].some((corner) => !CORNERS[trial.dialect].includes(corner))) return undefined;
  return [...new Set(code.map(({ op }) => op)), ...corners];
}

function* cornersOfText(code: readonly Spelled[], trial: Trial): Generator<string> {
  const defined = code.filter(({ op }) => op === "label").map(({ argument }) => argument);
  if (new Set(defined).size < defined.length) yield "repeated label";
  for (const instruction of code) {
    const { op, argument } = instruction;
    yield* spellingsOf(instruction, trial);
    if (op === "slide" && argument === 0n) yield "slide 0";
    if (!takesLabel(op) || typeof argument !== "string") continue;
    if (!defined.includes(argument)) yield "missing label";
    if (argument === "") yield "empty label";
    if (argument.startsWith("0")) yield "label with leading zeros";
    if (argument.length > LONG_LABEL) yield "long label";
  }
}

function* cornersOfRun(code: readonly Spelled[], { program, input, dialect }: Trial): Generator<string> {
  const session = openSession(whitespace, program, { dialect, input, plain: true });
  const machine = whitespace.load(program, session);
  const byOffset = new Map(code.map((instruction) => [instruction.offset, instruction]));
  const stored = new Set<bigint>();
  let last: Spelled | undefined;
  let lastRead: string | undefined;
  for (let ended = code.length === 0; !ended; ended = machine.advance(1)) {
    const instruction = byOffset.get(machine.offset() ?? -1);
    if (!instruction) continue;
    const { op, argument } = instruction;
    const { stack, stackDepth, calls } = machine.view();
    // The view abridges a very long number, and then any large one will do.
    const [top = 0n, below = 0n] = stack
      .slice(-2)
      .reverse()
      .map((text) => BigInt(/^-?\d+/.exec(text)?.[0] ?? 2n ** 64n));
    if (BigInt.asIntN(32, top) !== top) yield "number beyond 32 bits";
    if (last && instruction.offset < last.offset && last.op !== "return" && last.op !== "call") yield "loop";
    if (op === "call" && calls.includes(instruction.offset)) yield "recursion";
    if (op === "slide" && !((argument as bigint) >= 0n && (argument as bigint) < stackDepth))
      yield "slide too far";
    if (op === "printc" && (top < 0n || top > 255n)) yield "printc beyond a byte";
    if ((op === "div" || op === "mod") && (top < 0n || below < 0n)) yield "negative operand of div or mod";
    if ((op === "div" || op === "mod") && top < 0n !== below < 0n && below % top !== 0n) {
      yield "rounded negative division";
    }
    if (op === "readc" || op === "readi") {
      if (session.peekByte() < 0) yield op === "readc" ? "end of input" : "readi at the end";
      if (op === "readc" && lastRead === "readi") yield "readc after readi";
      lastRead = op;
    }
    if (["store", "retrieve", "readc", "readi"].includes(op)) {
      const address = op === "store" ? below : top;
      if (address < 0n || address >= FAR_ADDRESS) yield address < 0n ? "negative address" : "far address";
      if (op !== "retrieve") stored.add(address);
      else if (!stored.has(address)) yield "unset cell";
    }
    last = instruction;
  }
  if (last?.op !== "end") yield "no end";
}
