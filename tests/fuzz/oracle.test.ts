import { describe, expect, test, vi } from "vitest";
import { lower } from "../../src/api/source.ts";
import { EsoProgram } from "../../src/tools/fuzz/eso-program.ts";
import { judgeOwn } from "../../src/tools/fuzz/oracle.ts";

const bytesOf = (text) => new TextEncoder().encode(text);
const DOUBLING = `fn main() {
    let line = read_line();
    print("before");
    for i in 1..line.len() { for c in line { line.push(c); } }
    print(line.len(), line[2300]);
}`;

describe.each(["esolang-bench", "esolang-agentic"])("an array that outgrows its room in %s", (dialect) => {
  const trial = {
    ...{ target: "befunge98", dialect, build: { optimize: "speed", checked: false, effort: 0.01 } },
    ...{ program: bytesOf(DOUBLING), input: bytesOf("abcdefghi\n") },
  };

  test("is no finding", async () => {
    expect(await judgeOwn(trial)).toBe("agreed");
  });

  test.each([
    ["before", "BEFORE2304f", "before\nerror: out of memory\n"],
    ["after", "before2304F", "before2304f"],
  ])("hides no difference %s that point", async (_when, expected, actual) => {
    const program = await EsoProgram.of(DOUBLING);
    const allows = (output) => Buffer.from(output).toString() === expected;
    const contract = { expected: bytesOf(expected), mostBytes: expected.length, allows };
    const spy = vi.spyOn(program, "contractFor").mockReturnValue(contract);
    const judgement = await judgeOwn(trial);
    spy.mockRestore();
    expect(judgement).toMatchObject({ subject: "compiler", actual: bytesOf(actual) });
  });
});

describe("a build is held to the rules of its mode", () => {
  const SQUARE = "fn main() { let n = read_int(); print(1); print(n * n); }";
  const trialIn = (mode) => ({
    ...{ target: "unlambda", dialect: "standard", program: bytesOf(SQUARE), input: bytesOf("100000") },
    build: { optimize: "none", checked: mode === "checked", unchecked: mode === "unchecked", effort: 0.01 },
  });

  test.each([
    ["default", "110000000000", "agreed"],
    ["default", "1\nerror: overflow\n", "agreed"],
    ["default", "11410065408", "wrong output"],
    ["checked", "110000000000", "wrong output"],
    ["checked", "1\nerror: overflow\n", "agreed"],
    ["unchecked", "11410065408", "discarded"],
  ])("%s, printing %j: %s", async (mode, printed, outcome) => {
    const code = bytesOf(
      `${[...printed].reduce((rest, c) => `\`${c === "\n" ? "r" : `.${c}`}${rest}`, "i")}`,
    );
    const spy = vi.spyOn(await EsoProgram.of(SQUARE), "codeFor").mockResolvedValue(code);
    const judgement = await judgeOwn(trialIn(mode));
    spy.mockRestore();
    expect(judgement.symptom ?? judgement).toBe(outcome);
  });
});

test("IR that means something else than its source is put down to the front end", async () => {
  const [source, other] = ["fn main() { print(1 + read_int()); }", "fn main() { print(1 - read_int()); }"];
  const program = Object.assign(await EsoProgram.of(source), { lowered: await lower(other) });
  expect(program.meaningOn(bytesOf("2"))).toMatchObject({ output: bytesOf("3"), lowered: bytesOf("-1") });
  const trial = { target: "whitespace", build: {}, program: bytesOf(source), input: bytesOf("2") };
  expect(await judgeOwn(trial)).toMatchObject({ subject: "front end", actual: bytesOf("-1") });
});
