import { utf8Of } from "../../support/literal.ts";
import type { Submission } from "./progress.ts";
import type { SessionRecord } from "./record.ts";
import { RESULTS_FORMAT, RESULTS_VERSION, type ResultRow, type SubmissionResult } from "./results.ts";

type RunFacts = Partial<Pick<ResultRow, "ending" | "seconds" | "starts">>;

/** A session's results, with a row for every problem. */
export async function resultRows(record: SessionRecord, facts: RunFacts = {}): Promise<ResultRow[]> {
  await record.settle();
  const { progress, state } = record;
  const { esoc, agent, condition, language, dialect, repeat, dataset, problems } = state;
  const run = { esoc, agent, condition, language, dialect, repeat, dataset };
  return progress.attempts.map((attempt) => ({
    format: RESULTS_FORMAT,
    version: RESULTS_VERSION,
    ...run,
    ending: progress.available ? "running" : "finished",
    ...facts,
    problem_id: attempt.id,
    difficulty: problems[attempt.index].difficulty,
    solved: progress.statusOf(attempt) === "solved",
    status: progress.statusOf(attempt),
    submissions: attempt.submissions.map(submissionResult),
    refused_submissions: attempt.refused,
    local_runs: attempt.runs.size,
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
