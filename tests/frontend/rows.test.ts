import { describe, expect, test } from "vitest";
import { evaluate, evaluateOn } from "../../ir/evaluate.ts";
import { parseProgram } from "../../ir/parse.ts";
import { printProgram } from "../../ir/print.ts";
import { buildIr } from "../../src/api/build.ts";
import { Dice } from "../../src/support/dice.ts";
import { plainMeaning } from "./plain-meaning.ts";
import { irOf, outputOf } from "./support.ts";

const PRELUDE = `
  struct E { name: string, n: int, rows: [[int]] }
  let seed = 1;
  fn below(n: int) -> int { seed = (seed * 75 + 74) % 65537; seed % n }
  fn some() -> E { E { name: "ab".repeat(below(4)), n: below(9), rows: [[below(9); below(4)]; 1 + below(3)] } }
  fn show(all: [E]) {
    for e in all { print(e.name, e.n); for row in e.rows { print_joined(row, ','); print(';'); } }
  }`;

/** Each is on `all`, with valid positions `i` and `j`, and leaves every `rows` with a row. */
const CHANGES = [
  "all.swap(i, j);",
  "let t = all[i].name; all[i].name = all[j].name; all[j].name = t;",
  "let t = all[i].rows[0]; all[i].rows[0] = all[j].rows[0]; all[j].rows[0] = t;",
  "all[i] = some();",
  "all[i].rows = all[j].rows;",
  "all[i].name = all[j].name.reversed();",
  "all[i].name.push('x');",
  'all[i].name += "yz";',
  "if all[i].name.len() > 0 { print(all[i].name.pop()); }",
  "all[i].rows.push([j; i]);",
  "all[i].rows[0].push(j);",
  "if all[i].rows.len() > 1 { print(all[i].rows.pop().len()); }",
  "all[i].rows.sort();",
  "all.insert(i, some()); print(all.remove(j).name);",
  "print(all.pop().name); all.push(some());",
  "print(all[i] == all[j], all[..2] == all[1..3], all[i].rows < all[j].rows);",
  "let copy = all; copy.reverse(); print(copy == all); all = copy;",
  "if depth < 2 && below(9) == 0 { churn(depth + 1, 6); }",
];

test("any mix of changes to rows keeps its meaning", () => {
  for (let seed = 0; seed < Number(process.env.ESOC_RUNS ?? 25); seed++) {
    const dice = new Dice(seed);
    const arms = dice.list(dice.int(1, 5), (i) => `${i} => { ${dice.pick(CHANGES)} }`);
    const source = `${PRELUDE}
      fn churn(depth: int, turns: int) {
        let all = [some(), some(), some(), some()];
        for _ in 0..turns { let (i, j) = (below(4), below(4)); match below(${arms.length}) { ${arms.join(" ")} _ => {} } }
        show(all);
      }
      fn main() { churn(0, 80); }`;
    const { output, ending } = evaluate(irOf(source));
    expect({ output: [...output], ending }, source).toEqual(plainMeaning(source, new Uint8Array()));
  }
});

/** The steps and the most memory that the program takes, given a number. */
function costOf(body: string, n: number) {
  const input = [...Buffer.from(String(n))];
  let bytes = 0;
  const host = {
    steps: 0,
    peekByte: () => input[0] ?? -1,
    readByte: () => input.shift() ?? -1,
    writeByte() {},
    checkpoint: () => Number.POSITIVE_INFINITY,
    checkMemory(used: number) {
      bytes = Math.max(bytes, used);
    },
  };
  expect(evaluateOn(irOf(`fn main() { let n = read_int(); ${body} }`), host)).toBeUndefined();
  return { steps: host.steps, bytes };
}

describe("what lies between does not move", () => {
  const ROWS = 'let a = [("a", 1), ("bcd", 2)]; for i in 0..n { a.push(("ef", i)); }';

  test.each([
    "a.swap(0, 1);",
    "let t = a[0]; a[0] = a[n]; a[n] = t;",
    "a[0] = a[1];",
    "a[0].0.push('x');",
    "a[1].0.pop();",
  ])("%s", (change) => {
    const stepsAt = (n: number) => {
      const [run, skipped] = ["n > 0", "n < 0"].map((test) => costOf(`${ROWS} if ${test} { ${change} }`, n));
      return run.steps - skipped.steps;
    };
    expect(stepsAt(500)).toBe(stepsAt(50));
  });

  test.each([
    "let a: [[int]] = [[]; 5]; for i in 0..n { a[i % 5].push(i); }",
    "let a: [[int]] = [[]; 5]; for i in 0..n { a[i % 5] += [i, i]; a[i % 5].pop(); }",
  ])("%s is linear", (body) => {
    expect(costOf(body, 5000).steps).toBeLessThan(12 * costOf(body, 500).steps);
  });
});

