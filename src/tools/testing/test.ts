/** `esoc test`: finds programs and their cases, and runs each on each target asked for. */

import pMap from "p-map";
import { TARGETS, type Target } from "../../../backends/backend.ts";
import type { Diagnostic } from "../../../frontend/diagnostic.ts";
import { chooseBackend } from "../../api/build.ts";
import { casesIn, type TestCase } from "../../api/cases.ts";
import type { Problem } from "../../api/dataset.ts";
import { checkIo } from "../../api/interpret.ts";
import { type CaseResult, judge, limitsFor } from "../../api/judge.ts";
import {
  chooseDialect,
  chooseName,
  extensionOf,
  stemOf,
  targetOfDialect,
  targetOfFile,
} from "../../api/names.ts";
import { kindOfFile, type ProgramKind } from "../../api/program-file.ts";
import { loadRunner } from "../../api/registry.ts";
import { CompileError, messageOf, UsageError } from "../../support/errors.ts";
import { findFiles } from "../../support/files/find.ts";
import { readBytes } from "../../support/files/read.ts";
import { jobsFor, type PoolOf, withPool } from "../../support/threads/pool.ts";
import { tasksIn } from "../../support/threads/tasks.ts";
import { readDataset } from "../files/dataset.ts";
import { readSource } from "../files/source.ts";
import { caseBeside, type SavedCase } from "./beside.ts";
import { runOutside } from "./outside-interpreter.ts";
import type { TestRequest, TestSettings } from "./test-program.ts";

const TESTER = tasksIn("tools/testing/test-program", () => import("./test-program.ts"));

type Place = Target | "evaluator";

export interface TestOptions extends TestSettings {
  /** The default is the evaluator for Eso, and its own language for an esolang file. */
  readonly target?: Target | "evaluator" | "all";
  /** A file, or its problems. A program is tested on the problem whose id is the file's name. */
  readonly dataset?: string | readonly Problem[];
  /** The command of an outside interpreter, in which `{}` stands for the program's file. */
  readonly against?: string;
  /** How many programs to test at once. */
  readonly jobs?: number;
  readonly onProgress?: (result: ProgramResult, done: number, total: number) => void;
}

/** One file on one target. */
export interface ProgramResult {
  readonly file: string;
  readonly target: Target | "evaluator";
  readonly passed: boolean;
  /** Why no case could be run, such as the diagnostics of a file that does not compile. */
  readonly error?: string;
  readonly bytes?: number;
  readonly cases: readonly CaseResult[];
  readonly warnings: readonly Diagnostic[];
}

export interface TestReport {
  /** Counts of `results`. */
  readonly passed: number;
  readonly failed: number;
  readonly results: readonly ProgramResult[];
  /** Files that have no cases, and targets that the dialect lacks. */
  readonly skipped: readonly { readonly name: string; readonly reason: string }[];
  /** The ids of the dataset's problems for which there was no program. */
  readonly unmatched: readonly string[];
}

/** A test to run, or the error that stands in its place. */
interface Job extends TestRequest {
  readonly cases: readonly SavedCase[];
  readonly error?: string;
}

/** Throws `UsageError` for wrong options, or if there is nothing to test. A failing program is a result. */
export async function test(
  paths: string | readonly string[],
  options: TestOptions = {},
): Promise<TestReport> {
  const { target: _, dataset, against, jobs, onProgress, ...settings } = options;
  checkIo(settings);
  const chosen = options.target && chooseName("target", ["evaluator", ...TARGETS, "all"], options.target);
  if (against !== undefined && (chosen === "all" || chosen === "evaluator")) {
    throw new UsageError(`an outside interpreter runs one language, so the target cannot be ${chosen}`);
  }
  const problems = typeof dataset === "string" ? readDataset(dataset) : dataset;
  const byName = problems && new Map(problems.map((problem) => [problem.id.toLowerCase(), problem]));
  const files = findFiles([paths].flat(), (path) => extensionOf(path) === ".eso" || !!targetOfFile(path));
  if (files.length === 0) throw new UsageError(`there is no program in ${[paths].flat().join(", ")}`);
  const skipped: TestReport["skipped"][number][] = [];
  const hasEso = files.some((file) => !targetOfFile(file));
  const esoPlaces = hasEso
    ? await placesFor(chosen ?? targetOfDialect(settings.dialect), settings, skipped)
    : [];

  const work = files.flatMap((file): Job[] => {
    const { language, dialect } = kindOf(file, chosen, settings);
    const skip = (reason: string): Job[] => {
      skipped.push({ name: file, reason });
      return [];
    };
    if (language && chosen && chosen !== "all" && chosen !== language) return skip(`it is ${language}`);
    const { cases, error } = casesOf(file, byName);
    if (!error && cases.length === 0)
      return skip(byName ? `no problem has the id ${stemOf(file)}` : "it has no cases");
    const buildOnly = against !== undefined;
    return (language ? [language] : esoPlaces).map((target) => ({
      file,
      target,
      cases,
      settings: { ...settings, dialect: settings.dialect ?? dialect },
      buildOnly,
      error,
    }));
  });
  if (work.length === 0) throw nothingToTest(skipped, byName !== undefined);
  await checkJobs(work);

  let done = 0;
  const width = jobsFor(jobs, against === undefined ? work.length : undefined);
  const results = await withPool(TESTER, jobsFor(jobs, work.length), (pool) =>
    pMap(
      work,
      async (job) => {
        const result = await runJob(job, pool, against);
        onProgress?.(result, ++done, work.length);
        return result;
      },
      { concurrency: width },
    ),
  );
  const names = new Set(work.map(({ file }) => stemOf(file).toLowerCase()));
  const unmatched = (problems ?? []).map(({ id }) => id).filter((id) => !names.has(id.toLowerCase()));
  const passed = results.filter((result) => result.passed).length;
  return { passed, failed: results.length - passed, results, skipped, unmatched };
}

