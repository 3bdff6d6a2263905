/** Someone else's interpreter, named by a command as in `--against CMD`. */

import { join } from "node:path";
import type { Target } from "../../../backends/backend.ts";
import type { Limits, RunResult } from "../../../runtime/types.ts";
import { EXTENSIONS } from "../../api/names.ts";
import { bytesOf } from "../../support/compare.ts";
import { writeAtomically } from "../../support/files/write.ts";
import { lastLine } from "../../support/format.ts";
import { withTemporaryFolder } from "../../support/processes/cleanup.ts";
import { runCommand } from "../../support/processes/shell.ts";

export interface OutsideOptions {
  readonly language: Target;
  readonly input?: string | Uint8Array;
  /** Steps cannot be counted there. */
  readonly limits?: Omit<Limits, "steps">;
  readonly signal?: AbortSignal;
}

/** `exitCode` is the command's status, and any but 0 is a `runtime_error`. */
export type OutsideResult = Omit<RunResult, "steps" | "profile">;

/** `{}` stands for a file that holds the program. With no `{}`, the program goes before the input. */
export async function runOutside(
  command: string,
  program: Uint8Array,
  options: OutsideOptions,
): Promise<OutsideResult> {
  const { language, input = "", limits, signal } = options;
  const { limit, status, output, errors } = command.includes("{}")
    ? await withTemporaryFolder((folder) => {
        const file = join(folder, `program${EXTENSIONS[language]}`);
        writeAtomically(file, program, { durable: false });
        return runCommand(command, { ...limits, signal, file, input });
      })
    : await runCommand(command, { ...limits, signal, input: Buffer.concat([program, bytesOf(input)]) });
  const result = { output, exitCode: status };
  if (limit === "seconds") {
    return { ...result, verdict: "timeout_error", error: { message: "the command ran out of time", limit } };
  }
  if (limit) {
    return { ...result, verdict: "runtime_error", error: { message: "the command printed too much", limit } };
  }
  if (status === 0) return { ...result, verdict: "ok" };
  const said = lastLine(errors);
  const message = `the command exited with status ${status}${said ? `: ${said}` : ""}`;
  return { ...result, verdict: "runtime_error", error: { message } };
}
