// What the playground's debugger shows, with no browser.
import { describe, expect, test } from "vitest";
import { LANGUAGES } from "../../src/index.ts";
import { changesBetween } from "../../src/tools/playground/page/changes.ts";
import { move } from "../../src/tools/playground/worker/step.ts";
import { MEANINGS } from "../frontend/meanings.ts";
import { framesOf, variablesOf } from "./walks.ts";

const traceOf = (frames) => frames.map((frame) => `${frame.line}: ${variablesOf(frame)}`);
const finalOf = async (body, items = "", settings = {}) =>
  (await framesOf(`${items}\nfn main() { ${body} }`, { tab: "ir", ...settings }, [])).at(-1);

const PROGRAM = `let calls = 0;
fn twice(n: int) -> int {
    calls += 1;
    n * 2
}
fn main() {
    let seen = [];
    let n = read_int();
    while n > 0 {
        if n == 5 {
            print("never");
        } else if n == 1 {
            seen.push(twice(n));
        }
        n -= 1;
    }
    print(seen[n - 1]);
}`;

test.each([...LANGUAGES, "wasm", "ir"])(
  "on %s, it shows each line that runs with its variables, and a fault",
  async (tab) => {
    const frames = await framesOf(PROGRAM, { tab, input: "1" });
    expect(traceOf(frames)).toEqual([
      "1: ",
      "7: calls = 0",
      "8: seen = []; calls = 0",
      ...[9, 10, 12, 13].map((line) => `${line}: seen = []; n = 1; calls = 0`),
      "3: n = 1; calls = 0",
      "4: n = 1; calls = 1",
      "13: seen = []; n = 1; calls = 1",
      "15: seen = [2]; n = 1; calls = 1",
      ...[9, 17, 17].map((line) => `${line}: seen = [2]; n = 0; calls = 1`),
    ]);
    expect(frames[8].snapshot).toMatchObject({ within: "twice", callers: [{ within: "main", line: 13 }] });
    expect(frames.at(-1).ending.error.message).toBe("index");
  },
);

test.each(["befunge98", "unlambda"])(
  "on %s, no line is passed over where marks come together",
  async (tab) => {
    const frames = await framesOf(`fn main() {\n${"let a = 1;\n".repeat(30)}}`, { tab });
    expect(frames.map(({ line }) => line)).toEqual([...Array.from({ length: 31 }, (_, i) => i + 2), 0]);
  },
);

test("a breakpoint stops once each time, and stands for the next statement if its line has none", async () => {
  const linesFor = async (breakpoints) =>
    (await framesOf(PROGRAM, { tab: "whitespace", input: "2" }, breakpoints))
      .slice(0, -1)
      .map(({ line }) => line);
  expect(await linesFor([11, 13])).toEqual([13]);
  expect(await linesFor([2, 14])).toEqual([15, 3, 15]);
  const unused = "fn unused() {\n    println();\n}\nfn main() {\n    println();\n}";
  expect(await framesOf(unused, { tab: "ir" }, [2])).toHaveLength(1);
});

test.each(["whitespace", "ir"])("on %s, a step back gives the variables back", async (tab) => {
  const [, before] = await framesOf("fn main() {\nlet a = 1;\na = 2;\n}", { tab }, "any line", 3);
  expect(traceOf([await move("back")])).toEqual(traceOf([before]));
});

test("a loop on one line, and a closure, show each turn", async () => {
  const source =
    "fn main() {\nlet sum = 0;\nfor i in 0..2 { sum += i + 1; }\nprint([4, 5].any(|x| x < sum));\n}";
  expect(traceOf(await framesOf(source, { tab: "ir" })).slice(2, -2)).toEqual([
    "3: sum = 0; i = 0",
    "3: sum = 1; i = 1",
    "4: sum = 3",
    "4: sum = 3; x = 4",
    "4: sum = 3; x = 5",
  ]);
});

