import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { wrapped, wrapsOf } from "../../bench/fuzz/instrument.ts";
import { draw, sitesIn } from "../../bench/fuzz/sites.ts";

const SOURCE = `function f(a: number, b: 1 | 2): number {
  if (a < 0) throw new Error(\`\${a + 1}\`);
  if (a > b && b !== 2) return a - b;
  return a === b ? 0 : Math.max(a, b);
}`;
const { mutants: sites, probes } = sitesIn("ir/f.ts", SOURCE);
const mutants = sites.flat();

function run(mutant, a, b) {
  const { code } = transformSync(wrapped(SOURCE, wrapsOf(mutants, probes)), { loader: "ts" });
  const flags = [];
  const index = mutants.findIndex(({ faulty }) => faulty === mutant);
  return { value: new Function("$flags", "$mutant", `${code}; return f`)(flags, index)(a, b), flags };
}

test("a mutant acts only when it is switched on", () => {
  expect([undefined, "(a) + (b)"].map((mutant) => run(mutant, 5, 1).value)).toEqual([4, 6]);
  expect([undefined, "Math.min(a, b)"].map((mutant) => run(mutant, 5, 2).value)).toEqual([5, 2]);
});

test("flags show the branches that are not reached", () => {
  const { flags } = run(undefined, 5, 2);
  const missed = probes.filter((_, index) => !flags[mutants.length + index]);
  expect(missed.map(({ start, end }) => SOURCE.slice(start, end))).toEqual(["return a - b;", "0"]);
});

test("types and the code that reports an error have no mutants", () => {
  expect(new Set(mutants.map(({ line }) => line))).toEqual(new Set([3, 4]));
});

test("a seed draws the same mutants after an edit elsewhere", () => {
  const ids = (text, seed) => draw(sitesIn("ir/f.ts", text).mutants, seed, 4).map(({ id }) => id);
  expect(ids(`// A comment.\n${SOURCE}`, 1)).toEqual(ids(SOURCE, 1));
  expect(ids(SOURCE, 2)).not.toEqual(ids(SOURCE, 1));
});
