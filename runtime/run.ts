import type { Interpreter } from "./interpreter.ts";
import { isUnmarkedUtf16, placeOf, programBytes, UNMARKED_UTF_16 } from "./program-text.ts";
import { type Groundwork, Session } from "./session.ts";
import { Stop } from "./stop.ts";
import type { RunError, RunOptions, RunResult, Verdict } from "./types.ts";

/** Runs a program to a verdict. Throws only for a dialect that the language lacks, or from `onOutput`. */
export function runWith(
  interpreter: Interpreter,
  program: string | Uint8Array,
  options: RunOptions = {},
  groundwork?: Groundwork,
): RunResult {
  const bytes = programBytes(program);
  const session = openSession(interpreter, bytes, options);
  session.groundwork = groundwork;
  let ending: Ending = { verdict: "ok" };
  try {
    if (isUnmarkedUtf16(bytes)) throw new Stop("compile_error", UNMARKED_UTF_16);
    interpreter.execute(bytes, session);
  } catch (thrown) {
    ending = endingOf(thrown, bytes);
  }
  const { steps, exitCode, profile } = session;
  return { ...ending, output: session.output(), steps, exitCode, ...(profile && { profile }) };
}

export function openSession(interpreter: Interpreter, program: Uint8Array, options: RunOptions): Session {
  const name = options.dialect ?? "standard";
  const dialect = interpreter.dialects[name];
  if (!dialect) throw new RangeError(`the ${name} dialect has no ${interpreter.language}`);
  return new Session(options, program.length, dialect.stepCap);
}

export interface Ending {
  verdict: Verdict;
  error?: RunError;
}

/** The verdict for what an interpreter threw. */
export function endingOf(thrown: unknown, program: Uint8Array): Ending {
  if (!(thrown instanceof Stop)) {
    const message = thrown instanceof Error ? thrown.message : String(thrown);
    return { verdict: "internal_error", error: { message } };
  }
  const { verdict, message, limit, offset } = thrown;
  const place = offset === undefined ? {} : { offset, ...placeOf(program, offset) };
  return { verdict, error: { message, ...(limit && { limit }), ...place } };
}
