/** A trial is one program on one machine, with what it takes to judge the run. It is plain data. */

import type { Target } from "../../../backends/backend.ts";
import type { FaultKind } from "../../../ir/ops.ts";
import type { OptimizationLevel } from "../../../ir/target-traits.ts";
import type { BrainfuckMachine } from "../../../runtime/brainfuck-machine.ts";
import type { Dialect, RunResult } from "../../../runtime/types.ts";

export interface Setup {
  readonly target: Target;
  readonly dialect: Dialect;
  /** For Brainfuck, if it is not the default one. */
  readonly machine?: BrainfuckMachine;
  /** Present if the program is Eso, and absent if it is in the target's own language. */
  readonly build?: {
    readonly optimize: OptimizationLevel;
    readonly checked: boolean;
    readonly unchecked: boolean;
    /** The share of its usual work that a back end may put into searching. */
    readonly effort?: number;
  };
}

export interface Trial extends Setup {
  readonly program: Uint8Array;
  readonly input: Uint8Array;
  /** For a long Eso program: how many steps of the evaluator it may take. */
  readonly mostSteps?: number;
}

export const SUBJECTS = ["front end", "compiler", "fast path", "interpreter"] as const;
export const SYMPTOMS = ["wrong output", "wrong step count", "crash", "hang"] as const;

export interface Difference {
  /** What is at fault: our front end, the rest of our compiler, one of our interpreters' fast paths, or the outside interpreter. */
  readonly subject: (typeof SUBJECTS)[number];
  readonly symptom: (typeof SYMPTOMS)[number];
  readonly expected: Uint8Array;
  readonly actual: Uint8Array;
  /** The error message, or whatever else the two outputs do not show. */
  readonly detail?: string;
  /** The fault that a build should report. Its message is the end of `expected`. */
  readonly fault?: FaultKind;
  /** What an Eso program was compiled to, if an outside interpreter ran it. */
  readonly compiled?: Uint8Array;
}

/** A trial is discarded if it has no one right answer, or takes too long to find it. */
export type Judgement = "agreed" | "discarded" | Difference;

/** Trials of one build, which end at the first difference. */
export type Series = readonly Trial[];

export interface Judge {
  /** `hasty` allows a short time, and so may take a slow run for a hang. */
  judge(trial: Trial, hasty?: boolean): Promise<Judgement>;
  judgeAll(all: readonly Series[]): Promise<Judgement[][]>;
  close(): Promise<void>;
}

export async function judgeInTurn(
  all: readonly Series[],
  judge: (trial: Trial) => Promise<Judgement>,
): Promise<Judgement[][]> {
  const results: Judgement[][] = [];
  for (const series of all) {
    const judgements: Judgement[] = [];
    for (const trial of series) if (!isDifference(judgements.at(-1))) judgements.push(await judge(trial));
    results.push(judgements);
  }
  return results;
}

export function isDifference(judgement: Judgement | undefined): judgement is Difference {
  return typeof judgement === "object";
}

/** How a run that is known to be wrong went wrong. */
export function symptomOf({ verdict, error }: Pick<RunResult, "verdict" | "error">): Difference["symptom"] {
  if (verdict === "ok" || error?.limit === "outputBytes") return "wrong output";
  return verdict === "timeout_error" ? "hang" : "crash";
}

export function trialOf(setup: Setup, { program, input, mostSteps }: Omit<Trial, keyof Setup>): Trial {
  return { ...setup, program, input, ...(mostSteps && { mostSteps }) };
}
