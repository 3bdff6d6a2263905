import type { AblationReport, RunSummary } from "../experiment/ablate/ablate.ts";
import type { ConditionScore, Score } from "../experiment/ablate/summary.ts";
import { groups } from "../experiment/groups.ts";
import { describeUsage } from "../experiment/report/words.ts";
import { totalUsage } from "../experiment/usage.ts";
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
  const isSweep = scores.some(({ maxRuns }) => maxRuns !== scores[0].maxRuns);
  const tables = groups(scores, titleOf).map(
    (group) =>
      table([[titleOf(group[0])]], "l") +
      table([HEADING, ...group.flatMap((score) => rowsOf(score, isSweep))], "llr"),
  );
  const used = describeUsage(totalUsage(runs));
  const endings = Object.entries(ENDINGS).flatMap(([ending, words]) => {
    const count = runs.filter((run) => run.ending === ending).length;
    return count > 0 ? `${count} ${words}` : [];
  });
  return `${tables.join("\n")}\n${counted(runs.length, "run")}: ${endings.join(", ")}\n${used && `tokens: ${used}\n`}`;
}

function titleOf({ agent, target, isolation }: ConditionScore): string {
  return `${agent} on ${target} (${isolation})`;
}

function rowsOf({ condition, maxRuns, tiers, ...all }: ConditionScore, isSweep: boolean): string[][] {
  const label = isSweep ? `${condition}, ${maxRuns === undefined ? "no cap" : `cap ${maxRuns}`}` : condition;
  const byTier = tiers.length > 1 ? tiers.map(({ tier, ...score }) => ["", tier, ...cellsOf(score)]) : [];
  return [[label, tiers.length > 1 ? "all" : tiers[0].tier, ...cellsOf(all)], ...byTier];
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
