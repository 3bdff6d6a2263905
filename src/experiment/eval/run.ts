/** One model, regime and language over a dataset, from where the last run stopped. */

import pMap from "p-map";
import manifest from "../../../package.json" with { type: "json" };
import { chooseBackend } from "../../api/build.ts";
import type { Problem } from "../../api/dataset.ts";
import { chooseName } from "../../api/names.ts";
import { UsageError } from "../../support/errors.ts";
import { jobsFor, type PoolOf, withPool } from "../../support/threads/pool.ts";
import { settleRules } from "../harness/rules.ts";
import { totalTokens, totalUsage } from "../usage.ts";
import { Client, ServiceError } from "./client.ts";
import { extractProgram, type Written } from "./extract.ts";
import { GRADER, gradeInTime } from "./grade.ts";
import type { EvalEvent, EvalOptions, EvalSummary } from "./index.ts";
import { tierOf } from "./names.ts";
import { Prompts } from "./prompts.ts";
import { type Desk, solve } from "./regimes.ts";
import { type Attempt, EVAL_FORMAT, EVAL_VERSION, type EvalRow, type Reply, type Setup } from "./results.ts";
import { type Settings, settle } from "./settings.ts";
import { ShortPrompts } from "./short-prompts.ts";
import { Store } from "./store.ts";
import { subjectOf } from "./subject.ts";

/** So many in a row mean that the service is down, or that it will take none of our requests. */
const MAX_FAILURES_IN_A_ROW = 3;

interface Run {
  readonly settings: Settings;
  readonly setup: Setup;
  readonly written: Written;
  readonly prompts: Prompts;
  readonly client: Client;
  readonly store: Store;
  readonly emit: (event: EvalEvent) => void;
}

export async function runEval(options: EvalOptions): Promise<EvalSummary> {
  const settings = settle(options);
  const { regime, language, dialect, file } = settings;
  const written = regime === "eso" ? "eso" : language;
  if (written === "eso") await chooseBackend({ target: language, dialect });
  const prompts = new (settings.short ? ShortPrompts : Prompts)(
    subjectOf(written, language, dialect, settings.short),
  );
  const { problems, dataset } = await loadProblems(settings);
  const setup = setupOf(settings, dataset);
  const client = new Client(settings.service);
  const emit = options.onEvent ?? (() => {});
  const store = new Store(file, setup, (message) => emit({ type: "notice", message }));
  try {
    const outcomeOf = ({ id }: Problem): string | undefined => store.finished.get(id)?.outcome;
    // What failed before goes last, lest it fail again and keep the rest from their turn.
    const pending = [undefined, "service_error"].flatMap((outcome) =>
      problems.filter((problem) => outcomeOf(problem) === outcome),
    );
    const resumed = problems.length - pending.length;
    emit({ type: "start", file, total: problems.length, resumed });
    await solveAll(pending, { settings, setup, written, prompts, client, store, emit });
    const rows = problems.flatMap(({ id }) => store.finished.get(id) ?? []);
    return {
      file,
      total: problems.length,
      resumed,
      graded: rows.filter(({ outcome }) => outcome !== "service_error").length,
      solved: rows.filter(({ outcome }) => outcome === "solved").length,
      ...totalUsage(rows),
      tokens: totalTokens(rows),
      problems: rows.map(({ problem_id: id, outcome, attempts }) => ({ id, outcome, attempts })),
    };
  } finally {
    store.close();
  }
}

async function loadProblems(settings: Settings): Promise<{ problems: Problem[]; dataset: Setup["dataset"] }> {
  const { problems, dataset } = await settleRules({ dataset: settings.dataset });
  const tier = chooseName("difficulty", ["all", ...new Set(problems.map(tierOf))], settings.difficulty);
  const chosen = problems.filter((problem) => tier === "all" || tierOf(problem) === tier);
  return { problems: chosen.slice(0, settings.maxProblems), dataset };
}

