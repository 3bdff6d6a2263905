// The search and its shrinking, with judges that stand in for faulty interpreters and compilers.
import { describe, expect, test, vi } from "vitest";
import { runWith } from "../../runtime/run.ts";
import { LANGUAGES } from "../../runtime/types.ts";
import { encode } from "../../runtime/whitespace/instructions.ts";
import { disassemble } from "../../runtime/whitespace/parse.ts";
import { loadInterpreter } from "../../src/api/registry.ts";
import { evaluate } from "../../src/api/run.ts";
import { Pool } from "../../src/support/threads/pool.ts";
import { Campaign } from "../../src/tools/fuzz/campaign.ts";
import { esoLane } from "../../src/tools/fuzz/eso-lanes.ts";
import { nativeLane } from "../../src/tools/fuzz/lanes.ts";
import { listingOf } from "../../src/tools/fuzz/listing.ts";
import { OwnJudge } from "../../src/tools/fuzz/own-judge.ts";
import { judgeInTurn, symptomOf } from "../../src/tools/fuzz/trial.ts";

const textOf = (bytes) => new TextDecoder().decode(bytes);

/** Runs each program beside what `misread` makes of its text. */
async function search(lane, misread, { size = 1, runs = 60, maxFindings = 1, stopAfter = Infinity } = {}) {
  const stop = new AbortController();
  const interpreter = lane.language !== "eso" && (await loadInterpreter(lane.language));
  let trialsInShrinking = 0;
  const judge = async ({ program, input }) => {
    stop.signal.throwIfAborted();
    const run = (text) => {
      const options = { input, plain: true, limits: { steps: 50_000 } };
      return interpreter ? runWith(interpreter, text, options) : evaluate(text, options);
    };
    const [right, wrong] = [await run(textOf(program)), await run(misread(textOf(program)))];
    if (right.verdict !== "ok") return "discarded";
    if (wrong.verdict === "ok" && textOf(wrong.output) === textOf(right.output)) return "agreed";
    return {
      subject: "interpreter",
      symptom: symptomOf(wrong),
      expected: right.output,
      actual: wrong.output,
    };
  };
  const findings = [];
  const campaign = new Campaign({
    ...{ seed: 1, runs, maxFindings, rota: [lane], avoided: [], outside: true },
    panel: {
      size,
      signal: stop.signal,
      judge,
      withJudge: (use) => use(judge, (all) => judgeInTurn(all, judge)),
    },
    onFinding: (finding) => findings.push(finding),
    onProgress: (_, shrinking) => shrinking && ++trialsInShrinking > stopAfter && stop.abort(),
  });
  await campaign.run().catch((thrown) => expect(thrown).toBe(stop.signal.reason));
  return { findings, tally: campaign.tallies.get(lane) };
}

const standard = (language) => nativeLane(language, ["standard"]);
const withOps = (swaps) => (text) =>
  disassemble(new TextEncoder().encode(text))
    .instructions.map(({ op, argument }) => encode({ op: swaps[op] ?? op, argument }, "standard"))
    .join("");

