/** Small programs, by feature: the body of `main`, what it prints (a fault as `!kind`), and any other items. */
type Case = readonly [body: string, output: string, items?: string];

const TOKEN = "enum Token { Number(int), Word(string), Pair(char, int), End }";
const DIRECTION = "enum Dir { North, East, South }";
const LOUD = "fn loud(n: int) -> int { print(n); n }";
const PAIRS =
  "fn pairs(n: int) -> [(int, int)] { let all = []; for i in 0..n { all.push((i, i * i)); } all }";
const APPLY = "fn apply(f: fn(int) -> int, n: int) -> int { f(n) }";

export const MEANINGS: Record<string, readonly Case[]> = {
  "values from control flow": [
    ['let n = 3; let s = if n > 2 { "big" } else if n > 1 { "mid" } else { "" }; print(s);', "big"],
    ["let n = { let a = 2; a * a }; print(n, twice(n));", "48", "fn twice(n: int) -> int { n * 2 }"],
    [
      "let n = 0; loop { n += 1; if n == 3 { break } } print(n, loop { n += 1; if n > 5 { break n * 2; } });",
      "312",
    ],
    ["let x = 1; print(x + { x = 10; x } + x);", "21"],
    ["print(loud(1) + if loud(2) > 0 { loud(3) } else { 0 } * loud(4));", "123413", LOUD],
    ["let a = [0, 0]; let i = 0; a[i] = { i = 1; 5 }; a[i] += { a[1] = 9; 1 }; print(a[0], a[1]);", "51"],
    ["let n = 1; n += { n = 5; 1 }; n += if n == 2 { 10 } else { 20 }; print(n);", "12"],
    ["let a = [[1]]; a[2][0] = { print('x'); 1 };", "!index"],
    [
      "print(false && { print('x'); true }, true || { print('y'); true }, true && { print('z'); false });",
      "zfalsetruefalse",
    ],
    ["let i = 0; while { i += 1; i < 4 } { if i == 2 { continue; } print(i); }", "13"],
    ["for i in 0..9 { let n = match i { 1 => continue, 3 => break, _ => i }; print(n); }", "02"],
    ["print(f(0), f(1));", "72", "fn f(n: int) -> int { 1 + if n == 0 { return 7; } else { n } }"],
    [
      "let a = [1]; grow({ a }); grow(if true { a } else { [] }); print(a.len());",
      "1",
      "fn grow(a: [int]) { a.push(0); }",
    ],
    [
      "let c = 'a'; print(if true { c } else { 1 }, if true { c } else { 'b' }, (if true { c } else { c }) as int);",
      "97a97",
    ],
    [
      'for n in 0..2 { print(loud(n), if loud(n + 5) == 5 { " a" } else { " b" }, n); }',
      "050 a0161 b1",
      LOUD,
    ],
    [
      "print(A, B, g);",
      "2b5",
      "const A = if 1 > 2 { 1 } else { 2 }; const B = match A { 1 => 'a', _ => 'b' }; let g = if A == 2 { 5 } else { 6 };",
    ],
    [
      "let x = 1; if !(x == 2) { print(x) } let done = false; if !done {} print(if !done { x } else { 0 })",
      "11",
    ],
  ],
  tuples: [
    [
      "print(min((1, 2), (1, 0)).1, max(\"b\", \"ab\"), max(big(1), big(2)), min('a', 'b'), max('a', 1));",
      "0b29797",
    ],
    [
      "let t = (1, \"ab\", ('c', true)); let (a, b, (c, _)) = t; print(a, b, c, t.2.1, t.1.len());",
      "1abctrue2",
    ],
    ["let (a, b) = (0, 1); for _ in 0..10 { (a, b) = (b, a + b); } print(a);", "55"],
    ['let (a, b) = ("x", "yz"); (a, b) = (b, a); let (a, b) = (b, a + b); print(a, \' \', b);', "x yzx"],
    [
      "let a = [1, 2, 3]; (a[0], a[2]) = (a[2], a[0]); (_, a[1]) = split(79); print_joined(a, ' ');",
      "3 9 1",
      "fn split(n: int) -> (int, int) { (n / 10, n % 10) }",
    ],
    ["let s = \"a\"; let t = (s, 1); s.push('b'); let n = 1; let u = (n, n); n = 2; print(t.0, u.0);", "a1"],
    ["let t = (1, [2]); t.0 += 1; t.1.push(3); print(t == (2, [2, 3]), t != (2, [2]));", "truetrue"],
    [
      'print((1, 2) < (1, 3), (2, 0) <= (1, 9), (1, "b") > (1, "ab"), ("a", 2) >= ("a", 2), false < true);',
      "truefalsetruetruetrue",
    ],
    [
      'print([1, 2] < [1, 2, 0], [[1], [3]] > [[1], [2, 5]], [(1, \'a\')] < [(1, \'a\')], ["a", ""] > ["a"]);',
      "truetruefalsetrue",
    ],
    [
      'let v = [(2, "b"), (1, "zz"), (2, "a")]; v.sort(); for (n, s) in v { print(n, s); } print(v.max().1);',
      "1zz2a2bb",
    ],
    [
      "let t: (int, [int]) = ('a', []); let (first, .., last) = (1, 2, 3, 4); print(t.0, first, last, (5,).0);",
      "97145",
    ],
  ],
  "enums and patterns": [
    [
      `for t in [Token::Number(-3), Token::Number(4), Token::Word("abc"), Token::Pair('x', 7), Token::End] {
         print(match t { Token::Number(n) if n < 0 => -n, Token::Number(n) | Token::Pair(_, n) => n, Token::Word(w) => w.len(), Token::End => 0 });
       }`,
      "34370",
      TOKEN,
    ],
    [
      "let t = Token::Word(\"a\"); t = Token::Number(0); print(t == Token::Number(0), t == Token::End, t < Token::End, Token::Pair('a', 9) < Token::Pair('b', 1));",
      "truefalsetruetrue",
      TOKEN,
    ],
    [
      "let d = Dir::North; for _ in 0..4 { d = match d { Dir::North => Dir::East, Dir::East => Dir::South, Dir::South => Dir::North }; print(d as int); }",
      "1201",
      DIRECTION,
    ],
    [
      "for c in \"a5 Z\" { match c { 'a'..='z' | 'A'..='Z' => print('L'), '0'..='9' => { print('D'); } _ => (), } }",
      "LDL",
    ],
    [
      "for n in [-5, 0, 3, 10] { print(match n { ..0 => 'n', 0 => 'z', small @ 1..LIMIT => digit_char(small), LIMIT.. => 'L' }); }",
      "nz3L",
      "const LIMIT = 10;",
    ],
    [
      "for n in 1..=5 { match (n % 3, n % 2 == 0) { (0, _) => print('t'), (_, true) => print('e'), (_, false) => print(n) } }",
      "1ete5",
    ],
    ['for w in "add x".words() { print(match w { "add" | "plus" => 1, other => other.len() + 5 }); }', "16"],
    [
      "let o = Some(2); print(o.is_some(), o.is_none(), o.unwrap(), o == Some(2)); o = None; print(o.unwrap_or(7)); print(o.unwrap());",
      "truefalse2true7!empty",
    ],
    [
      "let o = Some(Some((1, \"x\"))); if let Some(None) = o { print('a'); } else if let Some(Some((n, s))) = o { print(n, s); }",
      "1x",
    ],
    [
      "let n = 3; while let Some(m) = below(n) { n = m; if m == 1 { continue; } print(m); }",
      "20",
      "fn below(n: int) -> Option<int> { if n > 0 { Some(n - 1) } else { None } }",
    ],
    ["for o in [Some(1), None, Some(2)] { let Some(n) = o else { break; }; print(n); }", "1"],
    [
      "let s = Shape::Rect { h: loud(2), w: loud(3) }; match s { Shape::Rect { w, h: 2 } => print(w), Shape::Rect { .. } | Shape::Dot => {} }",
      "233",
      `enum Shape { Dot, Rect { w: int, h: int } } ${LOUD}`,
    ],
    [
      "let P { x, y: (a, _) } = P { x: 1, y: (2, 3) }; print(x, a);",
      "12",
      "struct P { x: int, y: (int, int) }",
    ],
    [
      "let t = Token::Word(\"a\"); match t { Token::Word(w) => { t = Token::End; w.push('b'); print(w); } _ => {} }",
      "ab",
      TOKEN,
    ],
    ["let n = 1; match n { 1 if { n = 2; false } => print('a'), 2 => print('b'), _ => print('c') }", "c"],
    [
      "print(match loud(2) { 1 => 'a', 2 => 'b', _ => 'c' }, NOTHING.is_none());",
      "2btrue",
      `${LOUD} const NOTHING: Option<string> = None;`,
    ],
    [
      "print(value([Node::Leaf(2), Node::Leaf(5), Node::Sum([0, 1, 1]), Node::Sum([2, 0])], 3));",
      "14",
      `enum Node { Leaf(int), Sum([int]) }
       fn value(nodes: [Node], at: int) -> int { match nodes[at] { Node::Leaf(n) => n, Node::Sum(parts) => parts.map(|p| value(nodes, p)).sum() } }`,
    ],
    [
      "print(f(0), f(19), f(20));",
      "019-1",
      `fn f(n: int) -> int { ${Array.from({ length: 20 }, (_, i) => `if let Some(${i}) = Some(n) { ${i} } else `).join("")} { -1 } }`,
    ],
  ],
  "generic types": [
    [
      'let p = flip(Pair { a: 1, b: "x" }); print(p.a, p.b);',
      "x1",
      "struct Pair<A, B> { a: A, b: B } fn flip<A, B>(p: Pair<A, B>) -> Pair<B, A> { Pair { a: p.b, b: p.a } }",
    ],
    [
      'let v: [Either<int, string>] = [Either::Left(1), Either::Right("r")]; for e in v { match e { Either::Left(n) => print(n), Either::Right(s) => print(s) } }',
      "1r",
      "enum Either<A, B> { Left(A), Right(B) }",
    ],
    [
      'let s = stack(); put(s, "a"); let t: Stack<Option<int>>= stack(); let u = Stack { items: [] }; u.items.push(4); print(s.items[0], t.items.len(), u.items[0]);',
      "a04",
      "struct Stack<T> { items: [T] } fn stack<T>() -> Stack<T> { Stack { items: [] } } fn put<T>(s: Stack<T>, item: T) { s.items.push(item); }",
    ],
  ],
  "ranges and slices": [
    [
      "for i in (0..3).rev() { print(i); } for i in (1..=3).rev() { print(i); } for c in ('a'..='c').rev() { print(c); }",
      "210321cba",
    ],
    [
      "let n = 7; for i in (0..n).step_by(3) { print(i); } for i in (0..=n).rev().step_by(3) { print(i); } for i in (1..n).rev().step_by(2) { print(i); } for i in (0..n).step_by(3).rev() { print(i); }",
      "036741642630",
    ],
    [
      "let (a, b) = (INT_MAX - 3, INT_MAX); print((a..=b).step_by(2).len(), (INT_MIN..INT_MIN + 2).rev().len(), (INT_MIN..=b).step_by(b).len(), (INT_MIN..INT_MIN + 1).step_by(9).len(), (a..=b).rev().step_by(9).len());",
      "22311",
    ],
    ["let k = 0; for i in (0..3).step_by(k) { print(i); }", "!index"],
    [
      'for (i, c) in "abc".enumerate().rev() { print(i, c); } for (i, c) in "abc".rev().enumerate() { print(i, c); }',
      "2c1b0a0c1b2a",
    ],
    [
      "for (n, c) in (1..=9).zip(\"ab\") { print(n, c); } let a = [1, 4, 9]; print(a.zip(a[1..]).map(|(x, y)| y - x).join(','));",
      "1a2b3,5",
    ],
    [
      "let a = [1, 2, 3]; for (i, x) in a.enumerate() { a[2] = 0; a.push(i); print(x); } for x in a[..2].rev() { a.clear(); print(x); }",
      "12321",
    ],
    [
      'let s = "hello"; print(s[1..3], s[3..], s[..1], s[..], s[1..=1], s[5..].len(), s[1..][1..3], s[..2] == "he"); s = s[1..]; print(s);',
      "ellohhelloe0lltrueello",
    ],
    ["let s = \"abc\"; let t = s[1..]; s[1] = 'x'; let u = s[..2]; u.push('!'); print(s, t, u);", "axcbcax!"],
    [
      'let rows = ["a", "bc", "def"]; print(rows[1..].join(\'-\'), rows[2][1..], rows[..2] < rows[1..]);',
      "bc-defeftrue",
    ],
    ['let n = 2; print("abc"[n..1]);', "!index"],
    ['print("abc"[1..4]);', "!index"],
    [
      "let r = 2..5; print(r[1], total(0..4), (1..=4).sum(), (0..INT_MAX).contains(7), ('a'..='z').contains('A'), (3..1 + 0).len());",
      "3610truefalse0",
      "fn total(a: [int]) -> int { a[1] + a[2] + a[3] }",
    ],
  ],
  closures: [
    [
      "let k = 3; print(apply(|x| x * k, 2), apply(abs, -4), apply(|x: int| -> int { x + 1 }, 1));",
      "642",
      APPLY,
    ],
    [
      'let total = 0; let seen = ""; each("ab", |c| { total += c; seen.push(c); }); each([1], |n| total -= n); print(total, seen);',
      "194ab",
      "fn each<T>(items: [T], f: fn(T)) { for item in items { f(item); } }",
    ],
    ["let n = 1; print(n + apply(|x| { n += x; if x > 0 { return 0; } 9 }, 5) + n);", "7", APPLY],
    [
      "for i in 0..2 { apply(|x| { i += 5; x }, 0); print(i); } print(bump(1));",
      "563",
      `${APPLY} fn bump(n: int) -> int { apply(|x| { n += x; 0 }, 2); n }`,
    ],
    [
      "let calls = 0; print(times(3, |x| { calls += 1; x * 2 }, 1), calls);",
      "83",
      "fn times(n: int, f: fn(int) -> int, x: int) -> int { if n == 0 { x } else { times(n - 1, f, f(x)) } }",
    ],
    [
      "print(again(2, abs));",
      "2",
      "fn again(n: int, f: fn(int) -> int) -> int { if n == 0 { f(-2) } else { again(n - 1, abs) } }",
    ],
    [
      "let k = 1; print(twice(|x| apply(|y| { k += 1; y + k }, x), 0), k);",
      "53",
      `${APPLY} fn twice(f: fn(int) -> int, n: int) -> int { apply(|x| f(f(x)), n) }`,
    ],
    [
      "print(count(3));",
      "16",
      "fn count(n: int) -> int { let total = 1; (0..n).all(|i| { total += count(n - 1); true }); total }",
    ],
    ["let rows = [[1, 2]]; rows[0].any(|x| { rows[0].push(x); false }); print(rows[0].len());", "4"],
    [
      'let max = 0; print([3, 9].fold(max, max), "a1".filter(is_digit), [1].map(Some)[0].unwrap(), "4 5".words().map(parse_int).sum());',
      "9119",
    ],
    ["print(SQUARES[3]);", "9", "let SQUARES = (0..5).map(|n| n * n);"],
  ],
  chains: [
    [
      "let a = [1, 2, 3, 4]; print(a.filter(|x| x % 2 == 0).map(|x| x * x).sum(), a.map(|x| -x).min(), a.filter(|x| x > 1).len(), a.filter(|x| x > 1).count());",
      "20-433",
    ],
    ["print([1, 2].map(loud).map(|x| loud(x + 2)).sum());", "12347", LOUD],
    ["for x in [1, 2].map(loud) { print('.'); }", "12..", LOUD],
    ["print([1, 0].map(|x| 1 / x).any(|x| x == 1));", "!division by zero"],
    ["for x in [1, 0].map(|x| 1 / x) { print(x); }", "!division by zero"],
    ["let t = [5]; print([1, 0].map(|x| 1 / x).map(|i| t[i]).sum());", "!division by zero"],
    ["print([1, 2, 3].any(|x| loud(x) == 2), [1, 2, 3].all(|x| loud(x) < 1));", "121truefalse", LOUD],
    ["let limit = 0; for x in [1, 2, 3].filter(|x| x > limit) { limit = 9; print(x); }", "123"],
    [
      "let a = [1, 2]; f(a, a);",
      "12",
      "fn f(a: [int], b: [int]) { for x in [1, 2].filter(|x| a.contains(x)) { b.clear(); print(x); } }",
    ],
    ["let n = 0; print([1, 2].map(|x| { n += 1; x }).map(|x| x * n).join(' '));", "2 4"],
    [
      'for (i, w) in "a bb c dd".words().filter(|w| w.len() > 1).enumerate() { if i == 0 { continue; } print(i, w); }',
      "1dd",
    ],
    [
      'let w = "bb a cc d".words(); print(w.min_by_key(|s| s.len()), w.max_by_key(|s| s.len())); w.sort_by_key(|s| -s.len()); print(w.join(""));',
      "abbbbccad",
    ],
    ["print((0..0).max_by_key(|x| x));", "!empty"],
    ["print((0..0).map(|x| x).max());", "!index"],
    [
      'print((1..=3).fold([], |all, x| [x] + all).join(""), "ab".fold(0, |n, c| n + c), [1, 2].fold(None, |_, x| Some(x)).unwrap());',
      "3211952",
    ],
    [
      "let grid = (0..2).map(|y| (0..3).map(|x| x + y)); print(grid.map(|row| row.sum()).join(' '), grid.map(|row| { row.pop(); row.len() }).sum(), grid[0].len());",
      "3 643",
    ],
    [
      'let a = [3, 1, 3, 1]; let b = a.sorted(); b.dedup(); print((a.reversed() + b + [7]).join(""), "aaaa".count("aa"));',
      "13131372",
    ],
    [
      'let rows = ["a"]; rows += rows; rows = rows + ["b"] + []; let t = [[1]]; t[0] += [2]; print(rows.join(""), t[0][1]);',
      "aab2",
    ],
  ],
  "loops over what a function makes": [
    ['for w in "a bc  d".words() { print(w.len(), w); }', "1a2bc1d"],
    [
      'for w in "a,b,,c,d".split(",") { if w == "" { continue; } if w == "d" { break; } print(w); } print(1);',
      "abc1",
    ],
    [
      "for w in \"ab cd\".words() { for c in w { if c == 'b' { break; } print(c); } w.push('!'); print(w); }",
      "aab!cdcd!",
    ],
    ['let s = "a b"; for w in s.words() { s += " c"; print(w); } print(s);', "aba b c c"],
    ['let s = "a b"; let all = s.words(); s = "x"; for w in all { print(w); }', "ab"],
    ['let all = "a b".words(); for w in all { print(w, [0].map(|i| all[i])[0]); }', "aaba"],
    ['for w in "a b".words() { let n = w.len(); print([1].map(|i| i + n).sum()); }', "22"],
    [
      'print("1 22 x".words().filter(|w| w.is_number()).map(|w| w.parse_int()).sum(), "b a".words().min());',
      "23a",
    ],
    ['for (i, w) in "a b".words().enumerate() { print(i, w); } print("a b".words().join(\'-\'));', "0a1ba-b"],
    ["for p in pairs(9) { if p.0 == 2 { return; } print(p.1); }", "01", PAIRS],
    ["for p in pairs(3) { for q in pairs(p.0) { print(p.0, q.0); } }", "102021", PAIRS],
    ["for p in pairs(3) { print(p.1); }", "!division by zero", PAIRS.replace("i * i", "1 / (2 - i)")],
    ["for p in pairs(3) { break; }", "!division by zero", PAIRS.replace("i * i", "1 / (2 - i)")],
    ["for p in pairs(2) { print('x'); }", "01xx", LOUD + PAIRS.replace("i * i", "loud(i)")],
    ["for p in pairs(2) { g += 1; print(p.1); }", "77", `let g = 7; ${PAIRS.replace("i * i", "g")}`],
    [
      "let all = pairs(2); g = 1; for p in all { print(p.1); }",
      "77",
      `let g = 7; ${PAIRS.replace("i * i", "g")}`,
    ],
  ],
  "calls that give way to a twin": [
    ["print([loud(2), loud(5), loud(1)].max(), [loud(3), 'a', 4].min());", "251353", LOUD],
    ["print(407.digits().max()); print(read_ints().min());", "7!index"],
    [
      'let s = "a-b-"; print(s.replace("-", "+="), s.count("-"), s.index_of("b"), s.contains("c"), s.split("-").len());',
      "a+=b+=22false3",
    ],
  ],
  collections: [
    [
      'let m = Map::new(); for w in "b a b".words() { m[w] = m.get(w).unwrap_or(0) + 1; } for (k, v) in m { print(k, v); } m["a"] += 5; print(m["a"], m.len()); print(m["c"]);',
      "a1b262!index",
    ],
    ["let m: Map<int, int> = Map::new(); m[1] += 1;", "!index"],
    [
      "let m: Map<int, int> = Map::new(); m[7] = m.len(); m[-3] = m.len(); m[900] = m[-3]; print(m.keys().join(','), m.values().join(\"\"), m.entries()[2].0);",
      "-3,7,900101900",
    ],
    [
      "let m: Map<char, [string]> = Map::new(); m['a'] = []; m['a'].push(\"x\"); m['b'] = m['a']; m['a'][0] += 'y'; print(m['a'][0], m['b'][0]);",
      "xyx",
    ],
    [
      'let m = Map::new(); m[(1, "a")] = 1; print(m.remove((1, "a")).unwrap(), m.remove((1, "a")).is_none(), m.is_empty(), m.contains((1, "a")));',
      "1truetruefalse",
    ],
    [
      "let m = Map::new(); m[1] = 1; m[2] = 2; for (k, v) in m { m.remove(2); m[k + 10] = v; print(k); } print(m.len());",
      "123",
    ],
    [
      "let maps: [Map<int, Map<int, int>>] = [Map::new(); 2]; maps[loud(1)][5] = Map::new(); maps[1][5][6] = 7; maps[loud(1)][5][6] += 1; print(maps[1][5][6], maps[0].len());",
      "1180",
      LOUD,
    ],
    [
      "print(fib(40));",
      "102334155",
      "let memo: Map<int, int> = Map::new(); fn fib(n: int) -> int { if n < 2 { return n; } if !memo.contains(n) { memo[n] = fib(n - 1) + fib(n - 2); } memo[n] }",
    ],
    [
      "let (a, b) = (Set::new(), Set::new()); for c in \"hello\" { a.insert(c); } for c in \"oleh\" { b.insert(c); } print(a == b, a.insert('h'), a.remove('h'), a != b, a.values(), a.len());",
      "truefalsetruetrueelo3",
    ],
    [
      "let s = Set::new(); s.insert(Dir::South); s.insert(Dir::North); for d in s { print(d as int); } let t = Set::new(); t.insert(true); t.insert(false); for b in t { print(b); }",
      "02falsetrue",
      DIRECTION,
    ],
    [
      'let h = Heap::new(); for (i, w) in "c a b a".words().enumerate() { h.push((w, -i)); } print(h.peek().0); while !h.is_empty() { let (w, i) = h.pop(); print(w, -i); } h.pop();',
      "aa3a1b2c0!empty",
    ],
    [
      "let q = Deque::new(); q.push_back(2); q.push_front(1); q.push_back(3); for n in q { print(n); } print(q.front(), q.back(), q.pop_back(), q.pop_back(), q.pop_back(), q.len()); q.pop_front();",
      "123133210!empty",
    ],
    [
      'let m = Map::<int, int>::new(); m[1] = 2; for (k, v) in m { print(f"{k}{m[k]}", big(1) + 1); }',
      "122",
      "fn insert() {} fn to_string() {} fn add() {} fn entries() {}",
    ],
  ],
  text: [
    [
      'let (n, s) = (4, "x"); let t = f"{n + 1}{s}{\'c\'}{n > 3} {{{n}}}\\n"; print(t, f"", f"{big(2).pow(40)}".len());',
      "5xctrue {4}\n13",
    ],
    [
      'let m = Map::new(); m["k"] = 1; print(f"{m["k"]} {if m.len() == 1 { f"{\'}\'}" } else { "" }} é");',
      "1 } é",
    ],
    ['let s = "a"; s = f"{s}{s.pop()}{s}"; s += f"{1}"; print(s, f"{loud(1)}{loud(2)}");', "12aa112", LOUD],
  ],
  "big integers and bits": [
    [
      "let n = big(1); for i in 1..=25 { n *= i; } print(n, ' ', 1 - n / n * 3 % 2, -n < 0, 5 == big(5), n >= n + 1);",
      "15511210043330985984000000 0truetruefalse",
    ],
    ["let a = [big(9), big(10)]; a[loud(0)] += a[1]; a.sort(); print_joined(a, ' ');", "010 19", LOUD],
    [
      "let n = 28; let x = -1; x >>>= 1; print(~5, ' ', -1 >>> n, ' ', x, ' ', -8 >>> 0, ' ', -8 >>> n - 28, ' ', MASK); print(1 >>> n + 4);",
      "-6 15 2147483647 -8 -8 255!shift",
      "const MASK = ~0 >>> 24;",
    ],
    [
      "print(0xffffffff, ' ', 0x80000000, ' ', -0x80000000, ' ', -0xffffffff, ' ', 0b1000_0000_0000_0000_0000_0000_0000_0001);",
      "-1 -2147483648 -2147483648 1 -2147483647",
    ],
  ],
  inference: [
    ['let a = []; let b = []; let c = a; c.push(1); b = ["x"]; print(a.len(), b[0], c[0]);', "0x1"],
    [
      "let rows = []; for i in 0..2 { let row = []; for j in 0..=i { row.push(j); } rows.push(row); } let lists = [[]; 2]; lists[1].push('a'); print(rows[1][1], lists[1]);",
      "1a",
    ],
    [
      'let seen = []; for w in "a b a".words() { if !seen.contains(w) { seen.push(w); } } print(seen.join(""));',
      "ab",
    ],
    [
      "let best = None; for n in [2, 5, 3] { match best { Some(b) if b >= n => {} _ => best = Some(n) } } print(best.unwrap());",
      "5",
    ],
    [
      "let a = []; fill(a); let b = []; [1].all(|n| { b.push(n); true }); print(a[0], b[0], made().0.len());",
      "710",
      "fn fill(a: [int]) { a.push(7); } fn made() -> ([bool], int) { let v = []; (v, 1) }",
    ],
    [
      'let stack = []; for c in "(()" { if !stack.is_empty() && stack.last() != c { stack.pop(); } else { stack.push(c); } } print(stack);',
      "(",
    ],
  ],
  "an array with one of its elements": [
    ['let rows = ["a", "b", "a"]; print(rows.count(rows[0]), rows.index_of(rows[1]));', "21"],
  ],
  "the new words as a program's own names": [
    [
      "let match = 1; let loop = true; let enum = 2; let f = 3; if loop { match += enum; } while !loop { } if match - 1 > 0 { print(match, f); } match = -match; print(match - 1);",
      "33-4",
    ],
    [
      "if match(1) { match(2); } let match = [5]; if match[0] == 5 { match[0] = 6; } for x in match { print(x); } print(loop { x: 1 }.x);",
      "1261",
      "fn match(n: int) -> bool { print(n); return true; } struct loop { x: int }",
    ],
    [
      "let m = Map { size: None }; print(m.size, Some(2), Option { on: true }.on, map(1));",
      "-13true1",
      "struct Map { size: int } struct Option { on: bool } const None = -1; fn Some(n: int) -> int { return n + 1; } fn map(n: int) -> int { return n; }",
    ],
    ["for _ in 0..2 { print(_); } let n = 1; print(n as int < 2);", "01true"],
    ["match Some(1) { Option::Some(n) => print(n), None => {} }", "1", "enum Option<T> { Some(T), None }"],
  ],
};
