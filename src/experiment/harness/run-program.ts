import type { Dialect, Language, Limits, RunResult } from "../../../runtime/types.ts";
import { loadRunner } from "../../api/registry.ts";
import { tasksIn } from "../../support/threads/tasks.ts";

export interface ProgramRun {
  readonly program: Uint8Array;
  readonly language: Language;
  readonly dialect: Dialect;
  readonly input: string | Uint8Array;
  readonly limits: Limits;
}

export type RunProgram = (run: ProgramRun) => Promise<RunResult>;

/** A task for the pool, so that a slow program holds up no other session. */
export const runProgram: RunProgram = async ({ program, language, dialect, input, limits }) =>
  (await loadRunner(language, dialect))(program, { input, limits });

export const PROGRAM_RUNNER = tasksIn("experiment/harness/run-program", async () => ({ runProgram }));
