/** Runs agents over conditions, targets and repeats. Calling it again goes on where it stopped. */

import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import pMap from "p-map";
import { chooseFamily } from "../../api/names.ts";
import { checkCount, UsageError } from "../../support/errors.ts";
import { takeLock } from "../../support/processes/lock.ts";
import { jobsFor, withPool } from "../../support/threads/pool.ts";
import { defaultStateFolder } from "../harness/locate.ts";
import type { ResultRow } from "../harness/results.ts";
import { settleRules } from "../harness/rules.ts";
import { PROGRAM_RUNNER } from "../harness/run-program.ts";
import { JOURNAL_FILE, STATE_FILE } from "../harness/state.ts";
import { dialectFor } from "../harness/study.ts";
import { NO_SANDBOX, openSandbox, type Sandbox } from "../sandbox/sandbox.ts";
import type { Usage } from "../usage.ts";
import { filesOf } from "./command.ts";
import { claimFolder, pathsOf, readSettings, SETTINGS_FILE } from "./folder.ts";
import {
  type Agent,
  capsOf,
  DEFAULT_OUT,
  onlyCap,
  planRuns,
  planTasks,
  type Run,
  runSeconds,
  storedCap,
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
  /** `false` lets agents see all that you can, the tests too. */
  readonly sandbox?: boolean;
  /** More files and folders that agents may read in the sandbox. */
  readonly share?: readonly string[];
  /** Called when an agent starts on a run, and with the result when that run ends. */
  readonly onProgress?: (run: string, result: RunSummary | undefined, done: number, total: number) => void;
}

export interface RunSummary extends Usage {
  readonly name: string;
  readonly ending: ResultRow["ending"];
  readonly solved: number;
  readonly total: number;
  readonly submissions: number;
  readonly seconds: number;
  /** In the `direct` condition. */
  readonly generatorSigns: readonly string[];
  /** The paths of its results, of what the agent printed, and of its trajectory. */
  readonly results: string;
  readonly log: string;
  readonly trajectory: string;
}

export interface AblationReport {
  readonly scores: readonly ConditionScore[];
  readonly runs: readonly RunSummary[];
}

export async function ablate(options: AblateOptions): Promise<AblationReport> {
  const { out = DEFAULT_OUT, restarts = 0 } = options;
  const plainCap = plainCapIn(out, options);
  const runs = planRuns(await planTasks(options, plainCap), options.agents, options.repeats);
  checkCount("the number of restarts", restarts, 0);
  const [jobs, seconds] = [jobsFor(options.jobs), runSeconds(options)];
  const rules = await settleRules({ ...options, maxRuns: undefined });
  const sandboxes = await openSandboxes(out, options);
  const release = takeLock(join(out, ".ablation.lock"), out);
  try {
    const { dataset, protocol, maxSubmissions: submissions, testSeconds: testTimeout } = rules;
    const dialect = chooseFamily(dialectFor(options));
    const cap = plainCap === null ? { sweep: true as const } : { maxRuns: storedCap(plainCap) };
    claimFolder(out, { dialect, dataset, timeout: seconds, testTimeout, protocol, submissions, ...cap });
    for (const run of runs) checkResumable(run, out);
    // With more than one, programs run off this thread, which keeps the agents' time.
    return await withPool(PROGRAM_RUNNER, Math.max(2, Math.min(jobs, availableParallelism())), (pool) => {
      const runProgram: RunContext["runProgram"] = (run) => pool.run("runProgram", run);
      return completeAll(runs, jobs, { out, rules, seconds, restarts, runProgram }, sandboxes, options);
    });
  } finally {
    release();
  }
}

/**
 * The cap of the runs that have none in their names. Caps can be added to a folder's own. A command that lacks
 * that one has more likely forgotten it, and so gets a cap that the folder will refuse.
 */
function plainCapIn(out: string, options: AblateOptions): number | null {
  const settings = readSettings(out);
  if (!settings) return onlyCap(options);
  if (settings.sweep) return null;
  const caps = capsOf(options);
  return caps.find((cap) => storedCap(cap) === settings.maxRuns) ?? caps[0];
}

/** By command, since each needs its own programs. */
async function openSandboxes(out: string, options: AblateOptions): Promise<Map<string, Sandbox>> {
  const { agents, sandbox = true, share = [], dataset = [], statements = [] } = options;
  if (!sandbox && share.length > 0) throw new UsageError("--share has no use with --no-sandbox");
  const secrets = [out, defaultStateFolder(), dataset, statements].flat();
  const isSecret = (folder: string): boolean =>
    existsSync(join(folder, SETTINGS_FILE)) ||
    [STATE_FILE, JOURNAL_FILE].every((name) => existsSync(join(folder, name)));
  const sandboxes = new Map<string, Sandbox>();
  for (const { command } of agents) {
    sandboxes.set(
      command,
      sandbox
        ? await openSandbox({ command, files: filesOf(command), share, secrets, isSecret })
        : NO_SANDBOX,
    );
  }
  return sandboxes;
}

/** After a failure every agent is stopped before it is thrown, so that none outlives its grader. */
async function completeAll(
  runs: readonly Run[],
  jobs: number,
  context: Omit<RunContext, "signal" | "sandbox">,
  sandboxes: ReadonlyMap<string, Sandbox>,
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
        const sandbox = sandboxes.get(run.agent.command) as Sandbox;
        const rows = await completeRun(run, { ...context, signal, sandbox }, () => {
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
  const [{ ending, seconds = 0, usage, generator_signs: generatorSigns = [] }] = rows;
  const { results, log, trajectory } = pathsOf(out, name);
  const { solved, total, submissions } = scoreOf(rows);
  return {
    name,
    ending,
    solved,
    total,
    submissions,
    seconds,
    ...usage,
    generatorSigns,
    results,
    log,
    trajectory,
  };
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