describe("a finding is shrunk, and put down to the faulty instruction", () => {
  test.each([
    ["whitespace", "sub", 5, withOps({ sub: "add" })],
    ["brainfuck", "clear loop", 6, (text) => text.replaceAll("[-]", "")],
    ["befunge98", "w", 3, (text) => text.replace(/(?<=>)w/g, "z")],
    ["shakespeare", "cube", 7, (text) => text.replace(/the\s+cube/gi, "the square")],
    [
      "unlambda",
      "e",
      8,
      (text) => text.replace(/#[^\n]*|[.?].|e/gs, (token) => (token === "e" ? "i" : token)),
    ],
  ])("%s: %s", async (language, feature, most, misread) => {
    const [finding] = (await search(standard(language), misread)).findings;
    expect(finding).toMatchObject({ feature, shrunk: true, seed: 1 });
    const lines = listingOf(finding);
    const size = ["brainfuck", "unlambda"].includes(language) ? finding.program.length : lines.length;
    expect(size, lines.join("\n")).toBeLessThanOrEqual(most);
  });

  test("Eso: +", async () => {
    const lane = esoLane(new Map([["whitespace", ["standard"]]]));
    const [finding] = (await search(lane, (text) => text.replaceAll(" + ", " - "))).findings;
    expect(finding.summary).toMatch(/`\+`/);
    expect(listingOf(finding).length, textOf(finding.program)).toBeLessThanOrEqual(4);
  });
});

test("two faults make two groups, the same with any number of judges", async () => {
  const run = (size) =>
    search(standard("whitespace"), withOps({ sub: "add", mul: "add" }), { size, runs: 30, maxFindings: 9 });
  const [one, several] = [await run(1), await run(3)];
  expect(one.findings.map(({ feature }) => feature).sort()).toEqual(["mul", "sub"]);
  expect(Math.max(...one.findings.map(({ count }) => count))).toBeGreaterThan(1);
  expect(several).toEqual(one);
});

test("a finding outlives a stop in the middle of shrinking", async () => {
  const { findings } = await search(standard("whitespace"), withOps({ sub: "add" }), { stopAfter: 2 });
  expect(findings).toMatchObject([{ shrunk: false }]);
});

test.each([
  [[], { discarded: 0, partial: 0 }],
  [["unlambda"], { discarded: 0, partial: 3 }],
  [["unlambda", "whitespace"], { discarded: 3, partial: 0 }],
])("programs that %j refuse are counted as %j", async (refusing, counts) => {
  const lane = esoLane(new Map(["unlambda", "whitespace"].map((target) => [target, ["standard"]])));
  const judge = async ({ target }) => (refusing.includes(target) ? "discarded" : "agreed");
  const campaign = new Campaign({
    ...{ seed: 1, runs: 3, maxFindings: 1, rota: [lane], avoided: [], onProgress() {} },
    panel: { size: 1, withJudge: (use) => use(judge, (all) => judgeInTurn(all, judge)) },
  });
  await campaign.run();
  expect(campaign.tallies.get(lane)).toMatchObject({ programs: 3, ...counts });
});

test("a hang among many trials is put down to the one that hangs", async () => {
  const hangs = (trial) => trial.input === "hangs";
  const run = vi.spyOn(Pool.prototype, "run").mockImplementation(async (_name, argument) => {
    return [argument].flat(2).some(hangs) ? new Promise(() => {}) : "agreed";
  });
  const series = (...inputs) => inputs.map((input) => ({ target: "unlambda", build: {}, input }));
  const judged = await new OwnJudge(0.01).judgeAll([series("a", "hangs", "b"), series("c")]);
  run.mockRestore();
  expect(judged).toMatchObject([["agreed", { subject: "compiler", symptom: "hang" }], ["agreed"]]);
});

describe.each(LANGUAGES)("%s's generator", (language) => {
  test("makes programs that end, and reaches nearly all of its features", async () => {
    const { findings, tally } = await search(standard(language), (text) => text, { runs: 100 });
    expect({ findings, discarded: tally.discarded }).toEqual({ findings: [], discarded: 0 });
    expect(Object.keys(tally.features).filter((name) => !tally.features[name]).length).toBeLessThan(4);
  });

  test("leaves out any feature on request", () => {
    const lane = standard(language);
    // No program can do without the few that remain.
    const kept = lane.features.filter((feature, seed) =>
      lane
        .draw(seed)
        .first(new Set([feature]))
        .value.features.includes(feature),
    );
    expect(kept.filter((feature) => feature !== "@")).toEqual([]);
  });
});

test("Eso programs can be made with every feature left out", () => {
  const lane = esoLane(new Map());
  for (let seed = 0; seed < 10; seed++) {
    expect(lane.draw(seed).first(new Set(lane.features)).value.features).toEqual([]);
  }
});
