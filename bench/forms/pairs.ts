/** Each form of the language in a small program, beside the same program without it. */

export interface Pair {
  readonly name: string;
  readonly input: string;
  readonly form: string;
  readonly longhand: string;
}

const main = (body: string, items = ""): string => `${items}\nfn main() { ${body} }`;
const NUMBERS = "3 1 4 15 9 2 6 53 5 8 9 7 9 32 3 8";
const TEXT = "the quick brown fox jumps over the lazy dog";
const READ = "let a = read_ints();";

export const PAIRS: readonly Pair[] = [
  {
    name: "`if` as a value",
    input: "27",
    form: main(
      'let n = read_int(); while n != 1 { n = if n % 2 == 0 { n / 2 } else { n - 1 }; println(if n > 9 { "big" } else { "small" }); }',
    ),
    longhand: main(
      'let n = read_int(); while n != 1 { if n % 2 == 0 { n = n / 2; } else { n = n - 1; } if n > 9 { println("big"); } else { println("small"); } }',
    ),
  },
  {
    name: "`match` on characters",
    input: TEXT,
    form: main(
      "for c in read_line() { print(match c { 'a' | 'e' | 'o' => 'V', 'b'..='z' => 'c', _ => '.' }); }",
    ),
    longhand: main(
      "for c in read_line() { let k = '.'; if c == 'a' || c == 'e' || c == 'o' { k = 'V'; } else if c >= 'b' && c <= 'z' { k = 'c'; } print(k); }",
    ),
  },
  {
    name: "An enum with fields",
    input: NUMBERS,
    form: main(
      `let ops = []; for n in read_ints() { ops.push(if n > 9 { Op::Reset } else if n > 4 { Op::Add(n) } else { Op::Sub(n) }); }
       let t = 0; for op in ops { match op { Op::Add(n) => t += n, Op::Sub(n) => t -= n, Op::Reset => t = 0 } } print(t);`,
      "enum Op { Add(int), Sub(int), Reset }",
    ),
    longhand: main(
      `let ops: [Op] = []; for n in read_ints() { let op = Op { kind: 1, n }; if n > 9 { op = Op { kind: 2, n: 0 }; } else if n > 4 { op = Op { kind: 0, n }; } ops.push(op); }
       let t = 0; for op in ops { if op.kind == 0 { t += op.n; } else if op.kind == 1 { t -= op.n; } else { t = 0; } } print(t);`,
      "struct Op { kind: int, n: int }",
    ),
  },
  {
    name: "`Option` and `if let`",
    input: NUMBERS,
    form: main(
      "for n in read_ints() { if let Some(h) = half(n) { println(h); } }",
      "fn half(n: int) -> Option<int> { if n % 2 == 0 { Some(n / 2) } else { None } }",
    ),
    longhand: main(
      "for n in read_ints() { let h = half(n); if h.found { println(h.value); } }",
      "struct Half { found: bool, value: int } fn half(n: int) -> Half { if n % 2 == 0 { return Half { found: true, value: n / 2 }; } return Half { found: false, value: 0 }; }",
    ),
  },
  {
    name: "Tuples",
    input: "20",
    form: main("let (a, b) = (0, 1); for _ in 0..read_int() { (a, b) = (b, a + b); } print(a);"),
    longhand: main(
      "let a = 0; let b = 1; for _ in 0..read_int() { let next = a + b; a = b; b = next; } print(a);",
    ),
  },
  {
    name: "`rev` on a range",
    input: "20",
    form: main("for i in (0..read_int()).rev() { println(i); }"),
    longhand: main("let i = read_int(); while i > 0 { i -= 1; println(i); }"),
  },
  {
    name: "`step_by`",
    input: "60",
    form: main("for i in (0..read_int()).step_by(3) { println(i); }"),
    longhand: main("let n = read_int(); let i = 0; while i < n { println(i); i += 3; }"),
  },
  {
    name: "`step_by`, from a variable",
    input: "5 60 4",
    form: main("for i in (read_int()..read_int()).step_by(read_int()) { println(i); }"),
    longhand: main(
      "let i = read_int(); let n = read_int(); let k = read_int(); while i < n { println(i); i += k; }",
    ),
  },
  {
    name: "`enumerate`",
    input: TEXT,
    form: main("for (i, c) in read_line().enumerate() { if c == 'o' { println(i); } }"),
    longhand: main("let s = read_line(); for i in 0..s.len() { if s[i] == 'o' { println(i); } }"),
  },
  {
    name: "`zip`",
    input: `${TEXT}\nthe lazy dog`,
    form: main("let (a, b) = (read_line(), read_line()); print(a.zip(b).filter(|(x, y)| x != y).len());"),
    longhand: main(
      "let a = read_line(); let b = read_line(); let n = 0; for i in 0..min(a.len(), b.len()) { if a[i] != b[i] { n += 1; } } print(n);",
    ),
  },
  {
    name: "A slice",
    input: `${TEXT}\n9`,
    form: main("let s = read_line(); let i = read_int(); print(s[i..], s[..i]);"),
    longhand: main("let s = read_line(); let i = read_int(); print(s.slice(i, s.len()), s.slice(0, i));"),
  },
  {
    name: "`filter`, `map`, `sum`",
    input: NUMBERS,
    form: main(`${READ} print(a.filter(|x| x % 2 == 1).map(|x| x * x).sum());`),
    longhand: main(`${READ} let t = 0; for x in a { if x % 2 == 1 { t += x * x; } } print(t);`),
  },
  {
    name: "`all`, on a range",
    input: "97",
    form: main("let n = read_int(); print((2..n).all(|d| n % d != 0));"),
    longhand: main(
      "let n = read_int(); let prime = true; for d in 2..n { if n % d == 0 { prime = false; break; } } print(prime);",
    ),
  },
  {
    name: "`fold`",
    input: TEXT,
    form: main("print(read_line().fold(0, |hash, c| (hash * 3 + c) % 101));"),
    longhand: main("let hash = 0; for c in read_line() { hash = (hash * 3 + c) % 101; } print(hash);"),
  },
  {
    name: "`max_by_key`",
    input: NUMBERS,
    form: main(`${READ} print(a.max_by_key(|x| x % 10));`),
    longhand: main(
      `${READ} let best = a[0]; let most = best % 10; for x in a { let key = x % 10; if key > most { best = x; most = key; } } print(best);`,
    ),
  },
  {
    name: "A closure that assigns",
    input: "9",
    form: main(
      "let total = 0; times(read_int(), |i| total += i); print(total);",
      "fn times(n: int, f: fn(int)) { for i in 0..n { f(i); } }",
    ),
    longhand: main("let total = 0; for i in 0..read_int() { total += i; } print(total);"),
  },
  {
    name: '`f"…"`',
    input: "12 30",
    form: main('let (a, b) = (read_int(), read_int()); println(f"{a} + {b} = {a + b}");'),
    longhand: main('let a = read_int(); let b = read_int(); println(a, " + ", b, " = ", a + b);'),
  },
  {
    name: "Operators on `BigInt`",
    input: "12",
    form: main("let n = big(1); for i in 1..=read_int() { n *= i; } print(n);"),
    longhand: main("let n = big(1); for i in 1..=read_int() { n = n.mul(big(i)); } print(n.to_string());"),
  },
  {
    name: "`~` and `>>>`",
    input: "1000",
    form: main("print(~read_int() >>> 20);"),
    longhand: main("print((read_int() ^ -1) >> 20 & 0xfff);"),
  },
  {
    name: "`Map<char, int>`, against an array",
    input: TEXT,
    form: main(
      "let m = Map::new(); for c in read_line() { m[c] = m.get(c).unwrap_or(0) + 1; } for (c, n) in m { print(c, n); }",
    ),
    longhand: main(
      "let m = [0; 256]; for c in read_line() { m[c] += 1; } for c in 0..256 { if m[c] > 0 { print(c as char, m[c]); } }",
    ),
  },
  {
    name: "`Map<int, int>`, against an array",
    input: `${NUMBERS} ${NUMBERS}`,
    form: main(
      "let m = Map::new(); for k in read_ints() { m[k] = m.get(k).unwrap_or(0) + 1; } for (k, n) in m { print(k, n); }",
    ),
    longhand: main(
      "let m = [0; 100]; for k in read_ints() { m[k] += 1; } for k in 0..100 { if m[k] > 0 { print(k, m[k]); } }",
    ),
  },
  {
    name: "`Set<char>`, against an array",
    input: TEXT,
    form: main("let seen = Set::new(); for c in read_line() { if seen.insert(c) { print(c); } }"),
    longhand: main(
      "let seen = [false; 256]; for c in read_line() { if !seen[c] { seen[c] = true; print(c); } }",
    ),
  },
];
