import { describe, expect, test } from "vitest";
import { DIALECTS, LANGUAGES } from "../../runtime/types.ts";
import { examplesFor } from "../../src/experiment/eval/examples.ts";
import { extractProgram } from "../../src/experiment/eval/extract.ts";
import { gradeProgram } from "../../src/experiment/eval/grade.ts";

const grade = (code, language, cases, more = {}) =>
  gradeProgram({ code, language, cases, eso: false, dialect: "standard", limits: { seconds: 5 }, ...more });

const SETUPS = LANGUAGES.flatMap((language) => DIALECTS.map((dialect) => ({ language, dialect }))).filter(
  ({ language, dialect }) => language !== "unlambda" || dialect !== "esolang-agentic",
);

const WRAPPINGS = {
  bare: (code) => code,
  "bare with a line feed": (code) => `${code}\n`,
  backticks: (code) => `\`\`\`\n${code}\n\`\`\``,
  "tildes and a label": (code, language) => `~~~${language}\n${code}\n~~~\n`,
  "fence at the very end": (code) => `\`\`\`text\n${code}\`\`\``,
  "amid prose": (code, language) =>
    `Here it is:\n\n\`\`\`${language}\n${code}\n\`\`\`\n\nIt prints:\n\n\`\`\`\n${"1 ".repeat(500)}\n\`\`\`\n`,
  "after a first try": (code, language) =>
    `~~~${language}\n\t@\n~~~\nNo, rather:\n~~~${language}\n${code}\n~~~`,
  CRLF: (code, language) => `~~~${language}\n${code}\n~~~\n`.replaceAll("\n", "\r\n"),
  "after thoughts": (code) => `<think>\nPerhaps\n\`\`\`\n\t+\n\`\`\`\n</think>\n\n${code}`,
  "after the language's name": (code, language) => `${language}:\n${code}`,
};

describe.each(SETUPS)("$language in $dialect", ({ language, dialect }) => {
  test.each(Object.entries(WRAPPINGS))("the three examples pass when they come %s", async (_, wrap) => {
    const examples = examplesFor(language, dialect);
    expect(examples).toHaveLength(3);
    for (const { program, cases } of examples) {
      const code = extractProgram(wrap(program, language), language, dialect);
      const { tests } = await grade(code, language, cases, { dialect });
      expect(tests.filter(({ passed }) => !passed)).toEqual([]);
    }
  });
});

test("the Eso examples pass", async () => {
  for (const { program, cases } of examplesFor("eso", "standard")) {
    expect((await grade(program, "whitespace", cases, { eso: true })).outcome).toBe("solved");
  }
});

test.each([
  ["whitespace", "   \t\n\t\n \t\n\n\n", "   \t\n\t\n \t\n\n\n"],
  ["whitespace", "```\n   \t\n\t\n  ```", "   \t\n\t\n  "],
  ["whitespace", "```ws\n\n  \t\n\n\n\n```", "\n  \t\n\n\n\n"],
  ["whitespace", "\n\n", ""],
  ["befunge98", "\n\n  v\n@.<\n   \n", "  v\n@.<\n   \n"],
  ["befunge98", "1. Run:\n   ```\n    v\n   @<\n   ```", " v\n@<\n"],
  ["befunge98", "```1.@```", "1.@"],
  ["unlambda", "```skki\n", "```skki\n"],
  ["unlambda", "```\n.a\n```\n.b.c.d.e.f. ", "```\n.a\n```\n.b.c.d.e.f. "],
  ["unlambda", "```unlambda\n```skki\n```", "```skki\n"],
  ["brainfuck", "```bf\n```", ""],
  ["brainfuck", " \n ", ""],
  ["eso", "```rust\nfn main() {}\n```", "fn main() {}\n"],
])("%s: %j holds %j", (language, reply, program) => {
  expect(extractProgram(reply, language, "standard")).toBe(program);
});

test.each([
  ["12", "solved"],
  ["12 \n", "solved"],
  ["11 12 13", "wrong_output"],
  ["3*4=12", "wrong_output"],
  ["012", "wrong_output"],
  [" 12", "wrong_output"],
])("for 12, the output %j is %s", async (printed, outcome) => {
  const code = `${[...printed].map((c) => (c === "\n" ? "a," : `'${c},`)).join("")}@`;
  expect((await grade(code, "befunge98", [{ input: "", output: "12" }])).outcome).toBe(outcome);
});

test("a program is stopped at its limit, even after printing the answer", async () => {
  const cases = [{ input: "a", output: "a" }];
  const timed = await grade(",.[>+<]", "brainfuck", cases, { limits: { seconds: 0.05 } });
  expect(timed.tests[0]).toMatchObject({ actual_output: "a", error_type: "timeout_error", passed: false });
  const flood = await grade(",[.]", "brainfuck", cases);
  expect(flood.outcome).toBe("runtime_error");
  expect(flood.tests[0].actual_output).toHaveLength(1001);
});

test("a model's Eso cannot import a file", async () => {
  const code = 'import "./examples/sum.eso";\nfn other() {}';
  const { outcome } = await grade(code, "whitespace", [{ input: "1 2", output: "3" }], { eso: true });
  expect(outcome).toBe("compile_error");
});
