/**
 * The search. Program number N depends only on the seed, on N and on the findings before it. Judges work
 * ahead, but their results are taken in order, and those that a finding has outdated are dropped. So a run
 * is the same on any number of cores.
 */
import { Dice } from "../../support/dice.ts";
import { Blame, named } from "./blame.ts";
import type { Variation } from "./eso/variations.ts";
import { describe, type Finding, nameOf } from "./finding.ts";
import { keep } from "./keep.ts";
import type { Case, Draw, Lane } from "./lanes.ts";
import type { Panel } from "./panel.ts";
import { PAIRS } from "./reach/constructs.ts";
import { reachOf } from "./reach/trace.ts";
import { type Failure, type Origin, Shrinker } from "./shrink.ts";
import { isDifference, type Series, type Setup, trialOf } from "./trial.ts";

/** What one generator's programs came to. */
export interface Tally {
  readonly generator: Lane["generator"];
  readonly language: Lane["language"];
  programs: number;
  /** Programs on which nothing was judged. */
  discarded: number;
  /** Programs that were judged on some of the targets, and refused by the back end of another. */
  partial: number;
  /** Runs that were compared with the right answer. An Eso program has several on each target. */
  comparisons: number;
  /** How many of the programs that were judged had each instruction or construct. */
  readonly features: Record<string, number>;
}

/** For each pair of a construct and a context, how many of the Eso programs that were judged reached it. */
export type Reach = Record<string, number>;

export interface Plan {
  readonly seed: number;
  readonly runs: number;
  readonly maxFindings: number;
  /** Program N comes from the lane at N, counting round and round. */
  readonly rota: readonly Lane[];
  /** Features that no native program may have. */
  readonly avoided: readonly string[];
  /** Whether an outside interpreter is on trial. */
  readonly outside: boolean;
  readonly panel: Panel;
  /** A folder for every program. */
  readonly keep?: string;
  onFinding(finding: Finding): void;
  onProgress(programs: number, shrinking: boolean): void;
}

interface Attempt {
  readonly lane: Lane;
  readonly drawn: Case;
  /** On the first target, with each input. */
  readonly trials: Series;
  /** For each target. */
  readonly comparisons: number[];
  /** At most one for each target. */
  readonly failures: { readonly setup: Setup; readonly failure: Failure; readonly origin: Origin }[];
}

/** How far a judge may be ahead of a slow one. */
const PROGRAMS_AHEAD = 32;
/** Most programs leave out what has failed, to look past it. The others show how common it is. */
const RECOUNTED_SHARE = 0.25;

export class Campaign {
  programs = 0;
  readonly tallies = new Map<Lane, Tally>();
  readonly reach: Reach = Object.fromEntries([...PAIRS.keys()].map((pair) => [pair, 0]));
  private readonly found: { readonly lane: Lane; readonly finding: Finding }[] = [];
  private readonly blame = new Blame();
  private rota: readonly Lane[];
  /** Grows with each finding, which outdates the attempts that were queued before it. */
  private era = 0;

  constructor(private readonly plan: Plan) {
    this.rota = plan.rota;
    for (const lane of plan.rota) {
      const features = Object.fromEntries(lane.features.map((feature) => [feature, 0]));
      this.tallies.set(lane, {
        generator: lane.generator,
        language: lane.language,
        programs: 0,
        discarded: 0,
        partial: 0,
        comparisons: 0,
        features,
      });
    }
  }

  /** If the panel is stopped, this reports the finding that was being shrunk, and throws. */
  async run(): Promise<void> {
    const { runs, panel, maxFindings } = this.plan;
    let ahead: Promise<Attempt | undefined>[] = [];
    while (this.programs < runs && this.found.length < maxFindings) {
      while (ahead.length < Math.min(runs - this.programs, panel.size * PROGRAMS_AHEAD)) {
        const attempt = this.attempt(this.programs + ahead.length);
        // An attempt that is dropped is never awaited, and its failure does not matter.
        attempt.catch(() => {});
        ahead.push(attempt);
      }
      const { era } = this;
      await this.record((await ahead.shift()) as Attempt);
      if (this.era !== era) ahead = [];
      this.plan.onProgress(this.programs, false);
    }
  }

