/** The part of the public API that needs no files, and so runs in a browser. docs/api.md describes it. */
export { TARGETS, type Target } from "../../backends/backend.ts";
export { type Diagnostic, type Edit, renderDiagnostic } from "../../frontend/diagnostic.ts";
export type { FaultKind } from "../../ir/ops.ts";
export { OPTIMIZATION_LEVELS, type OptimizationLevel } from "../../ir/target-traits.ts";
export type { BrainfuckMachine } from "../../runtime/brainfuck-machine.ts";
export {
  ALL_DIALECTS,
  DIALECTS,
  type Dialect,
  type Input,
  LANGUAGES,
  type Language,
  type Limits,
  type RunError,
  type Verdict,
} from "../../runtime/types.ts";
export { sameOutput } from "../support/compare.ts";
export { CompileError, UsageError } from "../support/errors.ts";
export { type Build, type BuildOptions, build, buildIr } from "./build.ts";
export { casesIn, type TestCase } from "./cases.ts";
export { check } from "./check.ts";
export { type Problem, parseDataset } from "./dataset.ts";
export { applyEdits, type Fixed, fix } from "./fix.ts";
export { format } from "./format.ts";
export { type InterpretOptions, type IoOptions, interpret, type Outcome } from "./interpret.ts";
export type { CaseResult } from "./judge.ts";
export { EXTENSIONS } from "./names.ts";
export {
  type Cost,
  type FunctionCost,
  type LineCost,
  type OperationCost,
  type Profile,
  profile,
} from "./profile/index.ts";
export { evaluate, type RunOptions, run } from "./run.ts";
export type { SourceFile, SourceInput } from "./source.ts";
export type { MappedPlace, SourceMap } from "./source-map.ts";
