/** Patterns of numbers, truth values and calls. */
import { type Code, code } from "../code.ts";
import type { Holes, Pattern } from "./pattern.ts";

/** Few names and dull constants, so that terms cancel and combine. */
function algebra(h: Holes, depth: number): string {
  if (depth === 0) return h.pick("a", "a", "b", "b", "0", "1", "2", "-1", String(h.between(-9, 12)));
  const [left, right] = [algebra(h, depth - 1), algebra(h, h.between(0, depth - 1))];
  const factor = h.pick(0, 1, -1, 2, 2, 3, 4, 6, 10);
  // biome-ignore format: a table
  return h.pick(
    `(${left} + ${right})`, `(${left} - ${right})`, `(${right} + ${left})`, `(${right} - ${left})`, `(-(${left}))`,
    `(${left} * ${factor})`, `(${left} ${h.pick("/", "%")} ${factor || 5})`,
    `(${left} ${h.pick("<<", ">>", "&", "|", "^")} ${h.pick(0, 0, 1, 1, 2, 3, 7)})`,
  );
}

function logic(h: Holes, depth: number): string {
  if (depth === 0) {
    const comparison = `(${algebra(h, h.between(0, 1))} ${h.ordering()} ${algebra(h, 0)})`;
    return h.pick("p", "p", "true", "false", comparison, comparison, comparison, comparison);
  }
  const [left, right] = [logic(h, depth - 1), logic(h, h.between(0, depth - 1))];
  return h.pick(
    `!${left}`,
    `(${left} ${h.pick("&&", "||", "&&", "||", "==", "!=", "&", "|", "^")} ${right})`,
  );
}

/** Runs the lines on a few values of `a`, `b` and `p`. */
function overValues(h: Holes, lines: Code): Code {
  const range = h.pick("-2..3", "0..4", "b - 1..b + 2");
  return code`let b = ${h.below(h.pick(2, 3, 10, 100, 1000))};\nfor a in ${range} {\nlet p = a ${h.ordering()} 1;\n${lines}\n}`;
}

const ARITHMETIC = [
  "+",
  "-",
  "*",
  "/",
  "%",
  "&",
  "|",
  "^",
  "<<",
  ">>",
  "negation",
  "for range",
  "if",
] as const;

