/** Plain Python, the model's ceiling. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Grade, type GradeRequest, type Ran, runTests } from "../../src/experiment/eval/grade.ts";
import { SHORT_ESO_EXAMPLES } from "../../src/experiment/eval/short-eso.ts";
import type { Subject } from "../../src/experiment/eval/subject.ts";
import { lastLine } from "../../src/support/format.ts";
import type { CommandResult } from "../../src/support/processes/shell.ts";
import { type Sandbox, SCRIPT } from "./sandbox.ts";

const SECONDS = 2;
/** A shell's statuses for the signals that end a process at its cap on processor time. */
const OUT_OF_TIME = [128 + 9, 128 + 24];

/** It has the tasks that Eso has, so that no condition is taught more than another. */
export const PYTHON: Subject = {
  name: "Python",
  label: "python",
  reference: "",
  examples: SHORT_ESO_EXAMPLES.map(({ task, cases, draft }) => ({ task, cases, program: draft })),
};

export function gradePython(sandbox: Sandbox, request: GradeRequest): Promise<Grade> {
  return sandbox(({ folder, run }) => {
    writeFileSync(join(folder, SCRIPT), request.code);
    // Without a line feed, `input()` would fail on an empty last line, which is no fault of the model's.
    return runTests(request, { run: async ({ input }) => ranOf(await run(`${input}\n`, SECONDS)) });
  });
}

export function ranOf({ status, limit, output, errors }: CommandResult): Ran {
  const ran = { output, text: new TextDecoder().decode(output), steps: 0 };
  if (limit === "outputBytes")
    return { ...ran, verdict: "runtime_error", error: { message: "it prints too much" } };
  if (limit || OUT_OF_TIME.includes(status))
    return { ...ran, verdict: "timeout_error", error: { message: "it runs too long" } };
  return status === 0
    ? { ...ran, verdict: "ok" }
    : { ...ran, verdict: "runtime_error", error: { message: causeIn(errors) } };
}

/** Of a traceback, the script's own last line and the exception. */
function causeIn(errors: string): string {
  const frame = [...errors.matchAll(/File "[^"]*\bmain\.py", (line \d+).*\n( {4}.*)?/g)].at(-1);
  return [frame && `${frame[1]}: ${frame[2]?.trim() ?? ""}`, lastLine(errors)].filter(Boolean).join("\n");
}
