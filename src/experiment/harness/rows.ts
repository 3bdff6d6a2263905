import { utf8Of } from "../../support/literal.ts";
import type { Submission } from "./progress.ts";
import type { SessionRecord } from "./record.ts";
import { RESULTS_FORMAT, RESULTS_VERSION, type ResultRow, type SubmissionResult } from "./results.ts";

interface RunFacts extends Partial<Pick<ResultRow, "ending" | "seconds" | "starts" | "isolation" | "usage">> {
  readonly timeout?: number;
}

/** A session's results, with a row for every problem. */
export async function resultRows(
  record: SessionRecord,
  { timeout, ...facts }: RunFacts = {},
): Promise<ResultRow[]> {
  await record.settle();
  const { progress, state } = record;
  const { esoc, agent, condition, language, dialect, repeat, dataset, problems } = state;
  const rules = {
    protocol: state.protocol,
    submissions: state.maxSubmissions,
    max_runs: state.maxRuns,
    test_timeout: state.testSeconds,
    timeout,
    per_problem: state.perProblem,
  };
  const run = {
    esoc,
    agent,
    condition,
    language,
    dialect,
    repeat,
    dataset,
    rules,
    isolation: state.isolation,
  };
  return progress.attempts.map((attempt) => ({
    format: RESULTS_FORMAT,
    version: RESULTS_VERSION,
    ...run,
    ending: progress.available ? "running" : "finished",
    ...facts,
    ...(progress.signs.size > 0 && { generator_signs: [...progress.signs] }),
    problem_id: attempt.id,
    difficulty: problems[attempt.index].difficulty,
    solved: progress.statusOf(attempt) === "solved",
    status: progress.statusOf(attempt),
    submissions: attempt.submissions.map(submissionResult),
    refused_submissions: attempt.refused,
    local_runs: attempt.runs,
  }));
}

export function resultsText(rows: readonly ResultRow[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

function submissionResult({ programBase64, outcomes = [] }: Submission): SubmissionResult {
  const bytes = Buffer.from(programBase64, "base64");
  return {
    passed: outcomes.filter((outcome) => outcome === "passed").length,
    total: outcomes.length,
    outcomes: [...outcomes],
    program: bytes.toString(),
    ...(utf8Of(bytes) === undefined && { programBase64 }),
  };
}
