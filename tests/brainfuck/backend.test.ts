import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EDGE_ARITHMETIC, MIXED_READS, numbers, repeated, testing } from "../support/backend.ts";
import { hasProgram } from "../support/outside.ts";

const { build, agrees, agreesOnRandomIr } = await testing("brainfuck");
const SUM = readFileSync(new URL("../../examples/sum.eso", import.meta.url), "utf8");
const pairs = (values, wanted = () => true) =>
  values.flatMap((a) => values.filter((b) => wanted(a, b)).map((b) => `${a} ${b}`));
const fits = (value) => value === (value | 0);
const CARRIES = [
  0,
  1,
  -1,
  9,
  10,
  -10,
  99,
  101,
  255,
  256,
  -255,
  999,
  1000,
  46_340,
  999_999_999,
  2 ** 31 - 1,
  -(2 ** 31),
];

test("random IR agrees with the evaluator", () => agreesOnRandomIr("standard"));

describe.each(["speed", "size", "none"])("-O %s", (optimize) => {
  const check = (source, inputs) => agrees(source, inputs, { optimize });
  const calculator = (op) =>
    `fn main() { let a = read_int(); let b = read_int(); print(a ${op} b, ' ', a, ' ', b); }`;

  test("sums, differences and products carry across every length", async () => {
    await check(
      calculator("+"),
      pairs(CARRIES, (a, b) => fits(a + b)),
    );
    await check(
      calculator("-"),
      pairs(CARRIES, (a, b) => fits(a - b)),
    );
    await check(
      calculator("*"),
      pairs(CARRIES, (a, b) => fits(a * b + 0)),
    );
  });

  test("division and comparison are right across signs and near 255", () =>
    check(EDGE_ARITHMETIC.source, [...EDGE_ARITHMETIC.inputs, ...pairs([254, 255, 256, 257, -255, -256])]));

  test("reads of every kind follow each other", () => check(MIXED_READS.source, MIXED_READS.inputs));

  test("numbers that touch are told apart by their signs", () =>
    check("fn main() { print(read_int(), ' ', read_int(), ' ', read_int()); }", [
      "1-2+3",
      "-1\r\n\t-0 -03\r\n",
    ]));

  test("every byte survives an array, a copy and a comparison", () =>
    check(
      `fn main() {
        let all: string = [];
        for n in 0..read_int() { all.push(n as char); }
        let previous = 'm';
        while all.len() > 0 {
          let c = all.pop();
          print(c, c == previous, c < previous, c < 'x', (c - '0') % 7, ' ', c as int);
          previous = c;
        }
      }`,
      ["256"],
    ));

  test("an element can grow, shrink and change sign between its neighbours", () =>
    check(
      `fn main() {
        let items = [5, -120, 0];
        while !eof() {
          let index = read_int();
          items[index] = read_int();
          for item in items { print(item, ','); }
          println(items[index]);
        }
      }`,
      ["0 -2147483648 1 0 2 1000 0 7 1 -1 2 0 1 2147483647 0 0"],
    ));

  test("an index reaches past its units, tens and hundreds", () =>
    check(
      `fn main() {
        let squares: [int] = [];
        let letters: string = [];
        for n in 0..read_int() { squares.push(n * n); letters.push(('a' + n % 26) as char); }
        while !eof() { let index = read_int(); print(squares[index], letters[index]); }
      }`,
      ["215 0 9 10 11 99 100 101 199 200 214"],
    ));

  test("a loop that leaves early does so from a short array and from a long one", () =>
    check(
      `fn main() {
        let items = read_ints();
        let total = 0;
        for item in items {
          if item == 0 { print("zero"); return; }
          if item > 999 { break; }
          total += item;
        }
        print(total, ' ', items[0]);
      }`,
      [3, 40].flatMap((length) =>
        [0, 1000, -5].map(
          (last) =>
            `${numbers(length)
              .map((n) => 17 - 4 * n)
              .join(" ")} ${last} 2`,
        ),
      ),
    ));

  test("a call keeps the globals that it does not name, and returns to its own place", () =>
    check(
      `let mark = 1;
      fn depth(n: int) -> int { if n == 0 { return 0; } return depth(n - 1) + 1 + depth(0); }
      fn main() { mark += read_int(); ${repeated(12, (n) => `print(depth(mark % 3 + ${n % 2}), mark);`)} }`,
      ["4"],
    ));

  test("a comparison that follows another is not entered by the first one's paths", () =>
    check(
      `fn main() {
        let a = read_int();
        let b = read_int();
        if a < b { print("less"); } else if a == b { print("equal"); } else { print("greater"); }
      }`,
      pairs([3, 4, 10, -3, -4]),
    ));
});

