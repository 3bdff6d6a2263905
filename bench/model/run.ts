/** Asks the model for every problem in each condition, with the prompts and the loop of `esoc eval --short`. */
import { join } from "node:path";
import pMap from "p-map";
import type { Problem } from "../../src/api/dataset.ts";
import { generateCases } from "../../src/experiment/cases/index.ts";
import { Client, ServiceError } from "../../src/experiment/eval/client.ts";
import { GRADER, type Grade } from "../../src/experiment/eval/grade.ts";
import { messagesOf, type Prompt } from "../../src/experiment/eval/prompts.ts";
import { type Desk, solve } from "../../src/experiment/eval/regimes.ts";
import type { Attempt, Reply } from "../../src/experiment/eval/results.ts";
import { settle } from "../../src/experiment/eval/settings.ts";
import { ShortPrompts } from "../../src/experiment/eval/short-prompts.ts";
import { totalTokens } from "../../src/experiment/usage.ts";
import { UsageError } from "../../src/support/errors.ts";
import { writeAtomically } from "../../src/support/files/write.ts";
import { takeLock } from "../../src/support/processes/lock.ts";
import { withPool } from "../../src/support/threads/pool.ts";
import { type Condition, type ConditionName, openCondition } from "./conditions.ts";
import type { Result, Sampling } from "./record.ts";
import { Replies } from "./replies.ts";

const CASES = { seed: 1, count: 26 };
/** Feedback comes from these first cases. The others find out a program that was fitted to them. */
const SHOWN_CASES = 6;
/** A slow server has many requests in hand at once. */
const REQUEST_SECONDS = 7200;

export interface RunOptions extends Sampling {
  readonly baseUrl: string;
  readonly conditions: readonly ConditionName[];
  readonly ids: readonly string[];
  readonly jobs: number;
  /** For the replies, and each condition's attempts in full. */
  readonly out: string;
  readonly onResult?: (result: Result) => void;
}

type Ask = (prompt: Prompt, attempt: number) => Promise<Reply>;

/** Throws `UsageError`, also if the server fails. */
export async function runModel(options: RunOptions): Promise<Result[]> {
  const { out, jobs } = options;
  const problems = (await generateCases({ ...CASES, ids: options.ids })).problems.map(
    ({ input_output_examples: cases, ...problem }) => ({ ...problem, cases }),
  );
  const release = takeLock(join(out, ".lock"), out);
  try {
    const replies = new Replies(join(out, "replies.jsonl"));
    const results: Result[] = [];
    for (const name of options.conditions) {
      const ask = asker(options, replies);
      const rows = await withPool(GRADER, 2, async (pool) => {
        const condition = oneAtATime(await openCondition(name, pool));
        const work = async (problem: Problem): Promise<Result & { tries: Attempt[] }> => {
          const row = { condition: name, ...(await solveOne(problem, condition, ask, options.attempts)) };
          options.onResult?.(row);
          return row;
        };
        return pMap(problems, work, { concurrency: jobs });
      });
      writeAtomically(join(out, `${name}.jsonl`), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
      results.push(...rows.map(({ tries: _, ...result }) => result));
    }
    return results;
  } finally {
    release();
  }
}

function asker({ model, baseUrl, jobs, maxTokens, temperature }: RunOptions, replies: Replies): Ask {
  const env = {
    OPENROUTER_API_KEY: process.env.OPENROUTER_API_KEY,
    OPENROUTER_TEMPERATURE: `${temperature}`,
  };
  const settled = settle({ model, baseUrl, jobs, language: "brainfuck", regime: "eso", env }).service;
  const client = new Client({ ...settled, maxTokens, seconds: REQUEST_SECONDS });
  return (prompt, attempt) =>
    replies.to([model, maxTokens, temperature, attempt, messagesOf(prompt)], async () => {
      return client.ask(prompt, { onRetry() {}, onTraffic() {} }).catch((thrown) => {
        if (!(thrown instanceof ServiceError)) throw thrown;
        throw new UsageError(`the server failed (${thrown.message}); run the same command to resume`);
      });
    });
}

/** Grading leaves the other cores to the model. */
function oneAtATime(condition: Condition): Condition {
  let last: Promise<unknown> = Promise.resolve();
  const grade = (code: string, cases: Problem["cases"]): Promise<Grade> => {
    const graded = last.then(() => condition.grade(code, cases));
    last = graded;
    return graded;
  };
  return { ...condition, grade };
}

async function solveOne(
  problem: Problem,
  { subject, extract, grade }: Condition,
  ask: Ask,
  maxAttempts: number,
): Promise<Omit<Result, "condition"> & { tries: Attempt[] }> {
  const desk: Desk = {
    regime: "self_scaffolding",
    maxAttempts,
    prompts: new ShortPrompts(subject),
    ask: (attempt, _, prompt) => ask(prompt, attempt),
    extract,
    grade: (code) => grade(code, problem.cases.slice(0, SHOWN_CASES)),
  };
  const tries: Attempt[] = [];
  await solve(problem, desk, tries);
  const { outcome, code, fixes } = tries[tries.length - 1];
  return {
    problem: problem.id,
    solved:
      outcome === "solved" && (await grade(code, problem.cases.slice(SHOWN_CASES))).outcome === "solved",
    outcomes: tries.map(({ outcome }) => outcome),
    tokens: totalTokens(tries.flatMap(({ calls }) => calls)),
    fixes,
    code,
    tries,
  };
}
