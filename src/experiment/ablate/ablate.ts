/** Runs agents over conditions, targets and repeats. Calling it again goes on where it stopped. */

import { availableParallelism } from "node:os";
import { join } from "node:path";
import pMap from "p-map";
import { chooseDialect } from "../../api/names.ts";
import { checkCount } from "../../support/errors.ts";
import { takeLock } from "../../support/processes/lock.ts";
import { jobsFor, withPool } from "../../support/threads/pool.ts";
import type { ResultRow } from "../harness/results.ts";
import { settleRules } from "../harness/rules.ts";
import { PROGRAM_RUNNER } from "../harness/run-program.ts";
import { claimFolder, pathsOf } from "./folder.ts";
import {
  type Agent,
  DEFAULT_OUT,
  planRuns,
  planTasks,
  type Run,
  runSeconds,
  type TaskOptions,
} from "./plan.ts";
import { checkResumable, completeRun, type RunContext } from "./run.ts";
import { type ConditionScore, scoreOf, summarize } from "./summary.ts";

export interface AblateOptions extends TaskOptions {
  readonly agents: readonly Agent[];
  readonly repeats?: number;
  /** How often to start an agent again that exits with problems left. The default is 0. */
  readonly restarts?: number;
  /** Runs at once. The default is one a core. */
  readonly jobs?: number;
  /** Called when an agent starts on a run, and with the result when that run ends. */
  readonly onProgress?: (run: string, result: RunSummary | undefined, done: number, total: number) => void;
}

export interface RunSummary {
  readonly name: string;
  readonly ending: ResultRow["ending"];
  readonly solved: number;
  readonly total: number;
  readonly submissions: number;
  readonly seconds: number;
  /** The paths of its results, and of what the agent printed. */
  readonly results: string;
  readonly log: string;
}

export interface AblationReport {
  readonly scores: readonly ConditionScore[];
  readonly runs: readonly RunSummary[];
}

export async function ablate(options: AblateOptions): Promise<AblationReport> {
  const { out = DEFAULT_OUT, restarts = 0 } = options;
  const runs = planRuns(await planTasks(options), options.agents, options.repeats);
  checkCount("the number of restarts", restarts, 0);
  const [jobs, seconds] = [jobsFor(options.jobs), runSeconds(options)];
  const rules = await settleRules(options);
  const release = takeLock(join(out, ".ablation.lock"), out);
  try {
    const { dataset, maxRuns, testSeconds: testTimeout } = rules;
    const dialect = chooseDialect(options.dialect);
    claimFolder(out, { dialect, dataset, timeout: seconds, testTimeout, maxRuns });
    for (const run of runs) checkResumable(run, out);
    // With more than one, programs run off this thread, which keeps the agents' time.
    return await withPool(PROGRAM_RUNNER, Math.max(2, Math.min(jobs, availableParallelism())), (pool) => {
      const runProgram: RunContext["runProgram"] = (run) => pool.run("runProgram", run);
      return completeAll(runs, jobs, { out, rules, seconds, restarts, runProgram }, options);
    });
  } finally {
    release();
  }
}

/** After a failure every agent is stopped before it is thrown, so that none outlives its grader. */
async function completeAll(
  runs: readonly Run[],
  jobs: number,
  context: Omit<RunContext, "signal">,
  { onProgress }: AblateOptions,
): Promise<AblationReport> {
  const failure = new AbortController();
  const { signal } = failure;
  let done = 0;
  const results = await pMap(
    runs,
    async (run) => {
      try {
        signal.throwIfAborted();
        let started = false;
        const rows = await completeRun(run, { ...context, signal }, () => {
          started = true;
          onProgress?.(run.name, undefined, done, runs.length);
        });
        done++;
        if (started) onProgress?.(run.name, summaryOf(run, rows, context.out), done, runs.length);
        return rows.map(withoutPrograms);
      } catch (thrown) {
        failure.abort(thrown);
        return [];
      }
    },
    { concurrency: jobs },
  );
  signal.throwIfAborted();
  return {
    scores: summarize(results.flat()),
    runs: runs.map((run, index) => summaryOf(run, results[index], context.out)),
  };
}

function summaryOf({ name }: Run, rows: readonly ResultRow[], out: string): RunSummary {
  const [{ ending, seconds = 0 }] = rows;
  const { results, log } = pathsOf(out, name);
  const { solved, total, submissions } = scoreOf(rows);
  return { name, ending, solved, total, submissions, seconds, results, log };
}

/** All the programs of a large ablation would not fit in memory. */
function withoutPrograms(row: ResultRow): ResultRow {
  const submissions = row.submissions.map(({ passed, total, outcomes }) => ({
    passed,
    total,
    outcomes,
    program: "",
  }));
  return { ...row, submissions };
}
