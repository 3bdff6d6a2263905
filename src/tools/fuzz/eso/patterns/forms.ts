/** Patterns of the forms that random statements lack: tuples, enums, closures, slices and collections. */
import { type Code, code } from "../code.ts";
import type { Holes, Pattern } from "./pattern.ts";

export const COMMON = [
  "+",
  "*",
  "%",
  "if",
  "for range",
  "for each",
  "function",
  "array",
  "string",
  "library",
] as const;

/** An `int` made of `a` and `b`. Some change `b`, print or jump on the way, which shows the order of evaluation. */
function effect(h: Holes, depth: number, jumps: readonly string[] = []): string {
  if (depth === 0) return h.pick("a", "b", "b", String(h.between(-2, 9)));
  const part = (): string => effect(h, h.between(0, depth - 1), jumps);
  const test = (): string => `(${part()}) ${h.ordering()} ${effect(h, 0)}`;
  return h.pick(
    () => `(${part()} ${h.pick("+", "-")} ${part()})`,
    () => `(if ${test()} { ${part()} } else { ${part()} })`,
    () =>
      `(if ${test()} ${h.pick("&&", "||")} ${test()} { ${part()} } else if ${test()} { 1 } else { ${part()} })`,
    () => `({ b = (b + ${part()}) % 50; ${part()} })`,
    () => `({ print('*'); if ${test()} { ${h.pick("b += 1;", ...jumps)} } ${part()} })`,
    () => `(match ${part()} { 0 | 2 => ${part()}, 3..=5 => 7, n if n < a => -n, _ => ${part()} })`,
    () => `(loop { b += 1; if b % 3 == 0 { break ${effect(h, 0)}; } })`,
    () => `[${part()}, ${part()}][({ b += 1; b * b % 2 })]`,
    () => `(${part()}, ${part()}).${h.between(0, 1)}`,
  )();
}

function numbers(h: Holes): Code {
  return code`[${h.several(3, 6, () => h.pick<Code | string>(h.below(10), String(h.between(-3, 9))), ", ")}]`;
}

export function overRounds(
  h: Holes,
  before: Code | string,
  steps: readonly (() => string)[],
  after = "",
): Code {
  const lines = h.several(2, 4, () => h.pick(...steps)());
  return code`let b = ${h.below(10)};\n${before}\nfor a in 0..${h.between(2, 4)} {\n${lines}\n}\n${after}\nprintln(b);`;
}

