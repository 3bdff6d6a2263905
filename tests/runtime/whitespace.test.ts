import { existsSync, readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openSession, runWith } from "../../runtime/run.ts";
import { DIALECTS } from "../../runtime/types.ts";
import { disassemble, formatInstruction, whitespace } from "../../runtime/whitespace/index.ts";
import { whitespaceGenerator } from "../../src/tools/fuzz/native/whitespace.ts";
import { sharedPath } from "../support/outside.ts";
import { assemble, runListing, wildListings } from "./whitespace-listing.ts";

const bytes = (text) => new TextEncoder().encode(text);
const outcome = ({ verdict, text }) => (verdict === "ok" ? text : verdict);
const listingOf = (program, dialect) =>
  disassemble(program, dialect).instructions.map(formatInstruction).join("\n");
const FAILS = "runtime_error";

const folder = sharedPath("conformance/whitespace/");
describe.skipIf(!folder)("conformance", () => {
  const names = folder ? readdirSync(folder).filter((name) => name.endsWith(".ws")) : [];
  test.each(names)("%s", (name) => {
    const stem = folder + name.slice(0, -3);
    const input = existsSync(`${stem}.in`) ? readFileSync(`${stem}.in`) : "";
    const result = runWith(whitespace, readFileSync(`${stem}.ws`), { input });
    expect(result.verdict).toBe("ok");
    expect(Buffer.from(result.output)).toEqual(readFileSync(`${stem}.out`));
  });
});

describe("in standard, esolang-bench and esolang-agentic", () => {
  const get = "push 0; retrieve; printi";
  test.each([
    ["copy counts from the top", "push 1; push 2; push 3; copy 2; printi; end", "", ["1", "1", "1"]],
    ["slide 0", "push 1; push 2; slide 0; add; printi; end", "", ["3", FAILS, FAILS]],
    ["slide past the bottom", "push 1; push 2; slide 5; printi; end", "", ["2", FAILS, FAILS]],
    ["div", "push -7; push 2; div; printi; end", "", ["-4", "-3", "-3"]],
    ["mod", "push -7; push 2; mod; printi; end", "", ["1", "1", "1"]],
    [
      "div above 2^53",
      "push 18014398509481987; push 1; div; printi; end",
      "",
      ["18014398509481987", "18014398509481988", "18014398509481988"],
    ],
    ["division by zero", "push 1; push 0; div; end", "", [FAILS, FAILS, FAILS]],
    ["an unset cell", `${get}; end`, "", ["0", FAILS, "0"]],
    ["an unset cell below a store", `push 9999999999; dup; store; ${get}; end`, "", ["0", FAILS, "0"]],
    ["a negative address", "push -1; push 5; store; push -1; retrieve; printi; end", "", ["5", "5", "5"]],
    ["readc at the end", `push 0; readc; ${get}; end`, "", ["-1", FAILS, "-1"]],
    ["readc pushing at the end", "push 7; readc; printi; printi; end", "", [FAILS, "-17", FAILS]],
    ["readi of two on a line", `push 0; readi; ${get}; end`, "12 3\n", [FAILS, "12", "12"]],
    ["readi with CRLF", `push 0; readi; ${get}; end`, "-12\r\n", ["-12", "-12", "-12"]],
    ["readi of hexadecimal", `push 0; readi; ${get}; end`, "0x1f", ["31", "0", "0"]],
    ["readi of a lone sign", `push 0; readi; push 0; readc; ${get}; end`, "-ab", [FAILS, "98", "45"]],
    ["a byte above 127", "push 0; readc; push 0; retrieve; printc; end", "é", ["Ã", "Ã", "Ã"]],
    ["printc above 255", "push 425; printc; end", "", ["Æ©", "©", "©"]],
    [
      "labels that differ by leading zeros",
      "jump @01; label @1; end; label @01; push 1; printi; label @001; end",
      "",
      ["1", "1", "1"],
    ],
    ["a label twice", "jump @; label @; push 1; printi; label @; end", "", ["1", "", "compile_error"]],
    ["a missing label, not taken", "push 1; jz @1; end", "", ["", "compile_error", ""]],
    ["no end", "push 1; printi", "", [FAILS, "1", "1"]],
    ["a number with no sign, not reached", "end; push", "", ["", "compile_error", "compile_error"]],
  ])("%s", (_, listing, input, expected) => {
    expect(DIALECTS.map((dialect) => outcome(runListing(listing, { dialect, input })))).toEqual(expected);
  });

  test("labels are steps only in the harnesses", () => {
    expect(DIALECTS.map((dialect) => runListing("jump @; label @; end", { dialect }).steps)).toEqual([
      2, 3, 3,
    ]);
  });

  test("junk after the end matters only to the harnesses", () => {
    const verdicts = DIALECTS.map((dialect) => runWith(whitespace, "\n\n\n\n", { dialect }).verdict);
    expect(verdicts).toEqual(["ok", "compile_error", "compile_error"]);
  });
});

