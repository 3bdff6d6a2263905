import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadExamples } from "../../bench/measure.ts";
import { befunge98 } from "../../runtime/befunge98/index.ts";
import { befungeDialectOf } from "../../runtime/befunge98/recognise.ts";
import { runWith } from "../../runtime/run.ts";
import { buildLowered } from "../../src/api/build.ts";
import { build as buildSource, run as runSource } from "../../src/api/index.ts";
import { judge, limitsFor } from "../../src/api/judge.ts";
import { runBuilt } from "../../src/api/run.ts";
import { CompileError } from "../../src/support/errors.ts";
import { runOutside } from "../../src/tools/testing/outside-interpreter.ts";
import { EDGE_ARITHMETIC, MIXED_READS, numbers, repeated, testing } from "../support/backend.ts";
import { hasProgram, sharedPath } from "../support/outside.ts";
import { describeFailure } from "../support/targets.ts";

const dialect = "befunge93";
const OPTIONS = { target: "befunge98", dialect };
const { build, agrees, keepsContract } = await testing("befunge98");
const run = (program, options) =>
  runWith(befunge98, program, { dialect, limits: { steps: 9999 }, ...options });
const textOf = ({ output }) => Buffer.from(output).toString("latin1");
const isBytecode = ({ text }) => text.startsWith("010p500p");

describe("the interpreter", () => {
  // Each output is that of bef 2.25. The last column says whether a strict run allows the program.
  test.each([
    ["~1+.@", "", "0 ", true],
    ["~.@", "\xe9", "-23 ", true],
    ['"b   a",,,,,@', "", "a   b", true],
    ["07-2/.07-2%..@", "", "-3 -1 0 ", true],
    ["&.&.@", " -12\n+3x", "-12 3 ", true],
    ["<@.1", "", "1 ", true],
    ["88*4*:*:*1\\!..@", "", "0 1 ", true],
    ["&.@", "x", "-1 ", false],
    ['"d"2*00p00g.@', "", "-56 ", false],
    ['5"P"0p"P"0g.@', "", "0 ", false],
    ["88*4*:*:*:.:*.@", "", "4294967296 0 ", false],
    ["1a.@", "", "1 ", false],
    ["70/.@", "5", "What do you want 7/0 to be? 5 ", false],
    [`1.@${" ".repeat(77)}x`, "", "1 ", false],
  ])("%s", (program, given, expected, isPortable) => {
    const input = Buffer.from(given, "latin1");
    expect(textOf(run(program, { input }))).toBe(expected);
    expect(run(program, { input, strict: true }).verdict).toBe(isPortable ? "ok" : "runtime_error");
  });

  test("stops at once on a blank file", () => {
    expect(run(" \n")).toMatchObject({ verdict: "timeout_error", steps: 0 });
  });

  test("stops a stack that keeps growing", () => {
    expect(run("1".repeat(80), { limits: { memoryBytes: 1 << 20 } }).error.limit).toBe("memoryBytes");
  });
});

describe("a `.bf` file", () => {
  test.each([
    ['"ih",,@', "befunge93"],
    ['"!iH">:#,_@\r\n', "befunge93"],
    ["v a comment\n>1+:.", "befunge93"],
    ["'Aa,,@", "standard"],
    ["++++++++[>++++++++<-]>+.", undefined],
    [",+. adds 1 @ someone", undefined],
    ['"Hello" by a@b.c\n+++[.-]', undefined],
    ["v1.0\n+++.", undefined],
    ["+++++ 5\n.", undefined],
    ["", undefined],
  ])("%j is %s", (text, expected) => {
    expect(befungeDialectOf(Buffer.from(text))).toBe(expected);
  });

  const folder = sharedPath("conformance/befunge98/");
  test.skipIf(!folder).each(["sanity.bf", "mycorand.bf"])("Mycology's %s is Befunge", (name) => {
    expect(befungeDialectOf(readFileSync(folder + name))).toBeDefined();
  });
});

describe("a small program is drawn", () => {
  test("with values of every width", async () => {
    const source =
      "fn main() { let a = read_int(); let c = read_char(); let d = a % 9999; for _ in 0..2 { println(a, c, d); } }";
    expect(isBytecode(await build(source, { dialect, effort: 1 }))).toBe(false);
    await agrees(source, ["0", "-2147483648é", "2147483647 ", "-16128x", "16127"], { dialect, effort: 1 });
  });

  test.each([
    "let a = [700, -5]; a[i] = -3 * (read_char() as int); print(a[1 - i] - a[i], ' ');",
    "let a = ['a', 'b']; a[i] = read_char(); print(a[0], a[1 - i]);",
  ])("with a short array: %s", async (body) => {
    const source = `fn main() { let i = read_char() as int % 2; ${body} }`;
    const options = { dialect, effort: 1, unchecked: true };
    expect(isBytecode(await build(source, options))).toBe(false);
    await agrees(source, ["0é", "1z"], options);
  });
});

