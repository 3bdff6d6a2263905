/** The four ways in which the model answers. All but Python end in Brainfuck, on the same interpreter. */
import type { Problem } from "../../src/api/dataset.ts";
import { extractProgram } from "../../src/experiment/eval/extract.ts";
import { type GRADER, type Grade, type GradeRequest, gradeInTime } from "../../src/experiment/eval/grade.ts";
import { type Subject, subjectOf } from "../../src/experiment/eval/subject.ts";
import type { PoolOf } from "../../src/support/threads/pool.ts";
import { gradeScript, LIBRARY, libraryKit } from "./library.ts";
import { gradePython, PYTHON } from "./python.ts";
import { openPythonSandbox } from "./sandbox.ts";

export const CONDITIONS = ["direct", "library", "eso", "python"] as const;
export type ConditionName = (typeof CONDITIONS)[number];

/** Steps decide, so that a grade is the same on any machine. */
const LIMITS = { steps: 1_000_000_000, seconds: 60 };

export interface Condition {
  readonly subject: Subject;
  extract(reply: string): string;
  /** It stops at the first test that fails. */
  grade(code: string, cases: Problem["cases"]): Promise<Grade>;
}

/** Throws `UsageError` if it needs a sandbox, and none works. */
export async function openCondition(name: ConditionName, pool: PoolOf<typeof GRADER>): Promise<Condition> {
  const inPool = (request: GradeRequest): Promise<Grade> => gradeInTime(pool, request);
  const condition = (
    subject: Subject,
    written: Parameters<typeof extractProgram>[1],
    grade: typeof inPool,
  ): Condition => {
    const eso = written === "eso";
    const setting = {
      language: "brainfuck",
      dialect: "standard",
      limits: LIMITS,
      eso,
      fix: eso,
      quick: true,
    } as const;
    return {
      subject,
      extract: (reply) => extractProgram(reply, written, "standard"),
      grade: (code, cases) => grade({ ...setting, code, cases }),
    };
  };
  if (name === "direct" || name === "eso") {
    const written = name === "eso" ? name : "brainfuck";
    return condition(subjectOf(written, "brainfuck", "standard", true), written, inPool);
  }
  const sandbox = await openPythonSandbox();
  if (name === "python") return condition(PYTHON, "python", (request) => gradePython(sandbox, request));
  const kit = await libraryKit();
  return condition(LIBRARY, "python", (request) => gradeScript(sandbox, kit, request, inPool));
}
