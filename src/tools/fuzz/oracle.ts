/** Says what a trial should print, and holds our own compiler and fast paths to it. It runs on a worker. */
import type { Target } from "../../../backends/backend.ts";
import type { FaultKind } from "../../../ir/ops.ts";
import { faultMessage } from "../../../ir/ops.ts";
import type { Groundwork } from "../../../runtime/session.ts";
import type { RunOptions, RunResult } from "../../../runtime/types.ts";
import type { Contract } from "../../api/contract.ts";
import { loadBackend, loadRunner } from "../../api/registry.ts";
import { messageOf } from "../../support/errors.ts";
import { EsoProgram, type Meaning } from "./eso-program.ts";
import {
  type Difference,
  type Judgement,
  judgeInTurn,
  type Series,
  type Setup,
  symptomOf,
  type Trial,
} from "./trial.ts";

const NOTHING = new Uint8Array(0);
const OUT_OF_ROOM = faultMessage("out of memory");
const MOST_NATIVE_STEPS = 500_000;
const SPARE_OUTPUT_BYTES = 1000;
/** A compiled program hangs if it takes this many steps for each of the evaluator's. Sound ones take far fewer. */
const STEPS_TO_A_STEP: Readonly<Record<Target, number>> = {
  brainfuck: 5_000_000,
  befunge98: 50_000,
  whitespace: 10_000,
  shakespeare: 10_000,
  unlambda: 200_000,
  wasm: 0,
};
/** Some seconds' worth. A run that is right so far, and too short to count as a hang, is then given up. */
const MOST_TARGET_STEPS: Readonly<Record<Target, number>> = {
  brainfuck: 10_000_000_000,
  befunge98: 200_000_000,
  whitespace: 200_000_000,
  shakespeare: 200_000_000,
  unlambda: 500_000_000,
  wasm: 0,
};
const WASM_SECONDS = 5;
/** More elements than an array gains in the steps that the evaluator is given. */
const AMPLE_ROOM = 1 << 16;

let lastRun: { readonly code: Uint8Array; readonly groundwork: Groundwork } | undefined;

/** A program in the target's language, and what our own interpreter made of it, rightly. */
export interface Reference {
  readonly code: Uint8Array;
  readonly output: Uint8Array;
  readonly steps: number;
  readonly fault?: FaultKind;
}

/** Loads what trials on a target need, so that the time this takes is not held against one of them. */
export async function loadFor({ target, dialect, build }: Setup): Promise<void> {
  await loadRunner(target, dialect);
  if (build) await Promise.all([loadBackend(target), EsoProgram.of("fn main() {}")]);
}

export async function judgeOwn(trial: Trial): Promise<Judgement> {
  const reference = await referenceFor(trial);
  if (reference === "discarded" || "symptom" in reference) return reference;
  if (trial.build) return "agreed";
  const limits = {
    steps: 2 * reference.steps + 1000,
    outputBytes: reference.output.length + SPARE_OUTPUT_BYTES,
  };
  const fast = await runOn(trial, trial.program, { limits });
  if (fast.verdict !== "ok" || Buffer.compare(reference.output, fast.output) !== 0) {
    return failureOf(reference.output, fast, "fast path");
  }
  if (fast.steps === reference.steps) return "agreed";
  const detail = `counted ${fast.steps} steps, not ${reference.steps}`;
  const { output } = reference;
  return { subject: "fast path", symptom: "wrong step count", expected: output, actual: output, detail };
}

export function judgeAllOwn(all: readonly Series[]): Promise<Judgement[][]> {
  return judgeInTurn(all, judgeOwn);
}

export async function referenceFor(trial: Trial): Promise<Reference | Difference | "discarded"> {
  if (trial.build) return compiledReference(trial, trial.build);
  const limits = { steps: MOST_NATIVE_STEPS, outputBytes: 1 << 16 };
  const { verdict, output, steps, error } = await runOn(trial, trial.program, {
    limits,
    plain: true,
  });
  if (verdict === "internal_error") return crash("fast path", NOTHING, error?.message);
  return verdict === "ok" ? { code: trial.program, output: output.slice(), steps } : "discarded";
}

