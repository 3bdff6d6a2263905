/** An ablation's table. */
import { obtain } from "../../../ir/obtain.ts";
import type { Language } from "../../../runtime/types.ts";
import type { ResultRow } from "../harness/results.ts";
import { clusteredInterval, type Interval } from "../interval.ts";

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

export interface ConditionScore extends Score {
  readonly agent: string;
  readonly target: Language;
  readonly condition: string;
  readonly tiers: readonly (Score & { readonly tier: string })[];
}

/** In the order of the rows. */
export function summarize(rows: readonly ResultRow[]): ConditionScore[] {
  const cells = groups(rows, ({ agent, language, condition }) =>
    JSON.stringify([agent, language, condition]),
  );
  return cells.map((cell) => ({
    agent: cell[0].agent,
    target: cell[0].language,
    condition: cell[0].condition,
    ...scoreOf(cell),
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

export function groups<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const byKey = new Map<string, Item[]>();
  for (const item of items) obtain(byKey, keyOf(item), () => []).push(item);
  return [...byKey.values()];
}
