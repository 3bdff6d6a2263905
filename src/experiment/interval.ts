/** 95% confidence intervals for a share of solved problems, and for the difference of two. */
import { groups } from "./groups.ts";

/** Shares, from 0 to 1. */
export interface Interval {
  readonly low: number;
  readonly high: number;
}

const Z_95 = 1.959963984540054;

/** Wilson's score interval. It stays sound at 0 and at `trials`, and takes fractions. */
export function wilson(successes: number, trials: number): Interval {
  if (trials === 0) return { low: 0, high: 1 };
  const share = successes / trials;
  const pull = Z_95 ** 2 / trials;
  const middle = (share + pull / 2) / (1 + pull);
  const half = (Z_95 * Math.sqrt((share * (1 - share) + pull / 4) / trials)) / (1 + pull);
  return { low: successes === 0 ? 0 : middle - half, high: successes === trials ? 1 : middle + half };
}

export interface Trial {
  readonly solved: boolean;
  /** Trials of one problem tend to end alike. */
  readonly problem: string;
  /** So do those of one run of an agent. */
  readonly run?: string;
}

/**
 * Wilson's interval for trials that are not independent: ten repeats that agree say no more than one.
 * It uses the effective number of trials, from the variance between problems or between runs, whichever is
 * larger. With one trial of each problem in one run, it is `wilson`.
 */
export function clusteredInterval(trials: readonly Trial[]): Interval {
  if (trials.length === 0) return wilson(0, 0);
  const share = trials.filter(({ solved }) => solved).length / trials.length;
  const spread = share * (1 - share);
  const variance = Math.max(
    spread / trials.length,
    varianceBetween(trials, share, ({ problem }) => problem),
    varianceBetween(trials, share, ({ run }) => run),
  );
  const effective = spread === 0 ? new Set(trials.map(({ problem }) => problem)).size : spread / variance;
  return wilson(share * effective, effective);
}

/** The cluster-robust variance of the share. */
function varianceBetween(
  trials: readonly Trial[],
  share: number,
  clusterOf: (trial: Trial) => string | undefined,
): number {
  const residuals = new Map<string | undefined, number>();
  for (const trial of trials) {
    const cluster = clusterOf(trial);
    residuals.set(cluster, (residuals.get(cluster) ?? 0) + Number(trial.solved) - share);
  }
  return [...residuals.values()].reduce((sum, residual) => sum + residual ** 2, 0) / trials.length ** 2;
}

export interface Difference {
  /** The mean, over the problems that both sides have, of the second's share solved less the first's. */
  readonly difference: number;
  /** At 95%, from -1 to 1. */
  readonly interval: Interval;
  readonly problems: number;
  /** The problems on which the second did better, and worse. */
  readonly better: number;
  readonly worse: number;
}

/**
 * Compares two sets of trials problem by problem. With one trial a side, the interval is Bonett and Price's
 * for paired proportions: Wald's, after adding one problem that is won and one that is lost. With repeats a
 * problem counts once, by its shares, and the variance between runs is used if it is larger.
 */
export function pairedDifference(first: readonly Trial[], second: readonly Trial[]): Difference | undefined {
  const [before, after] = [first, second].map(sharesByProblem);
  const changes = [...after].flatMap(([problem, share]) =>
    before.has(problem) ? share - (before.get(problem) ?? 0) : [],
  );
  if (changes.length === 0) return undefined;
  const adjusted = [...changes, 1, -1];
  const middle = mean(adjusted);
  const betweenProblems = mean(adjusted.map((change) => (change - middle) ** 2)) / adjusted.length;
  const [one, other] = [first, second].map((trials) => {
    const paired = trials.filter(({ problem }) => before.has(problem) && after.has(problem));
    return varianceBetween(paired, mean(paired.map(({ solved }) => Number(solved))), ({ run }) => run);
  });
  const half = Z_95 * Math.sqrt(Math.max(betweenProblems, one + other));
  return {
    difference: mean(changes),
    interval: { low: Math.max(-1, middle - half), high: Math.min(1, middle + half) },
    problems: changes.length,
    better: changes.filter((change) => change > 0).length,
    worse: changes.filter((change) => change < 0).length,
  };
}

function sharesByProblem(trials: readonly Trial[]): Map<string, number> {
  const byProblem = groups(trials, ({ problem }) => problem);
  return new Map(byProblem.map((some) => [some[0].problem, mean(some.map(({ solved }) => Number(solved)))]));
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
