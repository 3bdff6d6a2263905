/** The report as CSV (RFC 4180). The columns are the same whatever the results hold. */
import type { Report } from "./index.ts";
import { everyProblem } from "./layout.ts";
import { OUTCOMES } from "./result.ts";
import type { Group, ProblemResult, Score } from "./summary.ts";
import { clipped } from "./words.ts";

type Row = Record<string, string | number | undefined>;

/** Excel spills a cell of over 32,767 characters into the next row. */
const MAX_CELL_CHARACTERS = 32_000;

export function renderCsv(report: Report, listProblems: boolean): string {
  const rows = listProblems
    ? everyProblem(report).map(({ group, problem }) => ({
        ...labelOf(group),
        ...problemRow(problem),
        ...lastColumns(group, problem),
      }))
    : report.groups.flatMap((group) =>
        [{ ...group, tier: "all" }, ...group.tiers].map((score) => ({
          ...labelOf(group),
          tier: score.tier,
          ...scoreRow(score),
          ...lastColumns(group, score),
        })),
      );
  return [Object.keys(rows[0]), ...rows.map(Object.values)]
    .map((row) => `${row.map(cellOf).join(",")}\r\n`)
    .join("");
}

function labelOf(group: Group): Row {
  const columns = ["model", "method", "language", "runner", "dialect", "dataset", "settings"] as const;
  return Object.fromEntries(columns.map((name) => [name, group[name]]));
}

function lastColumns({ isolation, rules, flagged }: Group, { cost }: Score | ProblemResult): Row {
  const { protocol, submissions, max_runs } = rules ?? {};
  return { cost, isolation, protocol, submissions, max_runs, flagged_runs: flagged.length };
}

function scoreRow({ solved, graded, accuracy, interval, errors, solvedBefore, tokens }: Score): Row {
  const share = (value: number): number | undefined =>
    accuracy === null ? undefined : Number(value.toFixed(4));
  return {
    solved,
    graded,
    accuracy: share(accuracy ?? 0),
    low: share(interval.low),
    high: share(interval.high),
    ...Object.fromEntries(
      OUTCOMES.filter((kind) => kind !== "solved").map((kind) => [kind, errors[kind] ?? 0]),
    ),
    prompt_tokens: tokens?.prompt,
    completion_tokens: tokens?.completion,
    solved_before: solvedBefore,
  };
}

function problemRow(problem: ProblemResult): Row {
  const { id, tier, outcome, before, attempts, tokens, place, error, failed, program } = problem;
  return {
    tier,
    problem_id: id,
    solved: Number(outcome === "solved"),
    outcome,
    outcome_before: before,
    attempts,
    prompt_tokens: tokens?.prompt,
    completion_tokens: tokens?.completion,
    place,
    error: error ?? failed?.message,
    program,
  };
}

/** A spreadsheet takes a cell that starts with one of `= + - @` for a formula, and most Brainfuck does. */
function cellOf(value: Row[string]): string {
  if (typeof value !== "string") return `${value ?? ""}`;
  const text = clipped(value, MAX_CELL_CHARACTERS).replaceAll("\0", "\ufffd");
  const inert = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/.test(text) ? `'${text}` : text;
  return /^[\w./:-]*$/.test(inert) ? inert : `"${inert.replaceAll('"', '""')}"`;
}
