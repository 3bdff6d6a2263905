/** Chooses the pair that each generated program aims at: the fewer programs have reached it, the likelier. */
import type { Dice } from "../../../support/dice.ts";
import { PAIRS } from "./constructs.ts";

export class Steering {
  private readonly reached = new Map<string, number>();
  private readonly missed = new Map<string, number>();

  /** Misses count against a pair too, so that one that is out of reach does not take every program. */
  choose(dice: Dice): string {
    const weightOf = (name: string): number =>
      1 / (1 + (this.reached.get(name) ?? 0) + (this.missed.get(name) ?? 0) / 8) ** 2;
    return dice.weighted([...PAIRS.keys()].map((name) => [weightOf(name), name] as const));
  }

  record(pairs: readonly string[], aim?: string): void {
    for (const pair of pairs) this.reached.set(pair, (this.reached.get(pair) ?? 0) + 1);
    if (aim && !pairs.includes(aim)) this.missed.set(aim, (this.missed.get(aim) ?? 0) + 1);
  }
}
