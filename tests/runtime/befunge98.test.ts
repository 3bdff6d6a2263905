import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { befunge98 } from "../../runtime/befunge98/index.ts";
import { openSession, runWith } from "../../runtime/run.ts";
import { DIALECTS } from "../../runtime/types.ts";
import { befunge98Generator } from "../../src/tools/fuzz/native/befunge98.ts";
import { sharedPath } from "../support/outside.ts";

const FAILS = "runtime_error";
const text = ({ output }) => Buffer.from(output).toString("latin1");
const outcome = (result) => (result.verdict === "ok" ? text(result) : result.verdict);
const run = (program, options = {}) => runWith(befunge98, program, { limits: { steps: 1e6 }, ...options });

const mycology = sharedPath("conformance/befunge98/mycology.b98");
test.skipIf(!mycology).each([true, false])("Mycology finds nothing bad, with plain: %s", (plain) => {
  const result = run(readFileSync(mycology), { plain });
  expect(text(result).match(/^BAD.*/gm)).toBeNull();
  expect(text(result).match(/^GOOD/gm).length).toBeGreaterThanOrEqual(83);
  expect(result).toMatchObject({ verdict: "ok", exitCode: 15 });
});

describe.each([true, false])("standard, with plain: %s", (plain) => {
  test.each([
    ["a string", '"!ih">:#,_@', "hi!"],
    ["a run of spaces in a string", '"b   a",,,@', "a b"],
    ["64-bit cells that wrap", "2:*:*:*:*:*:2/*.@", "-9223372036854775808 "],
    ["division by zero", "10/.10%.@", "0 0 "],
    ["k with 0", "10k2.@", "1 "],
    ["k with a count", "2k7....@", "7 7 7 0 "],
    ["k on #", "2k#123...@", "3 2 0 "],
    ["k on a turn", "1k]@\n 5\n .\n @", "5 "],
    ["k over spaces and a comment", "2k ;x; 7....@", "7 7 7 0 "],
    ["j backwards", "4j7.@ 08-j@", "7 "],
    ["j across the edge, as in cfunge", ":g-u}f<+@j+.;\n24f3 ;7/\n", "32 0 "],
    ["a comment", "1;2;.@", "1 "],
    ["w", "12w@\n  @\n  .\n  7", "7 "],
    ["x with a knight's move", "21x\n    7\n      .\n        @", "7 "],
    ["wrapping", "<@.3", "3 "],
    ["' and s", "'As 30g,@", "A"],
    ["a word stored far away", "ff*:*f:*:*:*01-pf:*:*:*01-g.@", "50625 "],
    ["a cell never written", "ffg.@", "32 "],
    ["code that rewrites itself", "'760p 0.@", "7 "],
    ["{ and }", "1232{..0}..@", "3 2 1 0 "],
    ["the storage offset", "0{00g,@", "0"],
    ["u", "70{3u...@", "7 0 0 "],
    ["} with one stack", "}@.7", "7 "],
    ["the cell's size from y", "2y.@", "8 "],
    ["t", "#vt1.@\n >2.@", "1 2 "],
    ["i", "i@.7", "7 "],
    ["o", "o@.7", "7 "],
    ["=", "=@.7", "7 "],
    ["a fingerprint", '"LLUN"4#v(@\n        >7.@', "7 "],
    ["~ at the end of input", "~@.7", "7 "],
    ["& at the end of input", "&@.7", "7 "],
    ["bytes above 127", '"é",,@', "\xa9\xc3"],
  ])("%s", (_, program, expected) => {
    expect(outcome(run(program, { plain }))).toBe(expected);
  });

  test.each(["v\r\n>7.@\r\n", "v\r>7.@", "\ufeffv\n>7.@", Buffer.from("\ufeffv\r\n>7.@", "utf16le")])(
    "reads the grid %j",
    (program) => {
      expect(outcome(run(program, { plain }))).toBe("7 ");
    },
  );

  test("q gives the exit status", () => {
    expect(run("fq", { plain })).toMatchObject({ verdict: "ok", exitCode: 15, steps: 2 });
  });

  test.each([
    [">", { steps: 12_345 }, "steps"],
    [">", { seconds: 0.02 }, "seconds"],
    ["ff*:*:*:*k$@", { seconds: 0.02 }, "seconds"],
    ["1,", { outputBytes: 5000 }, "outputBytes"],
    ["1", { memoryBytes: 1 << 20 }, "memoryBytes"],
    ["0{", { memoryBytes: 1 << 20 }, "memoryBytes"],
    ["ff*:*:*{", {}, "memoryBytes"],
    [">1+::9+9pv\n^        <", { memoryBytes: 1 << 20 }, "memoryBytes"],
    [">t<", { memoryBytes: 1 << 20 }, "memoryBytes"],
  ])("stops %s under %o", (program, limits, limit) => {
    expect(run(program, { limits, plain }).error.limit).toBe(limit);
  });

  test.each(["", "  ", ";", "\n@"])("%j has no instruction in the pointer's path", (program) => {
    expect(run(program, { plain })).toMatchObject({ verdict: "timeout_error", steps: 0 });
  });

  test("crosses a gap of billions of cells on every turn of a loop", () => {
    const result = run("'zff*:*:*1pv\n           >", { plain, limits: { steps: 20_000 } });
    expect(result).toMatchObject({ steps: 20_000, error: { limit: "steps" } });
  });
});