describe("a larger one is bytecode", () => {
  test("arithmetic is right at the edges", () =>
    agrees(EDGE_ARITHMETIC.source, EDGE_ARITHMETIC.inputs, { dialect }));

  test("reads of all kinds mix", () => agrees(MIXED_READS.source, MIXED_READS.inputs, { dialect }));

  test("calls return to each of many places, from any depth", () =>
    agrees(
      `fn sum(n: int) -> int { if n == 0 { return 0; } let rest = sum(n - 1); print(""); return rest + n; }
      fn main() { let n = read_int(); ${repeated(5, (i) => `println(sum(n + ${i}));`)} }`,
      ["0", "150"],
      { dialect },
    ));

  test("text holds any byte, and outlasts an editor that trims lines and writes CRLF", async () => {
    const bytes = numbers(125).map((index) => index + 2);
    const literal = bytes.map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
    const built = await build(`fn main() { let line = read_line(); print("${literal}é", line, line); }`, {
      dialect,
    });
    expect([isBytecode(built), /^[ -~\n]+$/.test(built.text)]).toEqual([true, true]);
    const edited = Buffer.from(built.text.replace(/ *\n/g, "\r\n"));
    expect((await built.run("x", edited)).text).toBe(`${String.fromCharCode(...bytes)}\xc3\xa9xx`);
  });

  test.each([{}, { checked: true }])("faults are reported, with %j", async (mode) => {
    const source = "fn main() { let a = read_ints(); print(a[0] * a[1], ' ', a[0] / a[2], ' ', a[a[2]]); }";
    const inputs = ["6 7 2", "65536 65536 1", "1 1 0", "1 1 3", "x"];
    const faults = await keepsContract(source, inputs, { dialect, ...mode });
    expect(faults).toEqual(expect.arrayContaining([undefined, "overflow", "division by zero", "index"]));
  });
});

describe("room", () => {
  const TWICE = "fn main() {\n  let line = read_line();\n  print(line, line);\n}";

  test("arrays get what the code leaves, and to pass that is a fault at its line", async () => {
    const { memory } = await buildSource(TWICE, OPTIONS);
    expect(memory).toBeGreaterThan(1000);
    expect((await runSource(TWICE, { ...OPTIONS, input: "é".repeat(memory >> 1) })).text).toBe(
      "é".repeat(memory & ~1),
    );
    const { fault, diagnostic } = await runSource(TWICE, { ...OPTIONS, input: "x".repeat(memory + 1) });
    expect([fault, diagnostic.line]).toEqual(["out of memory", 2]);
  });

  test("a refusal says by how much, and how much room would fit", async () => {
    const { message } = await buildSource(TWICE, { ...OPTIONS, memory: 1800 }).catch((thrown) => thrown);
    const [, needed, over, less] = /needs (\d+) cells.* (\d+) more .*--memory (\d+)/
      .exec(message)
      .map(Number);
    expect([needed - over, over + less]).toEqual([2000, 1800]);
    expect((await buildSource(TWICE, { ...OPTIONS, memory: less - 8 })).memory).toBe(less - 8);
  });

  test("an array of a fixed length gets all of it, or the program is refused", async () => {
    const source = "fn main() { let a = [0; 9000]; a[read_int()] = read_int(); print(a[read_int()]); }";
    await expect(buildSource(source, OPTIONS)).rejects.toThrow(/room for 900\d elements/);
  });
});

test("most examples fit, and each that does passes", { tags: ["long"], timeout: 300_000 }, async () => {
  const hasBef = hasProgram("bef");
  // Our own strict interpreter is slower, so it gets a third of them.
  const examples = (await loadExamples()).filter((_, index) => hasBef || index % 3 === 0);
  const failures = [];
  let fitting = 0;
  for (const { id, lowered, ownCases } of examples) {
    const built = await buildLowered(lowered, OPTIONS, 0.01).catch((thrown) => {
      if (!(thrown instanceof CompileError)) throw thrown;
    });
    if (built) fitting++;
    for (const each of built ? ownCases : []) {
      const io = { input: each.input, limits: limitsFor(each) };
      const outcome = hasBef
        ? await runOutside("bef -q {}", built.code, { ...io, language: "befunge98" })
        : await runBuilt(lowered, built, { ...io, strict: true });
      const result = judge(each, outcome);
      if (!result.passed) failures.push(`${id}: ${describeFailure(result)}`);
    }
  }
  expect(failures).toEqual([]);
  expect(fitting / examples.length).toBeGreaterThan(0.85);
});
