// Random programs print on every target what they print on the reference evaluator.
// `SEED=7 RUNS=200 npx vitest run tests/targets/property.test.ts` looks further.
/** @module-tag long */
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileIr } from "../../backends/compile.ts";
import { caseComment } from "../../src/api/cases.ts";
import { contractFor } from "../../src/api/contract.ts";
import { interpret } from "../../src/api/interpret.ts";
import { loadBackend } from "../../src/api/registry.ts";
import { lower } from "../../src/api/source.ts";
import { quote } from "../../src/support/literal.ts";
import { esoCases } from "../../src/tools/fuzz/eso/index.ts";
import { MODES } from "../passes/support.ts";
import { GENEROUS_LIMITS, hasHighBytes, IS_SAMPLED, SETUPS_AT_EVERY_LEVEL } from "../support/targets.ts";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? (IS_SAMPLED ? 1 : 4));
const counts = { drawn: 0, discarded: 0, faulted: 0 };

/** Gives nothing if the two agree, and otherwise the smallest failure found, as a test file. */
async function disagreement(backend, setup, { seed, numRuns, endOnFailure, steps = GENEROUS_LIMITS.steps }) {
  const agrees = fc.asyncProperty(esoCases({ faults: !setup.unchecked }), async ({ source, input }) => {
    const { program } = await lower(source);
    const contract = contractFor(program, {
      ...setup,
      input,
      maxSteps: 100_000,
      onlyUtf8: setup.target === "shakespeare",
    });
    counts.drawn++;
    if (!contract) counts.discarded++;
    else if (contract.fault) counts.faulted++;
    fc.pre(contract !== undefined);
    const highBytes = hasHighBytes(input, contract.expected);
    const { code } = compileIr(program, backend, { ...setup, highBytes, verify: true });
    const limits = { ...GENEROUS_LIMITS, steps, outputBytes: contract.mostBytes + 1000 };
    const outcome = await interpret(code, { ...setup, language: setup.target, input, limits });
    if (outcome.verdict === "ok" && contract.allows(outcome.output)) return;
    const found = `${quote(outcome.output)}, ${outcome.error?.message ?? "ok"}`;
    throw new Error(`gave ${found}\n${caseComment({ input, output: contract.expected })}`);
  });
  const interruptAfterTimeLimit = 40_000 + numRuns * 1000;
  const result = await fc.check(agrees, { seed, numRuns, endOnFailure, interruptAfterTimeLimit });
  if (result.counterexample) return `${result.errorInstance}\n${result.counterexample[0].source}`;
  return result.numRuns < numRuns ? `only ${result.numRuns} programs ran` : undefined;
}

// Each setup has a seed of its own, so that together they see many programs.
const setups = SETUPS_AT_EVERY_LEVEL.flatMap((setup) =>
  Object.entries(MODES).map(([mode, options]) => ({ ...setup, mode, ...options })),
);

describe("random programs agree with the evaluator", () => {
  test.each(setups.map((setup, index) => ({ ...setup, seed: SEED * 1000 + index })))(
    "$target, $dialect, -O $optimize, $mode",
    async ({ seed, ...setup }) => {
      const failure = await disagreement(await loadBackend(setup.target), setup, { seed, numRuns: RUNS });
      if (failure) expect.fail(failure);
    },
    60_000 + RUNS * 2000,
  );

  test("under a fifth of them are discarded, and some meet faults", ({ skip }) => {
    skip(counts.drawn === 0, "no program was drawn");
    console.info(
      `${counts.drawn} programs: ${counts.discarded} discarded, ${counts.faulted} faults compared`,
    );
    expect(counts.discarded).toBeLessThan(counts.drawn / 5);
    expect(counts.faulted).toBeGreaterThan(0);
  });
});

test("the property fails on a back end that takes < for <=", async () => {
  const sound = await loadBackend("whitespace");
  const SWAPPED = { lt: "le", le: "lt", gt: "ge", ge: "gt" };
  const corrupt = (node, seen) => {
    if (typeof node !== "object" || node === null || seen.has(node)) return;
    seen.add(node);
    if (node.kind === "binary") node.op = SWAPPED[node.op] ?? node.op;
    for (const child of Object.values(node)) corrupt(child, seen);
  };
  const emit = (program, options) => {
    const copy = structuredClone(program);
    corrupt(copy, new Set());
    return sound.emit(copy, options);
  };
  const setup = { target: "whitespace", dialect: "standard", optimize: "none", unchecked: true };
  const failure = await disagreement({ ...sound, emit }, setup, {
    seed: 1,
    numRuns: 100,
    endOnFailure: true,
    steps: 10_000_000,
  });
  expect(failure).toMatch(/^Error: gave .*\n\/\/ test: .*fn main/s);
});
