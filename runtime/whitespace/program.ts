import { type Integer, integerOf } from "../integer.ts";
import { Stop } from "../stop.ts";
import type { Family } from "../types.ts";
import { type Mnemonic, takesNumber } from "./instructions.ts";
import { disassemble, type PlacedInstruction } from "./parse.ts";
import { RULES } from "./rules.ts";

/** The target of a jump to a label that does not exist. */
export const NOWHERE = -1;

/** One step of a loaded program. */
export interface Operation {
  readonly op: Mnemonic;
  /** The instruction's number, or the index of the operation that it jumps to. */
  readonly operand: Integer;
  readonly offset: number;
  /** What stops the run at a jump to `NOWHERE`. */
  readonly failure?: { readonly verdict: "compile_error" | "runtime_error"; readonly message: string };
}

export interface Program {
  readonly operations: readonly Operation[];
  /** The stop for a run that goes past the last operation, unless that is a proper ending. */
  readonly pastTheEnd: Stop | undefined;
}

/** Parses a program and resolves its labels, leaving them out where they are not steps. */
export function loadProgram(source: Uint8Array, dialect: Family, strict: boolean): Program {
  const rules = RULES[dialect];
  const lazy = rules.lazySyntax && !strict;
  const { instructions, error } = disassemble(source, dialect);
  const syntaxError = error && new Stop("compile_error", error.message, error.offset);
  if (syntaxError && !lazy) throw syntaxError;

  const steps: PlacedInstruction[] = [];
  const labels = new Map<string, number>();
  for (const instruction of instructions) {
    const { op, argument, offset } = instruction;
    if (op === "label") {
      const name = String(argument);
      if (!labels.has(name) || rules.repeatedLabel === "last") labels.set(name, steps.length);
      else if (rules.repeatedLabel === "error") {
        throw new Stop("compile_error", `${describeLabel(name)} is defined twice`, offset);
      }
    }
    if (op !== "label" || rules.labelsAreSteps) steps.push(instruction);
  }

  const operations = steps.map(({ op, argument, offset }): Operation => {
    if (takesNumber(op) && argument === undefined && (strict || rules.signlessNumber === "error")) {
      const message = strict
        ? `interpreters disagree on ${op} of a number with no sign`
        : `the number of ${op} has no sign`;
      throw new Stop("compile_error", message, offset);
    }
    if (typeof argument !== "string") return { op, operand: integerOf(argument ?? 0n), offset };
    const target = labels.get(argument);
    if (target !== undefined) return { op, operand: target, offset };
    let message = `${describeLabel(argument)} is not defined`;
    if (rules.missingLabel === "on load") throw new Stop("compile_error", message, offset);
    if (error) message += ` before the syntax error at byte ${error.offset}: ${error.message}`;
    const verdict = error ? "compile_error" : "runtime_error";
    return { op, operand: NOWHERE, offset, failure: { verdict, message } };
  });

  const lastOffset = instructions.at(-1)?.offset ?? 0;
  const noEnd = new Stop(
    "runtime_error",
    "the program ran past its last instruction without an end",
    lastOffset,
  );
  return { operations, pastTheEnd: syntaxError ?? (rules.needsEnd ? noEnd : undefined) };
}

function describeLabel(bits: string): string {
  return `the label @${bits.length > 64 ? `${bits.slice(0, 64)}…` : bits}`;
}
