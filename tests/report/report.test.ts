import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { renderReport, report } from "../../src/experiment/report/index.ts";
import { ablationRow, folderWith, lines, originalRow, SAMPLE, SOLVED, WRONG } from "./support.ts";

const reportOn = (files, options) => report(folderWith(files), options);
const outcomes = ({ groups }) => groups.flatMap(({ problems }) => problems.map(({ outcome }) => outcome));
const crash = (id, error) => originalRow(id, false, "", "", { attempts: 0, per_attempt: [], error });

describe("reading", () => {
  test("our results leave a failure of the service out of the accuracy", async () => {
    const { groups, warnings } = await reportOn({ "a.jsonl": SAMPLE });
    expect(warnings).toEqual([]);
    expect(groups).toMatchObject([
      {
        model: "mock",
        method: "react",
        language: "brainfuck",
        solved: 1,
        graded: 2,
        accuracy: 0.5,
        interval: { low: expect.closeTo(0.0945, 4), high: expect.closeTo(0.9055, 4) },
        errors: { wrong_output: 1, service_error: 1 },
        tokens: { prompt: 1100, completion: 110 },
        tiers: [
          { tier: "easy", solved: 1, graded: 1 },
          { tier: "extra_hard", solved: 0, graded: 1 },
        ],
      },
    ]);
  });

  test("the original's rows keep their verdicts, and the last grade of a problem counts", async () => {
    const made = await reportOn({
      "a.jsonl": lines(
        originalRow("E01", false, "@", ""),
        originalRow("E01", true, "1.2.@", "11 12"),
        crash("E01", "OpenRouter call failed: status 500"),
        originalRow("E02", false, "1.@", "1"),
        crash("E03", "OpenRouter call failed: status 429"),
        crash("E04", "'NoneType' object has no attribute 'strip'"),
        originalRow("E05", false, "", "", { language: "whitespace" }),
      ),
    });
    expect(outcomes(made)).toEqual(["solved", "wrong_output", "service_error", "empty_reply", "empty_reply"]);
    expect(made.groups.at(-1)).toMatchObject({ language: "all", solved: 1, graded: 4 });
    expect(made.warnings.join("\n")).toMatch(/more than once.*\n.*strips Whitespace programs/);
  });

  test("an ablation's repeats that agree say no more than one, and an agent's files are not read", async () => {
    const run = (repeat) =>
      lines(
        ablationRow("E01", "solved", [["+", "passed"]], { repeat }),
        ablationRow("E02", "failed", [["<", "runtime_error"]], { repeat }),
        ablationRow("E03", "skipped", [], { repeat }),
        ablationRow("E04", "open", [], { repeat }),
      );
    const [once] = (await reportOn({ "1.jsonl": run(1) })).groups;
    const { groups } = await reportOn({
      "out/ablation.json": "{}",
      "out/results/1.jsonl": run(1),
      "out/results/2.jsonl": run(2) + lines(ablationRow("E05", "open", [], { ending: "running" })),
      "out/runs/1/workspace/claim.jsonl": lines(ablationRow("E09", "solved", [])),
    });
    const errors = { runtime_error: 2, skipped: 2, unreached: 2, pending: 1 };
    expect(groups).toMatchObject([{ method: "library", solved: 2, graded: 8, errors }]);
    expect(groups[0].interval).toEqual(once.interval);
  });

  test("results of other settings, dialects or tests are not pooled", async () => {
    const { groups } = await reportOn({
      "a.jsonl": lines(SOLVED),
      "b.jsonl": lines({ ...SOLVED, settings: { ...SOLVED.settings, max_attempts: 9 } }),
      "c.jsonl": lines({ ...SOLVED, dialect: "esolang-bench" }),
      "d.jsonl": lines({ ...SOLVED, dataset: { ...SOLVED.dataset, sha256: "f".repeat(64) } }),
    });
    expect(groups.map(({ graded }) => graded)).toEqual([1, 1, 1, 1]);
    expect(groups.map(({ settings }) => settings)).toContain("max_attempts=9");
    expect(groups.map(({ dataset }) => dataset)).toContain("problems.json (ffffffff)");
  });

  test.each([
    ["cut short", `${SAMPLE}{"format":"esoc`],
    ["cut inside a character", Buffer.from(`${SAMPLE}{"model":"é`).subarray(0, -1)],
    ["followed by zeros", `${SAMPLE}{"form\0\0\0\0`],
  ])("a last line %s is reported, and the rest is read", async (_, content) => {
    const { groups, warnings } = await reportOn({ "a.jsonl": content });
    expect(warnings).toEqual([expect.stringMatching(/a\.jsonl:4: the last line is torn/)]);
    expect(groups[0].problems).toHaveLength(3);
  });

  test.each([
    ["CRLF and a byte order mark", `\ufeff${SAMPLE.replaceAll("\n", "\r\n\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${SAMPLE}`, "utf16le")],
    ["no last line feed", SAMPLE.trimEnd()],
  ])("a file with %s is read", async (_, content) => {
    const made = await reportOn({ "A.JSONL": content });
    expect([outcomes(made), made.warnings]).toEqual([["solved", "wrong_output", "service_error"], []]);
  });

  test.each([
    [`{"form\n${SAMPLE}`, "a.jsonl:1: this is not valid JSON"],
    [`${SAMPLE}{"solved": true,}\n`, "a.jsonl:4: this is not valid JSON"],
    [lines({ ...SOLVED, version: 2 }), "a.jsonl:1: this is of version 2; a newer esoc is needed"],
    [lines(SOLVED, { ...WRONG, solved: "no" }), 'a.jsonl:2: "solved" is wrong'],
    [lines({ id: "E01", test_cases: [] }), "a.jsonl:1: this is not a result"],
    [Buffer.from(lines({ ...SOLVED, model: "é" }), "latin1"), "a.jsonl:1: this line is not valid UTF-8"],
    ["", "there are no results in"],
  ])("a bad file is refused: %#", async (content, message) => {
    await expect(report(join(folderWith({ "a.jsonl": content }), "a.jsonl"))).rejects.toThrow(message);
  });

  test("in a folder, a file of something else is left out with a warning", async () => {
    const { groups, warnings } = await reportOn({ "a.jsonl": SAMPLE, "tests.jsonl": lines({ id: "E01" }) });
    expect([groups.length, warnings]).toEqual([1, [expect.stringContaining("so the file is left out")]]);
  });
});