  private attempt(index: number): Promise<Attempt | undefined> {
    const { era, rota } = this;
    return this.plan.panel.withJudge(async (_ask, askAll) => {
      if (era !== this.era) return undefined;
      const lane = rota[index % rota.length];
      const without = this.leftOut(lane, new Dice("recount", index).chance(RECOUNTED_SHARE));
      const draw = lane.draw(this.plan.seed, index);
      const drawn = draw.first(without).value;
      const { cases, series } = seriesOf(draw, drawn);
      const attempt: Attempt = { lane, drawn, trials: series[0], comparisons: [], failures: [] };
      const all = await askAll(series);
      for (const [place, judgements] of all.entries()) {
        attempt.comparisons.push(judgements.filter((judgement) => judgement !== "discarded").length);
        const difference = judgements.at(-1);
        if (!isDifference(difference)) continue;
        const { varied, vary } = cases[judgements.length - 1];
        const failure = { drawn: varied, difference };
        attempt.failures.push({ setup: draw.setups[place], failure, origin: { draw, without, vary } });
      }
      return attempt;
    });
  }

  private leftOut(lane: Lane, recounting: boolean): Set<string> {
    const blamed = this.found
      .filter((each) => each.lane === lane && (!recounting || each.finding.symptom === "hang"))
      .flatMap(({ finding }) => finding.feature ?? []);
    return new Set([...(lane.language === "eso" ? [] : this.plan.avoided), ...blamed]);
  }

  private async record({ lane, drawn, trials, comparisons, failures }: Attempt): Promise<void> {
    const tally = this.tallies.get(lane) as Tally;
    this.programs++;
    tally.programs++;
    const total = comparisons.reduce((sum, count) => sum + count, 0);
    tally.comparisons += total;
    if (total === 0) tally.discarded++;
    else for (const feature of drawn.features) tally.features[feature]++;
    if (total > 0 && lane.language === "eso") for (const pair of reachOf(drawn)) this.reach[pair]++;
    if (total > 0 && failures.length === 0) this.blame.acquit(lane, drawn.features);
    const { keep: folder, seed } = this.plan;
    if (folder !== undefined) {
      await keep(folder, `${lane.generator}-${seed}-${String(this.programs).padStart(6, "0")}`, trials);
    }
    if (total > 0 && comparisons.includes(0)) tally.partial++;
    for (const { setup, failure, origin } of failures) {
      if (this.found.length >= this.plan.maxFindings || this.countedAsLike(lane, setup, failure)) continue;
      await this.investigate(lane, setup, failure, origin);
    }
  }

  /** A failure is like a finding on the same target if it has the feature that the finding is put down to. */
  private countedAsLike(lane: Lane, { target }: Setup, { drawn, difference }: Failure): boolean {
    const like = this.found.find(({ lane: its, finding }) => {
      if (its !== lane || finding.subject !== difference.subject) return false;
      if (finding.target !== target && finding.subject !== "front end") return false;
      if (finding.feature === undefined) return finding.symptom === difference.symptom;
      return drawn.features.includes(finding.feature);
    });
    if (like) like.finding.count++;
    return like !== undefined;
  }

  private async investigate(lane: Lane, setup: Setup, first: Failure, origin: Origin): Promise<void> {
    const { panel, onProgress } = this.plan;
    this.era++;
    const shrinker = new Shrinker(first, setup, panel, () => onProgress(this.programs, true));
    let shrunk = false;
    try {
      await shrinker.shrink(origin);
      shrunk = true;
    } finally {
      if (!this.countedAsLike(lane, setup, shrinker.best)) this.report(lane, setup, shrinker.best, shrunk);
    }
  }

  private report(lane: Lane, setup: Setup, { drawn, difference }: Failure, shrunk: boolean): void {
    const trial = trialOf(setup, drawn);
    const suspects = this.blame.suspects(lane, drawn.features);
    const feature = suspects.at(0);
    const summary = `${feature ? `${suspects.map(named).join(", ")}: ` : ""}${describe(difference)}`;
    const origin = { seed: this.plan.seed, run: this.programs, shrunk, count: 1 };
    const finding = {
      name: nameOf(trial, feature ?? difference.symptom),
      summary,
      feature,
      ...origin,
      ...trial,
      ...difference,
    };
    this.found.push({ lane, finding });
    // Compiled programs would only show an interpreter's known fault again, at greater length.
    const native = this.rota.filter(({ language }) => language !== "eso");
    if (this.plan.outside && native.length > 0) this.rota = native;
    this.plan.onFinding(finding);
  }
}

/** The case as it was drawn, and with each other input that the variations give; and their trials on each target. */
export function seriesOf(
  draw: Draw,
  drawn: Case,
): { cases: { varied: Case; vary: Variation }[]; series: Series[] } {
  const all = [(input: Uint8Array) => input, ...draw.variations(drawn)].map((vary) => ({
    varied: { ...drawn, input: vary(drawn.input) },
    vary,
  }));
  const inputs = all.map(({ varied }) => varied.input.join());
  const cases = all.filter((_, index) => inputs.indexOf(inputs[index]) === index);
  return { cases, series: draw.setups.map((setup) => cases.map(({ varied }) => trialOf(setup, varied))) };
}
