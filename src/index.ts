/** The public API under Node: all that runs in a browser, and what needs files or processes. */

export * from "./api/index.ts";
export {
  type AblateOptions,
  type AblationReport,
  ablate,
} from "./experiment/ablate/index.ts";
export { type CasesFile, type CasesOptions, generateCases } from "./experiment/cases/index.ts";
export {
  type EvalEvent,
  type EvalOptions,
  type EvalSummary,
  evaluateModel,
} from "./experiment/eval/index.ts";
export {
  type ExportOptions,
  exportHarbor,
  exportInspect,
  type HarborOptions,
} from "./experiment/export/index.ts";
export {
  exportHarness,
  HarnessClient,
  type HarnessOptions,
  initHarness,
  serveHarness,
} from "./experiment/harness/index.ts";
export { languageCard } from "./experiment/kit/cards/index.ts";
export { type KitManifest, writeKit } from "./experiment/kit/index.ts";
export type { KitOptions } from "./experiment/kit/settings.ts";
export { type Report, type ReportOptions, renderReport, report } from "./experiment/report/index.ts";
export { readDataset } from "./tools/files/dataset.ts";
export { readSource } from "./tools/files/source.ts";
export { type Finding, type FuzzOptions, type FuzzReport, fuzz, replayFindings } from "./tools/fuzz/index.ts";
export { type Suited, suitInterpreter } from "./tools/fuzz/suit/index.ts";
export { type Playground, type PlaygroundOptions, servePlayground } from "./tools/playground/server.ts";
export { writePlayground } from "./tools/playground/site.ts";
export { type ProgramResult, type TestOptions, type TestReport, test } from "./tools/testing/test.ts";
