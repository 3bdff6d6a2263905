import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { evaluate } from "../../ir/evaluate.ts";
import { casesIn } from "../../src/api/cases.ts";
import { parseDataset } from "../../src/api/dataset.ts";
import { lower } from "../../src/api/source.ts";
import { defaultDataset, generateCases, MAX_SCALE } from "../../src/experiment/cases/index.ts";
import { easy } from "../../src/experiment/cases/problems/easy.ts";
import { extraHard } from "../../src/experiment/cases/problems/extra-hard.ts";
import { hard } from "../../src/experiment/cases/problems/hard.ts";
import { medium } from "../../src/experiment/cases/problems/medium.ts";
import { sameOutput } from "../../src/support/compare.ts";
import { Dice } from "../../src/support/dice.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { readDataset } from "../../src/tools/files/dataset.ts";
import { sharedPath } from "../support/outside.ts";

const folder = mkdtempSync(join(tmpdir(), "esoc-cases-"));
afterAll(() => rmSync(folder, { recursive: true }));

const dataset = await generateCases({ seed: 1 });
const publicPath = sharedPath("esolang-bench/problems.json");
const testsOf = (file) => file.problems.map((problem) => problem.input_output_examples);

test("the file is a dataset of 80 problems in four tiers, with six tests each", () => {
  const problems = parseDataset(JSON.stringify(dataset));
  expect(problems.map(({ cases }) => cases.length)).toEqual(Array(80).fill(6));
  expect(dataset.metadata.difficulty_distribution).toEqual({
    easy: 20,
    medium: 20,
    hard: 20,
    extra_hard: 20,
  });
  for (const { id, description, cases } of problems) {
    expect(description, id).toMatch(/\n\nInput: .+\n\nOutput: /);
    expect(description, id).not.toMatch(/undefined|NaN|\d\.\d/);
    if (id !== "E01") expect(new Set(cases.map(({ input }) => input)).size, id).toBe(6);
    if (description.includes("`yes` or `no`"))
      expect(new Set(cases.map(({ output }) => output)).size, id).toBe(2);
  }
});

test.each([1, 3, MAX_SCALE])("at scale %i, inputs are ASCII with no final line feed", (scale) => {
  for (const [id, { draws }] of [easy, medium, hard, extraHard].flatMap((tier) =>
    Object.entries(tier(scale)),
  )) {
    expect(draws.length, id).toBeLessThanOrEqual(6);
    const dice = new Dice(id, scale);
    const inputs = dice.list(scale === 1 ? 40 : 1, () => draws.map((draw) => draw(dice))).flat();
    expect(
      inputs.filter((input) => /[^ -~\n]|\n$|undefined|\bNaN\b/.test(input)),
      id,
    ).toEqual([]);
  }
});

test("the seed alone decides the tests", async () => {
  const ids = ["e04", "X15"];
  const again = await generateCases({ seed: 1, ids });
  expect(again.problems).toEqual(dataset.problems.filter(({ id }) => ["E04", "X15"].includes(id)));
  expect(testsOf(await generateCases({ seed: 2, ids }))).not.toEqual(testsOf(again));
});

test("the scale lengthens inputs, and the statement says so", async () => {
  const [{ description, cases }] = (await defaultDataset({ ids: ["E08"], scale: 10, count: 9 })).problems;
  expect(description).toContain("0 to 200 printable");
  expect(cases).toHaveLength(9);
  expect(Math.max(...cases.map(({ input }) => input.length))).toBe(200);
  for (const { input, output } of cases) expect(output).toBe([...input].reverse().join(""));
});

test("statements can come from another dataset, which is recorded", async () => {
  const statements = join(folder, "theirs.json");
  const tests = [{ input: "", output: "" }];
  writeFileSync(
    statements,
    JSON.stringify([{ id: "E04", title: "Plus", description: "Add.", test_cases: tests }]),
  );
  const { metadata, problems } = await generateCases({ seed: 1, ids: ["E04"], statements });
  expect(metadata.statements).toMatch(/^theirs\.json sha256:[\da-f]{64}$/);
  expect(problems).toEqual([{ ...dataset.problems[3], title: "Plus", description: "Add." }]);
  expect(dataset.metadata.statements).toBe("esoc");
  await expect(generateCases({ statements })).rejects.toThrow('no "description" for problem E01');
});

test.each([
  [{ count: 0 }, "count must be a whole number from 1 to 1000"],
  [{ scale: 101 }, "scale must be a whole number from 1 to 100"],
  [{ seed: 0.5 }, "seed must be"],
  [{ ids: ["E21"] }, 'no problem "E21"'],
])("refuses %j", async (options, message) => {
  await expect(generateCases(options)).rejects.toThrow(message);
});

test("each example passes its own cases and the public tests, however the last line ends", async () => {
  const published = publicPath ? readDataset(publicPath) : [];
  for (const { id, input_output_examples: fresh } of dataset.problems) {
    const text = readFileSync(packagePath(`examples/esolang-bench/${id}.eso`), "utf8");
    const { program } = await lower(text);
    const bare = [...fresh, ...(published.find((problem) => problem.id === id)?.cases ?? [])];
    const ended = (ending) =>
      bare.map(({ input, output }) => ({ input: `${input}\n`.replaceAll("\n", ending), output }));
    for (const { input, output } of [...casesIn(text), ...bare, ...ended("\n"), ...ended("\r\n")]) {
      const result = evaluate(program, { input });
      expect(
        result.ending === "ok" && sameOutput(output, result.output),
        `${id} on ${JSON.stringify(input)}`,
      ).toBe(true);
    }
  }
});

test.skipIf(!publicPath)("the problems are the benchmark's, in other words", () => {
  const published = readDataset(publicPath);
  const tiers = (problems) => problems.map(({ id, difficulty }) => [id, difficulty]);
  expect(tiers(dataset.problems)).toEqual(tiers(published));
  for (const [index, { description }] of published.entries()) {
    const words = description.split(" ");
    const phrases = words.slice(7).map((_, start) => words.slice(start, start + 8).join(" "));
    expect(phrases.filter((phrase) => dataset.problems[index].description.includes(phrase))).toEqual([]);
  }
});
