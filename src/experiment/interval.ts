/** 95% confidence intervals for a share of solved problems. */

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
