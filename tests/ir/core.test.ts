import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { BrokenInvariant, evaluate } from "../../ir/evaluate.ts";
import { BINARY } from "../../ir/ops.ts";
import { parseProgram } from "../../ir/parse.ts";
import { printProgram } from "../../ir/print.ts";
import { contains, spanning } from "../../ir/range.ts";
import { cloneProgram } from "../../ir/rename.ts";

const EVERYTHING = `esoc_ir 1
global $calls:0..255
array #line:0..255
array #items

fn main() {
  local $n
  local $q
  local $r
  local $c:0..255
  $n = read int
  read_line #line
  extend #items, [1, -2]
  push #items, neg($n)
  #items[0] = len(#line)
  $q, $r = divmod $n, 4
  each 'each $c in #line {
    write_byte to_char(($c + 1))
  }
  $n = call depth($n)
  loop 'loop {
    if (len(#items) == 0) {
      exit 'loop
    } else {
      $r = pop #items
      write_int $r
    }
  }
  write_text "\\u00e9\\n"
  write_int ($n + $calls):0..9999
  clear #line
  halt
}

fn depth($left) -> int {
  local $below
  $calls = 1
  if ($left == 0) {
    return 0
  }
  $below = call depth(($left - 1))
  return ($below + 1)
}
`;

const outputOf = (result) => Buffer.from(result.output).toString("latin1");
const main = (body) => parseProgram(`array #a\nfn main() {\nlocal $x\n${body}\n}`);

describe("the text form", () => {
  it("reads back what it prints", () => {
    const program = parseProgram(EVERYTHING);
    const text = printProgram(program);
    expect(printProgram(parseProgram(text))).toBe(text);
    expect(printProgram(cloneProgram(program))).toBe(text);
  });

  it.each([
    ["$y = 1", /declared cell/],
    ["exit 'nowhere", /outside nowhere/],
    ["$x = 2147483648", /32-bit/],
    ["call missing()", /no function missing/],
    ["return 1", /does not match/],
    ["$x = read raw\n$x = read char", /mixed/],
    [`$x = ${"neg(".repeat(5000)}`, /nesting/],
  ])("refuses bad text, case %#", (body, message) => {
    expect(() => main(body)).toThrow(message);
  });
});

describe("the evaluator", () => {
  it("runs every statement, and recurses past the host's stack", () => {
    const result = evaluate(parseProgram(EVERYTHING), { input: "9000\r\nHAL\r\n" });
    expect(outputOf(result)).toBe("IBM-9000-23\xe9\n9001");
  });

  it.each([
    ["$x = (2147483647 + 1)", "overflow"],
    ["$x = (-2147483648 % -1)", "overflow"],
    ["$x = (1 / 0)", "division by zero"],
    ["$x = (1 << 32)", "shift"],
    ["$x = #a[0]", "index"],
    ["pop #a", "empty"],
    ["$x = to_char(256)", "char"],
    ["$x = read int", "no number"],
  ])("stops at %s", (body, kind) => {
    expect(evaluate(main(body)).fault).toMatchObject({ kind, at: { line: 4 } });
  });

  it("keeps the input ended after a NUL", () => {
    const program = main("$x = read char\n$x = read char\nwrite_int $x");
    expect(outputOf(evaluate(program, { input: "\0a" }))).toBe("0");
  });

  it("stops at the limit of steps", () => {
    expect(evaluate(main("loop 'l { }"), { maxSteps: 50 })).toMatchObject({ ending: "limit", steps: 50 });
  });

  it.each(["write_int $x", "$x = 5:0..4"])("finds the broken promise in %s", (body) => {
    expect(() => evaluate(main(body))).toThrow(BrokenInvariant);
  });
});

it("gives each operator a range that holds its results", () => {
  const value = fc.oneof(fc.integer({ min: -40, max: 40 }), fc.integer());
  const three = fc.tuple(value, value, value);
  const operators = Object.entries(BINARY).filter(([op]) => op !== "and" && op !== "or");
  const property = fc.property(three, three, (left, right) =>
    operators.every(([, { apply, range }]) => {
      const result = apply(left[0], right[0]);
      return typeof result === "string" || contains(range(spanning(...left), spanning(...right)), result);
    }),
  );
  expect(fc.check(property, { seed: 1, numRuns: 3000 }).counterexample).toBeNull();
});