export const SCALAR_PATTERNS: readonly Pattern[] = [
  [
    4,
    ARITHMETIC,
    (h) =>
      overValues(
        h,
        h.several(3, 6, () => `println(${algebra(h, h.between(1, 3))});`),
      ),
  ],
  [
    4,
    [...ARITHMETIC, "&&", "||", "!", "function"],
    (h) => {
      const truth = (): string => logic(h, h.between(0, 2));
      const decided = (): string =>
        h.item("f", (name) => {
          const ending = h.pick(`}\nreturn ${truth()};`, `} else {\nreturn ${truth()};\n}`);
          return code`fn ${name}(a: int, b: int, p: bool) -> bool {\nif ${truth()} {\nreturn ${truth()};\n${ending}\n}`;
        });
      const lines = [
        () => `println(${truth()}, ${truth()} as int);`,
        () => `if ${truth()} { p = ${logic(h, 0)}; } else { p = ${logic(h, 0)}; }\nprintln(p);`,
        () => `if ${truth()} { p = ${logic(h, 0)}; } else { p = ${logic(h, 0)}; print(a); }\nprintln(p);`,
        () => `p = ${truth()};\nif ${h.pick("p", "!p")} { p = ${truth()}; }\nprintln(p);`,
        () => `if ${decided()}(a, b, p) { print('y'); } else { print('n'); }`,
        () => `if ${truth()} { print(a); continue; } else if ${truth()} { ${h.pick("break;", "print(b);")} }`,
      ];
      return overValues(
        h,
        h.several(2, 4, () => h.pick(...lines)()),
      );
    },
  ],
  [
    1.5,
    ["/", "%", "for range"],
    (h) => {
      const divisor = h.pick("d", "d", "10", "7", "2", "100", "-3", "256");
      const uses = h.pick("q, ' ', r", "q", "r", "q + r");
      return code`let n = ${h.pick(h.int(), h.below())} / 2;\nfor d in ${h.pick("1..4", "9..12", "-3..0", "254..258")} {\nlet q = n / ${divisor};\nlet r = n % ${divisor};\nprintln(${uses});\nn = ${h.pick("q", "n - 1", "r - q", "n")};\n}`;
    },
  ],
  [
    1.5,
    ["while", "*", "/", "%"],
    (h) => {
      const [step, bound] = [h.between(1, 3), h.pick("n", "n", "n * 2", "n / 2 + 1", "9", "300")];
      const [test, move] = h.pick(
        [`i ${h.pick("<", "<=")} ${bound}`, `i += ${step}`],
        [`${bound} ${h.pick(">", ">=")} i`, `i += ${step}`],
        [`i ${h.pick(">", ">=")} -${bound.split(" ")[0]}`, `i -= ${step}`],
        ["i * i <= n", "i += 1"],
      );
      const work = h.pick(
        "total += i",
        "total += n * k",
        "total += -k",
        "total = (total * 3 + i) % 1000",
        "total += 1",
      );
      return code`let n = ${h.below(h.pick(6, 20, 400))};\nlet k = ${h.below(100)};\nlet total = 0;\nlet i = ${h.between(-2, 2)};\nwhile ${test} {\n${work};\n${move};\n}\nprintln(total${h.pick("", ", ' ', i")});`;
    },
  ],
  [
    1,
    ["if", "for range"],
    (h) => {
      const branch = (index: number): string =>
        `if n ${h.pick("==", "==", "<")} ${index} {\n${h.pick(`print(${index});`, `total += ${index};`, "continue;")}\n}`;
      return code`let total = 0;\nfor i in 0..4 {\nlet n = ${h.below(7)} + i * ${h.pick(1, 3, 11)};\n${h.several(3, h.pick(6, 6, 40), branch, " else ")}\nprintln(total);\n}`;
    },
  ],
  // More live variables than a stack machine or a cast has room for.
  [
    1.5,
    ["+", "-", "%", "for range", "function", "recursion"],
    (h) => {
      const count = h.scope.dice.chance(0.06) ? 160 : h.between(6, 24);
      const some = (): string => `w${h.between(0, count - 1)}`;
      const each = (piece: (index: number) => string, separator?: string): Code =>
        h.several(count, count, piece, separator);
      const steps = h.several(
        2,
        6,
        () => `${some()} = (${some()} ${h.pick("+", "-")} ${some()}) % ${h.pick(100, 1000, 99991)};`,
      );
      const name = h.item("f", (self) => {
        const again = h.pick("", `if depth > 0 { ${self}(depth - 1, ${some()}); }\n`);
        return code`fn ${self}(depth: int, n: int) {\n${each((i) => `let w${i} = n + ${i};`)}\nfor _ in 0..2 {\n${steps}\n${again}}\nprintln(${each((i) => `w${i}`, ", ' ', ")});\n}`;
      });
      return code`${name}(1, ${h.below()});`;
    },
  ],
  // Deep recursion, with tail calls and without.
  [
    1.5,
    ["+", "%", "function", "recursion"],
    (h) => {
      const name = h.item("f", (self) => {
        const call = `${self}(n - 1, ${h.pick("a, b", "b, a", "b, (a + b) % 1000", "(a + n) % 256, b")})`;
        const result = h.pick(
          call,
          call,
          `(${call} + ${h.pick("a", "n", "1")}) % 10007`,
          `b - ${call} % 100`,
        );
        return code`fn ${self}(n: int, a: int, b: int) -> int {\nif n <= 0 { return ${h.pick("a", "a - b")}; }\nreturn ${result};\n}`;
      });
      return code`println(${name}(${h.pick(5, 12, 40, 270)} + ${h.below(3)}, ${h.below()}, ${h.below()}));`;
    },
  ],
  // Many places to return to.
  [
    1,
    ["+", "%", "function", "recursion", "global"],
    (h) => {
      const calls = h.item("g", (name) => code`let ${name} = ${h.between(0, 2)};`);
      const name = h.item("f", (self) => {
        return code`fn ${self}(n: int) -> int {\n${calls} += 1;\nif n <= 0 { return ${calls} % 7; }\nprint(n);\nreturn ${self}(n - 1) + n;\n}`;
      });
      return h.several(3, h.pick(6, 12, 20), () => code`println(${name}(${h.pick(code`1`, h.below(3))}));`);
    },
  ],
];
