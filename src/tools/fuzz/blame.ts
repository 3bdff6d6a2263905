/**
 * Which feature a finding is put down to. A shrunk program holds the faulty instruction, and the everyday
 * ones that feed it and print its result. So the suspect is one that no program has yet passed with, and
 * among those, the one that the fewest programs have.
 */
import { obtain } from "../../../ir/obtain.ts";
import type { Lane } from "./lanes.ts";

const SAMPLES = 150;
/** A corner, such as "empty label", is seldom left in a shrunk program by chance, so it counts as rarer. */
const CORNER_DISCOUNT = 1 / 3;
const EVERYDAY_SHARE = 0.35;
const MOST_SUSPECTS = 3;

export class Blame {
  private readonly shares = new Map<Lane, Map<string, number>>();
  private readonly passed = new Map<Lane, Set<string>>();

  /** A program with these features has agreed everywhere. */
  acquit(lane: Lane, features: readonly string[]): void {
    const passed = obtain(this.passed, lane, () => new Set());
    for (const feature of features) passed.add(feature);
  }

  /** The likeliest feature first, and then others that are not everyday ones. */
  suspects(lane: Lane, features: readonly string[]): string[] {
    if (features.length < 2) return [...features];
    const shares = obtain(this.shares, lane, () => sharesOf(lane));
    const shareOf = (feature: string): number =>
      (shares.get(feature) ?? 0) * (lane.corners.includes(feature) ? CORNER_DISCOUNT : 1);
    const hasPassed = (feature: string): number => Number(this.passed.get(lane)?.has(feature) ?? false);
    return features
      .toSorted((a, b) => hasPassed(a) - hasPassed(b) || shareOf(a) - shareOf(b))
      .filter((feature, rank) => rank === 0 || (rank < MOST_SUSPECTS && shareOf(feature) < EVERYDAY_SHARE));
  }
}

/** A feature as it stands in a sentence. */
export function named(feature: string): string {
  if (feature.includes(" ")) return feature;
  return feature === "`" ? "`` ` ``" : `\`${feature}\``;
}

function sharesOf(lane: Lane): Map<string, number> {
  const shares = new Map<string, number>();
  for (let seed = 0; seed < SAMPLES; seed++) {
    for (const feature of lane.draw(seed).first(new Set()).value.features) {
      shares.set(feature, (shares.get(feature) ?? 0) + 1 / SAMPLES);
    }
  }
  return shares;
}
