// The 80 examples, on their own cases and, where the dataset is at hand, on its tests.

import pMap from "p-map";
import { describe, expect, test } from "vitest";
import { figuresOf, readFigures, regressions } from "../../bench/figures.ts";
import { headline } from "../../bench/headline.ts";
import { loadExamples, measure } from "../../bench/measure.ts";
import { judge, limitsFor } from "../../src/api/judge.ts";
import { evaluateLowered } from "../../src/api/run.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { readText } from "../../src/support/files/read.ts";
import { readDataset } from "../../src/tools/files/dataset.ts";
import { runOutside } from "../../src/tools/testing/outside-interpreter.ts";
import { hasProgram, sharedPath } from "../support/outside.ts";
import { describeFailure, IS_SAMPLED, quickEffort, SETUPS, TESTED_TARGETS } from "../support/targets.ts";

const dataset = sharedPath("esolang-bench/problems.json");
const examples = await loadExamples(dataset ? readDataset(dataset) : []);
const casesOf = (example) => [...example.ownCases, ...example.publicCases];
const described = (id, results) =>
  results.filter(({ passed }) => !passed).map((result) => `${id}: ${describeFailure(result)}`);

const measurements = new Map();
async function measured(target, dialect = "standard", optimize = "speed") {
  const key = `${target} ${dialect} ${optimize}`;
  // Only `standard` has committed figures, so the others need no long search for the shortest layout.
  const strict = dialect === "standard";
  const options = { target, dialect, optimize, strict, effort: strict ? 1 : quickEffort(target) };
  if (!measurements.has(key))
    measurements.set(key, await pMap(examples, (example) => measure(example, options), { concurrency: 1 }));
  return measurements.get(key);
}
const failuresIn = (rows) => rows.flatMap(({ id, failures }) => described(id, failures));

test("there are 80, each with cases", () => {
  expect(examples.filter(({ ownCases }) => ownCases.length > 0)).toHaveLength(80);
  if (dataset) expect(examples.flatMap(({ publicCases }) => publicCases)).toHaveLength(480);
});

test("all pass on the evaluator", () => {
  const failures = examples.flatMap((example) =>
    described(
      example.id,
      casesOf(example).map((each) =>
        judge(each, evaluateLowered(example.lowered, { input: each.input, limits: limitsFor(each) })),
      ),
    ),
  );
  expect(failures).toEqual([]);
});

// A run in a harness's dialect stops at that harness's cap on steps.
const TIGHTEST_CAPS = {
  brainfuck: "esolang-agentic",
  befunge98: "esolang-bench",
  whitespace: "esolang-agentic",
};
const setups = SETUPS.filter(
  ({ target, dialect, strict }) => !IS_SAMPLED || strict || TIGHTEST_CAPS[target] === dialect,
);
test.each(setups)("all pass on $target in the $dialect dialect", async ({ target, dialect }) => {
  expect(failuresIn(await measured(target, dialect))).toEqual([]);
});

const hasBrainfuck = TESTED_TARGETS.includes("brainfuck");

test.skipIf(!hasBrainfuck)("all pass as Brainfuck at -O size, within ten million steps", async () => {
  const rows = await measured("brainfuck", "standard", "size");
  expect(failuresIn(rows)).toEqual([]);
  expect(rows.filter(({ steps }) => steps > 10_000_000).map(({ id }) => id)).toEqual([]);
});

describe("the committed figures", () => {
  const builds = [
    ...TESTED_TARGETS.map((target) => [target, "speed"]),
    ...(hasBrainfuck ? [["brainfuck", "size"]] : []),
  ];
  test.each(builds)("no mean of %s at -O %s has grown by over 2 percent", async (target, optimize) => {
    const now = figuresOf(await measured(target, "standard", optimize));
    const committed = readFigures()[target]?.[optimize];
    expect(committed, "run `npm run bench`").toBeDefined();
    expect(regressions(committed, now), "if this is meant, run `npm run bench`").toEqual([]);
  });

  test("the README shows them", () => {
    expect(readText(packagePath("README.md")), "run `npm run bench`").toContain(headline(readFigures()));
  });

  test("growth of over 2% is told from less", () => {
    const committed = { bytes: 1000, steps: 1000, ownSteps: 1000 };
    expect(regressions(committed, { bytes: 1020, steps: 1021, ownSteps: 900 })).toEqual([
      "mean steps grew from 1000 to 1021",
    ]);
  });
});

describe.each([
  { language: "brainfuck", program: "beef", command: "beef {}" },
  { language: "unlambda", program: "unlambda", command: "unlambda" },
])("on Debian's $program", ({ language, program, command }) => {
  test.skipIf(!TESTED_TARGETS.includes(language) || !hasProgram(program))(
    "all pass",
    { tags: ["long"], timeout: 300_000 },
    async () => {
      const rows = await measured(language);
      const failures = [];
      for (const [index, example] of examples.entries()) {
        const results = await pMap(
          (dataset ? example.publicCases : example.ownCases).slice(IS_SAMPLED ? -2 : 0),
          async (each) => {
            const options = { language, input: each.input, limits: limitsFor(each, { seconds: 60 }) };
            return judge(each, await runOutside(command, rows[index].code, options));
          },
          { concurrency: 2 },
        );
        failures.push(...described(example.id, results));
      }
      expect(failures).toEqual([]);
    },
  );
});