export const FORM_PATTERNS: readonly Pattern[] = [
  [
    3,
    [...COMMON, "block value"],
    (h) => {
      const value = (): string => effect(h, h.between(1, 2), ["continue;", "break;"]);
      const name = h.item(
        "f",
        (self) => code`fn ${self}(a: int, b: int) -> int {\n${effect(h, 2, ["return b;"])}\n}`,
      );
      return overRounds(
        h,
        "let items = [1, 2];",
        [
          () => `println(${value()}, ' ', ${value()});`,
          () => `b ${h.pick("=", "+=")} ${value()} % 20;`,
          () => `items[({ b += 1; b * b % 2 })] ${h.pick("=", "+=")} ${value()};`,
          () => `items.push(${value()});`,
          () => `println(${name}(${value()}, b));`,
          () => `println(f"{a}:{${effect(h, 0)} + 1} {{{a < b}}}");`,
          () => `{\nlet n = 0;\nwhile ({ n += 1; n < 3 }) && ${effect(h, 1)} != 4 { print(n); }\n}`,
        ],
        "for item in items { println(item); }",
      );
    },
  ],
  [
    2,
    [...COMMON, "tuple and enum"],
    (h) => {
      const type = h.item("E", (name) => code`enum ${name} { End, One(int), Two(int, string), Some([int]) }`);
      const made = (): string =>
        `${type}::${h.pick("End", `One(${effect(h, 1)})`, 'Two(a, "xy")', 'Two(b, f"{a}")', "Some([a, b])")}`;
      const weight = h.item("f", (self) => {
        const arms = [
          `One(n) if n < ${h.between(0, 3)} => -n`,
          "One(n) => n",
          "Two(n, text) => n + text.len()",
          "Some(items) => items[1]",
          "End => 0",
        ];
        return code`fn ${self}(e: ${type}) -> int {\nmatch e { ${arms.map((arm) => `${type}::${arm}`).join(", ")} }\n}`;
      });
      const steps = [
        () => `${h.pick("all.push(", "all[0] = (")}${made()});`,
        () => `println(${weight}(${made()}), all[0] == ${made()});`,
        () => `if let ${type}::Two(n, text) = all[all.len() - 1] { println(n, text); } else { print('-'); }`,
        () => `(b, pair.0) = (pair.0 + a, ${effect(h, 1)});`,
        () => `{ let (n, text) = pair; pair = (n + 1, text + "z"); println(pair ${h.ordering()} (b, "q")); }`,
        () => "last = if a % 2 == 0 { Some(b + a) } else { None };\nprintln(last.unwrap_or(-1));",
        () => "while let Some(n) = last { print(n); last = if n % 3 == 0 { None } else { Some(n + 1) }; }",
        () => "match (a % 2, b) { (0, _) => print('e'), (_, n) if n > 2 => print(n), _ => { b += 1; } }",
      ];
      const before = `let all = [${type}::One(b)];\nlet pair = (b, "q");\nlet last = Some(b);`;
      return overRounds(
        h,
        before,
        steps,
        `for e in all { println(${weight}(e)); }\nprintln(pair.0, pair.1);`,
      );
    },
  ],
  [
    3,
    [...COMMON, "closure and slice"],
    (h) => {
      const body = (): string => h.pick("x * 2", "x + a", "-x", "{ b += 1; x + b }", "{ print(x); x % 3 }");
      const test = (): string => h.pick("x > a", "x % 2 == 0", "{ b += 1; x != b }");
      const source = (): string => {
        const start = h.pick(
          "items",
          "items",
          "items[1..]",
          "items[..2]",
          "items[a % 2..3]",
          "(a..5)",
          "(0..=a)",
        );
        const stage = (): string =>
          h.pick(".rev()", `.map(|x| ${body()})`, `.filter(|x| ${test()})`, ".sorted()", ".step_by(2)", "");
        return start + stage() + stage();
      };
      const twice = h.item(
        "f",
        (self) => code`fn ${self}(step: fn(int) -> int, n: int) -> int {\nstep(step(n))\n}`,
      );
      const steps = [
        () => `for x in ${source()} { print(x, ' '); }`,
        () => `for (i, x) in ${source()}${h.pick(".enumerate()", ".zip(items)")} { print(i + x); }`,
        () => `println(${source()}.${h.pick("any", "all")}(|x| ${test()}));`,
        () => `println(${source()}.fold(1, |all, x| (all * 3 + x) % 1000));`,
        () =>
          `for x in (${h.pick("0", "a", "b")}${h.pick("..", "..=")}${h.pick("5", "b + 3")})${h.pick(".rev()", ".rev()", ".step_by(3)", ".rev().step_by(2)")} { print(x); }`,
        () => `for x in items.map(|x| { print('m'); x + a }) { print(${h.pick("x", "x > b")}); }`,
        () => `println(${twice}(|x| ${body()}, a));`,
        () => `items.sort_by_key(|x| ${h.pick("-x", "x % 3", "x * x")});`,
        () => `items = items[1..] + [items.${h.pick("min", "max")}_by_key(|x| x % 4)];`,
      ];
      return overRounds(h, code`let items = ${numbers(h)};`, steps, "for x in items { println(x); }");
    },
  ],
  [
    1,
    [...COMMON, "collection"],
    (h) => {
      const key = (): string => h.pick("a", "b", "a * b % 3", "1");
      const [before, steps, after] = h.pick<readonly [string, string[], string]>(
        [
          "Map<int, int> = Map",
          [`c[${key()}] = a;`, `c[${key()}] = c.get(${key()}).unwrap_or(0) + 1;`, `c.remove(${key()});`],
          "for (k, v) in c { println(k, ' ', v); }",
        ],
        [
          "Set<int> = Set",
          [`c.insert(${key()});`, `println(c.contains(${key()}));`, `c.remove(${key()});`],
          "for k in c { println(k); }",
        ],
        [
          "Heap<int> = Heap",
          [`c.push(${key()});`, "if c.len() > 1 { b = c.pop(); }"],
          "while c.len() > 0 { println(c.pop()); }",
        ],
        [
          "Deque<int> = Deque",
          [`c.push_back(${key()});`, `c.push_front(${key()});`, "if c.len() > 1 { b = c.pop_back(); }"],
          "while c.len() > 0 { println(c.pop_front()); }",
        ],
      );
      return overRounds(
        h,
        `let c: ${before}::new();`,
        steps.map((step) => () => step),
        after,
      );
    },
  ],
];
