import { describe, expect, test } from "vitest";
import { pairedDifference } from "../../src/experiment/interval.ts";
import { renderReport, report } from "../../src/experiment/report/index.ts";
import { ablationRow, folderWith, lines, SOLVED } from "./support.ts";

const RULES = { protocol: "esoc", submissions: 3, test_timeout: 10, timeout: 60 };
const ISOLATION = { sandbox: "bubblewrap", network: "host" };

/** A run's file. In `marks`, a 1 is a problem that was solved. */
const run = (marks, { rules, ...more } = {}) =>
  lines(
    ...[...marks].map((mark, index) =>
      ablationRow(`E${index}`, mark === "1" ? "solved" : "skipped", [], {
        rules: { ...RULES, ...rules },
        isolation: ISOLATION,
        ...more,
      }),
    ),
  );
const reportOn = (...runs) =>
  report(folderWith(Object.fromEntries(runs.map((text, index) => [`${index}.jsonl`, text]))));

describe("nothing is pooled or compared silently", () => {
  test.each([
    [{ rules: { max_runs: 3 } }, "max_runs=3"],
    [{ rules: { submissions: 1 } }, "submissions=1"],
    [{ rules: { protocol: "study" } }, "protocol=study"],
    [{ rules: { per_problem: true } }, "session=problem"],
    [{ isolation: { sandbox: "none", network: "host" } }, "no sandbox"],
    [{ isolation: { ...ISOLATION, shared: ["~/x"] } }, "sharing ~/x"],
    [{ dialect: "esolang-bench" }, "esolang-bench"],
  ])("with %j", async (change, shown) => {
    for (const other of [{}, { language: "whitespace" }, { condition: "text" }]) {
      const made = await reportOn(run("10"), run("11", { ...change, ...other }));
      expect([made.groups.map(({ graded }) => graded), made.differences]).toEqual([[2, 2], []]);
      expect(await renderReport(made)).toContain(shown);
    }
  });

  test("across the languages of an evaluation", async () => {
    const other = { ...SOLVED, language: "whitespace", settings: { ...SOLVED.settings, max_tokens: 9 } };
    expect((await reportOn(lines(SOLVED), lines(other))).groups.map(({ graded }) => graded)).toEqual([1, 1]);
  });

  test("where old rows do not say", async () => {
    const old = lines(ablationRow("E01", "solved", []));
    expect((await reportOn(old, old)).warnings).toEqual([
      expect.stringContaining("do not record their caps"),
    ]);
  });
});

test("a run's usage counts once, and its signs are shown", async () => {
  const more = { usage: { tokens: { prompt: 1000, completion: 5 }, cost: 1.5 }, condition: "direct" };
  const made = await reportOn(run("101", more), run("111", { ...more, generator_signs: ["script: gen.py"] }));
  expect(made.groups).toMatchObject([
    { tokens: { prompt: 2000 }, cost: 3, flagged: [{ signs: ["script: gen.py"] }] },
  ]);
  expect(made.warnings).toEqual([expect.stringContaining("1.jsonl:1 shows signs of a generator")]);
  expect(await renderReport(made)).toMatch(/flagged runs[\s\S]*2,000 +10 +\$3.00/);
});

describe("a paired difference", () => {
  const trials = (marks, run) =>
    [...marks].map((mark, index) => ({ solved: mark === "1", problem: `${index}`, run }));

  test("has Bonett and Price's interval", async () => {
    // With 6 won and 1 lost of 10, the adjusted shares are 7/12 and 2/12.
    const half = 1.959964 * Math.sqrt((9 / 12 - (5 / 12) ** 2) / 12);
    const made = await reportOn(run("1111110100"), run("0000001100", { condition: "text" }));
    expect(made.differences).toMatchObject([
      {
        method: "library",
        against: "text",
        difference: 0.5,
        problems: 10,
        better: 6,
        worse: 1,
        interval: { low: expect.closeTo(5 / 12 - half, 5), high: expect.closeTo(5 / 12 + half, 5) },
      },
    ]);
    expect(await renderReport(made)).toMatch(/library +brainfuck +text +\+50.0 +-1.3 to \+84.6 +10 +6 +1/);
  });

  test("gains nothing from repeats that agree, and widens when runs differ", () => {
    const [none, all] = ["0", "1"].map((mark) => mark.repeat(40));
    const twice = (marks) => [...trials(marks, "1"), ...trials(marks, "2")];
    expect(pairedDifference(twice("0010"), twice("1110"))).toEqual(
      pairedDifference(trials("0010"), trials("1110")),
    );
    expect(
      pairedDifference(twice(none), [...trials(none, "1"), ...trials(all, "2")]).interval.low,
    ).toBeLessThan(0);
  });
});

test("the page charts the score against the cap, in the order of the caps", async () => {
  const made = await reportOn(
    run("1111"),
    run("0000", { rules: { max_runs: 2 } }),
    run("1100", { rules: { max_runs: 10 } }),
  );
  const page = await renderReport(made, "html");
  expect([...page.matchAll(/<title>library, (.*?) \(/g)].map((match) => match[1])).toEqual([
    "cap 2: 0.0%",
    "cap 10: 50.0%",
    "cap none: 100.0%",
  ]);
  expect(page).toContain('points="148,254 340,133 532,12"');
});