describe("in standard, esolang-bench and esolang-agentic", () => {
  test.each([
    ["a number", "7.@", "", ["7 ", "7", "7 "]],
    ["an empty stack", ".@", "", ["0 ", FAILS, FAILS]],
    [": on an empty stack", ":.@", "", ["0 ", "0", "0 "]],
    ["a swap of one value", "7\\.@", "", ["0 ", "0", FAILS]],
    ["a hexadecimal digit", "f.@", "", ["15 ", FAILS, "15 "]],
    ["a negative remainder", "07-2%.@", "", ["-1 ", "1", "1 "]],
    ["a negative quotient", "07-2/.@", "", ["-3 ", "-3", "-3 "]],
    ["division by zero", "10/.@", "", ["0 ", FAILS, FAILS]],
    ["a value above 255 in a cell", "99*4*00p00g.@", "", ["324 ", "68", "68 "]],
    ["a cell beyond the source", "01g.@", "", ["32 ", "48", "48 "]],
    ["spaces in a string", '"a  b",,,@', "", ["b a", "b  ", "b  "]],
    ["k", "72k1..@", "", ["1 1 ", FAILS, "1 1 "]],
    ["~ at the end", "#@~.@", "", ["", "0", "-1 "]],
    ["& at the end", "#@&.@", "", ["", "0", FAILS]],
    ["& of a negative number", "&.@", "-12\r\n", ["12 ", "-12", "-12 "]],
    ["a control character", "@\x01", "", ["", "compile_error", ""]],
  ])("%s", (_, program, input, expected) => {
    expect(DIALECTS.map((dialect) => outcome(run(program, { dialect, input })))).toEqual(expected);
  });

  test("spaces are steps only in the harnesses", () => {
    expect(DIALECTS.map((dialect) => run("1   $@", { dialect }).steps)).toEqual([3, 6, 6]);
  });

  test.each([
    ["esolang-bench", "runtime_error", 200_001],
    ["esolang-agentic", "timeout_error", 10_000_000],
  ])("%s has its own cap", (dialect, verdict, steps) => {
    expect(runWith(befunge98, ">", { dialect })).toMatchObject({ verdict, steps });
  });

  test.each(DIALECTS.slice(1))("%s stops a number that keeps growing", (dialect) => {
    const limits = { memoryBytes: 1 << 20 };
    expect(run("3v\n >:*", { dialect, limits }).error.limit).toBe("memoryBytes");
  });
});

test("an error has the place of its cell, with CRLF", () => {
  expect(run("v é\r\n> $@", { dialect: "esolang-agentic" }).error).toMatchObject({ line: 2, column: 3 });
});

test.each(["07-2%@", "2:*:*:*:*:*@", "?@\n@", "ff*2*,@", "1y@", "#@t@", "&@", "001kj@@"])(
  "a strict run stops at %j",
  (program) => {
    expect(run(program, { input: "-1" }).verdict).toBe("ok");
    expect(run(program, { input: "-1", strict: true }).error.message).toMatch(/not portable/);
  },
);

test("a profile counts steps by offset", () => {
  expect([...run("v\n>1 $@", { profile: true }).profile]).toEqual([1, 0, 1, 1, 0, 1, 1]);
});

test("the stepper shows the grid and the stack", () => {
  const program = new TextEncoder().encode("12v\n@ <");
  const stepper = befunge98.load(program, openSession(befunge98, program, {}));
  expect(stepper.advance(3)).toBe(false);
  expect(stepper.offset()).toBe(6);
  expect(stepper.view()).toMatchObject({
    x: 2,
    y: 1,
    dy: 1,
    stack: ["1", "2"],
    grid: { rows: ["12v", "@ <"] },
  });
  expect(stepper.advance(9)).toBe(true);
});

test.each([...DIALECTS, "befunge93"])(
  "generated programs in %s end well, and reach every feature",
  (dialect) => {
    const cases = fc.sample(befunge98Generator.cases(dialect, new Set()), { seed: 1, numRuns: 400 });
    for (const { program, input } of cases) {
      const plain = run(program, { dialect, input, plain: true });
      expect(plain.error, Buffer.from(program).toString()).toBeUndefined();
      expect(run(program, { dialect, input })).toEqual(plain);
    }
    const reached = new Set(cases.flatMap(({ features }) => features));
    expect([...reached].sort()).toEqual([...befunge98Generator.features(dialect)].sort());
  },
);

test("the fast path agrees with the plain one on random grids", () => {
  const cell = fc.constantFrom(
    ..."0123456789af+-*/%!`::\\\\$><^v><^v_|_|#\"'.,~&gpgpjkrw[]xsnz{}u;t@é       ",
  );
  const row = fc.array(cell, { maxLength: 14, size: "max" }).map((cells) => cells.join(""));
  const grids = fc.array(row, { minLength: 1, maxLength: 6 }).map((rows) => rows.join("\n"));
  const property = fc.property(grids, fc.integer({ min: 1, max: 3000 }), (program, steps) => {
    const options = { input: "12 ab", limits: { steps, memoryBytes: 1 << 16, outputBytes: 200 } };
    expect(run(program, options)).toEqual(run(program, { ...options, plain: true }));
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 300) });
});
