/** The report as tables for a terminal. */
import { grouped, table } from "../../support/format.ts";
import type { Report } from "./index.ts";
import { describeRegrade, everyProblem, hasChanged, layoutOf } from "./layout.ts";
import { isGraded } from "./result.ts";
import type { Group, Label, ProblemResult, Score } from "./summary.ts";
import { dollars, opponentOf, percent, pointRange, points, range, spoken } from "./words.ts";

export function renderText(report: Report, listProblems: boolean): string {
  const { groups, differences, regraded } = report;
  const { varying, common, tiers, errors, method } = layoutOf(report);
  const heading = ["model", method, "language", ...varying];
  const labelOf = (group: Label): string[] => [
    group.model,
    group.method,
    group.language,
    ...varying.map((facet) => group[facet]),
  ];
  const section = (
    title: string,
    columns: readonly string[],
    rows: readonly string[][],
    alignment = "r",
  ): string =>
    `${title}\n${table([[...heading, ...columns], ...rows], "l".repeat(heading.length) + alignment)}`;
  const byGroup = (cells: (group: Group) => string[]): string[][] =>
    groups.map((group) => [...labelOf(group), ...cells(group)]);
  const byProblem = (
    wanted: (problem: ProblemResult) => boolean,
    cells: (problem: ProblemResult) => string[],
  ): string[][] =>
    everyProblem(report)
      .filter(({ problem }) => wanted(problem))
      .map(({ group, problem }) => [...labelOf(group), problem.id, ...cells(problem)]);

  const changes = byProblem(hasChanged, ({ before = "", outcome }) => [spoken(before), spoken(outcome)]);
  const hasFlags = groups.some(({ flagged }) => flagged.length > 0);
  const ungraded = errors.filter((kind) => !isGraded(kind)).map(spoken);
  const sections = [
    common.length > 0 &&
      table(
        common.map(([facet, value]) => [`${facet}:`, value]),
        "l",
      ),
    regraded && table([[describeRegrade(report)]], "l"),
    section(
      "Accuracy",
      [
        ...(regraded ? ["before"] : []),
        "solved",
        "accuracy",
        "95% interval",
        ...(hasFlags ? ["flagged runs"] : []),
      ],
      byGroup((group) => [
        ...(regraded ? [`${group.solvedBefore}/${group.graded}`] : []),
        ...scoreCells(group),
        ...(hasFlags ? [`${group.flagged.length}`] : []),
      ]),
    ),
    section(
      "By tier, with 95% intervals",
      tiers,
      byGroup((group) => tiers.map((name) => tierCell(group.tiers.find(({ tier }) => tier === name)))),
    ),
    differences.length > 0 &&
      section(
        "Paired differences, in percentage points",
        ["against", "difference", "95% interval", "problems", "better", "worse"],
        differences.map((each) => [
          ...labelOf(each),
          opponentOf(each),
          points(each.difference),
          pointRange(each.interval),
          ...[each.problems, each.better, each.worse].map(String),
        ]),
        "lr",
      ),
    groups.some(({ tokens, cost }) => tokens || cost !== undefined) &&
      section(
        "Tokens and cost",
        ["in", "out", "cost"],
        byGroup(({ tokens, cost }) => [
          ...(tokens ? [tokens.prompt, tokens.completion].map(grouped) : ["-", "-"]),
          cost === undefined ? "-" : dollars(cost),
        ]),
      ),
    errors.length > 0 &&
      section(
        `Kinds of error${ungraded.length > 0 ? ` (${ungraded.join(" and ")}: not counted in the accuracy)` : ""}`,
        errors.map(spoken),
        byGroup((group) => errors.map((kind) => `${group.errors[kind] ?? "-"}`)),
      ),
    changes.length > 0 && section("Changed verdicts", ["problem", "before", "now"], changes, "l"),
    listProblems &&
      section(
        "Problems",
        ["problem", "tier", "outcome", "attempts"],
        byProblem(
          () => true,
          ({ tier, outcome, attempts }) => [tier, spoken(outcome), `${attempts}`],
        ),
        "lllr",
      ),
  ];
  return sections.filter(Boolean).join("\n");
}

function scoreCells({ solved, graded, accuracy, interval }: Score): string[] {
  return [`${solved}/${graded}`, ...(accuracy === null ? ["-", "-"] : [percent(accuracy), range(interval)])];
}

function tierCell(score: Score | undefined): string {
  return score?.graded
    ? `${score.solved}/${score.graded} ${`(${range(score.interval, 0)})`.padStart(9)}`
    : "-";
}
