/** What the tables and the page both work out from a report's groups. */
import type { Report } from "./index.ts";
import { OUTCOMES, type ReportOutcome } from "./result.ts";
import {
  compareTiers,
  describeSettings,
  FACETS,
  type Facet,
  type Group,
  type ProblemResult,
} from "./summary.ts";

export interface Layout {
  /** The facets that tell groups apart, and so are shown with each. */
  readonly varying: readonly Facet[];
  /** The others, with their one value. */
  readonly common: readonly (readonly [Facet | "rules", string])[];
  readonly tiers: readonly string[];
  readonly errors: readonly ReportOutcome[];
  /** The heading for `method`. */
  readonly method: string;
}

export function layoutOf({ groups }: Report): Layout {
  const varying = FACETS.filter((facet) => groups.some((group) => group[facet] !== groups[0][facet]));
  const methods = new Set(groups.map(({ runner }) => (runner === "esoc ablate" ? "condition" : "regime")));
  const rules = groups.flatMap((group) => (group.rules ? [group.rules] : []));
  const shared = Object.entries(rules[0] ?? {}).filter(([name, value]) =>
    rules.every((each) => each[name] === value),
  );
  const facets = FACETS.filter((facet) => !varying.includes(facet)).map(
    (facet) => [facet, groups[0][facet]] as const,
  );
  return {
    varying,
    common: [...facets, ["rules", describeSettings(shared)] as const].filter(([, value]) => value),
    tiers: [...new Set(groups.flatMap(({ tiers }) => tiers.map(({ tier }) => tier)))].sort(compareTiers),
    errors: OUTCOMES.filter((kind) => groups.some(({ errors }) => errors[kind])),
    method: [...methods].sort().reverse().join(" or "),
  };
}

export function everyProblem({ groups }: Pick<Report, "groups">): { group: Group; problem: ProblemResult }[] {
  return groups.flatMap((group) => group.problems.map((problem) => ({ group, problem })));
}

/** Whether a regrade turned it from solved to unsolved, or the reverse. */
export function hasChanged({ before, outcome }: ProblemResult): boolean {
  return before !== undefined && (before === "solved") !== (outcome === "solved");
}

/** One sentence. */
export function describeRegrade(report: Report): string {
  const { dataset = "the stored tests", dialect } = report.regraded ?? {};
  const changed = everyProblem(report).filter(({ problem }) => hasChanged(problem));
  const gained = changed.filter(({ problem }) => problem.outcome === "solved").length;
  const counts =
    changed.length === 0
      ? "no verdict changes"
      : `${changed.length - gained} no longer solved, ${gained} newly solved`;
  return `Regraded on ${dataset}${dialect ? `, in the ${dialect} dialect` : ""}: ${counts}.`;
}
