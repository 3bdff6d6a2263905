export const REGIMES = [
  "zero_shot",
  "few_shot",
  "self_scaffolding",
  "textual_self_scaffolding",
  "react",
  "eso",
] as const;
export type Regime = (typeof REGIMES)[number];

export const TIERS = ["easy", "medium", "hard", "extra_hard"] as const;

export function tierOf({ difficulty }: { readonly difficulty?: string | null }): string {
  return difficulty?.trim().toLowerCase().replace(/[ -]+/g, "_") || "unknown";
}

/** Why a program failed a test. */
export const PROGRAM_FAULTS = [
  "wrong_output",
  "compile_error",
  "runtime_error",
  "timeout_error",
  "internal_error",
] as const;
export type ProgramFault = (typeof PROGRAM_FAULTS)[number];

/** Why a reply held no program to run. */
export const REPLY_FAULTS = ["empty_reply", "truncated", "refused"] as const;
export type ReplyFault = (typeof REPLY_FAULTS)[number];

export const EVAL_OUTCOMES = ["solved", ...PROGRAM_FAULTS, ...REPLY_FAULTS, "service_error"] as const;
export type EvalOutcome = (typeof EVAL_OUTCOMES)[number];
