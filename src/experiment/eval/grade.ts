/** Runs a program on a problem's tests. It keeps a processor busy, and so is a task for a worker. */

import { renderDiagnostic } from "../../../frontend/diagnostic.ts";
import type { Dialect, Language, Verdict } from "../../../runtime/types.ts";
import { buildLowered } from "../../api/build.ts";
import type { Problem } from "../../api/dataset.ts";
import { fix } from "../../api/fix.ts";
import { interpret, type Outcome } from "../../api/interpret.ts";
import { limitsFor } from "../../api/judge.ts";
import { evaluateLowered, runBuilt } from "../../api/run.ts";
import { lower } from "../../api/source.ts";
import { sameOutput, sameWhenStripped } from "../../support/compare.ts";
import { CompileError, messageOf, UsageError } from "../../support/errors.ts";
import type { PoolOf } from "../../support/threads/pool.ts";
import { tasksIn } from "../../support/threads/tasks.ts";
import type { ProgramFault } from "./names.ts";
import type { TestRecord } from "./results.ts";

export const DEFAULT_SECONDS = 5;
const COMPILE_SECONDS = 60;
const WATCH_MILLISECONDS = 100;
/** How much more output than was expected is kept, for the results and for the model. */
const SPARE_CHARACTERS = 1000;

export interface TestLimits {
  readonly seconds: number;
  readonly steps?: number;
  /** For compiling Eso. The default is 60. */
  readonly compileSeconds?: number;
}

export interface GradeRequest {
  readonly code: string | Uint8Array;
  /** Whether `code` is Eso, to be compiled to `language`. */
  readonly eso: boolean;
  /** Make the edits of `esoc check --fix` first. */
  readonly fix?: boolean;
  readonly language: Language;
  readonly dialect: Dialect;
  readonly cases: Problem["cases"];
  readonly limits: TestLimits;
  /** Stop at the first test that fails. */
  readonly quick?: boolean;
  /** Ignore white space at the start of the output too, as the study's protocol does. */
  readonly stripped?: boolean;
  /** Shared memory, which holds 1 while the compiler runs. */
  readonly compiling?: Int32Array;
}

export interface Grade {
  /** That of the first test that failed, if one did. */
  readonly outcome: "solved" | ProgramFault;
  readonly tests: TestRecord[];
  /** The program that was graded, and the number of edits, if `fix` made any. */
  readonly code?: string;
  readonly fixes?: number;
  readonly compiled_bytes?: number;
  readonly diagnostics?: string;
}

type Case = Problem["cases"][number];
export type Ran = Pick<Outcome, "verdict" | "output" | "text" | "steps" | "error" | "diagnostic">;
type Prepared = Omit<Grade, "outcome" | "tests"> & { run(test: Case): Promise<Ran> };

/**
 * Grades on one of the pool's threads, and ends that thread if the compiler takes too long. The time that the
 * request waits for a thread does not count.
 */
export async function gradeInTime(pool: PoolOf<typeof GRADER>, request: GradeRequest): Promise<Grade> {
  const { compileSeconds = COMPILE_SECONDS } = request.limits;
  const compiling = new Int32Array(new SharedArrayBuffer(4));
  const overdue = new AbortController();
  let since = performance.now();
  const watch = setInterval(() => {
    if (Atomics.load(compiling, 0) === 0) since = performance.now();
    else if (performance.now() - since > compileSeconds * 1000) overdue.abort();
  }, WATCH_MILLISECONDS);
  try {
    return await pool.run("gradeProgram", { ...request, compiling }, overdue.signal);
  } catch (thrown) {
    if (!overdue.signal.aborted) throw thrown;
    return runTests(
      request,
      unbuilt("compile_error", `the program took over ${compileSeconds} seconds to compile`),
    );
  } finally {
    clearInterval(watch);
  }
}

