import { existsSync, readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { openSession, runWith } from "../../runtime/run.ts";
import { unlambda } from "../../runtime/unlambda/index.ts";
import { unlambdaGenerator } from "../../src/tools/fuzz/native/unlambda.ts";
import { sharedPath } from "../support/outside.ts";

const bytes = (text) => Buffer.from(text, "latin1");

/** Programs, input and output are strings of bytes here. */
function run(program, options = {}) {
  const result = runWith(unlambda, bytes(program), { ...options, input: bytes(options.input ?? "") });
  return { ...result, output: Buffer.from(result.output).toString("latin1") };
}

const ENDLESS = "```sii``sii";
const ENDLESS_OUTPUT = "```sii``s.ai";
const ENDLESS_FRAMES = "```sii``s`ki``sii";
const COPY_TWO = "````@i``|ii`@i``|ii";

describe.each([true, false])("with plain: %s", (plain) => {
  test.each([
    ["hello", "```.h.iri", "", "hi\n", 3],
    ["s", "```s.a.b.c", "", "abc", 6],
    ["v swallows arguments, but they are evaluated", "``v`.ai`.bi", "", "ab", 4],
    ["d delays", "`d`.ai", "", "", 1],
    ["a promise runs each time it is applied", "````sii`d`.aii", "", "aa", 12],
    ["a computed d delays", "``id`.ai", "", "", 2],
    ["d delays inside s", "```s`kd.ai", "", "", 6],
    ["a promise of d does not delay", "``dd`.ai", "", "a", 4],
    ["a continuation is entered again", "``ci`.ai", "", "aa", 6],
    ["e ends the program", "``.a`ei`.bi", "", "", 1],
    ["? with nothing read", "```?ai.yi", "a", "", 4],
    ["? after a match", "``@i```?ai.yi", "a", "y", 7],
    ["| at the end of input", COPY_TWO, "a", "a", 13],
    ["bytes above 127 and NUL", COPY_TWO, "\xff\0", "\xff\0", 13],
    ["a byte above 127 in the program", "`.\xe9i", "", "\xe9", 1],
    ["comments, capitals and trailing text", "`.# # `k\n I trailing", "", "#", 1],
    ["a dot at the end of a CRLF line", "`.\r\ni\r\n", "", "\n", 1],
    ["a dot at the end of a CR line, after a comment", "# note\r`.\ri\r", "", "\n", 1],
    ["comments with mixed line ends", "# one\r`.a # two\r\ni\n", "", "a", 1],
    ["a dot of CR in a file with LF", "`.\ri\n", "", "\r", 1],
    ["a dot of CR in a file of one line", "`.\ri", "", "\r", 1],
    ["a byte order mark", "\xef\xbb\xbf`.ai", "", "a", 1],
  ])("%s", (_name, program, input, output, steps) => {
    expect(run(program, { input, plain })).toMatchObject({ verdict: "ok", output, steps });
  });

  test.each(["`.\r\ni\n", "\r`.\ri\n", "``?\ri`?\ri"])("the unclear line end of %j is refused", (program) => {
    expect(run(program, { plain }).error.message).toMatch(/^the file has CR or mixed line ends/);
  });

  test("nesting is not bounded by the host's stack", () => {
    const depth = 100_000;
    for (const program of [`${"`.a".repeat(depth)}\`ci`, `${"`".repeat(depth)}${".a".repeat(depth + 1)}`]) {
      expect(run(program, { plain }).output).toBe("a".repeat(depth));
    }
  });

  test.each([
    [ENDLESS, { steps: 1000 }, "timeout_error"],
    [ENDLESS, { seconds: 0.01 }, "timeout_error"],
    [ENDLESS_OUTPUT, { outputBytes: 100 }, "runtime_error"],
    [ENDLESS_FRAMES, { memoryBytes: 1 << 20 }, "runtime_error"],
  ])("%s stops at %j", (program, limits, verdict) => {
    expect(run(program, { limits, plain })).toMatchObject({
      verdict,
      error: { limit: Object.keys(limits)[0] },
    });
  });

  test("garbage does not count as memory", () => {
    const limits = { steps: 500_000, memoryBytes: 1 << 17 };
    expect(run("```sii``s``sk`kii", { limits, plain }).error.limit).toBe("steps");
  });
});

test.each([
  ["", "the program is empty", 1, 1],
  ["`i\n `k", "the program ends while this ` lacks an argument", 2, 2],
  ["`i\r\n\r\n x", '"x" is not an Unlambda builtin', 3, 2],
  ["`i.", "the program ends where '.' needs a character", 1, 3],
  ["`.\xc3\xa9i", "'.' and '?' take one byte, and this character has several", 1, 3],
])("%j does not parse", (program, message, line, column) => {
  expect(run(program)).toMatchObject({ verdict: "compile_error", error: { message, line, column } });
});

test("strict mode refuses what Debian's interpreter reads otherwise", () => {
  for (const program of ["`iI", "`ii i"])
    expect(run(program, { strict: true }).verdict).toBe("compile_error");
});

describe("the esolang-bench dialect", () => {
  test.each([
    ["steps are the characters printed", "``.a.b``kii", "", { verdict: "ok", output: "ab", steps: 2 }],
    ["| prints at once", "``@i`|i", "x", { output: "x" }],
    [
      "characters are code points",
      "``@|`.\xc3\xa9i",
      "\xff\xe2\x82\xac",
      { output: "\xe2\x82\xac\xc3\xa9", steps: 2 },
    ],
    ["a comment comes before a dot's character", "`.#x\nai", "", { output: "a" }],
    ["c is missing", "`ci", "", { verdict: "compile_error" }],
    ["trailing text", "`iii", "", { verdict: "compile_error" }],
    ["the deepest program that runs", `${"`i".repeat(990)}i`, "", { verdict: "ok" }],
    ["too deep to run", `${"`i".repeat(991)}i`, "", { verdict: "runtime_error" }],
    ["too deep to parse", `${"`i".repeat(993)}i`, "", { verdict: "internal_error" }],
    ["every loop overflows", ENDLESS_OUTPUT, "", { verdict: "runtime_error", steps: 329 }],
  ])("%s", (_name, program, input, expected) => {
    expect(run(program, { input, dialect: "esolang-bench" })).toMatchObject(expected);
  });
});

test("the profile counts each application at the builtin that made its function", () => {
  expect([...run("```k.aii", { profile: true }).profile]).toEqual([0, 0, 0, 2, 1, 0, 0, 0]);
});

test("the stepper shows the next application and what waits for it", () => {
  const program = bytes("`.a``kir");
  const stepper = unlambda.load(program, openSession(unlambda, program, {}));
  expect(stepper.view()).toEqual({ operator: "k", operand: "i", frames: ["`□r", "`.a□"], moreFrames: false });
  expect(stepper.advance(1)).toBe(false);
  expect([stepper.offset(), stepper.view().operator]).toEqual([5, "`ki"]);
  expect(stepper.advance(2)).toBe(true);
  expect(stepper.view()).toEqual({ operand: "i", frames: [], moreFrames: false });
});

test("the fast machine agrees with the plain one, wherever the limit on steps falls", () => {
  const cases = unlambdaGenerator.cases("standard", new Set());
  const property = fc.property(cases, fc.nat(200), ({ program, input }, steps) => {
    for (const limits of [{}, { steps }]) {
      const plain = runWith(unlambda, program, { input, limits, plain: true });
      expect(runWith(unlambda, program, { input, limits })).toEqual(plain);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test("a run may start another from its output", () => {
  const printed = [];
  const onOutput = (outer) => printed.push(Buffer.from(outer) + run("``.x.yi").output);
  const input = () => bytes("");
  runWith(unlambda, "`.b`@`.ai", { input, onOutput });
  expect(printed).toEqual(["axy", "bxy"]);
});

test("a host with no WebAssembly gets the plain machine", async ({ onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllGlobals());
  vi.resetModules();
  const { unlambda: fresh } = await import("../../runtime/unlambda/index.ts");
  vi.stubGlobal("WebAssembly", undefined);
  expect(runWith(fresh, "```s.a.b.c")).toMatchObject({ output: Uint8Array.of(97, 98, 99), steps: 6 });
});

test("generated programs keep to the features that are asked for", () => {
  const cases = unlambdaGenerator.cases("esolang-bench", new Set(["s"]));
  const used = new Set(fc.sample(cases, { seed: 1, numRuns: 200 }).flatMap((each) => each.features));
  expect([...used, "s"].sort()).toEqual([...unlambdaGenerator.features("esolang-bench")].sort());
});

const conformance = sharedPath("conformance/unlambda/");
test.skipIf(!conformance)("the conformance programs give their output", () => {
  const read = (name) => (existsSync(conformance + name) ? readFileSync(conformance + name, "latin1") : "");
  for (const name of readdirSync(conformance).filter((file) => file.endsWith(".unl"))) {
    const [input, output] = [".in", ".out"].map((extension) => read(name.replace(".unl", extension)));
    const result = run(read(name), { input });
    expect(result, name).toMatchObject({ verdict: "ok", output });
    expect(run(read(name), { input, plain: true }), name).toEqual(result);
  }
});
