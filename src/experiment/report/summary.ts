/** The report's figures: results counted by cell and tier. */
import { DIALECTS, type Dialect, LANGUAGES, type Language } from "../../../runtime/types.ts";
import { REGIMES, TIERS } from "../eval/names.ts";
import { groups as partition } from "../groups.ts";
import {
  clusteredInterval,
  type Difference,
  type Interval,
  pairedDifference,
  type Trial,
} from "../interval.ts";
import { totalUsage, type Usage } from "../usage.ts";
import { type Cell, type FailedTest, isGraded, OUTCOMES, type ReportOutcome, type Result } from "./result.ts";

export interface Score extends Usage {
  readonly solved: number;
  /** Without failures of the service, and problems that a run has yet to reach. */
  readonly graded: number;
  /** From 0 to 1, or null if nothing was graded. */
  readonly accuracy: number | null;
  /** At 95%. */
  readonly interval: Interval;
  /** How many ended in each way but `solved`. */
  readonly errors: Partial<Record<ReportOutcome, number>>;
  /** After a regrade, how many were solved as stored. */
  readonly solvedBefore?: number;
}

export interface ProblemResult extends Usage {
  readonly id: string;
  readonly tier: string;
  readonly outcome: ReportOutcome;
  /** After a regrade, the outcome as stored. */
  readonly before?: ReportOutcome;
  readonly attempts: number;
  /** The file and line. */
  readonly place: string;
  /** The program that passed, or else the last. */
  readonly program?: string;
  readonly failed?: FailedTest;
  readonly error?: string;
}

export interface Group extends Score {
  readonly model: string;
  /** A regime, or an ablation's condition. */
  readonly method: string;
  /** `all` sums the languages of groups that are otherwise alike. */
  readonly language: Language | "all";
  readonly runner: Cell["runner"];
  readonly dialect: Dialect;
  readonly dataset: string;
  /** Those in which it differs from a group that is otherwise the same, such as `max_attempts=3`. */
  readonly settings: string;
  /** Empty, except for an ablation. */
  readonly isolation: string;
  /** All the settings of an ablation. */
  readonly rules?: Cell["settings"];
  /** The runs that show signs of a generator, each by the place of a row. */
  readonly flagged: readonly { readonly place: string; readonly signs: readonly string[] }[];
  readonly tiers: readonly (Score & { readonly tier: string })[];
  /** None for `all`. */
  readonly problems: readonly ProblemResult[];
}

export const FACETS = ["runner", "dialect", "dataset", "settings", "isolation"] as const;
export type Facet = (typeof FACETS)[number];

export type Label = Pick<Group, "model" | "method" | "language" | Facet>;

/** The group with this label, against the one that has the method `against` in its place. */
export interface Comparison extends Label, Difference {
  readonly against: string;
  /** Of that other group. They differ only where the study's protocol gives it other submissions. */
  readonly againstSettings: string;
}

const METHODS = [...REGIMES, "direct", "baseline", "text", "library", "compiler"];
const naturally = new Intl.Collator("en", { numeric: true }).compare;

export function summarize(results: readonly Result[]): { groups: Group[]; differences: Comparison[] } {
  const cells = [...new Set(results.map(({ cell }) => cell))];
  const labels = new Map(cells.map((cell) => [cell, labelOf(cell, cells)]));
  const label = ({ cell }: Result): Label => labels.get(cell) as Label;
  const sorted = results.toSorted(
    (a, b) =>
      compareLabels(label(a), label(b)) || compareTiers(a.tier, b.tier) || naturally(a.problem, b.problem),
  );
  const groups = partition(sorted, (result) => JSON.stringify({ ...label(result), language: "" })).flatMap(
    (series) => {
      const languages = partition(series, ({ cell }) => cell.language);
      const each = languages.map((some) => groupOf(label(some[0]), some));
      return each.length === 1 ? each : [...each, groupOf({ ...label(series[0]), language: "all" }, series)];
    },
  );
  const peers = partition(sorted, (result) => comparisonKey(label(result), result.cell));
  const differences = peers.flatMap((alike) =>
    comparisons(
      partition(alike, (result) => JSON.stringify(label(result))),
      label,
    ),
  );
  return { groups, differences };
}

/** Methods are compared only where all else is the same. */
function comparisonKey(label: Label, { runner, settings }: Cell): string {
  if (runner !== "esoc ablate") {
    const { max_attempts: _, fix: __, ...rest } = settings;
    return JSON.stringify({ ...label, method: "", settings: rest });
  }
  const submissions = settings.protocol === "study" ? undefined : settings.submissions;
  return JSON.stringify({ ...label, method: "", settings: { ...settings, submissions } });
}

