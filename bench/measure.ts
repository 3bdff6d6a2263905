/** Bytes and steps of a program. The benchmarks report them, and the tests hold them down. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { countCommands } from "../runtime/brainfuck/parse.ts";
import { type Build, type BuildOptions, buildLowered } from "../src/api/build.ts";
import { casesIn, type TestCase } from "../src/api/cases.ts";
import type { Problem } from "../src/api/dataset.ts";
import { type CaseResult, judge, limitsFor } from "../src/api/judge.ts";
import { stemOf } from "../src/api/names.ts";
import { runBuilt } from "../src/api/run.ts";
import { type Lowered, lower } from "../src/api/source.ts";
import { packagePath } from "../src/support/files/package.ts";
import { readSource } from "../src/tools/files/source.ts";
import { caseBeside } from "../src/tools/testing/beside.ts";

export interface Example {
  readonly id: string;
  readonly lowered: Lowered;
  readonly ownCases: readonly TestCase[];
  /** The case that lies beside it, or else the dataset's tests; none if there is no dataset. */
  readonly publicCases: readonly TestCase[];
}

export interface Measured {
  readonly id: string;
  readonly code: Uint8Array;
  readonly bytes: number;
  /** Of the costliest public test. */
  readonly steps: number;
  /** Of the costliest of the example's own cases, which need no dataset. */
  readonly ownSteps: number;
  readonly failures: readonly CaseResult[];
}

export const EXAMPLES_FOLDER = packagePath("examples/esolang-bench");
const SECONDS_A_CASE = 60;

export function loadExamples(
  problems: readonly Problem[] = [],
  folder = EXAMPLES_FOLDER,
): Promise<Example[]> {
  const names = readdirSync(folder).filter((name) => name.endsWith(".eso"));
  return Promise.all(
    names.sort().map(async (name) => {
      const id = stemOf(name);
      const source = readSource(join(folder, name));
      const beside = caseBeside(join(folder, name));
      const publicCases = beside ? [beside] : (problems.find((problem) => problem.id === id)?.cases ?? []);
      return { id, lowered: await lower(source), ownCases: casesIn(source), publicCases };
    }),
  );
}

export async function measure(
  example: Example,
  options: BuildOptions & { strict?: boolean; effort?: number },
): Promise<Measured> {
  const { id, lowered, ownCases, publicCases } = example;
  const built = await buildLowered(lowered, options, options.effort);
  const results: CaseResult[] = [];
  for (const test of [...ownCases, ...publicCases]) {
    const limits = limitsFor(test, { seconds: SECONDS_A_CASE });
    results.push(
      judge(test, await runBuilt(lowered, built, { input: test.input, limits, strict: options.strict })),
    );
  }
  const steps = results.map((result) => result.steps ?? 0);
  return {
    id,
    code: built.code,
    bytes: sizeOf(built),
    steps: Math.max(0, ...steps.slice(ownCases.length)),
    ownSteps: Math.max(0, ...steps.slice(0, ownCases.length)),
    failures: results.filter(({ passed }) => !passed),
  };
}

/** Brainfuck is counted in commands, as the peers are. */
export function sizeOf({ target, code }: Build): number {
  return target === "brainfuck" ? countCommands(code) : code.length;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
