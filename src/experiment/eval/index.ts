/** The public face of `esoc eval`. The work, and the HTTP client, load on first use. */
import type { EvalOutcome } from "./names.ts";
import type { EvalSettings } from "./settings.ts";

export type EvalEvent =
  | { type: "start"; file: string; total: number; resumed: number }
  | { type: "request"; id: string; attempt: number; role: "planner" | "coder" | "critic" }
  | { type: "retry"; id: string; message: string; seconds: number }
  | { type: "traffic"; id: string; direction: "request" | "reply"; text: string }
  | { type: "problem"; id: string; outcome: EvalOutcome; attempts: number; error?: string }
  | { type: "notice"; message: string };

export interface EvalOptions extends EvalSettings {
  readonly onEvent?: (event: EvalEvent) => void;
}

/** It covers the problems that were asked for, those of earlier runs too. */
export interface EvalSummary {
  readonly file: string;
  readonly total: number;
  /** How many an earlier run had graded. */
  readonly resumed: number;
  /** Less than `total` if the service failed on some. Another run tries those again. */
  readonly graded: number;
  readonly solved: number;
  readonly tokens: { readonly prompt: number; readonly completion: number };
  /** In dollars, if the service reports it or there is a `price`. */
  readonly cost?: number;
  readonly problems: readonly { id: string; outcome: EvalOutcome; attempts: number }[];
}

/** Asks a model for programs and grades them. Throws `UsageError`, also if the service cannot be used. */
export async function evaluateModel(options: EvalOptions): Promise<EvalSummary> {
  return (await import("./run.ts")).runEval(options);
}