test("an error has the place of its instruction, with CRLF and comments", () => {
  const program = `one${assemble("push 1")}two${assemble("add; end")}`.replaceAll("\n", "\r\n");
  expect(runWith(whitespace, program).error).toEqual({
    message: "add needs 2 values, but the stack has 1",
    offset: 12,
    line: 2,
    column: 4,
  });
});

test.each([
  "push 2147483647; push 1; add",
  "push -7; push 2; mod",
  "push 7; push -2; div",
  "push -2147483648; push -1; mod",
  "push 256; printc",
  "push 1; slide 1",
  "push 0; readi; push 0; readc",
  "push 5; dup; store; push 1; retrieve",
  "push -1; dup; store",
  "push",
])("a strict run stops at %s", (listing) => {
  expect(runListing(`${listing}; end`, { input: "1\n" }).verdict).toBe("ok");
  expect(runListing(`${listing}; end`, { input: "1\n", strict: true }).error.message).toMatch(/disagree/);
});

test.each([
  [assemble("push 1; end").slice(0, -1), "an editor may have trimmed"],
  [assemble("push 1; end").replaceAll("\n", "\r"), "lines end in CR"],
])("a program that an editor changed gets the cause: %#", (program, cause) => {
  expect(runWith(whitespace, program).error.message).toContain(cause);
});

describe("limits", () => {
  const small = { memoryBytes: 1 << 20 };
  test.each([
    ["label @; jump @", { steps: 123_456 }, "steps"],
    ["label @; jump @", { seconds: 0.02 }, "seconds"],
    [`push ${3n ** 200_000n}; label @; dup; discard; jump @`, { seconds: 0.02 }, "seconds"],
    ["label @; push 65; printc; jump @", { outputBytes: 5000 }, "outputBytes"],
    ["label @; push 1; jump @", small, "memoryBytes"],
    ["label @; call @", small, "memoryBytes"],
    ["push 1; label @; dup; dup; store; push 1; add; jump @", small, "memoryBytes"],
    ["push 1; label @; dup; dup; store; push 99999999; add; jump @", small, "memoryBytes"],
    ["push 3; label @; dup; mul; jump @", small, "memoryBytes"],
  ])("%# stops", (listing, limits, limit) => {
    expect(runListing(listing, { limits }).error.limit).toBe(limit);
  });

  test("esolang-agentic has its own cap", () => {
    const result = runListing("label @; jump @", { dialect: "esolang-agentic" });
    expect([result.verdict, result.steps]).toEqual(["timeout_error", 10_000_000]);
  });
});

test("a profile counts steps by offset", () => {
  const { profile } = runListing("push 2; label @; push 1; sub; dup; jz @1; jump @; label @1; end", {
    profile: true,
  });
  expect([...profile].filter(Boolean)).toEqual([1, 2, 2, 2, 2, 1, 1]);
});

test("the stepper shows the stack, the heap and the calls", () => {
  const program = bytes(assemble("push 7; push 1; push 5; store; call @; label @; end"));
  const { instructions } = disassemble(program);
  const stepper = whitespace.load(program, openSession(whitespace, program, {}));
  expect(stepper.advance(5)).toBe(false);
  expect(formatInstruction(instructions.find(({ offset }) => offset === stepper.offset()))).toBe("end");
  expect(stepper.view()).toMatchObject({
    stack: ["7"],
    heap: [
      { address: "0", value: "0" },
      { address: "1", value: "5" },
    ],
    calls: [instructions[4].offset],
  });
  expect(stepper.advance(5)).toBe(true);
});

describe.each(DIALECTS)("generated programs in %s", (dialect) => {
  test("end well, reach every feature, and run the same compiled as plain", () => {
    const reached = new Set();
    const cases = fc.sample(whitespaceGenerator.cases(dialect, new Set()), { seed: 1, numRuns: 200 });
    for (const { program, input, features } of cases) {
      const listing = listingOf(program, dialect);
      const plain = runWith(whitespace, program, { dialect, input, plain: true });
      expect(plain.error, listing).toBeUndefined();
      expect(runWith(whitespace, program, { dialect, input }), listing).toEqual(plain);
      for (const feature of features) reached.add(feature);
    }
    expect([...reached].sort()).toEqual([...whitespaceGenerator.features(dialect)].sort());
  });

  test("leave out the features that they are told to", () => {
    const without = new Set(["dup", "printi", "label with leading zeros"]);
    for (const { program } of fc.sample(whitespaceGenerator.cases(dialect, without), {
      seed: 2,
      numRuns: 30,
    })) {
      expect(listingOf(program, dialect)).not.toMatch(/dup|printi|@0/);
    }
  });

  test("fail at the same step compiled as plain", () => {
    const property = fc.property(wildListings, fc.boolean(), (listing, strict) => {
      const options = { dialect, strict, input: "1\n2\n", limits: { steps: 9000 } };
      expect(runListing(listing, options)).toEqual(runListing(listing, { ...options, plain: true }));
    });
    fc.assert(property, { seed: 3, numRuns: 120 });
  });
});
