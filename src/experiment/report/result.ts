/** One problem's result, in the one shape that all three runners' rows are read into. */
import type { Dialect, Language } from "../../../runtime/types.ts";
import type { Problem } from "../../api/dataset.ts";
import type { TestLimits } from "../eval/grade.ts";
import { EVAL_OUTCOMES } from "../eval/names.ts";
import type { Usage } from "../usage.ts";

export const OUTCOMES = [...EVAL_OUTCOMES, "skipped", "unreached", "pending"] as const;
export type ReportOutcome = (typeof OUTCOMES)[number];

/** A failure of the service, or a run that is still going, says nothing of the model. */
export function isGraded(outcome: ReportOutcome): boolean {
  return outcome !== "service_error" && outcome !== "pending";
}

/** A setting that old results do not hold. */
export const UNRECORDED = "unrecorded";

/** What results must share to be counted together. */
export interface Cell {
  readonly model: string;
  /** A regime, or an ablation's condition. */
  readonly method: string;
  readonly language: Language;
  readonly runner: "esoc eval" | "esolang-run" | "esoc ablate";
  readonly dialect: Dialect;
  readonly dataset: { readonly name: string; readonly sha256?: string };
  /** In words. Only an ablation has it. */
  readonly isolation?: string;
  readonly settings: Readonly<Record<string, string | number | undefined>>;
}

export interface FailedTest {
  readonly input: string;
  readonly expected: string;
  readonly output: string;
  readonly message: string;
}

export interface Result extends Usage {
  readonly cell: Cell;
  /** The file and line. */
  readonly place: string;
  /** The file, with the repeat for an ablation. */
  readonly run: string;
  readonly problem: string;
  readonly tier: string;
  readonly outcome: ReportOutcome;
  /** The outcome as stored, once it has been graded again. */
  readonly before?: ReportOutcome;
  readonly attempts: number;
  /** Of the whole run, for an ablation. */
  readonly runUsage?: Usage;
  readonly generatorSigns?: readonly string[];
  readonly error?: string;
  /** In the order in which they were tried. */
  readonly programs: readonly (string | Uint8Array)[];
  /** Whether the programs are Eso. */
  readonly eso: boolean;
  /** The first test that the last program failed. */
  readonly failed?: FailedTest;
  /** The tests and limits that it was graded with, as far as the row tells. */
  readonly cases?: Problem["cases"];
  readonly limits: TestLimits;
}
