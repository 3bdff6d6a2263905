import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { testing } from "../support/backend.ts";

const { agrees, build } = await testing("brainfuck");
const RUNS = Number(process.env.ESOC_RUNS ?? 25);

/** The line is printed again at the end, which shows any element that the walk has changed. */
const walking = (body) => `fn main() {
  let line = read_line();
  let n = read_int();
  let k = 0;
  for c in line { ${body} }
  println(line, k);
}`;
const INPUTS = ["ab~c\n2\nxy\nz\n", "~\n0\n", "\n1\n", `${"Long ~ line ".repeat(3)}\n1\nq\n`];

const { body } = fc.letrec((tie) => {
  const condition = fc.constantFrom("n > 1", "n == 0", "k % 2 == 0", "k > 2", "read_char() == 'x'");
  const simple = fc.constantFrom(
    ...["print(c);", "print(c, '-', c);", "print(k);", "print(read_line());", "k += 1;", "k = 0;"],
  );
  const statement = fc.oneof(
    { maxDepth: 2 },
    simple,
    fc
      .tuple(condition, fc.constantFrom("break", "continue", "return"))
      .map(([c, go]) => `if ${c} { ${go}; }`),
    fc.tuple(condition, tie("body"), tie("body")).map(([c, yes, no]) => `if ${c} { ${yes} } else { ${no} }`),
    fc.tuple(fc.constantFrom("n", "3"), tie("body")).map(([end, inner]) => `for _ in 0..${end} { ${inner} }`),
  );
  return { body: fc.array(statement, { minLength: 1, maxLength: 3 }).map((all) => all.join(" ")) };
});

describe.each(["speed", "size"])("text that is only printed stays as it was read, at -O %s", (optimize) => {
  const check = (statements) => agrees(walking(statements), INPUTS, { optimize });

  test.each([
    "for i in 0..n { print(c); }",
    "for i in 0..n { k += i; } print(c);",
    "for i in 0..n { if i == 1 { print(c); break; } }",
    "println(read_line(), c);",
  ])("%s", check);

  test("whatever surrounds the printing", () =>
    fc.assert(fc.asyncProperty(body, check), { seed: 1, numRuns: RUNS }));
});

test("a character that is only read, tested and written is never counted from `~`", async () => {
  const { text, run } = await build('fn main() { let name = read_line(); print("Hi, ", name, "!"); }');
  expect(text).not.toMatch(/[-+]{100}/);
  expect((await run("é~\r\n")).text).toBe("Hi, \xc3\xa9~!");
});
