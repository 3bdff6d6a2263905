/** A dataset of the 80 EsoLang-Bench problems with fresh tests, answered by the examples on the evaluator. */

import { basename } from "node:path";
import { evaluate } from "../../../ir/evaluate.ts";
import type { Problem } from "../../api/dataset.ts";
import { lower } from "../../api/source.ts";
import { Dice } from "../../support/dice.ts";
import { checkCount, UsageError } from "../../support/errors.ts";
import { sha256 } from "../../support/files/hash.ts";
import { packagePath } from "../../support/files/package.ts";
import { readText } from "../../support/files/read.ts";
import { readDataset } from "../../tools/files/dataset.ts";
import { easy } from "./problems/easy.ts";
import { extraHard } from "./problems/extra-hard.ts";
import { hard } from "./problems/hard.ts";
import { medium } from "./problems/medium.ts";
import type { Recipe } from "./recipe.ts";

export interface CasesOptions {
  /** The default is 0. The same options always give the same tests. */
  readonly seed?: number;
  /** Tests for each problem. The default, 6, is enough to reach every corner. */
  readonly count?: number;
  /** How many times longer and larger than the public tests the inputs may be. */
  readonly scale?: number;
  /** A dataset file whose titles and descriptions replace ours. */
  readonly statements?: string;
  /** Only these problems. They get the same tests as in the whole dataset. */
  readonly ids?: readonly string[];
}

/** The shape of the benchmark's own `problems.json`. */
export interface CasesFile {
  readonly metadata: {
    readonly name: string;
    readonly version: string;
    readonly description: string;
    readonly total_problems: number;
    readonly difficulty_distribution: Readonly<Record<string, number>>;
    readonly test_cases_per_problem: number;
    readonly seed: number;
    readonly scale: number;
    /** `esoc`, or the name and hash of the file that they came from. */
    readonly statements: string;
  };
  readonly problems: readonly (Required<Omit<Problem, "cases">> & {
    input_output_examples: Problem["cases"];
  })[];
}

export const MAX_COUNT = 1000;
export const MAX_SCALE = 100;

const TIERS = { easy, medium, hard, extra_hard: extraHard };
const REDRAWS = 20;

/** Throws `UsageError`. */
export async function generateCases(options: CasesOptions = {}): Promise<CasesFile> {
  const { seed = 0, count = 6, scale = 1 } = options;
  checkCount("the seed", seed, 0, Number.MAX_SAFE_INTEGER);
  checkCount("the count", count, 1, MAX_COUNT);
  checkCount("the scale", scale, 1, MAX_SCALE);
  const chosen = chooseRecipes(scale, options.ids);
  const given = options.statements === undefined ? undefined : statementsIn(options.statements);
  const problems = [];
  const distribution: Record<string, number> = {};
  for (const { id, difficulty, recipe } of chosen) {
    const { title = recipe.title, description } = given?.of(id) ?? { description: statementOf(recipe) };
    const tests = await answer(id, inputsFor(recipe, count, new Dice(seed, id)));
    problems.push({ id, difficulty, title, description, input_output_examples: tests });
    distribution[difficulty] = (distribution[difficulty] ?? 0) + 1;
  }
  const metadata = {
    name: "esoc cases",
    version: "1",
    description:
      "Fresh tests for the problems of EsoLang-Bench, by Aman Sharma and Paras Chopra (Lossfunk), CC BY 4.0.",
    total_problems: problems.length,
    difficulty_distribution: distribution,
    test_cases_per_problem: count,
    seed,
    scale,
    statements: given?.origin ?? "esoc",
  };
  return { metadata, problems };
}

/** What commands use when no dataset is named. `statements` is for their results to record. */
export async function defaultDataset(
  options?: CasesOptions,
): Promise<{ problems: Problem[]; statements: string }> {
  const { metadata, problems } = await generateCases(options);
  return {
    problems: problems.map(({ input_output_examples: cases, ...rest }) => ({ ...rest, cases })),
    statements: metadata.statements,
  };
}

function chooseRecipes(
  scale: number,
  ids?: readonly string[],
): { id: string; difficulty: string; recipe: Recipe }[] {
  const all = Object.entries(TIERS).flatMap(([difficulty, recipes]) =>
    Object.entries(recipes(scale)).map(([id, recipe]) => ({ id, difficulty, recipe })),
  );
  if (!ids) return all;
  const wanted = ids.map((id) => id.trim().toUpperCase());
  const unknown = wanted.find((name) => !all.some(({ id }) => id === name));
  if (unknown !== undefined) {
    throw new UsageError(`there is no problem "${unknown}"; an id is E, M, H or X, and then 01 to 20`);
  }
  return all.filter(({ id }) => wanted.includes(id));
}

function statementOf({ task, input, output }: Recipe): string {
  return [
    task,
    `Input: ${input}`,
    `Output: ${output}`,
    "The input is ASCII, and its last line has no line feed. White space at the very end of the output is ignored.",
  ].join("\n\n");
}

function statementsIn(path: string): {
  origin: string;
  of(id: string): { title?: string; description: string };
} {
  const problems = readDataset(path);
  const hash = sha256(JSON.stringify(problems.map(({ description }) => description)));
  return {
    origin: `${basename(path)} sha256:${hash}`,
    of(id) {
      const { title, description } = problems.find((problem) => problem.id.toUpperCase() === id) ?? {};
      if (!description?.trim()) throw new UsageError(`${path} has no "description" for problem ${id}`);
      return { title, description };
    },
  };
}

/** An input repeats only where the problem has few to choose from. */
function inputsFor({ draws }: Recipe, count: number, dice: Dice): string[] {
  const seen = new Set<string>();
  return dice.list(count, (index) => {
    let input = draws[index % draws.length](dice);
    for (let tries = 0; seen.has(input) && tries < REDRAWS; tries++) {
      // A corner that is used up, such as the empty line, gives its turn to the next.
      input = draws[(index + (tries >> 2)) % draws.length](dice);
    }
    seen.add(input);
    return input;
  });
}

async function answer(id: string, inputs: readonly string[]): Promise<Problem["cases"]> {
  const path = packagePath(`examples/esolang-bench/${id}.eso`);
  const { program } = await lower({ path, text: readText(path) });
  return inputs.map((input) => {
    const { ending, fault, output } = evaluate(program, { input });
    if (ending !== "ok")
      throw new Error(`${id} ends with ${fault?.kind ?? "a limit"} on ${JSON.stringify(input)}`);
    return { input, output: new TextDecoder().decode(output) };
  });
}