/** Throws `UsageError` if the dialect cannot run, or be compiled to, the language. */
export async function gradeProgram(request: GradeRequest): Promise<Grade> {
  if (!request.eso) return runTests(request, native(request));
  request.compiling?.fill(1);
  const prepared = await (request.fix ? fixAndCompile : compile)(request);
  request.compiling?.fill(0);
  return runTests(request, prepared);
}

export async function runTests(request: GradeRequest, { run, ...built }: Prepared): Promise<Grade> {
  const tests: TestRecord[] = [];
  for (const test of request.cases) {
    const record = recordOf(test, await run(test), request.stripped);
    tests.push(record);
    if (request.quick && !record.passed) break;
  }
  const failed = tests.find(({ passed }) => !passed);
  return { outcome: failed ? faultOf(failed.error_type) : "solved", tests, ...built };
}

export function faultOf(verdict: Verdict): ProgramFault {
  return verdict === "ok" ? "wrong_output" : verdict;
}

export function native({ code, language, dialect, limits: { seconds, steps } }: GradeRequest): Prepared {
  const limits = { seconds, steps };
  return {
    run: (test) => interpret(code, { language, dialect, input: test.input, limits: limitsFor(test, limits) }),
  };
}

async function fixAndCompile(request: GradeRequest): Promise<Prepared> {
  // Whatever stops the mending stops the compiler too, and is graded there.
  const mended = await fix(request.code as string).catch(() => undefined);
  if (!mended?.fixed.length) return compile(request);
  const code = mended.text;
  return { ...(await compile({ ...request, code })), code, fixes: mended.fixed.length };
}

/** The source gets no way to import, so a model cannot read the user's files. */
async function compile({ code, language: target, dialect, limits }: GradeRequest): Promise<Prepared> {
  try {
    const lowered = await lower(code as string);
    const built = await buildLowered(lowered, { target, dialect });
    const run = async (test: Case): Promise<Ran> => {
      const options = {
        input: test.input,
        limits: limitsFor(test, { seconds: limits.seconds, steps: limits.steps }),
      };
      const ran = await runBuilt(lowered, built, options);
      if (passes(test, ran)) return ran;
      // A fault is the likeliest cause, and a build does not stop at every overflow.
      const { fault, diagnostic } = evaluateLowered(lowered, {
        ...options,
        limits: limitsFor(test, { seconds: Math.min(limits.seconds, 1) }),
      });
      return fault ? { ...ran, diagnostic } : ran;
    };
    const warnings = built.warnings.map(renderDiagnostic).join("\n\n");
    return { run, compiled_bytes: built.code.length, ...(warnings && { diagnostics: warnings }) };
  } catch (thrown) {
    if (thrown instanceof UsageError) throw thrown;
    return unbuilt(thrown instanceof CompileError ? "compile_error" : "internal_error", messageOf(thrown));
  }
}

export function unbuilt(verdict: Verdict, diagnostics: string): Prepared {
  const error = { message: diagnostics.split("\n", 1)[0] };
  return {
    diagnostics,
    run: async () => ({ verdict, output: new Uint8Array(0), text: "", steps: 0, error }),
  };
}

function passes(test: Case, { verdict, output }: Ran, stripped = false): boolean {
  return verdict === "ok" && (stripped ? sameWhenStripped : sameOutput)(test.output, output);
}

function recordOf(test: Case, ran: Ran, stripped?: boolean): TestRecord {
  return {
    input: test.input,
    expected_output: test.output,
    actual_output: ran.text.slice(0, test.output.length + SPARE_CHARACTERS),
    error_type: ran.verdict,
    stderr: explain(ran),
    passed: passes(test, ran, stripped),
    steps: ran.steps,
  };
}

function explain({ error, diagnostic }: Ran): string {
  if (diagnostic) return renderDiagnostic(diagnostic);
  if (error?.line === undefined) return error?.message ?? "";
  return `line ${error.line}, column ${error.column}: ${error.message}`;
}

export const GRADER = tasksIn("experiment/eval/grade", async () => ({ gradeProgram }));
