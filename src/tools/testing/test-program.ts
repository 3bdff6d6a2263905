/** The part of testing one file that keeps a processor busy, and so runs on a worker. */
import type { Target } from "../../../backends/backend.ts";
import type { Diagnostic } from "../../../frontend/diagnostic.ts";
import { obtain } from "../../../ir/obtain.ts";
import { programBytes } from "../../../runtime/program-text.ts";
import { type Build, buildLowered } from "../../api/build.ts";
import type { TestCase } from "../../api/cases.ts";
import { interpret } from "../../api/interpret.ts";
import { type CaseResult, judge, limitsFor } from "../../api/judge.ts";
import { targetOfFile } from "../../api/names.ts";
import { evaluateLowered, type RunOptions, runBuilt } from "../../api/run.ts";
import { lower } from "../../api/source.ts";
import { readBytes } from "../../support/files/read.ts";
import { countRuns } from "../../support/run-meter.ts";
import { readSource } from "../files/source.ts";

export type TestSettings = Omit<RunOptions, "target" | "input" | "onOutput">;

export interface TestRequest {
  readonly file: string;
  readonly target: Target | "evaluator";
  readonly cases: readonly TestCase[];
  readonly settings: TestSettings;
  /** Give the program for each case, for an outside interpreter, and run nothing. */
  readonly buildOnly: boolean;
}

export interface Tested {
  readonly bytes?: number;
  readonly results: CaseResult[];
  readonly programs: Uint8Array[];
  readonly warnings: readonly Diagnostic[];
}

/** Throws `CompileError`. */
export async function testProgram({
  file,
  target,
  cases,
  settings,
  buildOnly,
}: TestRequest): Promise<Tested> {
  const optionsFor = (test: TestCase): RunOptions => ({
    ...settings,
    input: test.input,
    limits: limitsFor(test, settings.limits),
  });
  const results: CaseResult[] = [];
  const programs: Uint8Array[] = [];
  const language = targetOfFile(file) && (target as Target);
  if (language) {
    const program = language === "wasm" ? readBytes(file) : programBytes(readBytes(file));
    countRuns(cases.length);
    for (const test of cases) {
      if (buildOnly) programs.push(program);
      else results.push(judge(test, await interpret(program, { ...optionsFor(test), language })));
    }
    return { bytes: program.length, results, programs, warnings: [] };
  }
  const lowered = await lower(readSource(file));
  countRuns(cases.length);
  if (target === "evaluator") {
    return {
      results: cases.map((test) => judge(test, evaluateLowered(lowered, optionsFor(test)))),
      programs,
      warnings: lowered.warnings,
    };
  }
  const builds = new Map<boolean, Promise<Build>>();
  for (const test of cases) {
    // Only a checked build is sure to stop at an overflow, and an unchecked one at no fault.
    const checked =
      settings.checked === true || (settings.unchecked ? !!test.fault : test.fault === "overflow");
    const built = await obtain(builds, checked, () =>
      buildLowered(lowered, { ...settings, target, checked, unchecked: settings.unchecked && !checked }),
    );
    if (buildOnly) programs.push(built.code);
    else results.push(judge(test, await runBuilt(lowered, built, optionsFor(test))));
  }
  const built = await (builds.get(false) ?? builds.get(true));
  return { bytes: built?.code.length, results, programs, warnings: lowered.warnings };
}
