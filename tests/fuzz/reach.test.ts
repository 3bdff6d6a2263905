import fc from "fast-check";
import { expect, test } from "vitest";
import { bytesOf } from "../../src/support/compare.ts";
import { Dice } from "../../src/support/dice.ts";
import { esoCases } from "../../src/tools/fuzz/eso/index.ts";
import { BLOCKS, EXPRESSIONS, OPERANDS, PAIRS, STATEMENTS } from "../../src/tools/fuzz/reach/constructs.ts";
import { Steering } from "../../src/tools/fuzz/reach/steering.ts";
import { reachOf } from "../../src/tools/fuzz/reach/trace.ts";

const reach = (source, input = "") => reachOf({ program: bytesOf(source), input: bytesOf(input) });

test.each([
  ["runs twice, and is printed", "for i in 0..2 { a[i] = 5; } print(a[0]);", true],
  ["runs once", "for i in 0..1 { a[i] = 5; } print(a[0]);", false],
  ["is never printed", "for i in 0..2 { a[i] = 5; } print(1);", false],
  ["is replaced before it is printed", "for i in 0..2 { a[i] = 5; } a = [1]; print(a[0]);", false],
  ["decides whether something is printed", "for i in 0..2 { a[i] = 5; } if a[1] == 5 { print(1); }", true],
])("a store that %s", (_, body, counts) => {
  expect(reach(`fn main() { let a = [0, 0]; ${body} }`).includes("store to an element in for range")).toBe(
    counts,
  );
});

test("a pair is known by all that stands round it in its function", () => {
  const pairs = reach(`fn f(d: int, a: [int]) {
    if d == 0 { return; }
    for x in a { a[0] += x; print(x); f(d - 1, a); }
}
fn main() { while eof() { f(2, [1, 2]); return; } }`);
  const wanted = ["recursive call in for array", "store to the walked array in recursive function"];
  expect(pairs).toEqual(expect.arrayContaining(wanted));
  expect(pairs).not.toContain("recursive call in while");
});

test.each([
  ...Object.keys({ ...STATEMENTS, ...EXPRESSIONS }).map((construct) => `${construct} in for range`),
  ...Object.keys({ ...BLOCKS, ...OPERANDS }).map((context) => `recursive call in ${context}`),
])("a program that aims at %s soon reaches it", (name) => {
  const reaches = (_, seed) => {
    const [{ source, input }] = fc.sample(esoCases({ aim: PAIRS.get(name), size: 1 }), { seed, numRuns: 1 });
    return reach(source, input).includes(name);
  };
  expect(Array.from({ length: 40 }).some(reaches)).toBe(true);
});

test("steering turns to the pairs that are not yet reached", () => {
  const [steering, dice] = [new Steering(), new Dice(1)];
  const [rare, ...common] = PAIRS.keys();
  for (let program = 0; program < 100; program++) steering.record(common);
  expect(dice.list(20, () => steering.choose(dice)).filter((aim) => aim === rare).length).toBeGreaterThan(15);
});
