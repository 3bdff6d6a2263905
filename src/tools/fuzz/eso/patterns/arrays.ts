/** Patterns of arrays and text. */

import { code } from "../code.ts";
import { someInt } from "../literals.ts";
import type { Holes, Pattern } from "./pattern.ts";

const ARRAYS = [
  "array",
  "index",
  "len",
  "push",
  "pop",
  "for range",
  "for each",
  "while",
  "+",
  "*",
  "%",
] as const;
const TEXT = [...ARRAYS, "string", "concatenation", "deep comparison"] as const;

const word = (h: Holes): string => `"${h.scope.dice.text(h.between(0, 3), "aab 1")}"`;

/** Lines that walk or change `items`, which has `n` numbers nearer to 0 than `m`. */
function arrayStep(h: Holes): string {
  const at = (): string => h.pick("k", "n - 1", "n - 1 - k", "k / 2", "(k * 7 + 3) % n", "0", "1");
  return h.pick(
    () => `println(items[${at()}]);`,
    () => `items[${at()}] = ${h.pick("k % m", "1", `items[${at()}]`)};`,
    () => `for i in 1..n { items[i] = (items[i] ${h.pick("+", "-")} items[i - 1]) % m; }`,
    () => `for i in 0..n - 1 { if items[i] ${h.ordering()} items[i + 1] { total += 1; } }`,
    () => `for i in 0..items.len() { total += items[${h.pick("i", "i", "n - 1 - i")}] % 9; }`,
    () => `for i in k..n { if items[i] ${h.ordering()} k { total += i; ${h.pick("break;", "")} } }`,
    () => `{\nlet i = n - 1;\nwhile i > k {\nitems[i] = items[i - 1];\ni -= ${h.between(1, 2)};\n}\n}`,
    () =>
      "for i in 0..n / 2 {\nlet held = items[i];\nitems[i] = items[n - 1 - i];\nitems[n - 1 - i] = held;\n}",
    () => "{\nlet other = items;\nother[k] = 1;\nprintln(other == items, other.pop());\n}",
    () => "for i in 0..5 { items[(k + i * 37) % n] /= 2; }",
    () => "items.push(items.pop() / 2);",
  )();
}

