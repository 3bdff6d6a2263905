import { describe, expect, test } from "vitest";
import { compile, errorsIn, outputOf } from "./support.ts";

const inMain = (body: string) => `fn main() {\n${body.replace(/^/gm, "    ")}\n}\n`;
const withMain = (items: string) => `${items}\nfn main() {}\n`;

/** Each has one mistake, so each must get one message. */
const MISTAKES = {
  warnings: [
    ...[
      'let n = 1;\nprintln("n = {n}");',
      "for i in 0..3 { print('a' + i); }",
      "println([1, 2][-1]);",
      "for i in 10..0 { println(i); }",
      "while read_char() != -1 {}",
      "let line = read_line();\nline.trim();",
      "const ORDER = [2, 1];\nORDER.sort();",
      "let a = [2, 1];\na[1..].sort();",
      "let limit = 1;\nmatch 2 { limit => println(limit), _ => {} }",
    ].map(inMain),
  ],
  habits: [
    ...[
      "int x = 5;\nprintln(x);",
      "var x = 5;\nprintln(x);",
      "x := 5;\nprintln(x);",
      "x = 5;\nprintln(x);",
      "for (let i = 0; i < 3; i++) { println(i); }",
      "for (;;) {\n    break;\n}",
      "for i in range(3) { println(i); }",
      'for (c of "ab") { println(c); }',
      'for i, c in enumerate("ab") { println(i, c); }',
      "for i in 0..9 step 3 { println(i); }",
      "outer: for i in 0..3 { println(i); }",
      "if (true) return;\nelse println();",
      "if true; { println(); }",
      "let half = 7 // 2;\nprintln(half);",
      "println(7 // 2);",
      "println(+7);",
      "let seen: HashMap<int, int> = Map::new();",
      "println([[1]][0, 0]);",
      "assert(true);",
      "do { println(); } while (true);",
      'println("ab".length);',
      'println("ab".size());',
      "println(“hello”);",
      "println(‘a’);",
      "println('hello');",
      'println!("{}", 1);',
      'console.log("hi");',
      'printf("%d", 1);',
      'print "hi";',
      'println("n = {}", 1);',
      'print("%d\\n", 1);',
      "let i = 0;\nlet j = i++;",
      "let i = 0;\n++i;",
      "let i = 0;\nprintln(i++);",
      "println(true and false);",
      "if not true { println(); }",
      "println(True);",
      "println(1 === 1);",
      "println(2 ** 3);",
      "println(true ? 1 : 2);",
      "let a = vec![1, 2];\nprintln(a[0]);",
      "let a: Vec<int> = [];",
      "let a: int[] = [];",
      "let a: [int; 3] = [0; 3];",
      "let s = String::new();",
      "let n: i32 = 1;",
      "let a = [1];\nsort(&mut a);",
      "let x = 1.5;",
      "# a comment\nprintln();",
      "let n = 1;\nif n = 1 { println(); }",
      "if (true) println();",
      "if 1 { println(); }",
      "println(1 < 2 < 3);",
      'println("n = " + 1);',
      "let n: int;\nn = 1;",
      "println(1 – 2);",
    ].map(inMain),
    "def main():\n    print(1)\n",
    "int main() {\n    return 0;\n}\n",
    "function twice(n) { return n * 2; }\nfn main() { println(twice(1)); }\n",
    "fn twice(n) -> int { return n * 2; }\nfn main() { println(twice(1)); }\n",
    'println("hi");\nprintln("there");\n',
    ...[
      "pub fn f() {}",
      "use std::io;",
      "#include <stdio.h>",
      "fn f(n: int): int { return n; }",
      "fn f(a: &[int]) {}",
      "class Point { x: int }",
      "struct Point { x: int; y: int; }",
    ].map(withMain),
  ],
  syntax: [
    ...[
      "let n = 1\nprintln(n);",
      "println((1 + 2);",
      "println(1 +);",
      'println("open);\nprintln();',
      'println("a\\qb");',
      "println('');",
      "println('é');",
      "println(2147483648);",
      "println(-2147483649);",
      "println(0x1ffffffff);",
      "println(12abc);",
      "let for = 1;",
      "let größe = 1;",
      "fn inner() {}",
      "/* open",
      "else { println(); }",
    ].map(inMain),
    "fn f() -> int {\n    if true {\n        return 1;\n}\nfn main() { f(); }\n",
    "fn main() {\n    let n = 1;\n    }\n    println(n);\n}\n",
    "fn main() { println(",
    "",
    "f\0n\0 \0",
  ],
  meaning: [
    ...[
      "let total = 1;\nprintln(totl, totl);",
      "prinln(1);",
      "println(readInt());",
      "if true { let n = 1; }\nprintln(n);",
      "let n = read_int;",
      "let a = [];\nprintln(a.len());",
      "let a = [1, true];",
      "let c = 'a';\nc = c + 1;",
      "println([1]);",
      "println(1 as bool);",
      "println(\"a\" == 'a');",
      "let n = 1;\nn[0] = 1;",
      "for i in 5 {}",
      "break;",
      "let n = 1;\nn == 2;",
      "let a = [1];\nlet b = a.sort();",
      "gcd(1);",
      "abs(true);",
      "[1].push();",
      "sort([big(1)].enumerate());",
      '_fault("index");',
      'let rows = ["a"];\nrows.insert(0, rows[0]);',
      "const N = 1;\nN = 2;",
      "read_int() = 1;",
      "return 0;",
    ].map(inMain),
    ...[
      "fn f(n: int) -> int { if n > 0 { return 1; } }",
      "fn f() { return 1; }",
      "fn f() -> int { return; }",
      "fn f(n: int, n: int) {}",
      "fn f(s: string) {}\nfn f(t: [char]) {}",
      "fn f<T>(item: T) { missing(item); }",
      "fn f<T>(item: T) { println(item + 1); }\nfn g() { f(true); }",
      "fn f(a: int, b: char) {}\nfn f(a: char, b: int) {}\nfn g() { f('a', 'b'); }",
      "fn max(a: int, b: int, c: int) -> int { return max(a, b); }",
      "struct Node { children: [Node] }",
      "struct Empty {}",
      "struct Point { x: int, y: int }\nlet p = Point { x: 1 };",
      "struct Entry { name: string }\nfn f(e: Entry) { println(e.nmae); }",
      "struct Entry { name: string }\nfn f(e: Entri) { println(e.name); }",
      "const A = B;\nconst B = A;",
      "const A = 1 / 0;",
      "struct P { x: int; y: int; }",
      "struct P { x: int }\nimpl P {\n    fn get(self) -> int { return self.x; }\n}",
      "const A = read_int();",
      "let a = f();\nlet b = 1;\nfn f() -> int { return b; }",
      'import "./missing.eso";\nfn f() { imported(); }',
    ].map(withMain),
    "fn main() -> int { return 0; }\n",
  ],
  control: [
    ...[
      "let n = if true { 1 };",
      'let n = if true { 1 } else { "a" };',
      "let n = if true { 1 } else { println(); };",
      "let n = loop { break; };",
      "while true { break 1; }",
      "if true { 1 }",
      "match 1 { 0 => {} 1..=9 => {} }",
      "match 'a' { '\\0'..='a' => {} }",
      'match "a" { "a" => {} }',
      "match (true, Some(1)) { (true, _) => {} (false, None) => {} }",
      "match 1 { n if n > 0 => {} }",
      "match 1 { 'a' => println(); _ => {} }",
      'match 1 { "a" => {} _ => {} }',
      "match 1 { Some(n) => println(n), _ => {} }",
      "match 1 { 5..=1 => {} _ => {} }",
      "match (1, 2) { (a, 0) | (0, _) => println(a), _ => {} }",
      "let Some(n) = Some(1);",
      "let Some(n) = Some(1) else { println(); };",
      "let (a, b) = (1, 2, 3);\nprintln(a, b);",
      "let (a, a) = (1, 2);",
      "let a, b = 1, 2;",
      "for i in 0.. { println(i); }",
    ].map(inMain),
    ...[
      "fn f(n: int) -> int { n * 2; }",
      "fn f(n: int) -> int { if n > 0 { 1 } }",
      "enum E { A(int), B { x: bool } }\nfn f(e: E) { match e { E::A(_) => {} E::B { x: true } => {} } }",
      "enum E { A, B }\nfn f(e: E) { match e { A => {} E::B => {} } }",
      "enum E { A, B }\nlet e = A;",
      "enum E { A(int) }\nfn f(e: E) { let E::A(x, y) = e; }",
      "let n = { return; 1 };",
    ].map(withMain),
  ],
  types: [
    ...[
      "println((1, 2).2);",
      "println((1, 2)[0]);",
      "println(Some(1) + 1);",
      "println(Some(1));",
      "let o: Option<int> = 1;",
      "let o = None;",
      "let m = Map::new();",
      "let m: Map<int> = Map::new();",
      "let m: Map<int, int> = Map::new();\nm.insert(1, true);",
      'let m: Map<int, int> = Map::new();\nprintln(m["a"]);',
      "let s: Set<int> = Set::new();\nprintln(s._keys[0]);",
      "let s: Set<int> = Set::new();\nprintln(s.map(|n| n).len());",
      "let h: Heap<int> = Heap::new();\nprintln(h == h);",
      "let a = [];\na.push(1);\na.push(true);",
      "let a = [1];\na[..1] = [2];",
      "let n: BigInt = 1;",
      'println(f"{1:02}");',
      'println(f"{}");',
      'println(f"{1");',
      'println(f"}");',
      'println(f"{[1]}");',
    ].map(inMain),
    ...[
      "enum List { Nil, Cons(int, List) }",
      "struct Node { next: Option<Node> }",
      "enum E {}",
      "enum E { A, A }",
      "enum E { A = 1 }",
      "enum E { A(int) }\nlet e = E::A;",
      "enum Colour { Red }\nlet c = Colour::Rde;",
      "struct P { x: int }\nlet s: Set<P> = Set::new();",
      "struct P { x: int }\nfn f(a: [P]) { a.sort(); }",
      "let memo = Map::new();",
    ].map(withMain),
  ],
  closures: [
    ...[
      "let double = |x| x * 2;\nprintln(double(1));",
      "println([1].map(|a, b| a).len());",
      "println([1].filter(|x| x).len());",
      "println([1].map(|x| println(x)).len());",
      "println([1].map(|x: bool| x).len());",
      "println([1].map(3).len());",
      "println([1].map(missing).len());",
      "while true { [1].any(|x| { break; }); }",
    ].map(inMain),
    ...[
      "fn f(g: fn(int) -> int) { f(|x| g(x) + 1); }",
      "fn f(g: fn(int) -> int) { let h = g; }",
      "fn f(g: fn(int) -> int) { g(1, 2); }",
      "fn f() -> fn(int) -> int {}",
      "struct S { g: fn(int) }",
    ].map(withMain),
  ],
};

