import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Constants } from "../../backends/befunge98/constants.ts";
import { ABILITIES } from "../../backends/befunge98/dialects.ts";
import { DIALECTS } from "../../runtime/types.ts";
import { interpret } from "../../src/api/interpret.ts";
import { EDGE_ARITHMETIC, MIXED_READS, numbers, repeated, testing } from "../support/backend.ts";

const { build, agrees, agreesOnRandomIr } = await testing("befunge98");
const HARNESSES = ["esolang-bench", "esolang-agentic"];
const REVERSE = `fn main() {
  let kept: [int] = [];
  for i in 0..read_int() { kept.push(i * 1000003 - 70000000); }
  while kept.len() > 0 { print(kept.pop() % 10); }
}`;
const callers = (count) => `fn f(n: int) -> int { if n < 2 { return n; } return f(n - 1) + f(n - 2); }
  fn main() { let n = read_int(); ${repeated(count, (i) => `print(f((n + ${i}) % 7));`)} }`;

describe.each(DIALECTS)("in the %s dialect", (dialect) => {
  test("every number can be pushed", async () => {
    const constants = new Constants(ABILITIES[dialect]);
    const some = fc.sample(fc.integer(), { seed: 1, numRuns: 40 });
    const values = [...numbers(400).map((n) => n - 100), ...some, 2 ** 31 - 1, -(2 ** 31)];
    const code = `${values.map((value) => `${constants.push(value)}.55+,`).join("")}@`;
    const { text } = await interpret(code, {
      language: "befunge98",
      dialect,
      strict: dialect === "standard",
    });
    expect(text.trim().split("\n").map(Number)).toEqual(values);
  });

  test("text stays text, whatever it would mean as code", async () => {
    const bytes = numbers(256).map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`);
    const source = `fn main() {
      if read_int() > 0 { print("a;b  \\"@'   "); }
      print("${bytes.join("")}", read_int(), "  ");
    }`;
    await agrees(source, ["0 1", "1 -1"], { dialect });
    expect((await build(source, { dialect })).text).toMatch(/^[!-~][\n -~]*$/);
  });

  test("arithmetic is right at the edges", () =>
    agrees(EDGE_ARITHMETIC.source, EDGE_ARITHMETIC.inputs, { dialect }));

  test("reads of all kinds mix", () => agrees(MIXED_READS.source, MIXED_READS.inputs, { dialect }));

  test("a program outlives an editor that trims lines and writes CRLF", async () => {
    const { text, run } = await build(REVERSE, { dialect });
    const saved = text.replace(/ *\n/g, "\r\n").trimEnd();
    expect((await run("75", saved)).text).toBe((await run("75")).text);
  });

  test("there may be more variables and arrays than digits to name them", () =>
    agrees(
      `fn main() {
        ${repeated(20, (i) => `let v${i} = read_int(); let a${i} = [v${i}, ${i}];`)}
        let at = read_int();
        ${repeated(20, (i) => `print(v${19 - i}, ' ', a${i}[at], ' ');`)}
      }`,
      [`${numbers(20).map((i) => (i - 10) * 214748364)} 0`.replaceAll(",", " ")],
      { dialect, optimize: "none", memory: 4 },
    ));

  test.each([2, 22, 26, 27, 80, 81])("a function returns to each of %d callers and itself", (count) =>
    agrees(callers(count), ["3"], { dialect, optimize: "none" }),
  );

  test("random IR agrees with the evaluator", () => agreesOnRandomIr(dialect), 3_600_000);
});

describe.each(HARNESSES)("memory in the %s dialect", (dialect) => {
  test("an array holds just as many elements as `memory` says, and then the program stops", async () => {
    const { run } = await build(REVERSE, { dialect, memory: 300 });
    expect((await run("300")).text).toBe((await (await build(REVERSE)).run("300")).text);
    expect((await run("301")).text).toBe("\nerror: out of memory\n");
  });

  test("an array that the optimiser removes has no limit", async () => {
    const source = `fn main() {
      let line = read_line();
      if line.len() > 8 { print("long"); } else { print("short"); }
      let marks: [int] = [];
      for i in 0..line.len() * 3 { marks.push(i); }
      print(marks.len());
    }`;
    const { run } = await build(source, { dialect, memory: 8 });
    expect((await run("ab")).text).toBe("short6");
    expect((await run("abcdef")).text).toBe("short18");
    expect((await run("x".repeat(300))).text).toBe("long900");
  });

  test.each(["none", "speed"])(
    "running out is reported where the compiler foresees it, at -O %s",
    async (optimize) => {
      const source = "fn main() { print('a'); let a = [1, 2, 3]; a.push(read_int()); print(a[read_int()]); }";
      for (const memory of [2, 3]) {
        const { run } = await build(source, { dialect, optimize, memory });
        expect((await run("4 3")).text).toBe("a\nerror: out of memory\n");
      }
    },
  );

  test("scalars recurse on the stack, and take no memory", () =>
    agrees(
      `fn sum(n: int) -> int { if n == 0 { return 0; } return sum(n - 1) % 9973 + n; }
      fn main() { print(sum(read_int())); }`,
      ["3000"],
      { dialect, memory: 1 },
    ));

  test.each([0, 1_000_001])("a memory of %d is refused", (memory) =>
    expect(build(REVERSE, { dialect, memory })).rejects.toThrow(/from 1 to 1000000/),
  );
});

test("the search for a grid is repeatable, and pays", async () => {
  const options = { dialect: "esolang-bench", memory: 64 };
  const [first, again, plain] = await Promise.all(
    [1, 1, 0].map((effort) => build(REVERSE, { ...options, effort })),
  );
  expect(again.text).toBe(first.text);
  expect(first.code.length).toBeLessThan(plain.code.length * 0.8);
  expect((await first.run("50")).steps).toBeLessThan((await plain.run("50")).steps * 0.9);
});

test("a failed halt gives the exit status 1", async () => {
  const { code } = await build("esoc_ir 1\nfn main() { halt failed }");
  expect((await interpret(code, { language: "befunge98" })).exitCode).toBe(1);
});

test("a line holds few blanks, so a step crosses few cells", async () => {
  const { text } = await build(callers(40), { effort: 1 });
  expect(text.trimEnd()).not.toContain("\n");
  expect(text.replace(/[^ ]/g, "").length).toBeLessThan(text.length / 10);
});

test("a large number that is used often is spelt once", async () => {
  const source = `fn main() { ${repeated(6, () => "print(read_int() % 1000000007);")} }`;
  const { text, run } = await build(source, { unchecked: true });
  expect(text.split(new Constants(ABILITIES.standard).push(1_000_000_007))).toHaveLength(2);
  expect((await run("1000000008 2 3 4 5 -1000000013")).text).toBe("12345-6");
});

test("a million characters of text are built", { tags: ["long"], timeout: 60_000 }, async () => {
  const text = 'Say "a;b". '.repeat(100_000).slice(0, 1_000_000);
  const { code, run } = await build(`fn main() { print(${JSON.stringify(text)}); }`);
  expect(code.length).toBeLessThan(2 * text.length);
  expect((await run()).text === text).toBe(true);
});

test("the output grows about as the number of calls does", async () => {
  const sizeOf = async (count) => (await build(callers(count), { optimize: "none" })).code.length;
  expect(await sizeOf(800)).toBeLessThan(13 * (await sizeOf(100)));
});