/** A `.bf` file is what the options say, if they do. */
function kindOf(
  file: string,
  chosen: TestOptions["target"],
  { dialect }: TestSettings,
): Partial<ProgramKind> {
  if (extensionOf(file) === ".bf" && chosen === "brainfuck") return { language: chosen };
  if (extensionOf(file) === ".bf" && targetOfDialect(dialect) === "befunge98")
    return { language: "befunge98" };
  return kindOfFile(file, () => readBytes(file)) ?? {};
}

async function placesFor(
  chosen: TestOptions["target"],
  settings: TestSettings,
  skipped: TestReport["skipped"][number][],
): Promise<Place[]> {
  if (chosen === undefined || chosen === "evaluator") return ["evaluator"];
  const sole = targetOfDialect(settings.dialect);
  const places: Place[] = chosen === "all" ? ["evaluator"] : [];
  for (const target of chosen === "all" ? (sole ? [sole] : TARGETS) : [chosen]) {
    try {
      await chooseBackend({ ...settings, target });
      await loadRunner(target, chooseDialect(settings.dialect, target));
      places.push(target);
    } catch (thrown) {
      // The first target has the dialect, so a refusal there is of the options themselves.
      if (!(thrown instanceof UsageError) || places.length <= 1) throw thrown;
      skipped.push({ name: target, reason: thrown.message });
    }
  }
  return places;
}

/** The dataset's cases; or the file's own, and that of `NAME.in` and `NAME.out` beside it. */
function casesOf(file: string, byName?: ReadonlyMap<string, Problem>): Pick<Job, "cases" | "error"> {
  if (byName) return { cases: byName.get(stemOf(file).toLowerCase())?.cases ?? [] };
  try {
    const cases: TestCase[] = targetOfFile(file) ? [] : casesIn(readSource(file));
    const beside = caseBeside(file);
    return { cases: beside ? [...cases, beside] : cases };
  } catch (thrown) {
    return { cases: [], error: messageOf(thrown) };
  }
}

function nothingToTest(skipped: TestReport["skipped"], hasDataset: boolean): UsageError {
  const reasons = skipped.slice(0, 3).map(({ name, reason }) => `\n  ${name}: ${reason}`);
  const hint = hasDataset
    ? "name each file after its problem's id"
    : 'write cases as `// test: "INPUT" => "OUTPUT"`, put NAME.in and NAME.out beside the file, or give a dataset';
  return new UsageError(`there is nothing to test${reasons.join("")}\nhint: ${hint}`);
}

async function checkJobs(work: readonly Job[]): Promise<void> {
  const places = new Set(work.map((job) => job.target));
  if (!work[0].buildOnly) {
    for (const { target, settings } of work) {
      if (target !== "evaluator") await loadRunner(target, chooseDialect(settings.dialect, target));
    }
  } else if (places.has("evaluator") || places.size > 1) {
    throw new UsageError("say with a target which language the outside interpreter runs");
  }
}

async function runJob(
  job: Job,
  pool: PoolOf<typeof TESTER>,
  against: string | undefined,
): Promise<ProgramResult> {
  const { file, target, cases, settings } = job;
  const failure = (error: string): ProgramResult => ({
    file,
    target,
    passed: false,
    error,
    cases: [],
    warnings: [],
  });
  if (job.error !== undefined) return failure(job.error);
  const tested = await pool.run("testProgram", job).catch((thrown) => {
    const known = thrown instanceof CompileError || thrown instanceof UsageError;
    return known ? thrown.message : `internal error: ${messageOf(thrown)}`;
  });
  if (typeof tested === "string") return failure(tested);
  const { bytes, results, programs, warnings } = tested;
  for (const [index, program] of programs.entries()) {
    const options = {
      language: target as Target,
      input: cases[index].input,
      limits: limitsFor(cases[index], settings.limits),
    };
    results.push(judge(cases[index], await runOutside(against as string, program, options)));
  }
  for (const [index, { withLineFeeds, doubt }] of cases.entries()) {
    const result = results[index];
    if (result.passed) continue;
    if (doubt) results[index] = { ...result, message: `${result.message} (${doubt})` };
    if (withLineFeeds) {
      results[index] = (await runJob({ ...job, cases: [withLineFeeds] }, pool, against)).cases[0] ?? result;
    }
  }
  return { file, target, passed: results.every((result) => result.passed), bytes, cases: results, warnings };
}