describe("regrading", () => {
  const regraded = async (files, regrade) => {
    const folder = folderWith(files);
    const dataset = regrade.dataset && join(folder, regrade.dataset);
    return report(folder, { regrade: { ...regrade, dataset, jobs: 1 } });
  };
  const tests = (id, ...pairs) => ({ id, test_cases: pairs.map(([input, output]) => ({ input, output })) });
  const ORIGINAL = {
    "a.jsonl": lines(
      originalRow("E01", true, "&&+.@", "12"),
      originalRow("E02", true, '1." ",34*.@', "1 12"),
      originalRow("E03", true, "1.2.@", "12"),
      crash("E04", "OpenRouter call failed"),
    ),
  };

  test("on the stored tests, output that merely holds the answer fails", async () => {
    const made = await regraded(ORIGINAL, {});
    expect(outcomes(made)).toEqual(["solved", "wrong_output", "solved", "service_error"]);
    expect(made.groups[0]).toMatchObject({ solved: 2, solvedBefore: 3, graded: 3 });
    expect(JSON.parse(await renderReport(made, "json")).regraded.changes).toMatchObject([
      { id: "E02", before: "solved", outcome: "wrong_output", failed: { expected: "12", output: "1 12" } },
    ]);
    expect(await renderReport(made)).toMatch(
      /Changed verdicts\n.*\nold +zero_shot +befunge98 +E02 +solved +wrong output\n$/,
    );
  });

  test("in another dialect, a space follows each number", async () => {
    const made = await regraded(ORIGINAL, { dialect: "standard" });
    expect(outcomes(made)).toEqual(["solved", "wrong_output", "wrong_output", "service_error"]);
  });

  test("on fresh tests, a fitted program fails, and a problem that they lack is left out", async () => {
    const fresh = JSON.stringify([tests("e01", ["1 2", "3"]), tests("E03", ["1 2", "3"])]);
    const made = await regraded({ ...ORIGINAL, "fresh.json": fresh }, { dataset: "fresh.json" });
    expect(outcomes(made)).toEqual(["solved", "wrong_output"]);
    expect(made.warnings).toEqual([
      expect.stringMatching(/^E02 at .* and 1 more are left out: .* no problem/),
    ]);
  });

  test("any submission of an ablation may pass, and the tests must be named", async () => {
    const submissions = [
      [",.", "wrong_output"],
      ["<", "runtime_error"],
    ];
    const files = { "a.jsonl": lines(ablationRow("E02", "failed", submissions)) };
    await expect(regraded(files, {})).rejects.toThrow("they need --dataset");
    const fresh = JSON.stringify([tests("E02", ["a", "a"])]);
    const { groups } = await regraded({ ...files, "fresh.json": fresh }, { dataset: "fresh.json" });
    expect(groups[0].problems).toMatchObject([{ before: "runtime_error", outcome: "solved", program: ",." }]);
  });

  test("Eso is compiled again for the new dialect", async () => {
    const code = "fn main() { for _ in 0..2 { let c = read_char(); print(c, c); } }";
    const row = { ...SOLVED, regime: "eso", per_attempt: [{ ...SOLVED.per_attempt[0], code }] };
    const rows = lines({ ...row, language: "whitespace" }, { ...row, language: "shakespeare" });
    const made = await regraded({ "a.jsonl": rows }, { dialect: "esolang-bench" });
    expect(made.groups).toMatchObject([{ language: "whitespace", solved: 1 }]);
    expect(made.warnings).toEqual([expect.stringContaining("a.jsonl:2 is left out")]);
  });
});

describe("a model's text stays text", () => {
  const model = '=SUM(1,2)"\x1b[2J';
  const files = { "a.jsonl": lines(originalRow("@E01", false, "+[,.]\n-", "", { model })) };

  test("in CSV", async () => {
    const made = await reportOn(files);
    const [heading, all] = (await renderReport(made, "csv")).split("\r\n");
    expect(heading).toMatch(
      /^model,method,language,runner,dialect,dataset,settings,tier,solved,graded,accuracy,/,
    );
    expect(all).toContain(`"'=SUM(1,2)""\x1b[2J",zero_shot,befunge98,esolang-run,`);
    expect(all).toContain(",all,0,1,0,0,0.7935,1,0,");
    expect(await renderReport(made, "csv", { problems: true })).toMatch(
      /,"'@E01",.*,"'\+\[,\.\]\n-",+0\r\n$/,
    );
  });

  test("at a terminal", async () => {
    const text = await renderReport(await reportOn(files), "text", { problems: true });
    expect(text).toContain('=SUM(1,2)" [2J');
    expect(text).not.toContain("\x1b");
  });
});
