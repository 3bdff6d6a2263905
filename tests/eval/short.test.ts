import { expect, test } from "vitest";
import { gradeProgram } from "../../src/experiment/eval/grade.ts";
import { SHORT_ESO_EXAMPLES } from "../../src/experiment/eval/short-eso.ts";
import { outputOf } from "../frontend/support.ts";
import { bench, PROBLEMS } from "./support.ts";

const fenced = (code) =>
  `\`\`\`python\nprint("a draft that is longer than the program")\n\`\`\`\n\n\`\`\`eso\n${code}\n\`\`\``;

test.each(SHORT_ESO_EXAMPLES)("the example works: $task", ({ program, cases }) => {
  for (const { input, output } of cases) expect(outputOf(program, input)).toBe(output);
});

test("short prompts show a program that did not run, but for a wrong one only its case", async () => {
  const replies = [
    "fn main() { print(a); print(b); }",
    "fn main() { print(7); }",
    'fn main() { print!("{}", 1 - read_int()); }',
  ];
  const { run, requests } = await bench(({ turn }) => fenced(replies[turn - 1]), [PROBLEMS[1]]);
  const { rows } = await run({ regime: "eso", short: true, fix: true });
  const [first, second, third] = requests.map(({ body }) => body.messages);
  expect(first).toHaveLength(2 + 2 * SHORT_ESO_EXAMPLES.length);
  expect(second.slice(0, first.length)).toEqual(first);
  expect(second.at(-2).content).toContain(replies[0]);
  expect(second.at(-1).content).toMatch(/unknown variable `a`(?!.*variable `b`)/s);
  expect(third).toEqual([
    ...first.slice(0, -1),
    { role: "user", content: 'Statement 2.\n\nFor the input "0", the output is "1".' },
  ]);
  expect(rows[0]).toMatchObject({ solved: true, settings: { prompts: "short", fix: "on" } });
  expect(rows[0].per_attempt[2]).toMatchObject({ code: "fn main() { print(1 - read_int()); }\n", fixes: 1 });
  await expect(run({ regime: "eso", short: true })).rejects.toThrow("graded with fix on, not unset");
});

test("nothing is mended unless that is asked for, and only Eso", async () => {
  const request = {
    code: "fn main() { print(True); }",
    eso: true,
    language: "brainfuck",
    dialect: "standard",
  } as const;
  const cases = [{ input: "", output: "true" }];
  const outcome = async (fix) =>
    (await gradeProgram({ ...request, cases, limits: { seconds: 5 }, fix })).outcome;
  expect([await outcome(false), await outcome(true)]).toEqual(["compile_error", "solved"]);
  await expect((await bench(() => "")).run({ fix: true })).rejects.toThrow("needs the regime `eso`");
});
