/** Patterns of generic types, the rarer patterns, maps as places, inference, bits, and operators on `BigInt`. */
import { code } from "../code.ts";
import { COMMON, overRounds } from "./forms.ts";
import type { Pattern } from "./pattern.ts";

export const NOTATION_PATTERNS: readonly Pattern[] = [
  [
    1,
    [...COMMON, "tuple and enum", "struct", "generic"],
    (h) => {
      const pair = h.item("P", (name) => code`struct ${name}<A, B> { first: A, second: B }`);
      const either = h.item(
        "E",
        (name) => code`enum ${name}<A, B> { Left(A), Right { value: B, count: int } }`,
      );
      const flipped = h.item(
        "f",
        (self) =>
          code`fn ${self}<A, B>(p: ${pair}<A, B>) -> ${pair}<B, A> {\n${pair} { first: p.second, second: p.first }\n}`,
      );
      const bumped = h.item(
        "f",
        (self) => code`fn ${self}(mut t: (int, string)) -> int {\nt.0 += 1;\nt.1 += 'x';\nt.0 + t.1.len()\n}`,
      );
      const steps = [
        () => `p = ${pair} { second: p.second + "${h.pick("a", "bc")}", first: a + b };`,
        () => `println(${flipped}(p).first, ${flipped}(${flipped}(p)) == p);`,
        () =>
          `all.push(if (a + b) % 2 == 0 { ${either}::Left(a) } else { ${either}::Right { count: b, value: p.second } });`,
        () =>
          `let ${either}::Left(n) = all.last() else { print('r'); ${h.pick("continue", "break")}; };\nb += n;`,
        () =>
          `match p { ${pair} { first: n @ ${h.pick("0..=3", "..2", "4..")}, .. } => print(n), ${pair} { second, .. } => print(second) }`,
        () => `match p.second { "q" | "qa" => print('s'), text if text.len() > 2 => print('l'), _ => {} }`,
        () => `for c in p.second { print(match c { 'a'..='b' => 1, 'c' | 'q' => 2, _ => 3 }); }`,
        () => `{ let t = (b, p.second); println(${bumped}(t), t.1, t.0); }`,
      ];
      const before = `let p = ${pair} { first: b, second: "q" };\nlet all: [${either}<int, string>] = [${either}::Left(b)];`;
      const arms = `${either}::Left(n) => println(n), ${either}::Right { value, count } => println(value, count)`;
      return overRounds(h, before, steps, `all.sort();\nfor e in all { match e { ${arms} } }`);
    },
  ],
  [
    1,
    [...COMMON, "collection", "nested array"],
    (h) => {
      const key = h.pick<(n: string) => string>(
        (n) => n,
        (n) => `${n} * 300 - 7`,
        (n) => `(${n}, true)`,
        (n) => `f"k{${n}}"`,
      );
      const some = (): string => key(h.pick("0", "(a % 2)"));
      // It gives the room of one key to another, while a place in the map waits for its value.
      const churn = (): string =>
        `({ m.remove(${key("0")}); m[${key("(a + 2)")}] = [b]; m[${key("0")}] = [a]; 7 })`;
      const value = (): string => h.pick("a", "b", churn());
      const steps = [
        () => `m[${some()}].push(${value()});`,
        () => `m[${some()}][0] ${h.pick("=", "+=")} ${value()};`,
        () => `m[${some()}] += [${value()}];`,
        () => `seen += m[${some()}].reversed();\nseen.dedup();`,
        () => "println(m.keys().len(), ' ', m.values()[0].len(), ' ', m.entries().last().1[0]);",
        () => `{ let copy = m; copy[${some()}] = [b]; println(copy == m); }`,
      ];
      const before = `let m = Map::new();\nlet seen = [];\nseen.push(b);\nm[${key("1")}] = [1];\nm[${key("0")}] = [b];`;
      return overRounds(h, before, steps, "for (_, row) in m { println(row.sum()); }\nprintln(seen.len());");
    },
  ],
  [
    1,
    [...COMMON, "&", "|", "^", "<<", ">>"],
    (h) => {
      const word = (): string => h.pick("x", "~x", "b", "0xffffffff", "0x9e3779b9", "-0x80000000", "0b1011");
      const steps = [
        () => `x = x.wrapping_${h.pick("add", "sub", "mul")}(${word()});`,
        () => `x = rotate_${h.pick("left", "right")}(${word()}, ${h.pick("a", "b", "31", "33")});`,
        () => `x ^= ${word()} >>> ${h.pick("a", "0", "1", "31")};`,
        () => `x >>>= ${h.pick("a", "3")};`,
      ];
      return overRounds(h, code`let x: int = ${h.int()};`, steps, "println(x);");
    },
  ],
  [
    1,
    [...COMMON, "big integer", "struct"],
    (h) => {
      const other = (): string => h.pick("a", "b", "n", "-n", "1000003", 'big("12345678901")');
      const steps = [
        () => `n = ${h.pick(`n ${h.pick("+", "-")} ${other()}`, `${other()} - n`, "-n")};`,
        () => `n ${h.pick("+=", "-=", "*=", "/=", "%=")} ${h.pick("a + 2", "-97")};`,
        () => `println(n ${h.ordering()} ${other()}, ${other()} == n);`,
        () => `println(lcm(a, b), ' ', pow_mod(b, a, 7), ' ', div_floor(b, a - 9), f" {n}");`,
      ];
      return overRounds(h, "let n = big(b);", steps, "println(n);");
    },
  ],
];
