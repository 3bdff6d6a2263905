// Every parser meets damaged and random input with a diagnostic. Eso's is tried in frontend/robustness.test.ts.
// `ESOC_RUNS=20000 npx vitest run tests/fuzz/parsers.test.ts` looks further.
import { describe, expect, test } from "vitest";
import { parseProgram } from "../../ir/parse.ts";
import { printProgram } from "../../ir/print.ts";
import { InvalidIr } from "../../ir/verify.ts";
import { runWith } from "../../runtime/run.ts";
import { Stop } from "../../runtime/stop.ts";
import { DIALECTS, LANGUAGES } from "../../runtime/types.ts";
import { buildIr } from "../../src/api/build.ts";
import { parseDataset } from "../../src/api/dataset.ts";
import { loadInterpreter } from "../../src/api/registry.ts";
import { bytesOf } from "../../src/support/compare.ts";
import { Dice } from "../../src/support/dice.ts";
import { UsageError } from "../../src/support/errors.ts";
import { quote } from "../../src/support/literal.ts";
import { esoLane } from "../../src/tools/fuzz/eso-lanes.ts";
import { nativeLane } from "../../src/tools/fuzz/lanes.ts";

const RUNS = Number(process.env.ESOC_RUNS ?? 120);
const SAMPLES = Math.ceil(RUNS / 20);
const ODD = [
  "\0",
  "\r",
  "\n",
  "\t",
  "\xff",
  "\xef\xbb\xbf",
  "\xe2\x82",
  "-",
  "9".repeat(30),
  "__proto__",
  "null",
];

/** Mostly samples with a few of their words or bytes changed; also soups of their words, and noise. */
function* damaged(samples, dice) {
  const texts = samples.map((sample) => Buffer.from(sample).toString("latin1"));
  const split = texts.map((text) => text.match(/\w+|./gs) ?? []);
  const anyToken = () => dice.pick(dice.pick(split)) ?? "";
  for (let run = 0; run < RUNS; run++) {
    let tokens = dice.chance(0.8) ? [...dice.pick(split)] : [...dice.pick(texts)];
    for (let edits = dice.pick([1, 1, 2, 5]); edits > 0; edits--) {
      const at = dice.int(0, tokens.length);
      const repeated = () => tokens.slice(at, at + dice.int(1, 8)).join("");
      dice.weighted([
        [4, () => tokens.splice(at, dice.int(0, 1), anyToken())],
        [3, () => tokens.splice(at, dice.pick([1, 1, 2, 10, 1e6]))],
        [2, () => tokens.splice(at, dice.int(0, 1), dice.pick(ODD))],
        [1, () => tokens.splice(at, 0, repeated().repeat(dice.pick([1, 2, 5000])))],
      ])();
    }
    if (run % 10 === 8) tokens = dice.list(dice.int(0, 60), anyToken);
    if (run % 10 === 9) tokens = dice.list(dice.int(0, 60), () => String.fromCharCode(dice.int(0, 255)));
    yield Buffer.from(tokens.join(""), "latin1");
  }
}

const samplesOf = (lane) =>
  Array.from({ length: SAMPLES }, (_, seed) => lane.draw(seed).first(new Set()).value.program);

/** Counts the inputs that `parse` takes, and those that it refuses with an error of the given class. */
function outcomes(inputs, refusal, parse) {
  const counts = { taken: 0, refused: 0 };
  for (const input of inputs) {
    try {
      parse(input.toString());
      counts.taken++;
    } catch (cause) {
      if (!(cause instanceof refusal)) throw new Error(`on ${quote(input.subarray(0, 3000))}`, { cause });
      counts.refused++;
    }
  }
  return counts;
}

describe.each(LANGUAGES)("%s", async (language) => {
  const sound = await loadInterpreter(language);
  // A harness dialect gives `internal_error` on purpose where its Python does, so the verdict cannot tell.
  const crashes = [];
  const execute = (program, session) => {
    try {
      sound.execute(program, session);
    } catch (thrown) {
      if (!(thrown instanceof Stop)) crashes.push(thrown);
      throw thrown;
    }
  };
  const interpreter = { ...sound, execute };
  const dialects = DIALECTS.filter((dialect) => interpreter.dialects[dialect]);

  test.each(dialects)(
    "damaged programs get a verdict in %s, the same with and without fast paths",
    (dialect) => {
      const verdicts = new Set();
      for (const program of damaged(
        samplesOf(nativeLane(language, [dialect])),
        new Dice(language, dialect),
      )) {
        const limits = { steps: 3000, seconds: 20, outputBytes: 10_000, memoryBytes: 1 << 24 };
        const [plain, fast] = [true, false].map((plain) => {
          const { verdict, error, output } = runWith(interpreter, program, {
            dialect,
            plain,
            limits,
            input: "12 a\n",
          });
          return { verdict, limit: error?.limit, message: error?.message, output: quote(output) };
        });
        const place = `on ${quote(program.subarray(0, 3000))}`;
        expect(crashes, place).toEqual([]);
        expect(plain.limit, place).not.toBe("seconds");
        if (plain.verdict !== "ok") expect(plain.message, place).toBeTruthy();
        // The two store values differently, so they run out of memory at different points.
        if (![plain.limit, fast.limit].includes("memoryBytes")) expect(fast, place).toEqual(plain);
        verdicts.add(plain.verdict);
      }
      expect(verdicts).toContain("ok");
      expect(verdicts.size).toBeGreaterThan(1);
    },
  );
});

test("damaged IR is refused, or read", async () => {
  const sources = samplesOf(esoLane(new Map())).map((program) => new TextDecoder().decode(program));
  const samples = await Promise.all(sources.map(async (source) => bytesOf(await buildIr(source))));
  const { taken, refused } = outcomes(damaged(samples, new Dice("ir")), InvalidIr, (text) =>
    printProgram(parseProgram(text, "main.ir")),
  );
  expect(taken).toBeGreaterThan(0);
  expect(refused).toBeGreaterThan(RUNS / 2);
});

test("a damaged dataset is refused, or read", () => {
  const cases = [{ input: "1 2", output: 3 }];
  const rows = [
    { id: "A1", title: "Sum", difficulty: "easy", input_output_examples: cases },
    { id: 2, test_cases: JSON.stringify(cases) },
    { ID: "c", test_cases: { input: ["a\n"], output: ["é"] } },
  ];
  const samples = [
    JSON.stringify({ metadata: {}, problems: rows }, null, 1),
    JSON.stringify(rows),
    rows.map((row) => JSON.stringify(row)).join("\n"),
  ];
  const { taken, refused } = outcomes(
    damaged(samples.map(bytesOf), new Dice("data")),
    UsageError,
    parseDataset,
  );
  expect(taken).toBeGreaterThan(0);
  expect(refused).toBeGreaterThan(RUNS / 2);
});