test("the output is the eight commands and nothing else", async () => {
  const { text } = await build('fn main() { print("[+.] ", read_line()); }');
  expect(text).toMatch(/^[-+<>[\].,]+$/);
});

test.each([
  [
    "a line that is read, then written twice",
    "let line = read_line(); print(line, line);",
    (n) => "m".repeat(n),
  ],
  [
    "a count of a line's letters",
    "let line = read_line(); let n = 0; for c in line { if c == 'm' { n += 1; } } print(n, line);",
    (n) => "m".repeat(n),
  ],
  [
    "a count that runs far past the line that it indexes",
    "let line = read_line(); for i in 0..read_int() { if i < line.len() { print(line[i]); } }",
    (n) => `abc\n${n}`,
  ],
  [
    "a sum of numbers that were read",
    "let all = read_ints(); let n = 0; for x in all { n += x; } print(n, all[0]);",
    (n) => "-12 0 14 ".repeat(n / 4),
  ],
])("%s costs steps in proportion to its length", async (_, body, input) => {
  const { run } = await build(`fn main() { ${body} }`);
  const [short, long] = [await run(input(200)), await run(input(2000))];
  expect(long.steps / short.steps).toBeLessThan(13);
});

test("a deep chain of calls spills its variables, rather than have ever wider frames", async () => {
  const level = (n) =>
    `fn f${n + 1}(x: int) -> int { if x < 0 { return f${n}(-x) + f${n}(1); } return f${n}(x + 1) - x; }`;
  const source = `fn f0(x: int) -> int { return x; } ${repeated(24, level)} fn main() { print(f24(read_int())); }`;
  await agrees(source, ["5", "-5"]);
  expect((await build(source)).code.length).toBeLessThan(500_000);
});

test("sum.eso is short and quick", async () => {
  const { code, run } = await build(SUM, { unchecked: true });
  expect(code.length).toBeLessThan(2000);
  expect((await run("999 1")).steps).toBeLessThan(3000);
});

describe.skipIf(!hasProgram("beef"))("on beef", () => {
  async function onBeef(source, inputs, endOfInput) {
    const folder = mkdtempSync(join(tmpdir(), "esoc-beef-"));
    const file = join(folder, "program.bf");
    writeFileSync(file, (await build(source)).code);
    const run = (input) => spawnSync("beef", [`--store=${endOfInput}`, file], { input, timeout: 10_000 });
    const outputs = inputs.map((input) => run(input).stdout.toString());
    rmSync(folder, { recursive: true });
    return outputs;
  }

  describe.each(["zero", "same"])("with --store=%s at the end of input", (endOfInput) => {
    test("sum.eso is right to both ends of the range, however the input ends", async () => {
      const sums = ["2147483646 1", "-2147483647 -1", "2147483647 -2147483648"];
      const inputs = ["", "\n", "\r\n"].flatMap((end) => sums.map((sum) => sum + end));
      const outputs = await onBeef(SUM, inputs, endOfInput);
      expect(outputs.map(Number)).toEqual(numbers(3).flatMap(() => [2 ** 31 - 1, -(2 ** 31), -1]));
    });

    test("a loop that reads ends", async () => {
      const source =
        "fn main() { while !eof() { print('<', read_line(), '>'); } print(read_char() as int); }";
      expect(await onBeef(source, ["ab\r\ncd"], endOfInput)).toEqual(["<ab><cd>0"]);
    });
  });
});
