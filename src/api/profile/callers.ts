/**
 * Whose totals a cost belongs to. Inlined code names its callers. Code that several callers share does not, so its
 * steps are divided as the reference evaluator's were on the same input.
 */
import type { CallContexts } from "../../../ir/call-contexts.ts";
import { obtain } from "../../../ir/obtain.ts";
import type { Func, Position } from "../../../ir/program.ts";
import { RoutinePlace } from "../../../ir/runtime-place.ts";

/** A number for each function, by `functionKey`. */
type Weights = Map<string, number>;

export function functionKey({ within, file }: Position): string {
  return `${within}:${file}`;
}

/** The place and the places into which it was inlined. */
export function chainOf(at: Position): Position[] {
  const chain = [at];
  for (let { caller } = at; caller; caller = caller.caller) chain.push(caller);
  return chain;
}

export class Callers {
  /** By line: the evaluator's steps there, and how many of them came under each function. */
  private readonly lines = new Map<string, { steps: number; under: Weights }>();
  private readonly known = new Map<Position, Weights>();

  constructor(contexts: CallContexts) {
    for (const { active, places, counts } of contexts.all) {
      const keys = new Set(active.flatMap(keyOfFunction));
      places.forEach((at, index) => {
        const line = obtain(this.lines, lineKey(at), () => ({ steps: 0, under: new Map() }));
        line.steps += counts[index];
        for (const key of keys) addTo(line.under, key, counts[index]);
      });
    }
  }

  /** The share, up to 1, of the steps at this place that ran under each function. */
  sharesOf(at: Position): Weights {
    return obtain(this.known, at, () => {
      const chain = chainOf(at);
      const shares = this.sharesOfRoot(chain[chain.length - 1]);
      for (const place of chain) shares.set(functionKey(place), 1);
      return shares;
    });
  }

  private sharesOfRoot(root: Position): Weights {
    const shares: Weights = new Map();
    if (!(root instanceof RoutinePlace)) {
      const { steps = 0, under = [] } = this.lines.get(lineKey(root)) ?? {};
      for (const [key, count] of under) if (count > 0) shares.set(key, count / steps);
      return shares;
    }
    const sites = [...root.sites].map((site) => ({ site, runs: this.runsAt(site) }));
    const total = sites.reduce((sum, { runs }) => sum + runs, 0);
    for (const { site, runs } of sites) {
      for (const [key, share] of this.sharesOf(site)) addTo(shares, key, (share * runs) / total);
    }
    return shares;
  }

  /** At least 1, since a routine may be all that ran of a line. */
  private runsAt(site: Position): number {
    const counts = chainOf(site).map((place) => this.lines.get(lineKey(place))?.steps);
    return Math.max(1, counts.find((count) => count !== undefined) ?? 0);
  }
}

function lineKey({ line, file }: Position): string {
  return `${line}:${file}`;
}

/** A function's last statement is its own, where `main`'s first may set a global. */
function keyOfFunction({ body }: Func): string[] {
  return body.slice(-1).map(({ at }) => functionKey(at));
}

function addTo(weights: Weights, key: string, amount: number): void {
  weights.set(key, (weights.get(key) ?? 0) + amount);
}
