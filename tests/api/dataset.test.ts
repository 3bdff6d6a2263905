import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { caseComment, casesIn } from "../../src/api/cases.ts";
import { parseDataset } from "../../src/api/dataset.ts";
import { judge } from "../../src/api/judge.ts";
import { sameOutput } from "../../src/support/compare.ts";

const cases = [{ input: "5 7", output: "12" }];
const json = JSON.stringify;
const bytes = (text) => new TextEncoder().encode(text);

describe("datasets", () => {
  test.each([
    [
      "the benchmark's file",
      json({ metadata: {}, problems: [{ id: "A", input_output_examples: cases }] }, null, 2),
    ],
    ["a list of rows", json([{ id: "A", test_cases: cases }])],
    ["one row, with a mark and CRLF", `\ufeff${json({ id: "A", test_cases: cases })}\r\n\r\n`],
    ["tests as JSON text", json([{ id: "A", test_cases: json(cases) }])],
    ["tests as columns", json([{ id: "A", test_cases: { input: ["5 7"], output: ["12"] } }])],
    [
      "other letter case, a number and a null",
      json([{ ID: "A", title: null, Test_Cases: [{ Input: "5 7", Output: 12 }] }]),
    ],
    ["both lists", json([{ id: "A", test_cases: cases, input_output_examples: cases }])],
  ])("reads %s", (_, text) => {
    expect(parseDataset(text)).toEqual([{ id: "A", cases }]);
  });

  const row = (id) => json({ id, test_cases: cases });
  test.each([
    ["", "d is empty"],
    ["[]", "d has no problems"],
    ["{}", 'd: the dataset has no "problems"'],
    ['{\n  "problems": [\n    {},\n  ]\n}', "d:4: this is not valid JSON"],
    [`${row("A")}\n\n{"id": oops}\n`, "d:3: this is not valid JSON"],
    [`${row("A")}\n${row("a")}`, 'd:2: two problems have the id "a"'],
    [json([{ test_cases: cases }]), 'problem number 1 has no "id"'],
    [json([{ id: "A", test_cases: [] }]), "problem A has no tests"],
    [json([{ id: "A", test_cases: [...cases, { input: "" }] }]), 'problem A: test_cases[1] has no "output"'],
    [
      json([{ id: "A", test_cases: [{ input: "", output: 0.5 }] }]),
      '"output" should be a string, but is a number',
    ],
  ])("refuses %j", (text, message) => {
    expect(() => parseDataset(text, "d")).toThrow(message);
  });
});

describe("cases in comments", () => {
  test("are read with their escapes, faults and lines", () => {
    const text = '// test: that this is prose\r\n  //Test: "\\xffé\\"" => "\\n" fault: no number // why\r\n';
    expect(casesIn(text)).toEqual([
      { input: Uint8Array.of(255, 195, 169, 34), output: bytes("\n"), fault: "no number", line: 2 },
    ]);
  });

  test.each(['"1" -> "2"', "1 => 2", '"\\q" => ""', '"" => "" fault: oops', "“1” => “2”"])(
    "%s is an error",
    (rest) => {
      expect(() => casesIn(`\n// test: ${rest}`)).toThrow(/^main.eso:2:10: error/);
    },
  );

  test("any bytes survive being written as one", () => {
    const data = fc.oneof(fc.uint8Array(), fc.string({ unit: "binary" }).map(bytes));
    const survives = fc.property(data, data, (input, output) => {
      expect(casesIn(caseComment({ input, output }))).toEqual([{ input, output, line: 1 }]);
    });
    fc.assert(survives, { seed: 1 });
  });
});

test.each([
  ["12", "12 \r\n", true],
  ["12\n", "12", true],
  ["12", " 12", false],
  ["12", "012", false],
  ["12", "12 13", false],
  ["1\n2", "1 \n2", false],
  ["", "\0", false],
])("%j beside %j is the same: %s", (expected, actual, same) => {
  expect(sameOutput(expected, actual)).toBe(same);
});

test("right output does not pass with an error or the wrong fault", () => {
  const stopped = {
    verdict: "runtime_error",
    output: bytes("1"),
    error: { message: "index" },
    fault: "index",
  };
  const passes = (fault) => judge({ input: "", output: "1", fault }, stopped).passed;
  expect([undefined, "empty", "index"].map(passes)).toEqual([false, false, true]);
});