function comparisons(sides: readonly Result[][], label: (result: Result) => Label): Comparison[] {
  return sides.flatMap((first, index) =>
    sides.slice(index + 1).flatMap((second) => {
      const { method: against, settings: againstSettings } = label(first[0]);
      const difference =
        against !== second[0].cell.method && pairedDifference(trialsOf(first), trialsOf(second));
      return difference ? { ...label(second[0]), against, againstSettings, ...difference } : [];
    }),
  );
}

function trialsOf(results: readonly Result[]): Trial[] {
  return results
    .filter(({ outcome }) => isGraded(outcome))
    .map(({ outcome, problem, run, cell }) => ({
      solved: outcome === "solved",
      problem,
      // Sessions of one problem each share nothing.
      run: cell.settings.session === "problem" ? undefined : run,
    }));
}

export function compareTiers(a: string, b: string): number {
  return compareIn(TIERS, a, b);
}

/** In the order of `known`, with `library:cells` beside `library`, and the rest after them. */
function compareIn(known: readonly string[], a: string, b: string): number {
  const rank = (name: string): number => known.indexOf(name.split(":")[0]) + 1 || known.length + 1;
  return a === b ? 0 : rank(a) - rank(b) || naturally(a, b);
}

function compareLabels(a: Label, b: Label): number {
  if (a === b) return 0;
  return (
    naturally(a.model, b.model) ||
    compareIn(METHODS, a.method, b.method) ||
    compareIn(DIALECTS, a.dialect, b.dialect) ||
    naturally(
      a.runner + a.dataset + a.isolation + a.settings,
      b.runner + b.dataset + b.isolation + b.settings,
    ) ||
    compareIn(LANGUAGES, a.language, b.language)
  );
}

function labelOf(cell: Cell, cells: readonly Cell[]): Label {
  const { model, method, language, runner, dialect, dataset, settings, isolation = "" } = cell;
  const namesake = cells.some(
    ({ dataset: other }) => other.name === dataset.name && other.sha256 !== dataset.sha256,
  );
  // A regime has settings of its own, but the conditions of an ablation are meant to share theirs.
  const siblings = cells.filter(
    (other) =>
      other.runner === runner &&
      (runner === "esoc ablate" || (other.model === model && other.method === method)),
  );
  const differing = Object.entries(settings).filter(([name, value]) =>
    siblings.some((other) => other.settings[name] !== value),
  );
  return {
    model,
    method,
    language,
    runner,
    dialect,
    dataset: namesake && dataset.sha256 ? `${dataset.name} (${dataset.sha256.slice(0, 8)})` : dataset.name,
    settings: describeSettings(differing),
    isolation,
  };
}

export function describeSettings(entries: readonly (readonly [string, unknown])[]): string {
  return entries.map(([name, value]) => `${name}=${value ?? "none"}`).join(" ");
}

function groupOf(label: Label, results: readonly Result[]): Group {
  const tiers = partition(results, ({ tier }) => tier).map((some) => ({
    tier: some[0].tier,
    ...scoreOf(some),
  }));
  const runs = partition(results, ({ run, cell }) => `${run} ${cell.language}`).map(([first]) => first);
  const { runner, settings } = results[0].cell;
  return {
    ...label,
    ...(runner === "esoc ablate" && { rules: settings }),
    ...scoreOf(results),
    ...totalUsage(runs.map(({ runUsage = {} }) => runUsage)),
    flagged: runs.flatMap(({ place, generatorSigns: signs }) => (signs?.length ? { place, signs } : [])),
    tiers: tiers.sort((a, b) => compareTiers(a.tier, b.tier)),
    problems: label.language === "all" ? [] : results.map(problemOf),
  };
}

function scoreOf(results: readonly Result[]): Score {
  const trials = trialsOf(results);
  const count = (kind: ReportOutcome): number => results.filter(({ outcome }) => outcome === kind).length;
  const errors = OUTCOMES.filter((kind) => kind !== "solved" && count(kind) > 0).map((kind) => [
    kind,
    count(kind),
  ]);
  const solved = count("solved");
  // Languages are a fixed list, not a sample, so the gaps between them are no cause to widen an interval.
  const mixed = results.some(({ cell }) => cell.language !== results[0].cell.language);
  return {
    solved,
    graded: trials.length,
    accuracy: trials.length === 0 ? null : solved / trials.length,
    interval: clusteredInterval(mixed ? trials.map(({ solved, problem }) => ({ solved, problem })) : trials),
    errors: Object.fromEntries(errors),
    ...(results[0].before && { solvedBefore: results.filter(({ before }) => before === "solved").length }),
    ...totalUsage(results),
  };
}

function problemOf(result: Result): ProblemResult {
  const {
    problem: id,
    tier,
    outcome,
    before,
    attempts,
    tokens,
    cost,
    place,
    programs,
    failed,
    error,
  } = result;
  const last = programs.at(-1);
  const program = last instanceof Uint8Array ? new TextDecoder().decode(last) : last;
  return { id, tier, outcome, before, attempts, tokens, cost, place, program, failed, error };
}
