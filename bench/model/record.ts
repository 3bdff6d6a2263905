/** What is kept of a run, and the scores that follow from it. */
import type { Attempt } from "../../src/experiment/eval/results.ts";
import { pairedDifference, wilson } from "../../src/experiment/interval.ts";
import { percent, pointRange, points, range } from "../../src/experiment/report/words.ts";
import { type Tokens, totalTokens } from "../../src/experiment/usage.ts";
import { grouped } from "../../src/support/format.ts";
import type { Rows } from "../page.ts";
import { CONDITIONS, type ConditionName } from "./conditions.ts";

export interface Sampling {
  readonly model: string;
  readonly attempts: number;
  readonly maxTokens: number;
  readonly temperature: number;
}

export interface Result {
  readonly condition: ConditionName;
  readonly problem: string;
  /** Whether the last program passed the cases that were held back too. */
  readonly solved: boolean;
  /** Of each attempt, on the cases that feedback comes from. */
  readonly outcomes: readonly Attempt["outcome"][];
  readonly tokens: Tokens;
  /** The edits that `--fix` made to the last program. */
  readonly fixes?: number;
  /** The last program. */
  readonly code: string;
}

const TITLES: Readonly<Record<ConditionName, string>> = {
  direct: "Brainfuck, directly",
  library: "A script for the library",
  eso: "Eso, with `--fix`",
  python: "Plain Python",
};

/** JSON Lines: the settings, and then the results. */
export function recordOf(
  { model, attempts, maxTokens, temperature }: Sampling,
  results: readonly Result[],
): string {
  const settings = { format: "esoc-model-run", version: 1, model, attempts, maxTokens, temperature };
  return [settings, ...results].map((line) => `${JSON.stringify(line)}\n`).join("");
}

export function scoresOf(results: readonly Result[]): Rows {
  const of = (name: ConditionName): Result[] => results.filter(({ condition }) => condition === name);
  const rows = CONDITIONS.filter((name) => of(name).length > 0).map((name) => {
    const own = of(name);
    const solved = own.filter(({ solved }) => solved);
    const gap = name === "python" ? undefined : pairedDifference(of("python"), own);
    return [
      TITLES[name],
      `${solved.length}/${own.length}`,
      percent(solved.length / own.length),
      range(wilson(solved.length, own.length)),
      `${solved.filter(({ outcomes }) => outcomes.length === 1).length}`,
      gap ? `${points(gap.difference)} (${pointRange(gap.interval)})` : "",
      grouped(totalTokens(own).completion),
    ];
  });
  const heading = ["The model writes", "Solved", "Share", "95% interval", "At once", "Points from Python"];
  return [[...heading, "Tokens written"], ...rows];
}
