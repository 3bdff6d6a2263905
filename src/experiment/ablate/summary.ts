/** An ablation's table. */

import type { Language } from "../../../runtime/types.ts";
import { groups } from "../groups.ts";
import type { ResultRow } from "../harness/results.ts";
import { clusteredInterval, type Interval } from "../interval.ts";
import { describeIsolation } from "../isolation.ts";
import { totalUsage, type Usage } from "../usage.ts";

/** Sums over all repeats. */
export interface Score {
  readonly solved: number;
  readonly total: number;
  /** At 95%, for the share that is solved. */
  readonly interval: Interval;
  readonly submissions: number;
  readonly refusedSubmissions: number;
  readonly localRuns: number;
}

export interface ConditionScore extends Score, Usage {
  readonly agent: string;
  readonly target: Language;
  readonly condition: string;
  /** Absent if there is no cap. */
  readonly maxRuns?: number;
  readonly isolation: string;
  readonly tiers: readonly (Score & { readonly tier: string })[];
}

/** In the order of the rows. */
export function summarize(rows: readonly ResultRow[]): ConditionScore[] {
  const cells = groups(rows, ({ agent, language, condition, rules, isolation }) =>
    JSON.stringify([agent, language, condition, rules?.max_runs, describeIsolation(isolation)]),
  );
  return cells.map((cell) => ({
    agent: cell[0].agent,
    target: cell[0].language,
    condition: cell[0].condition,
    maxRuns: cell[0].rules?.max_runs,
    isolation: describeIsolation(cell[0].isolation),
    ...scoreOf(cell),
    ...totalUsage(groups(cell, ({ repeat }) => `${repeat}`).map(([{ usage = {} }]) => usage)),
    tiers: groups(cell, tierOf).map((tier) => ({ tier: tierOf(tier[0]), ...scoreOf(tier) })),
  }));
}

function tierOf({ difficulty }: ResultRow): string {
  return difficulty ?? "other";
}

export function scoreOf(rows: readonly ResultRow[]): Score {
  const sum = (count: (row: ResultRow) => number): number =>
    rows.reduce((total, row) => total + count(row), 0);
  return {
    solved: sum(({ solved }) => Number(solved)),
    total: rows.length,
    interval: clusteredInterval(
      rows.map(({ solved, problem_id, repeat }) => ({ solved, problem: problem_id, run: `${repeat}` })),
    ),
    submissions: sum(({ submissions }) => submissions.length),
    refusedSubmissions: sum((row) => row.refused_submissions),
    localRuns: sum((row) => row.local_runs),
  };
}