function setupOf(settings: Settings, dataset: Setup["dataset"]): Setup {
  const { regime, model, language, dialect, service, limits } = settings;
  return {
    regime,
    model,
    language,
    dialect,
    dataset,
    settings: {
      model_id: service.modelId,
      max_attempts: settings.maxAttempts,
      max_tokens: service.maxTokens,
      temperature: service.temperature,
      reasoning_effort: service.reasoningEffort,
      timeout: limits.seconds,
      max_steps: limits.steps,
      compile_timeout: limits.compileSeconds,
      prompts: settings.short ? "short" : undefined,
      fix: settings.fix ? "on" : undefined,
    },
  };
}

/** After a failure, the jobs under way still end in order, so that no reply that was paid for is lost. */
async function solveAll(problems: readonly Problem[], run: Run): Promise<void> {
  const { jobs, regime } = run.settings;
  const stops: unknown[] = [];
  let failuresInARow = 0;
  const work = async (problem: Problem, pool: PoolOf<typeof GRADER>): Promise<void> => {
    const row = await solveOne(problem, run, pool);
    run.store.add(row);
    const { outcome, attempts, error } = row;
    run.emit({ type: "problem", id: problem.id, outcome, attempts, error });
    failuresInARow = outcome === "service_error" ? failuresInARow + 1 : 0;
    if (failuresInARow >= MAX_FAILURES_IN_A_ROW) {
      throw new UsageError(`the service failed on ${failuresInARow} problems in a row (${error})`);
    }
  };
  // With several jobs, grading stays off this thread, which has replies to take. So does Eso, to be timed.
  const threads = jobs === 1 && regime !== "eso" ? 1 : Math.max(2, Math.min(jobs, jobsFor(undefined)));
  await withPool(GRADER, threads, (pool) =>
    pMap(
      problems,
      async (problem) => {
        if (stops.length > 0) return;
        await work(problem, pool).catch((thrown) => {
          stops.push(thrown);
          run.client.stop(thrown);
        });
      },
      { concurrency: jobs },
    ),
  );
  if (stops.length > 0) throw stops[0];
}

async function solveOne(problem: Problem, run: Run, pool: PoolOf<typeof GRADER>): Promise<EvalRow> {
  const { written, prompts, client, store, emit } = run;
  const { regime, maxAttempts, language, dialect, limits, fix } = run.settings;
  const { id, cases } = problem;
  const replies: Reply[] = [];
  const desk: Desk = {
    regime,
    maxAttempts,
    prompts,
    async ask(attempt, role, prompt) {
      const reply = await store.replay(id, `${role} ${attempt}`, () => {
        emit({ type: "request", id, attempt, role });
        return client.ask(prompt, {
          onRetry: (message, seconds) => emit({ type: "retry", id, message, seconds }),
          onTraffic: (direction, text) => emit({ type: "traffic", id, direction, text }),
        });
      });
      replies.push(reply);
      return reply;
    },
    extract: (reply) => extractProgram(reply, written, dialect),
    grade: (code) =>
      gradeInTime(pool, { code, eso: written === "eso", fix, language, dialect, cases, limits }),
  };
  const attempts: Attempt[] = [];
  const error = await solve(problem, desk, attempts).catch((thrown) => {
    if (thrown instanceof ServiceError) return thrown.message;
    throw thrown;
  });
  const outcome = error === undefined ? attempts[attempts.length - 1].outcome : "service_error";
  const wentWithout =
    replies.length > 0 ? replies.some((reply) => reply.temperature_refused) : client.temperatureRefused;
  return {
    format: EVAL_FORMAT,
    version: EVAL_VERSION,
    esoc: manifest.version,
    timestamp: new Date().toISOString(),
    ...run.setup,
    problem_id: id,
    difficulty: tierOf(problem),
    solved: outcome === "solved",
    outcome,
    attempts: attempts.length,
    ...totalUsage(replies),
    tokens: totalTokens(replies),
    ...(wentWithout && { temperature_refused: true }),
    ...(error !== undefined && { error }),
    per_attempt: attempts,
  };
}
