// What each pass is for: a small program loses what it should, and still passes its case.
import { expect, test } from "vitest";
import { evaluate } from "../../ir/evaluate.ts";
import { prepare } from "../../ir/passes/pipeline.ts";
import { printProgram } from "../../ir/print.ts";
import { lower } from "../../src/api/source.ts";
import { TRAITS, textOf } from "./support.ts";

const INPUT = "17 5\nabc\n";
const target = { ...TRAITS.tape, callCost: 3 };
const main = (body, rest = "") => `${rest}\nfn main() { let a = read_int(); let b = read_int(); ${body} }`;
const ROW = "fn row(n: int) { for i in 0..n { print(i * n % 7, ' ', i / n, ' ', n - i, ' ', i * i); } }";

// biome-ignore format: a table
const EFFECTS = [
  { does: "folds constants", source: main("let k = 6; print(a + k * 7);"), has: /\+ 42\)/ },
  { does: "keeps the user's names", source: main("print(a + b);"), has: /\(\$a \+ \$b\)/ },
  { does: "drops what nothing reads", source: main("let n = 0; for i in 0..a { n += i * b; }"), lacks: /loop|\*/ },
  { does: "drops a test that ranges settle", source: main("if a % 10 > 9 { print('x'); }"), lacks: /\bif\b/ },
  { does: "narrows a counter", source: main("for i in 0..100 { print(i * b); }"), has: /local \$i:0\.\.100\n/ },
  { does: "divides once for / and %", source: main("print(a / b, a % b);"), has: /divmod/, lacks: / [/%] / },
  { does: "inlines a small function", source: main("print(f(a), f(b));", "fn f(n: int) -> int { return n + 1; }"), lacks: /call/ },
  { does: "shares a large one", source: main("row(a); row(b); row(a + b);", ROW), level: "size", has: /call row/ },
  { does: "makes a loop of a tail call", source: main("print(g(a, b));", "fn g(x: int, y: int) -> int { if y == 0 { return x; } return g(y, x % y); }"), lacks: /call/ },
  { does: "makes a local of a global", source: main("g += a; print(g, b);", "let g = 3;"), lacks: /global/ },
  { does: "scans a line with no array", source: main("for c in read_line() { print(c, c); }"), lacks: /array/ },
  { does: "scans by index with no array", source: main("let s = read_line(); for i in 0..s.len() { print(s[i]); }"), lacks: /array/ },
  { does: "counts an array that is never read", source: main("let s: [int] = []; for i in 0..a { s.push(i); } s.pop(); print(s.len());"), lacks: /array/ },
  { does: "prints a constant array as text", source: main('let s = "yes"; print(s, s.len());'), lacks: /array/ },
  { does: "moves a quotient out of a loop", source: main("for i in 0..b { print(a / 7 + i); }"), has: /\$a \/ 7.*loop/s },
  { does: "drops an index check that a loop settles", source: main("let s = read_line(); for i in 0..s.len() { s[i] = 'x'; } print(s, s);"), lacks: /index\\n/, unchecked: false },
  { does: "drops the index checks of a sort", source: main("let s = read_line(); s.sort(); print(s);"), unchecked: false, lacks: /index\\n/ },
  { does: "knows the length of an array that a loop has filled", source: main("let s = read_ints(b - 5); for i in 0..b - 5 { s[i] += s[0]; print(s[i]); }"), unchecked: false, lacks: /index\\n/ },
  { does: "prints a number's text as the number", source: main("let s: [int] = []; for i in 0..a { s.push(i * b); } print(s.join(' '));"), lacks: /array/ },
  { does: "counts two things in one walk", source: main("let s = read_line(); print(s.count('a') - s.count('b'));"), lacks: /array/ },
  { does: "tests once for two neighbouring elements", source: main("let s = read_line(); let i = b - 4; if i >= 0 && i < 9 { print(s[i] + s[i + 1]); }"), unchecked: false, has: /index\\n/, lacks: /len\(#s\).*len\(#s\)/s },
  { does: "multiplies by adding where that is all there is", source: main("print(a * 2);"), target: { ...target, native: new Set(["input", "write_int"]) }, lacks: /loop| \* / },
];

test.each(EFFECTS)("the optimiser $does", async ({ source, has = /main/, lacks = /^$/, ...options }) => {
  const { program } = await lower(source);
  const prepared = prepare(program, { level: "speed", target, unchecked: true, verify: true, ...options });
  const text = printProgram(prepared).replace(/^ *source .*\n/gm, "");
  expect(text).toMatch(has);
  expect(text).not.toMatch(lacks);
  const [before, after] = [program, prepared].map((each) => evaluate(each, { input: INPUT }));
  expect([after.ending, textOf(after.output)]).toEqual(["ok", textOf(before.output)]);
});
