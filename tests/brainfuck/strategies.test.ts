// Small programs, built with each strategy that only large ones would otherwise get.
import { describe, expect, test } from "vitest";
import { backendWith } from "../../backends/brainfuck/index.ts";
import { assertLocalsSaved } from "../../backends/brainfuck/lowering/recursion.ts";
import { Liveness } from "../../ir/analysis/liveness.ts";
import { lower } from "../../src/api/source.ts";
import { repeated, testing } from "../support/backend.ts";

const STRATEGIES = {
  "the usual choices": {},
  "fewer trips": { fastFrom: 0 },
  "everything shared": { leastSaving: Number.NEGATIVE_INFINITY, stepShare: 0, callBytes: 0 },
  "variables spilled": { mostLanes: 1, mostCells: 2 },
  "arrays pooled": { mostArrays: 1 },
};

/** Each command is a letter, an index and a value. */
const ARRAYS = `fn main() {
  let numbers = [5, -120, 0];
  let text = "ab";
  let few = [0; 12];
  for n in 0..read_int() { numbers.push(n - 3); text.push(('A' + n % 60) as char); }
  while !eof() {
    let command = read_char();
    let index = read_int();
    let value = read_int();
    if command == 'n' { numbers[index] = value; print(numbers[index], numbers[index / 2]); }
    if command == 't' { text[index] = value as char; print(text[index], text[index / 2]); }
    if command == 'f' { few[index] += value; print(few[index]); }
    if command == 'p' { print(numbers.pop(), text.pop(), numbers.last()); }
    print(' ');
  }
  for x in numbers { if x > 20 { break; } for y in few { print(x * y); } }
}`;

/** The call comes from a later element, with a variable of each kind alive across it. */
const RECURSION = `fn visit(items: [int], word: string, depth: int) -> int {
  if depth == 0 { return 1; }
  let total = -depth;
  for item in items {
    for c in word {
      let odd = item % 2 != 0;
      if odd && c != 'a' { total += item * visit(items, word, depth - 1); }
      print(c, odd as int);
    }
  }
  return total;
}
fn main() { let items = read_ints(); print(visit(items, read_line(), 2), visit(items, "z", 1)); }`;

describe.each(Object.entries(STRATEGIES))("with %s", async (_, tuning) => {
  const { keepsContract } = await testing("brainfuck", backendWith(tuning));
  const length = tuning.mostArrays ? 14 : 112;

  test("elements grow and shrink, and an index past the end is a fault", async () => {
    const faults = await keepsContract(ARRAYS, [
      "0 n0 -2147483648 n1 0 n2 1000 n0 7 n1 -1 t1 200 t0 0 f11 4 p0 0",
      `${length} n${length + 2} 12345 t${length + 1} 126 n10 -9 t9 127 p0 0`,
      `${length} n${length + 3} 1`,
      `${length} t${length + 2} 1`,
      "3 n2147483647 1",
      "3 t2000000 1",
      "3 f1200 1",
      "0 p0 0 p0 0 p0 0",
    ]);
    expect(faults).toEqual([undefined, undefined, "index", "index", "index", "index", "index", "empty"]);
  });

  test("a recursive call inside loops over arrays keeps their places", async () => {
    expect(await keepsContract(RECURSION, ["2 -3 15\nab~"])).toEqual([undefined]);
  });
});

const { build, agrees, keepsContract } = await testing("brainfuck");

test("a local that a recursive call would overwrite is an internal error, not a wrong program", async () => {
  const { program } = await lower(RECURSION);
  expect(() => assertLocalsSaved(new Liveness(program))).toThrow("is not saved across a recursive call");
});

describe("a number beyond 32 bits", () => {
  const FACTORIAL = "let product = 1; for n in 1..=read_int() { product *= n; KEEP } print(product);";

  test("stays exact in a program with no arrays", async () => {
    const { run } = await build(`fn main() { ${FACTORIAL.replace("KEEP", "")} }`);
    expect((await run("25")).text).toBe("15511210043330985984000000");
  });

  test.each([
    [
      "a product",
      `let all = [1]; ${FACTORIAL.replace("KEEP", "all.push(product);")} print(all[read_int()]);`,
    ],
    [
      "a sum",
      "let all = [1]; for _ in 0..read_int() { all[0] += all.last(); all.push(all[0]); } print(all[0]);",
    ],
    [
      "a sum in base 16",
      "let all = [1]; for n in 0..read_int() { all.push(all[n] + all[n] + (n ^ 1)); } print(all.last());",
    ],
  ])("beside arrays, %s is exact or stops", async (_, body) => {
    expect(await keepsContract(`fn main() { ${body} }`, ["12 3", "13 3", "33 3", "200 3"])).toContain(
      "overflow",
    );
  });

  test("beside arrays, a long number in the input stops the program", async () => {
    const { run } = await build("fn main() { let all = read_ints(2); print(all[read_int()]); }");
    expect((await run(`1 ${"9".repeat(60)} 1`)).text).toBe("\nerror: overflow\n");
  });

  test("a saved local stops the program", async () => {
    const source =
      "fn f(n: int) -> int { if n < 2 { return 1; } return n * f(n - 1); } fn main() { print(f(read_int())); }";
    expect((await (await build(source)).run("40")).text).toBe("\nerror: overflow\n");
  });
});

test("bit operators are right across signs", () => {
  const values = [0, 1, -1, 15, 16, -256, 0x5a5a5, -0x1234567, 2 ** 31 - 1, -(2 ** 31)];
  const counts = [0, 1, 4, 7, 16, 29, 31];
  return agrees(
    `fn main() {
      let a = read_int();
      let b = read_int();
      let n = read_int();
      print(a & b, ' ', a | b, ' ', a ^ b, ' ', a << n, ' ', a >> n, ' ', a & 4095, ' ', a >> 2, ' ', a / 256, ' ', a % 512);
    }`,
    values.flatMap((a, i) =>
      values.slice(i % 3, 7 + (i % 4)).map((b, j) => `${a} ${b} ${counts[(i + j) % counts.length]}`),
    ),
  );
});

test("an index that steps is right at both ends of its array", async () => {
  const faults = await keepsContract(
    `fn main() {
      let s = read_line();
      let left = 0;
      let right = s.len() - 1;
      while left < right { s.swap(left, right); left += 1; right -= 1; }
      for i in 0..s.len() { if s[i] == '>' { print(s[i + 1]); } if s[i] == '<' { print(s[i - 1]); } }
      print(s, left, right);
    }`,
    ["", "a", "a<b>c", ">a", "a<"],
  );
  expect(faults).toEqual([undefined, undefined, undefined, "index", "index"]);
});

test("a function with hundreds of calls returns to each", () =>
  agrees(
    `fn down(n: int) -> int { if n <= 0 { return 0; } return down(n - 1) + 1; }
    fn main() { let n = read_int(); ${repeated(270, (k) => `print(down(n), '${k % 10}');`)} }`,
    ["1"],
    { optimize: "none" },
  ));
