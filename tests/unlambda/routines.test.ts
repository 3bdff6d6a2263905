import fc from "fast-check";
import { expect, test } from "vitest";
import { compileIr } from "../../backends/compile.ts";
import { backend } from "../../backends/unlambda/index.ts";
import { evaluate } from "../../ir/evaluate.ts";
import { BINARY } from "../../ir/ops.ts";
import { parseProgram } from "../../ir/parse.ts";
import { runWith } from "../../runtime/run.ts";
import { unlambda } from "../../runtime/unlambda/index.ts";

const latin1 = (bytes) => Buffer.from(bytes).toString("latin1");

/** Gives a function that checks the compiled program against the evaluator on an input. */
function checker(body, options = {}) {
  const locals = ["a", "b", "q", "r", "c:0..255"].map((name) => `local $${name}\n`).join("");
  const program = parseProgram(`array #items\nfn main() {\n${locals}${body}\n}`);
  const { code } = compileIr(program, backend, { dialect: "standard", optimize: "none", ...options });
  const groundwork = new Map();
  return (text) => {
    const input = Buffer.from(text, "latin1");
    const expected = evaluate(program, { input });
    if (expected.ending !== "ok") return;
    const { verdict, output } = runWith(unlambda, code, { input, limits: { steps: 1e8 } }, groundwork);
    expect([verdict, latin1(output)], JSON.stringify(text)).toEqual(["ok", latin1(expected.output)]);
  };
}

const EDGES = [0, 1, -1, 2, -2, 3, 7, -8, 10, 31, 256, -257, 2 ** 31 - 1, -(2 ** 31)];
const OPERATORS = Object.entries(BINARY)
  .filter(([op]) => op !== "and" && op !== "or")
  .map(([, { symbol }]) => symbol);

test.each(OPERATORS)("a %s b", (symbol) => {
  const check = checker(`$a = read int\n$b = read int\nwrite_int ($a ${symbol} $b)`);
  for (const a of EDGES) for (const b of EDGES) check(`${a} ${b}`);
  const pairs = fc.sample(fc.tuple(fc.integer(), fc.integer({ min: -99, max: 99 })), {
    seed: 1,
    numRuns: 10,
  });
  for (const [a, b] of pairs) check(`${a} ${b}`);
});

test.each(OPERATORS)("a %s a constant", (symbol) => {
  const isShift = symbol === "<<" || symbol === ">>";
  const constants = [-1, 0, 1, 2, 10].filter((b) => (isShift ? b >= 0 : b !== 0 || !"/%".includes(symbol)));
  const lines = constants.flatMap((b) => [
    `write_int ($a ${symbol} ${b})`,
    `write_int ((($a ${symbol} ${b}) == 1) + (($a ${symbol} ${b}) == 0))`,
    `if ($a >= 0) {\nwrite_int ($a:0..99 ${symbol} ${b})\n}`,
  ]);
  const check = checker(`$a = read int\n${lines.join("\n")}`);
  for (let a = -5; a <= 11; a++) check(`${a}`);
});

test("a quotient and its remainder", () => {
  const check = checker("$a = read int\n$b = read int\n$q, $a = divmod $a, $b\nwrite_int $q\nwrite_int $a");
  for (const input of ["17 5", "-17 5", "17 -5", "-17 -5", "0 3"]) check(input);
});

test("every order of reads, on every kind of line end", () => {
  const reads = [
    ...["char", "peek", "line_char"].map((what) => `$c = read ${what}\nwrite_int $c`),
    "$a = read int\nwrite_int $a",
    "read_line #items\neach 'each $c in #items {\nwrite_byte $c\n}",
  ];
  const pieces = fc.constantFrom("1", "90", "-4", "+5", " ", "\t", "\n", "\r", "\r\n", "x", "\0", "\xff");
  const inputs = fc.sample(fc.array(pieces, { maxLength: 5 }), { seed: 1, numRuns: 15 });
  for (const first of reads) {
    for (const second of reads) {
      const check = checker([first, second, reads[0], reads[2]].join('\nwrite_text ","\n'));
      for (const input of inputs) check(input.join(""));
    }
  }
});

test("every byte is read and printed", () => {
  const copy = "loop 'copy {\n$c = read char\nif ($c == 0) {\nexit 'copy\n}\nwrite_byte $c\n%\n}";
  const all = String.fromCharCode(...Array.from({ length: 255 }, (_, index) => index + 1));
  checker(copy.replace("%", ""))(all);
  checker(copy.replace("%", "write_int $c"))(all);
});