describe.each(Object.entries(MISTAKES))("%s", (group, sources) => {
  test("the messages", async () => {
    const shown = sources.map(
      (source) => `${source.trimEnd().replaceAll("\0", "␀")}\n---\n${errorsIn(source)}\n`,
    );
    await expect(shown.join("\n=====\n\n")).toMatchFileSnapshot(`snapshots/${group}.txt`);
  });

  test("one mistake gets one message", () => {
    expect(sources.filter((source) => compile(source).diagnostics.length !== 1)).toEqual([]);
  });
});

test("a warning does not stop a build", () => {
  expect(MISTAKES.warnings.filter((source) => !compile(source).program)).toEqual([]);
});

test.each([
  'println("{n}");\nprintln("{}");',
  "print(('a' + 1) as char, ('a' + 1) as int, ' ', 'c' - 'a');",
  "const N = 0;\nfor i in 1..N {}",
  "let a = [1];\na.remove(0);\nread_word();\nread_ints(1);",
  "const A = [1];\nprint_joined(A, ' ');",
])("%s gets no warning", (body) => {
  expect(compile(inMain(body)).diagnostics).toEqual([]);
});

test("errors of syntax, names and types come in one pass, in order", () => {
  const source = inMain('let a = 1 +;\nprintln(a, b);\nlet c: int = "x"\nif c { println(c.d); }');
  expect(compile(source).diagnostics.map(({ line, column }) => `${line}:${column}`)).toEqual(
    "2:16 3:16 4:18 4:21 5:8 5:22".split(" "),
  );
});

test.each([
  ["CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
  ["CR", (text: string) => text.replaceAll("\n", "\r")],
  ["a byte order mark", (text: string) => `\ufeff${text}`],
  ["no final line break", (text: string) => text.trimEnd()],
])("source with %s is taken as clean source is", (_, save) => {
  const [good, bad] = [inMain('// Greets.\nprint("hi");'), inMain("print(hi);")];
  expect(outputOf(save(good))).toBe("hi");
  expect(errorsIn(save(bad))).toBe(errorsIn(bad));
});

test("words of other languages stay free as names", () => {
  const body =
    "let mut = 1;\nlet elif = 2;\nif true {}\nelif = 3;\nlet def = mut--elif;\nlet int = def;\nprint(int);";
  expect(outputOf(inMain(body))).toBe("4");
});
