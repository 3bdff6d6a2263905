/** Makes a failing case small: first as its generator can, and then by cutting its text. */
import { setImmediate } from "node:timers/promises";
import type { Value } from "fast-check";
import { obtain } from "../../../ir/obtain.ts";
import type { Variation } from "./eso/variations.ts";
import type { Case, Draw } from "./lanes.ts";
import type { Panel } from "./panel.ts";
import { reductionsFor } from "./reducers/index.ts";
import type { Reduction } from "./reducers/reducer.ts";
import { type Difference, isDifference, type Setup, trialOf } from "./trial.ts";

export interface Failure {
  readonly drawn: Case;
  readonly difference: Difference;
}

/** Where a case came from. */
export interface Origin {
  readonly draw: Draw;
  readonly without: ReadonlySet<string>;
  readonly vary: Variation;
}

/** A native generator has only a few tries before the text is cut: its first gains are large, and the rest slow. */
const TRIES_BEFORE_CUTTING = 12;

export class Shrinker {
  /** The smallest failure so far. It is at hand even if `shrink` is cut short. */
  best: Failure;
  private readonly known = new Map<string, Promise<Difference | undefined>>();
  private hasty = true;

  constructor(
    private readonly first: Failure,
    private readonly setup: Setup,
    private readonly panel: Panel,
    private readonly onTrial: () => void,
  ) {
    this.best = first;
  }

  async shrink(origin: Origin): Promise<void> {
    await this.descend(origin);
    if (this.best.difference.symptom !== "hang" || this.best === this.first) return;
    // What seemed to hang may only have been slow. If so, start again with more patience.
    this.hasty = false;
    this.known.clear();
    const { drawn } = this.best;
    const difference = await this.retry(drawn);
    this.best = difference ? { drawn, difference } : this.first;
    if (!difference) await this.descend(origin);
  }

  private async descend(origin: Origin): Promise<void> {
    const reductionsOf = await reductionsFor(this.setup, origin.without);
    const briefly = reductionsOf !== undefined && !this.setup.build;
    await this.byGenerator(origin, briefly ? TRIES_BEFORE_CUTTING : Number.POSITIVE_INFINITY);
    if (reductionsOf) await this.byCuts(reductionsOf);
  }

  private async byGenerator({ draw, without, vary }: Origin, tries: number): Promise<void> {
    const cases = draw.cases(without);
    let at: Value<Case> = draw.first(without);
    for (let left = tries; left > 0; ) {
      const candidates = cases.shrink(at.value, at.context).take(left);
      const found = await this.firstFailing(candidates, ({ value }) => ({
        ...value,
        input: vary(value.input),
      }));
      if (!found) return;
      at = found.item;
      left -= found.passed + 1;
    }
  }

  /** After a gain it goes on from the same place in the list of cuts, since those before have just failed. */
  private async byCuts(reductionsOf: (drawn: Case) => Reduction[]): Promise<void> {
    const taken = new Set<string>();
    for (let resume = 0; ; ) {
      taken.add(keyOf(this.best.drawn));
      const all = [...reductionsOf(this.best.drawn).entries()];
      const inTurn = [...all.slice(resume), ...all.slice(0, resume)];
      const found = await this.firstFailing(inTurn.values(), ([, reduce]) => {
        const drawn = reduce();
        return drawn && !taken.has(keyOf(drawn)) ? drawn : undefined;
      });
      if (!found) return;
      resume = found.item[0];
    }
  }

  /** Tries as many at once as there are judges, but takes the earliest that fails, as one judge would. */
  private async firstFailing<Item>(
    items: Iterator<Item>,
    caseOf: (item: Item) => Case | undefined,
  ): Promise<{ item: Item; passed: number } | undefined> {
    const started: { item: Item; drawn: Case; retry: Promise<Difference | undefined> }[] = [];
    for (let passed = 0; ; passed++) {
      while (started.length < this.panel.size) {
        const { done, value: item } = items.next();
        if (done) break;
        // Candidates that need no judge must not keep the time limit and Ctrl-C waiting.
        await setImmediate();
        this.panel.signal.throwIfAborted();
        const drawn = caseOf(item);
        if (!drawn) continue;
        const retry = this.retry(drawn);
        retry.catch(() => {});
        started.push({ item, drawn, retry });
      }
      const next = started.shift();
      if (!next) return undefined;
      const difference = await next.retry;
      if (!difference) continue;
      this.best = { drawn: next.drawn, difference };
      return { item: next.item, passed };
    }
  }

  /** The difference that a case shows, if it is of the kind being shrunk. */
  private retry(drawn: Case): Promise<Difference | undefined> {
    return obtain(this.known, keyOf(drawn), async () => {
      this.onTrial();
      const { subject, symptom } = this.first.difference;
      const again = await this.panel.judge(trialOf(this.setup, drawn), this.hasty);
      if (!isDifference(again) || again.subject !== subject) return undefined;
      // A wrong output says more than a crash does, and a hang may be only a slow run.
      return again.symptom === symptom || again.symptom === "wrong output" ? again : undefined;
    });
  }
}

function keyOf({ program, input }: Case): string {
  return `${input.join()};${Buffer.from(program).toString("latin1")}`;
}
