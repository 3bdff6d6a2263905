import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { bundleForBrowsers } from "../../scripts/bundle.ts";
import * as esoc from "../../src/index.ts";
import { TESTED_TARGETS } from "../support/targets.ts";

const LOOP = `fn main() {
    let total = 0;
    for i in 0..read_int() {
        total += i * i % 7;
    }
    println(total);
}`;

test("imports come from memory, relative to the file that asks", async () => {
  const imports = {
    "lib/a.eso": 'import "../b.eso"; fn a() -> int { return b(); }',
    "./b.eso": "fn b() -> int { return 7; }",
  };
  const text = 'import "./lib/a.eso"; fn main() { print(a()); }';
  expect((await esoc.run({ text, imports })).text).toBe("7");
  expect((await esoc.check(text))[0].message).toContain("lib/a.eso");
});

test("a program that does not compile throws its diagnostics", async () => {
  const thrown = await esoc.build("fn main() { x; }", { target: "wasm" }).catch((error) => error);
  expect(thrown).toBeInstanceOf(esoc.CompileError);
  expect(thrown.diagnostics[0]).toMatchObject({ file: "main.eso", line: 1 });
});

test("wrong IR is a diagnostic too", async () => {
  expect(await esoc.check("esoc_ir 1\nnonsense")).toMatchObject([{ line: 2, sourceLine: "nonsense" }]);
});

test.each([
  [() => esoc.build(LOOP), /no target/],
  [() => esoc.build(undefined, { target: "wasm" }), /a source is/],
  [() => esoc.run(LOOP, { limits: { step: 5 } }), /unknown limit "step"/],
  [
    () => esoc.interpret("+", { language: "brainfuck", limits: { steps: Number.NaN } }),
    /steps cannot be NaN/,
  ],
  [() => esoc.interpret("+", { language: "brainfuck", input: 5 }), /input is/],
])("wrong options are a UsageError (%#)", async (call, message) => {
  await expect(call()).rejects.toMatchObject({ name: "UsageError", message: expect.stringMatching(message) });
});

test.each([
  ["steps", "while true { n += 0; }"],
  ["memoryBytes", "let items = [n; 1000000];"],
])("the evaluator says where it passed its limit of %s", async (limit, line) => {
  const source = `fn main() {\nlet n = 1;\n${line}\n}`;
  const { error, diagnostic } = await esoc.run(source, { limits: { [limit]: 1000 } });
  expect(error).toMatchObject({ limit, line: 3 });
  expect(diagnostic.sourceLine).toBe(line);
});

test("the evaluator stops at its limits", async () => {
  const endless = "fn main() { let a = [0]; while true { a.push(1); } }";
  expect(await esoc.evaluate(endless, { limits: { steps: 50 } })).toMatchObject({
    verdict: "timeout_error",
    steps: 50,
  });
  expect((await esoc.evaluate(endless, { limits: { memoryBytes: 1e4 } })).error.limit).toBe("memoryBytes");
});

test.each(TESTED_TARGETS)("a profile on %s adds up, and finds the loop", async (target) => {
  const { steps, bytes, lines, functions, operations, other, outcome } = await esoc.profile(LOOP, {
    target,
    input: "200",
  });
  expect(outcome.text).toBe("399\n");
  for (const costs of [lines, functions, operations]) {
    const sum = (field) => costs.reduce((total, cost) => total + cost[field], other[field]);
    expect([sum("steps"), sum("bytes")]).toEqual([steps, bytes]);
  }
  const body = lines.find(({ file, line }) => file === "main.eso" && line === 4);
  expect(body).toMatchObject({ text: "        total += i * i % 7;" });
  expect(body.bytes).toBeGreaterThan(0);
  if (target !== "wasm") expect(body.steps).toBeGreaterThan(200);
});

const NESTED = `fn square(a: int) -> int { return a * a; }
fn inc(a: int) -> int { return a + 1; }
fn spin(n: int) -> int { if n == 0 { return 0; } return spin(n - 1) + spin(n - 1) + 1; }
fn short() -> int { return spin(2); }
fn long() -> int { return spin(7); }
fn main() { println(inc(square(read_int()))); println(short(), long()); }`;

test.each([undefined, "brainfuck", "befunge98", "whitespace"])(
  "a profile on %s has inlined functions, and totals",
  async (target) => {
    const { steps, functions, operations } = await esoc.profile(NESTED, { target, input: "12" });
    const rows = Object.fromEntries(functions.map((row) => [row.name, row]));
    expect([rows.square.steps > 0, rows.inc.steps > 0]).toEqual([true, true]);
    expect(rows.long.total.steps).toBeGreaterThan(rows.spin.steps * 0.9);
    expect(rows.short.total.steps).toBeLessThan(rows.spin.steps * 0.1);
    expect(rows.main.total.steps).toBeGreaterThan(steps * 0.9);
    expect(operations.find(({ name }) => name === "multiply").steps).toBeGreaterThan(0);
  },
);

test("the bundle for browsers needs nothing of Node", async ({ onTestFinished }) => {
  const folder = mkdtempSync(`${tmpdir()}/esoc-test-`);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await bundleForBrowsers(folder);
  const withNode = readdirSync(folder).filter((name) =>
    /["']node:|\bBuffer\.(from|alloc|concat)/.test(readFileSync(`${folder}/${name}`, "utf8")),
  );
  expect(withNode).toEqual([]);
});