test.each([
  [`let a = ('\\'', '"', '\\xff', true, "é\\n", (1,));`, `('\\'', '"', '\\xff', true, "é\\n", (1,))`],
  ["let a = [Some(P { x: -1 }), None];", "[Some(P { x: -1 }), None]"],
  ['let a = ([E::A, E::B(1), E::C { s: "x" }], D::Up);', '([E::A, E::B(1), E::C { s: "x" }], D::Up)'],
  ['let a = Map::new(); for w in "z b y".words() { a[w] = [1]; } a.remove("y");', '{"b": [1], "z": [1]}'],
  ["let a = Set::new(); for n in [300, -2, 7] { a.insert(n); }", "{-2, 7, 300}"],
  ["let a = Heap::new(); for n in [1, 3, 2] { a.push(n); }", "[1, 2, 3]"],
  [
    "let a = Deque::new(); for n in 1..6 { a.push_back(n); } a.pop_front(); a.push_front(8); a.push_front(9);",
    "[9, 8, 2, 3, 4, 5]",
  ],
  ['let a = [big(0), big("-12345678901234567890")];', "[0, -12345678901234567890]"],
  ['let a = 1; let a = "b"; { let inner = 2; } let c = 1; const c = 2;', '"b"'],
  ["let a = [7; 1000];", `[${"7, ".repeat(135)}… 865 more]`],
])("shows the value after %s", async (body, shown) => {
  const items = "struct P { x: int } enum D { Up } enum E { A, B(int), C { s: string } }";
  expect(variablesOf(await finalOf(body, items))).toBe(`a = ${shown}`);
});

describe("the values are those of the machine's own run", () => {
  const SQUARE = "let n = read_int(); n *= n; print(n);";
  const square = (settings) => finalOf(SQUARE, "", { tab: "brainfuck", input: "100000", ...settings });

  test("past 32 bits", async () => {
    const exact = await square({});
    expect([variablesOf(exact), exact.printed]).toEqual(["n = 10000000000", "10000000000"]);
    const checked = await square({ checked: true });
    expect([variablesOf(checked), checked.ending.error.message]).toEqual(["n = 100000", "overflow"]);
    expect((await square({ unchecked: true })).snapshot).toBe("lost");
  });

  test.each(["shakespeare", "whitespace"])(
    "when %s prints a mark's byte, or a character in parts",
    async (tab) => {
      const last = await finalOf("let n = 0; for c in read_line() { print(c); n += 1; }", "", {
        tab,
        input: "\x01é\x01",
      });
      expect([variablesOf(last), last.printed, last.ending.verdict]).toEqual(["n = 4", "\x01é\x01", "ok"]);
    },
  );

  test("at a fault of the target's own", async () => {
    const settings = { tab: "befunge98", dialect: "esolang-agentic", memory: "2" };
    const last = await finalOf(
      "let a = []; for i in 0..read_int() + 1 {\na.push(i * i); }\nprint(a[a[1]]);",
      "",
      { ...settings, input: "5" },
    );
    expect([...traceOf([last]), last.ending.error.message]).toEqual([
      "3: a = [0, 1]; i = 2",
      "out of memory",
    ]);
  });
});

test("stops change no program's meaning", async () => {
  const cases = Object.values(MEANINGS).flat();
  for (const [body, output, items] of cases.filter((_, index) => index % 8 === 0)) {
    const { printed, ending } = await finalOf(body, items);
    expect(printed + (ending.error ? `!${ending.error.message}` : ""), body).toBe(output);
  }
});

test.each([
  ["f(a,b) ;g( )", "f(\n  a,\n  b,\n);\ng()", 5],
  ["int n = 1;", "let n = 1;", 1],
  ["a", "a b", 2],
  ["aa", "a", 1],
])("%j becomes %j by small changes", (old, text, count) => {
  const changes = changesBetween(old, text);
  const changed = changes.reduceRight(
    (now, { from, to, insert }) => now.slice(0, from) + insert + now.slice(to),
    old,
  );
  expect([changed, changes.length]).toEqual([text, count]);
});
