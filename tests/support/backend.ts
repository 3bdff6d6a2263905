import { expect } from "vitest";
import { compileIr } from "../../backends/compile.ts";
import { evaluate } from "../../ir/evaluate.ts";
import { verify } from "../../ir/verify.ts";
import { machineOf } from "../../runtime/brainfuck-machine.ts";
import { contractFor } from "../../src/api/contract.ts";
import { loadBackend, loadRunner } from "../../src/api/registry.ts";
import { lower } from "../../src/api/source.ts";
import { randomCase } from "../passes/random-program.ts";
import { outputOf, textOf } from "../passes/support.ts";
import { GENEROUS_LIMITS, quickEffort } from "./targets.ts";

export const numbers = (count) => Array.from({ length: count }, (_, index) => index);
export const repeated = (count, text) => numbers(count).map(text).join("\n");

/** Ways to test one back end. A source is Eso or a program of IR. */
export async function testing(target, ownBackend) {
  const backend = ownBackend ?? (await loadBackend(target));

  async function build(source, options = {}) {
    const program = typeof source === "string" ? (await lower(source)).program : source;
    const settings = { dialect: "standard", optimize: "speed", effort: quickEffort(target), ...options };
    const emitted = compileIr(program, backend, settings);
    const runner = await loadRunner(target, settings.dialect);
    const groundwork = new Map();
    const run = async (input = "", code = emitted.code) => {
      const rules = {
        ...machineOf(settings),
        input,
        strict: !settings.dialect.startsWith("esolang-"),
        limits: GENEROUS_LIMITS,
      };
      const { error, output, steps } = await runner(
        code,
        rules,
        code === emitted.code ? groundwork : undefined,
      );
      expect(error, JSON.stringify(input)).toBeUndefined();
      return { text: textOf(output), steps };
    };
    return { ...emitted, program, run, text: textOf(emitted.code) };
  }

  /** Expects the evaluator's output on each input. */
  async function agrees(source, inputs, options = {}) {
    const { program, run } = await build(source, options);
    for (const input of inputs) {
      const { ending, output } = evaluate(program, { input });
      expect([ending, (await run(input)).text], JSON.stringify(input)).toEqual(["ok", textOf(output)]);
    }
  }

  /** Expects what the rules for faults allow on each input, after each of the back end's rewrites and at the end. */
  async function keepsContract(source, inputs, options = {}, name = "") {
    const program = typeof source === "string" ? (await lower(source)).program : source;
    const cases = inputs
      .map((input) => ({ input, contract: contractFor(program, { ...options, input }) }))
      .filter(({ contract }) => contract);
    const afterRewrite = (rewrite, rewritten) => {
      verify(rewritten);
      for (const { input, contract } of cases) {
        expect(contract.allows(outputOf(rewritten, input)), `${rewrite} ${name}`).toBe(true);
      }
    };
    const built = await build(program, { ...options, afterRewrite, highBytes: true });
    for (const { input, contract } of cases) {
      const { text } = await built.run(input);
      if (!contract.allows(Buffer.from(text, "latin1"))) expect(text, name).toBe(textOf(contract.expected));
    }
    return cases.map(({ contract }) => contract.fault);
  }

  /** Random IR has jumps and shapes that no Eso lowers to. `SEED=7 RUNS=500` looks further. */
  async function agreesOnRandomIr(dialect) {
    const first = Number(process.env.SEED ?? 1) * 100_000;
    let compared = 0;
    for (const run of numbers(Number(process.env.RUNS ?? 9))) {
      const { program, inputs } = randomCase(first + run);
      const options = {
        dialect,
        optimize: ["speed", "size", "none"][run % 3],
        checked: run % 4 === 3,
        unchecked: run % 4 === 1,
      };
      const faults = await keepsContract(
        program,
        inputs,
        { ...options, maxSteps: 5000 },
        `seed ${first + run}`,
      );
      compared += faults.length;
    }
    expect(compared).toBeGreaterThan(0);
  }

  return { build, agrees, keepsContract, agreesOnRandomIr };
}

const EDGES = [0, 1, -1, 7, -7, 256, 46_340, 2 ** 31 - 1, 1 - 2 ** 31, -(2 ** 31)];

/** Division and comparison where interpreters differ: on negative numbers, and near the ends of 32 bits. */
export const EDGE_ARITHMETIC = {
  source: `fn main() {
    let a = read_int();
    let b = read_int();
    println(a, ' ', a < b, a <= b, a == b, a > 5, a < -5, ' ', a / 10, ' ', a % 10, ' ', a % 2 == 0);
    if b != 0 && (b != -1 || a != -2147483648) { println(a / b, ' ', a % b); }
  }`,
  inputs: EDGES.flatMap((a) => EDGES.map((b) => `${a} ${b}`)),
};

/** Each kind of read after each other, and on past the end of input. */
export const MIXED_READS = {
  source: `fn main() {
    print(read_int(), '|', peek_char() as int, '|', read_line(), '|', read_char() as int, '|');
    for c in read_line() { print(c); }
    print('|', read_word(), '|', eof(), read_char() as int, read_line());
  }`,
  inputs: [
    "1",
    "-2\r\n",
    "+3\rx\r\r\ny\rz\r",
    " \t\n4 a b\n\nc\r\nd e",
    "5x\0y\nz",
    "6\n\r",
    "7\n\n\r\n\r\n",
  ],
};
