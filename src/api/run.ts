import { NEEDS_HIGH_BYTES } from "../../backends/backend.ts";
import type { CallContexts } from "../../ir/call-contexts.ts";
import { BrokenInvariant, evaluateOn } from "../../ir/evaluate.ts";
import { FAULT_KINDS } from "../../ir/ops.ts";
import type { Position } from "../../ir/program.ts";
import { RUNTIME_FILE } from "../../ir/runtime-place.ts";
import { endingOf } from "../../runtime/run.ts";
import { Session } from "../../runtime/session.ts";
import { type Build, type BuildOptions, buildLowered, withTargetFaults } from "./build.ts";
import { type Failure, failureAt, Recording } from "./faults.ts";
import {
  checkIo,
  type InterpretOptions,
  type IoOptions,
  interpret,
  type Outcome,
  outcomeOf,
} from "./interpret.ts";
import { diagnosticAt, type Lowered, lower, type SourceInput, userPlaceOf } from "./source.ts";
import { positionAt, type SourceMap } from "./source-map.ts";

export interface RunOptions extends Partial<BuildOptions>, IoOptions, Pick<InterpretOptions, "strict"> {}

/** Builds a program for a target and runs it there; with no target, evaluates it. Throws `CompileError`. */
export async function run(source: SourceInput, options: RunOptions = {}): Promise<Outcome> {
  const { target } = options;
  const lowered = await lower(source);
  if (target === undefined) return evaluateLowered(lowered, options);
  return runBuilt(lowered, await buildLowered(lowered, { ...options, target }), options);
}

/** Runs a program on the reference evaluator, which stops at a fault. Throws `CompileError`. */
export async function evaluate(source: SourceInput, options: IoOptions = {}): Promise<Outcome> {
  return evaluateLowered(await lower(source), options);
}

export function evaluateLowered(lowered: Lowered, options: IoOptions, contexts?: CallContexts): Outcome {
  checkIo(options);
  const { input, onOutput, limits } = options;
  const session = new Session({ input, onOutput, limits }, 0);
  let ending: Failure = { verdict: "ok" };
  let place: Position | undefined;
  const interruptedAt = (at: Position): void => {
    place = at;
  };
  const locate = (error: NonNullable<Failure["error"]>, at: Position | undefined): Failure => {
    const diagnostic = diagnosticAt(lowered, at, error.message);
    return { ...ending, error: { ...error, line: diagnostic.line, column: diagnostic.column }, diagnostic };
  };
  try {
    const fault = evaluateOn(lowered.program, Object.assign(session, { interruptedAt, contexts }));
    if (fault) ending = failureAt(lowered, fault);
  } catch (thrown) {
    ending = endingOf(thrown, new Uint8Array(0));
    if (thrown instanceof BrokenInvariant && lowered.isIr) {
      ending = { ...locate({ message: thrown.message }, thrown.at), verdict: "runtime_error" };
    } else if (place && ending.error?.limit) ending = locate(ending.error, place);
  }
  return outcomeOf({ ...ending, output: session.output(), steps: session.steps, exitCode: 0 });
}

export type BuiltRunOptions = Omit<InterpretOptions, "language"> & Pick<BuildOptions, "memory">;

export async function runBuilt(lowered: Lowered, built: Build, options: BuiltRunOptions): Promise<Outcome> {
  const { target: language, dialect, memory = options.memory } = built;
  const outcome = await findingFault(lowered, { ...options, target: language, dialect, memory }, (io) =>
    interpret(built.code, { ...options, ...io, language, dialect }),
  );
  return outcome.error && !outcome.faultPrinted ? withEsoLine(outcome, built.sourceMap, lowered) : outcome;
}

type FaultSearch = IoOptions & Pick<BuildOptions, "target" | "dialect" | "memory" | "tape">;

/** Runs a build by `execute`. If its output ends with a fault's message, the result is that fault, at its line. */
export async function findingFault<Result extends Pick<Outcome, "error"> & Partial<Pick<Outcome, "output">>>(
  lowered: Lowered,
  options: FaultSearch,
  execute: (io: IoOptions) => Promise<Result>,
): Promise<Result> {
  const recording = new Recording(options);
  const result = await execute({ ...recording.io, limits: options.limits });
  const message = !result.error && recording.lastError(result.output ?? new Uint8Array(0));
  const failure = message && (await explain(message, lowered, options, recording));
  return failure ? Object.assign(result, failure, { faultPrinted: true }) : result;
}

/**
 * A build only prints its fault's kind, so the evaluator runs the same input to find the place. It gives nothing
 * if the program printed such a message by itself.
 */
async function explain(
  message: string,
  lowered: Lowered,
  { target, dialect, limits, memory, tape }: FaultSearch,
  recording: Recording,
): Promise<Failure | undefined> {
  const fault = FAULT_KINDS.find((kind) => kind === message);
  const unplaced: Failure = { verdict: "runtime_error", error: { message }, fault };
  if (!fault) return target === "unlambda" && message === NEEDS_HIGH_BYTES ? unplaced : undefined;
  if (fault === "out of memory" && target === "brainfuck" && typeof tape === "number") {
    const cause = `an array or the depth of calls has outgrown the tape of ${tape} cells`;
    return { ...unplaced, error: { message: `${message}: ${cause}` } };
  }
  // The second program has the target's own faults, and goes on past an overflow where the target does.
  const programs = [
    async () => lowered.program,
    () => withTargetFaults(lowered, { target, dialect, memory }),
  ];
  let finishes = true;
  for (const make of programs) {
    const replay = recording.replay();
    if (!replay) return unplaced;
    const rules = { ...replay, onOutput() {}, limits: { ...limits, steps: undefined } };
    const {
      verdict,
      error,
      diagnostic,
      fault: found,
    } = evaluateLowered({ ...lowered, program: await make() }, rules);
    if (found === fault) return { verdict, error, diagnostic, fault };
    finishes &&= verdict === "ok";
  }
  return finishes ? undefined : unplaced;
}

/** Adds the line of Eso from which the failing instruction came, unless several lines share it. */
export function withEsoLine(
  outcome: Outcome,
  map: SourceMap,
  source: Pick<Lowered, "path" | "texts">,
): Outcome {
  const { error } = outcome;
  const at = error?.offset === undefined ? undefined : positionAt(map, error.offset);
  if (!error || !at || userPlaceOf(at).file === RUNTIME_FILE) return outcome;
  return Object.assign(outcome, { diagnostic: diagnosticAt(source, at, error.message) });
}
