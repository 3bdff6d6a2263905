import type { Target } from "../../../backends/backend.ts";
import { sameOutput } from "../../support/compare.ts";
import type { Reference } from "./oracle.ts";
import type { OutsideCommand } from "./outside-command.ts";
import { OwnJudge } from "./own-judge.ts";
import { type Judge, type Judgement, judgeInTurn, type Series, symptomOf, type Trial } from "./trial.ts";

/** Compiled programs are kept within the limits of modest interpreters, since a limit is not a fault. */
const MOST_COMPILED = { steps: 150_000, bytes: 20_000, outputBytes: 1000 };
/** A step does far less in these. */
const MORE_STEPS: Partial<Record<Target, number>> = { brainfuck: 2_000_000, unlambda: 2_000_000 };

/** Holds an outside interpreter to what our own prints. */
export class OutsideJudge implements Judge {
  private readonly own = new OwnJudge();

  constructor(private readonly command: OutsideCommand) {}

  async judge(trial: Trial, hasty = false): Promise<Judgement> {
    const reference = await this.own.reference(trial);
    if (reference === "discarded" || "symptom" in reference) return reference;
    // What follows an overflow depends on the width of the interpreter's integers.
    const isOpen = reference.fault === "overflow" && !trial.build?.checked;
    if (trial.build && (isOpen || !isModest(reference, trial.target))) return "discarded";
    const { code, output: expected, fault } = reference;
    const run = await this.command.run(code, trial.input, hasty);
    if (run.verdict === "ok" && sameOutput(expected, run.output)) return "agreed";
    const outputs = { expected, actual: run.output, detail: run.error?.message };
    return {
      subject: "interpreter",
      symptom: symptomOf(run),
      ...outputs,
      ...(trial.build && { fault, compiled: code }),
    };
  }

  judgeAll(all: readonly Series[]): Promise<Judgement[][]> {
    return judgeInTurn(all, (trial) => this.judge(trial));
  }

  close(): Promise<void> {
    return this.own.close();
  }
}

function isModest({ code, output, steps }: Reference, target: Target): boolean {
  const isText = (byte: number): boolean => byte === 9 || byte === 10 || (byte >= 32 && byte < 127);
  const { bytes, outputBytes } = MOST_COMPILED;
  const mostSteps = MORE_STEPS[target] ?? MOST_COMPILED.steps;
  return steps <= mostSteps && code.length <= bytes && output.length <= outputBytes && output.every(isText);
}
