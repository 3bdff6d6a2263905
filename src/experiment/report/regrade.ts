/** Runs stored programs again, under our grading, and perhaps on other tests or in another dialect. */

import pMap from "p-map";
import { obtain } from "../../../ir/obtain.ts";
import type { Dialect } from "../../../runtime/types.ts";
import { chooseBackend } from "../../api/build.ts";
import type { Problem } from "../../api/dataset.ts";
import { chooseDialect } from "../../api/names.ts";
import { loadRunner } from "../../api/registry.ts";
import { UsageError } from "../../support/errors.ts";
import { jobsFor, type PoolOf, withPool } from "../../support/threads/pool.ts";
import { readDataset } from "../../tools/files/dataset.ts";
import type { Grade, GradeRequest, TestLimits } from "../eval/grade.ts";
import { GRADER, gradeInTime } from "../eval/grade.ts";
import { PROGRAM_FAULTS } from "../eval/names.ts";
import { isGraded, type Result } from "./result.ts";
import { failedTestOf } from "./rows.ts";

export interface RegradeOptions {
  /** The path of a dataset. The default is the tests that the results hold. */
  readonly dataset?: string;
  /** The default is each result's own. */
  readonly dialect?: Dialect;
  readonly limits?: Partial<TestLimits>;
  readonly jobs?: number;
  readonly onProgress?: (done: number, total: number) => void;
}

type Setting = Omit<GradeRequest, "code">;

/** What cannot be run as asked is left out, with a warning. Throws `UsageError` if that is everything. */
export async function regrade(
  results: readonly Result[],
  options: RegradeOptions,
  warn: (message: string) => void,
): Promise<Result[]> {
  const dataset = options.dataset === undefined ? undefined : readDataset(options.dataset);
  const problems = dataset && new Map(dataset.map((problem) => [problem.id.toLowerCase(), problem]));
  const dialect = options.dialect && chooseDialect(options.dialect);
  const jobs: { result: Result; setting: Setting }[] = [];
  const leftOut = new Map<string, Result[]>();
  for (const result of results) {
    try {
      jobs.push({ result, setting: await settingFor(result, problems, { ...options, dialect }) });
    } catch (thrown) {
      if (!(thrown instanceof UsageError)) throw thrown;
      obtain(leftOut, thrown.message, () => []).push(result);
    }
  }
  if (jobs.length === 0) throw new UsageError(`nothing can be regraded: ${[...leftOut.keys()].join("; ")}`);
  for (const [reason, { length, 0: first }] of leftOut) {
    warn(
      `${first.problem} at ${first.place}${length > 1 ? ` and ${length - 1} more are` : " is"} left out: ${reason}`,
    );
  }
  let done = 0;
  const width = jobsFor(options.jobs, jobs.length);
  // The compiler can be timed only off this thread.
  return withPool(GRADER, jobs.some(({ result }) => result.eso) ? Math.max(2, width) : width, (pool) =>
    pMap(
      jobs,
      async ({ result, setting }) => {
        const regraded = await regradeOne(result, setting, pool);
        options.onProgress?.(++done, jobs.length);
        return regraded;
      },
      { concurrency: width },
    ),
  );
}

async function settingFor(
  result: Result,
  problems: ReadonlyMap<string, Problem> | undefined,
  options: RegradeOptions,
): Promise<Setting> {
  const { eso, cell } = result;
  const { language } = cell;
  const dialect = options.dialect ?? cell.dialect;
  if (eso) await chooseBackend({ target: language, dialect });
  else await loadRunner(language, dialect);
  const cases = problems ? problems.get(result.problem.toLowerCase())?.cases : result.cases;
  if (!cases && problems) throw new UsageError(`${options.dataset} has no problem of that id`);
  if (!cases && cell.runner === "esoc ablate") {
    throw new UsageError("an ablation's results hold no tests, so they need --dataset");
  }
  const { seconds = result.limits.seconds, steps = result.limits.steps } = options.limits ?? {};
  return {
    eso,
    language,
    dialect,
    cases: cases ?? [],
    limits: { ...result.limits, seconds, steps },
    quick: true,
    stripped: cell.settings.protocol === "study",
  };
}

/** A run ends at the first program that passes, so any stored program that passes solves the problem. */
async function regradeOne(result: Result, setting: Setting, pool: PoolOf<typeof GRADER>): Promise<Result> {
  const before = result.outcome;
  let last: Grade | undefined;
  for (const code of isGraded(before) ? new Set(result.programs.toReversed()) : []) {
    const grade = await gradeInTime(pool, { ...setting, code });
    if (grade.outcome === "solved")
      return { ...result, before, outcome: "solved", programs: [code], failed: undefined };
    last ??= grade;
  }
  if (!last) return { ...result, before };
  const endedOnProgram = before === "solved" || PROGRAM_FAULTS.some((fault) => fault === before);
  return {
    ...result,
    before,
    outcome: endedOnProgram ? last.outcome : before,
    failed: failedTestOf(last.tests.at(-1)),
  };
}