export const ARRAY_PATTERNS: readonly Pattern[] = [
  // An index of two or three digits, and loops that run long enough for an interpreter to compile them.
  [
    6,
    [...ARRAYS, "/", "repeat literal"],
    (h) => {
      const [length, modulus] = [
        h.pick(4, 11, 12, 23, 40, 101, 130, 260),
        h.pick(2, 10, 100, 256, 1000, 99991),
      ];
      const item = `(i * ${h.pick(1, 7, 97, -13)} + k) % m`;
      const filled = h.pick(
        `let items: [int] = [];\nfor i in 0..n { items.push(${item}); }`,
        `let items = [0; n];\nfor i in 0..n { items[i] = ${item}; }`,
        "let items = [1; n];",
      );
      const size = h.pick(code`${length}`, code`${length + 1} + ${h.below(2)}`);
      return code`const m = ${modulus};\nlet n = ${size};\nlet k = (${h.below(1000)} + 1000) % n;\nlet total = 0;\n${filled}\n${h.several(1, 3, () => arrayStep(h))}\nfor item in items { total = (total * 3 + item) % 9973; }\nprintln(total);`;
    },
  ],
  [
    2,
    [...ARRAYS, "constant", "string"],
    (h) => {
      const numbers = h.pick(
        () => h.between(0, 9),
        () => h.between(0, 255),
        () => someInt(h.scope.dice),
      );
      const entry = h.pick(
        () => String(numbers()),
        () => String(numbers()),
        () => word(h),
      );
      const table = h.item(
        "K",
        (name) => code`const ${name} = [${h.several(1, h.pick(4, 14, 40), entry, ", ")}];`,
      );
      const walk = h.pick(
        `for i in 0..${table}.len() { print(${table}[i], ' '); }`,
        `for x in ${table} { print(x, ' '); }`,
        "",
      );
      return code`let k = ${h.below(100)} + 100;\nfor i in 0..3 { println(${table}[(k + i * 5) % ${table}.len()]); }\n${walk}`;
    },
  ],
  // A stack, of which at times only the length or the top is used.
  [
    1.5,
    ARRAYS,
    (h) => {
      const popped = h.pick(
        "stack.pop();",
        "print(stack.pop());",
        "print(stack[stack.len() - 1]); stack.pop();",
      );
      return code`let stack: [int] = [];\nlet k = ${h.below(10)};\nfor i in 0..${h.pick(5, 14, 30)} {\nif (i * i + k) % ${h.between(2, 5)} != 0 { stack.push(i + k); } else if stack.len() > 0 { ${popped} }\n}\nprintln(stack.len());\n${h.pick("", `while stack.len() > 0 { ${popped} }`)}`;
    },
  ],
  [
    1.5,
    [...ARRAYS, "nested array", "repeat literal"],
    (h) => {
      const cell = h.pick(
        "grid[y - 1][x] + grid[y][x - 1]",
        "grid[y - 1][x - 1] + y * x",
        "grid[0][x] - grid[y][0] + 1",
      );
      return code`let width = ${h.below(3)} + ${h.pick(4, 12)};\nlet grid = [[${h.below(10)}; width]; ${h.between(2, 5)}];\nfor y in 1..grid.len() {\nfor x in 1..${h.pick("width", "grid[y].len()")} { grid[y][x] = (${cell}) % 1000; }\n}\nfor row in grid { println(row[1], ' ', row[width - 1]); }`;
    },
  ],
  [
    3,
    [...TEXT, "nested array"],
    (h) => {
      const other = (): string => h.pick("s", "t", "t", word(h), "rows[0]", "rows[rows.len() - 1]");
      const steps = [
        () => `println(${other()} ${h.ordering()} ${other()});`,
        () => `println(s ${h.pick("==", "!=")} ${word(h)}, rows == [${word(h)}, t]);`,
        () => `s = ${h.pick("s", other())} + ${h.pick("'a'", other())};`,
        () => `${h.pick("s", "rows[0]")} += ${h.pick(other(), `${other()} + ${word(h)}`)};`,
        () => `rows.push(${other()});`,
        () => `if rows.len() > 1 { ${h.pick("t = ", "rows[0] = ", "")}rows.pop(); }`,
        () =>
          `for row in rows { ${h.pick("rows[0] = row;", "row.push('b');", "rows[1 % rows.len()].push('1');")} print(row.len()); }`,
        () => "for c in rows[0] { rows[0].push(c); }",
      ];
      return code`let s = ${h.string()};\nlet t = ${word(h)} + ${h.char()};\nlet rows = [${h.pick("s", word(h))}, t];\n${h.several(2, 5, () => h.pick(...steps)())}\nrows.push(s + t);\nfor row in rows {\nfor c in row { print(c as int, " "); }\nprintln();\n}`;
    },
  ],
  // A global that is also an argument, and that a function further down reads or changes.
  [
    1.5,
    [...ARRAYS, "global", "function", "nested array"],
    (h) => {
      const rows = h.item("g", (name) => code`let ${name} = [[1, 2], [3]];`);
      const use = h.pick(
        `print(${rows}[0][0], ${rows}[0].len());`,
        `${rows}[0][0] += 1;`,
        `${rows}[0].push(4);`,
      );
      const inner = h.item("f", (name) => code`fn ${name}() {\n${use}\n}`);
      const middle = h.item("f", (name) => code`fn ${name}() {\n${inner}();\n}`);
      const isWhole = h.pick(true, false);
      const row = isWhole ? "p[0]" : "p";
      const outer = h.item("f", (name) => {
        const change = h.pick(`${row}[0] += n;`, `${row}.push(n);`);
        return code`fn ${name}(p: ${isWhole ? "[[int]]" : "[int]"}, n: int) {\n${change}\n${middle}();\nprint(${row}[0], ${row}.len());\n}`;
      });
      const calls = h.several(
        2,
        3,
        () => code`${outer}(${h.pick(rows, rows, "own")}${isWhole ? "" : "[0]"}, ${h.below(10)});`,
      );
      return code`let own = [[5]];\n${calls}\nfor x in ${rows}[0] { println(x); }`;
    },
  ],
  // Input that need not be stored.
  [
    3,
    [...TEXT, "read_line", "read_char", "read_word", "peek_char", "eof", "library", "nested array"],
    (h) => {
      h.reads(6);
      const use = h.pick(
        "total += c;",
        "print(c as int, ' ');",
        "if c == ' ' { break; } total += 1;",
        "if c < 'a' { continue; } total += c;",
        "total += c + read_char();",
      );
      const loops = [
        `for c in ${h.pick("read_line()", "read_word()", "read_line().to_lower()")} { ${use} }`,
        `{\nlet line = read_line();\nfor i in 0..line.len() { let c = line[i]; ${use} }\n}`,
        `{\nlet line = read_line();\nprint('>');\nfor c in line { ${use} }\n${h.pick("", "total += line.len();")}\n}`,
        "for word in read_line().words() { total += word.len(); print('w'); }",
        "total += read_line().len();",
        `while true {\nlet c = read_char();\nif c == '\\n' || c == '\\0' { break; }\n${use}\n}`,
        `while ${h.pick("!eof()", "peek_char() > ' '")} { let c = read_char(); ${use} }`,
      ];
      return code`let total = 0;\n${h.several(1, 2, () => h.pick(...loops))}\nprintln(total);`;
    },
  ],
  [
    1,
    ["string"],
    (h) => {
      const text = (): string => `"${h.scope.dice.text(h.pick(1, 3, 20, 90), "eeetta  ,.!?AZ~019@#'")}"`;
      return h.several(
        1,
        3,
        () =>
          `${h.pick("print", "println")}(${h.pick(text(), text(), "12", "true", "'x'", '""')}, ${text()});`,
      );
    },
  ],
];
