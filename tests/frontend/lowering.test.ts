/** @module-tag long */
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../ir/evaluate.ts";
import { arraysOf, functionsOf, walkBody } from "../../ir/walk.ts";
import { Dice } from "../../src/support/dice.ts";
import { ESO_FEATURES, esoCases } from "../../src/tools/fuzz/eso/index.ts";
import { plainMeaning } from "./plain-meaning.ts";
import { irOf, outputOf } from "./support.ts";
import { someTangle } from "./tangles.ts";

const RUNS = Number(process.env.ESOC_RUNS ?? 150);

/** Gives the ending that both agree on. */
function agreed(source: string, input: Uint8Array = new Uint8Array()) {
  const wanted = plainMeaning(source, input);
  if (wanted.ending === "limit") return "limit";
  const { output, fault, ending } = evaluate(irOf(source), { input, maxSteps: 1e7 });
  expect({ output: [...output], ending: fault?.kind ?? ending }, source).toEqual(wanted);
  return wanted.ending;
}

function statementsIn(source: string) {
  const kinds: string[] = [];
  for (const { body } of functionsOf(irOf(source))) walkBody(body, ({ kind }) => kinds.push(kind));
  return kinds;
}

describe("the IR means what the source does", () => {
  test("for programs that alias, nest and recurse", () => {
    const endings = Array.from({ length: RUNS }, (_, seed) => agreed(someTangle(new Dice(seed))));
    expect(endings.filter((ending) => ending === "ok").length).toBeGreaterThan(0.8 * RUNS);
  });

  test("for generated programs, which have every feature and seldom fault", () => {
    const cases = fc.sample(esoCases({ size: 16 }), { numRuns: 2 * RUNS, seed: 1 });
    const endings = cases.map(({ source, input }) => agreed(source, input));
    expect(endings.filter((ending) => ending === "ok").length).toBeGreaterThan(0.8 * cases.length);
    expect(new Set(cases.flatMap(({ features }) => features))).toEqual(new Set(ESO_FEATURES));
  });

  test("for generated programs with faults of every kind", () => {
    const cases = fc.sample(esoCases({ faults: true }), { numRuns: RUNS, seed: 1 });
    const endings = new Set(cases.map(({ source, input }) => agreed(source, input)));
    expect([...endings]).toEqual(
      expect.arrayContaining([
        "overflow",
        "division by zero",
        "shift",
        "index",
        "empty",
        "char",
        "no number",
      ]),
    );
  });

  test("and a failing case shrinks to a few lines that still compile", () => {
    // That leaves out the patterns, whose fixed text only the fuzzer's cuts can shrink.
    const cases = esoCases({ without: ["for range", "while"] });
    const hasNoProduct = fc.property(cases, ({ source }) => irOf(source) && !source.includes(" * "));
    const [{ source }] = fc.check(hasNoProduct, { seed: 1 }).counterexample;
    expect(source).toContain(" * ");
    expect(source.split("\n").length).toBeLessThan(10);
  });
});

describe("what costs nothing", () => {
  const ROWS = "let rows = [[1; read_int()]; 3];";
  const stepsOf = (body: string, input: string) =>
    evaluate(irOf(`fn first(a: [int]) -> int { return a[0]; } fn main() { ${ROWS} ${body} }`), { input })
      .steps;

  test.each([
    "print(rows[1].len(), rows[1][0]);",
    "print(first(rows[1]));",
    "let row = rows[1]; print(row[0], rows[0][0]);",
    "for row in rows { print(row[0]); }",
    "rows[1][0] += 1;",
    "rows[2].push(1);",
    "let moved = rows; moved[0][0] = 2;",
  ])("%s takes no longer for longer rows", (body) => {
    expect(stepsOf(body, "100") - stepsOf("", "100")).toBe(stepsOf(body, "1") - stepsOf("", "1"));
  });

  test("a result is built in the variable that takes it", () => {
    expect(arraysOf(irOf("fn main() { let word = read_word(); print(word); }"))).toHaveLength(1);
  });

  test("a scan is an `each`, and constants are printed as one text", () => {
    const source = 'fn main() { for c in read_line() { println("n = ", 1, true); } }';
    expect(statementsIn(source)).toEqual(["read_line", "each", "write_text"]);
  });
});

describe("a deep chain of calls", () => {
  /** Each level passes on its own array and its caller's, in ever new orders. */
  const chain = (depth: number) => `
    ${Array.from(
      { length: depth },
      (_, i) => `
      fn f${i}(a: [int], b: [int], n: int) {
        let own = [${i}];
        if n % 2 == 0 { f${i + 1}(own, a, n / 2); } else if n % 3 == 0 { f${i + 1}(b, b, n); } else { f${i + 1}(b, own, n + 1); }
        a.push(own.len() + b.len());
      }`,
    ).join("")}
    fn f${depth}(a: [int], b: [int], n: int) { a.push(n); b.push(a.len()); }
    fn main() { let a = [0]; f0(a, a, read_int()); print_joined(a, ' '); }`;

  test("grows in proportion to its depth", () => {
    expect(statementsIn(chain(200)).length).toBeLessThan(2.2 * statementsIn(chain(100)).length);
  });

  test.each(["5", "1000", "123456"])("keeps its meaning once bodies are shared, for %s", (input) => {
    expect(agreed(chain(60), Buffer.from(input))).toBe("ok");
  });
});

test("a fault is placed at its operator or index", () => {
  const source = "fn main() {\n  let a = [[0]];\n  print(1 +\n    a[0][read_int()] / read_int());\n}";
  const placeFor = (input: string) => evaluate(irOf(source), { input }).fault?.at;
  expect(placeFor("1 1")).toMatchObject({ line: 4, column: 5, within: "main" });
  expect(placeFor("0 0")).toMatchObject({ line: 4, column: 22 });
});

test("`main` may be called", () => {
  expect(outputOf("let n = 0; fn main() { n += 1; print(n); if n < 3 { main(); } }")).toBe("123");
});
