import { describe, expect, test } from "vitest";
import { DIALECTS } from "../../runtime/types.ts";
import { encode } from "../../runtime/whitespace/instructions.ts";
import { disassemble } from "../../runtime/whitespace/parse.ts";
import { interpret } from "../../src/api/interpret.ts";
import { EDGE_ARITHMETIC, MIXED_READS, repeated, testing } from "../support/backend.ts";

const { build, agrees, agreesOnRandomIr } = await testing("whitespace");

describe.each(DIALECTS)("in the %s dialect", (dialect) => {
  test("the file holds only space, tab and line feed", async () => {
    expect((await build(MIXED_READS.source, { dialect })).text).toMatch(/^[ \t\n]+$/);
  });

  test("arithmetic is right at the edges", () =>
    agrees(EDGE_ARITHMETIC.source, EDGE_ARITHMETIC.inputs, { dialect }));

  test("reads of all kinds mix", () => agrees(MIXED_READS.source, MIXED_READS.inputs, { dialect }));

  test("arrays grow side by side, past more cells than usual", () =>
    agrees(
      `${repeated(12, (i) => `let g${i} = ${i};`)}
      fn bump(n: int) { ${repeated(12, (i) => `g${i} += n;`)} if n > 0 { bump(n - 1); print(g3); } }
      fn main() {
        let up: [int] = [];
        let down: [int] = [];
        for i in 0..read_int() { up.push(i); down.push(-i); down.push(i); bump(1); }
        print(up[up.len() / 2], down[3], down.pop(), ${repeated(12, (i) => `g${i},`)} up.pop());
      }`,
      ["300"],
      { dialect },
    ));

  test("random IR agrees with the evaluator", () => agreesOnRandomIr(dialect), 3_600_000);
});

test("short arrays lie side by side, below one that grows", () =>
  agrees(
    `const DAYS = [31, 28, 31, 30];
    fn main() {
      let seen = [0, 0, 0, 0];
      let all: [int] = [];
      for _ in 0..read_int() { let month = read_int(); seen[month] += 1; all.push(DAYS[month] * seen[month]); }
      while all.len() > 0 { print(all.pop(), ' '); }
    }`,
    ["6 3 0 3 1 2 3"],
  ));

test("a strict run lets only `jz` see a difference beyond 32 bits", async () => {
  const runWithTest = (op) => {
    const pushes = [2n ** 31n - 1n, -1n].map((argument) => ({ op: "push", argument }));
    const rest = [{ op: "sub" }, { op, argument: "" }, { op: "label", argument: "" }, { op: "end" }];
    const code = [...pushes, ...rest].map((instruction) => encode(instruction, "standard")).join("");
    return interpret(code, { language: "whitespace", strict: true });
  };
  expect((await runWithTest("jz")).verdict).toBe("ok");
  expect((await runWithTest("jn")).error.message).toMatch(/beyond 32 bits/);
});

test("-O size prints long text with a loop", async () => {
  const source = `fn main() { print("${"The quick brown fox jumps over the lazy dog. ".repeat(2)}"); }`;
  const [quick, small] = [await build(source), await build(source, { optimize: "size" })];
  expect((await small.run()).text).toBe((await quick.run()).text);
  expect(small.code.length).toBeLessThanOrEqual(quick.code.length);
  expect(small.code.length).toBeLessThan(90 * 12);
});

test("labels suit interpreters that read them as numbers, or search the text for them", async () => {
  for (const { source } of [EDGE_ARITHMETIC, MIXED_READS]) {
    const { code, text } = await build(source);
    const { instructions } = disassemble(code);
    const labels = instructions.filter(({ op }) => op === "label");
    expect(new Set(labels.map(({ argument }) => BigInt(`0b${argument}`))).size).toBe(labels.length);
    const found = [...text.matchAll(/(?<!\t)\n {2}([ \t]*)\n/g)];
    const named = new Set(instructions.map(({ op, argument }) => op !== "label" && argument));
    for (const { offset, end } of labels.filter(({ argument }) => named.has(argument))) {
      expect(found.find(([whole]) => whole === text.slice(offset, end))?.index).toBe(offset);
    }
    expect(instructions.filter(({ argument }) => argument === -(2n ** 31n))).toEqual([]);
  }
});
