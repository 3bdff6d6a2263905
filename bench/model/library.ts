/** A Python script for the helper library, run in a kit. What it writes is graded. */
import { lstatSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Grade, type GradeRequest, runTests, unbuilt } from "../../src/experiment/eval/grade.ts";
import type { Subject } from "../../src/experiment/eval/subject.ts";
import { assembleKit } from "../../src/experiment/kit/index.ts";
import { type Files, writeNew } from "../../src/experiment/kit/write-new.ts";
import { PYTHON, ranOf } from "./python.ts";
import { type Sandbox, SCRIPT } from "./sandbox.ts";

const ANSWER = "answer.bf";
const SECONDS = 30;

/** Python's examples as scripts. They stand in for the kit's guide, beside which the model's Python gets worse. */
export const LIBRARY: Subject = {
  ...PYTHON,
  examples: PYTHON.examples.map((example) => ({
    ...example,
    program: `from esolib import Program\np = Program()\n\n${example.program}\n\np.save("${ANSWER}")`,
  })),
};

export async function libraryKit(): Promise<Files> {
  return (await assembleKit({ target: "brainfuck", condition: "library", host: "Python" })).files;
}

export function gradeScript(
  sandbox: Sandbox,
  kit: Files,
  request: GradeRequest,
  gradeBuilt: (request: GradeRequest) => Promise<Grade>,
): Promise<Grade> {
  return sandbox(async ({ folder, run }) => {
    writeNew(folder, kit);
    writeFileSync(join(folder, SCRIPT), request.code);
    const { error } = ranOf(await run("", SECONDS));
    const answer = join(folder, ANSWER);
    // A link would lead out of the sandbox.
    if (error || !lstatSync(answer, { throwIfNoEntry: false })?.isFile())
      return runTests(request, unbuilt("compile_error", error?.message ?? `the script wrote no ${ANSWER}`));
    const code = readFileSync(answer);
    return { ...(await gradeBuilt({ ...request, code })), compiled_bytes: code.length };
  });
}
