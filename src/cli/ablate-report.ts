import type { AblationReport, RunSummary } from "../experiment/ablate/ablate.ts";
import { type ConditionScore, groups, type Score } from "../experiment/ablate/summary.ts";
import { counted, grouped, table } from "../support/format.ts";

const HEADING = [
  "condition",
  "tier",
  "solved",
  "share",
  "95% interval",
  "submissions",
  "refused",
  "local runs",
];

export const ENDINGS: Readonly<Record<RunSummary["ending"], string>> = {
  finished: "finished",
  stopped: "stopped early",
  failed: "failed",
  timeout: "ran out of time",
  running: "still running",
};

export function renderAblation({ scores, runs }: AblationReport): string {
  const tables = groups(scores, ({ agent, target }) => `${target} ${agent}`).map(
    (group) =>
      table([[`${group[0].agent} on ${group[0].target}`]], "l") +
      table([HEADING, ...group.flatMap(rowsOf)], "llr"),
  );
  const endings = Object.entries(ENDINGS).flatMap(([ending, words]) => {
    const count = runs.filter((run) => run.ending === ending).length;
    return count > 0 ? `${count} ${words}` : [];
  });
  return `${tables.join("\n")}\n${counted(runs.length, "run")}: ${endings.join(", ")}\n`;
}

function rowsOf({ condition, tiers, ...all }: ConditionScore): string[][] {
  const byTier = tiers.length > 1 ? tiers.map(({ tier, ...score }) => ["", tier, ...cellsOf(score)]) : [];
  return [[condition, tiers.length > 1 ? "all" : tiers[0].tier, ...cellsOf(all)], ...byTier];
}

function cellsOf({ solved, total, interval, submissions, refusedSubmissions, localRuns }: Score): string[] {
  const percent = (share: number): string => (100 * share).toFixed(1);
  return [
    `${solved}/${total}`,
    `${percent(solved / total)}%`,
    `${percent(interval.low)}-${percent(interval.high)}%`,
    ...[submissions, refusedSubmissions, localRuns].map(grouped),
  ];
}