async function compiledReference(
  trial: Trial,
  build: NonNullable<Trial["build"]>,
  memory?: number,
): Promise<Reference | Difference | "discarded"> {
  const { target, dialect, input, mostSteps, machine } = trial;
  const { cellBits = 8, eof, tape } = machine ?? {};
  // These machines cannot tell byte 255 from the end of input.
  if (((cellBits === 8 && eof === -1) || dialect === "befunge93") && input.includes(255)) return "discarded";
  let meaning: Meaning | undefined;
  let contract: Contract | undefined;
  let code: Uint8Array | undefined;
  try {
    const program = await EsoProgram.of(new TextDecoder().decode(trial.program));
    meaning = program.meaningOn(input, mostSteps);
    if (meaning?.lowered) {
      const { output: expected, lowered: actual, fault } = meaning;
      return { subject: "front end", symptom: "wrong output", expected, actual, fault };
    }
    contract = meaning && program.contractFor(trial);
    if (!meaning || !contract) return "discarded";
    const highBytes = [input, meaning.output].some((bytes) => bytes.some((byte) => byte > 127));
    code = await program.codeFor({ target, dialect, build, machine }, { highBytes, memory });
  } catch (thrown) {
    return { ...crash("compiler", meaning?.output ?? NOTHING, messageOf(thrown)), fault: meaning?.fault };
  }
  if (!code) return "discarded";
  const { expected, fault, allows, mostBytes } = contract;
  const hanging = (meaning.steps + 100) * STEPS_TO_A_STEP[target];
  const outputBytes = mostBytes + SPARE_OUTPUT_BYTES;
  const limits =
    target === "wasm"
      ? { outputBytes, seconds: WASM_SECONDS }
      : { outputBytes, steps: Math.min(hanging, MOST_TARGET_STEPS[target]) };
  // On an open tape of a ring's length, a pointer that would have come round is an error.
  const unrolled = typeof tape === "number" && { tape: "right" as const };
  const room = unrolled ? { memoryBytes: (tape * cellBits) / 8 } : {};
  const options = { ...unrolled, limits: { ...limits, ...room }, strict: !dialect.startsWith("esolang-") };
  const run = await runOn(trial, code, options, groundworkFor(code));
  const isRight = ({ verdict, output }: RunResult): boolean => verdict === "ok" && allows(output);
  if (isRight(run)) return { code, output: run.output.slice(), steps: run.steps, fault };
  // Past an overflow, a build may carry on with numbers of any length, and nothing says how long that takes.
  const mayGoOn = fault === "overflow" && !build.checked;
  const [right, printed] = [mayGoOn ? meaning.printed : expected, run.output].map(latin1);
  const isRightSoFar = (text: string): boolean =>
    right.startsWith(text) || (mayGoOn && text.startsWith(right));
  const mayBeSlow = mayGoOn || hanging > MOST_TARGET_STEPS[target];
  if (run.error?.limit === "steps" && mayBeSlow && isRightSoFar(printed)) return "discarded";
  // A build with a fixed room for arrays may stop early, if it says so.
  if (!memory && printed.endsWith(OUT_OF_ROOM) && isRightSoFar(printed.slice(0, -OUT_OF_ROOM.length))) {
    return unrolled ? "discarded" : compiledReference(trial, build, AMPLE_ROOM);
  }
  const wrong = { ...failureOf(expected, run, "compiler"), fault };
  if (target === "wasm") return wrong;
  const patience = { ...options.limits, steps: Math.min(limits.steps ?? 0, 20 * MOST_NATIVE_STEPS) };
  const plain = await runOn(trial, code, { ...options, limits: patience, plain: true });
  return isRight(plain) ? { ...wrong, subject: "fast path" } : wrong;
}

function latin1(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("latin1");
}

async function runOn(
  trial: Trial,
  code: Uint8Array,
  options: RunOptions,
  groundwork?: Groundwork,
): Promise<RunResult> {
  const run = await loadRunner(trial.target, trial.dialect);
  return run(code, { ...trial.machine, ...options, input: trial.input }, groundwork);
}

/** A build is run on several inputs in a row. */
function groundworkFor(code: Uint8Array): Groundwork {
  if (lastRun?.code !== code) lastRun = { code, groundwork: new Map() };
  return lastRun.groundwork;
}

function failureOf(expected: Uint8Array, run: RunResult, subject: Difference["subject"]): Difference {
  return {
    subject,
    symptom: symptomOf(run),
    expected,
    actual: run.output.slice(),
    detail: run.error?.message,
  };
}

function crash(subject: Difference["subject"], expected: Uint8Array, detail?: string): Difference {
  return { subject, symptom: "crash", expected, actual: NOTHING, detail };
}