test.each([
  'let a = ["a", "b"]; for i in 0..n { a.push("cde"); a.remove(0); }',
  "let a = [[0]; 40]; for i in 0..n / 20 { a[i % 40] = [1; 200]; a[i % 40] = [0]; }",
  "let a = [[[0]]; 40]; for i in 0..n / 20 { a[i % 40].push([1; 200]); a[i % 40].pop(); }",
])("garbage does not pile up in %s", (body) => {
  // Some 300 elements are live at once, of 8 bytes each. Over 6,000 are made.
  expect(costOf(body, 2000).bytes).toBeLessThan(16_000);
});

test.each([
  "for w in read_line().words() { println(w); }",
  "let parts = read_line().split(','); let total = 0; for p in parts { total += p.parse_int(); } print(total);",
  'print(read_line().words().map(|w| w.to_upper()).join("-"));',
  'print(read_lines().count("a"));',
])("%s builds no table", (body) => {
  expect(printProgram(irOf(`fn main() { ${body} }`))).not.toContain("_lengths");
});

describe("a grid", () => {
  const MAKE = `
    fn make(w: int, h: int) -> [[int]] { let g = [[0; w]; h]; for r in 0..h { for c in 0..w { g[r][c] = r * 10 + c; } } g }
    fn show(g: [[int]]) { for r in 0..g.len() { print(g[r].len(), ':', g[r].join(','), ';'); } }
    fn deep(n: int) { let g = [[n; n]; 2]; if n > 0 { deep(n - 1); } show(g); }`;
  const isRectangular = (source: string) => !/_starts!\[/.test(printProgram(irOf(source)));

  test.each([
    ["let g = make(2, 3); let h = g; g = make(3, 1); h[2][1] += 1; show(g); show(h); print(g == h);", true],
    ["let g = make(2, 3); let h = g[1..]; h.pop(); show(h); show(make(0, 2)); deep(3);", true],
    ["let c = [make(2, 2); 3]; c[1][1][0] = 7; show(c.pop()); show(c[1]); show([[1, 2], [3, 4]]);", true],
    ["let g = make(2, 2); print(g[0][2]);", true],
    ["let g = make(0, 2); print(g[2].len());", true],
    ["let g = make(2, 2); let h = g; for _ in 0..2 { show(h); g.push([5]); h = g; }", false],
    ["let g = make(2, 2); show(g); g += make(1, 2); show(g);", false],
    ["let g = make(2, 2); show(g); g = [[1], [2, 3]]; show(g);", false],
  ])("%s", (body, wanted) => {
    const source = `${MAKE} fn main() { ${body} }`;
    const { output, fault, ending } = evaluate(irOf(source));
    expect({ output: [...output], ending: fault?.kind ?? ending }).toEqual(
      plainMeaning(source, new Uint8Array()),
    );
    expect(isRectangular(source)).toBe(wanted);
  });

  test("that turns ragged at the end of a long chain of copies", () => {
    const names = Array.from({ length: 12 }, (_, i) => `g${i}`);
    const copies = names.slice(1).map((name, i) => `g${i} = ${name};`);
    const lets = names.map((name) => `let ${name} = [[1; 2]; 1];`);
    const body = `${lets.join("")} for _ in 0..12 { ${copies.join("")} g11.push([2]); } show(g0);`;
    expect(outputOf(`${MAKE} fn main() { ${body} }`)).toBe("2:1,1;1:2;");
  });
});

test("rows fill a fixed room to its last element", async () => {
  const text = `fn main() {
    let a: [[int]] = [[]; 3];
    for i in 0..read_int() { a[i % 3].push(i); }
    print(a[1].sum());
  }`;
  const options = { target: "befunge98", dialect: "esolang-bench", memory: 30 } as const;
  const program = parseProgram(await buildIr({ text, path: "main.eso" }, options));
  const outputFor = (input: string) => Buffer.from(evaluate(program, { input }).output).toString();
  expect(outputFor("30")).toBe("145");
  expect(evaluate(program, { input: "31" }).fault?.kind).toBe("out of memory");
});

test("an index is checked once, and the marks that say so survive the IR's text", () => {
  const text = printProgram(
    irOf("fn main() { let a = [[1]]; a[0].push(2); print(a[read_int()][read_int()]); }"),
  );
  expect(text).toMatch(/#a_items!\[/);
  expect(text).toMatch(/\broom\b/);
  expect(printProgram(parseProgram(text)).replace(/ @.*|.*source.*\n/g, "")).toBe(
    text.replace(/ @.*|.*source.*\n/g, ""),
  );
  expect(text).not.toMatch(/#\w+\[/);
});
