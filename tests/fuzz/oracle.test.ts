import { describe, expect, test, vi } from "vitest";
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
    const meaning = { ...program.meaningOn(trial.input), output: bytesOf(expected) };
    const spy = vi.spyOn(program, "meaningOn").mockReturnValue(meaning);
    const judgement = await judgeOwn(trial);
    spy.mockRestore();
    expect(judgement).toMatchObject({ subject: "compiler", actual: bytesOf(actual) });
  });
});
