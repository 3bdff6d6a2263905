/**
 * What `esoc ablate` and `esoc harness export` write: JSON Lines, with one row for each problem of a run,
 * reached or not.
 */
import { z } from "zod";
import { DIALECTS, LANGUAGES } from "../../../runtime/types.ts";
import { UsageError } from "../../support/errors.ts";
import { conform, versionOf } from "../../support/files/stored.ts";
import { isolationSchema } from "../isolation.ts";
import { PROTOCOLS } from "../kit/settings.ts";
import { usageSchema } from "../usage.ts";

export const RESULTS_FORMAT = "esoc-ablate";
export const RESULTS_VERSION = 1;

/** How a submission did on one test. */
export const TEST_OUTCOMES = [
  "passed",
  "wrong_output",
  "compile_error",
  "runtime_error",
  "timeout_error",
  "internal_error",
] as const;
export type TestOutcome = (typeof TEST_OUTCOMES)[number];

const count = z.int().nonnegative();

const submissionSchema = z.object({
  passed: count,
  total: count,
  outcomes: z.array(z.enum(TEST_OUTCOMES)),
  /** As UTF-8. Where it is not valid UTF-8, `programBase64` has it exactly. */
  program: z.string(),
  programBase64: z.string().optional(),
});

const rulesSchema = z.object({
  protocol: z.enum(PROTOCOLS),
  submissions: count,
  /** Absent if there was no cap. */
  max_runs: count.optional(),
  test_timeout: z.number().positive(),
  /** For an ablation's whole run. */
  timeout: z.number().positive().optional(),
  /** Each problem was a session of its own. */
  per_problem: z.literal(true).optional(),
});

const rowSchema = z.object({
  format: z.literal(RESULTS_FORMAT),
  version: z.literal(RESULTS_VERSION),
  esoc: z.string(),
  /** The name that the user gave the agent. */
  agent: z.string(),
  /** Such as `baseline`, `baseline:Rust` or `library:cells,decimal`. */
  condition: z.string(),
  language: z.enum(LANGUAGES),
  dialect: z.enum(DIALECTS),
  /** From 1. */
  repeat: count,
  /** `statements` is `esoc` for our own, and otherwise says where they came from. */
  dataset: z.object({ source: z.string(), statements: z.string(), sha256: z.string() }),
  /** Rows of esoc 0.1.0 have neither. */
  rules: rulesSchema.optional(),
  isolation: isolationSchema.optional(),
  /** Of the whole run, as the agent reported it. */
  usage: usageSchema.optional(),
  /** Of the whole run, in the `direct` condition. */
  generator_signs: z.array(z.string()).optional(),
  /** How the whole run ended. `failed` is an agent that exited with a status other than 0. */
  ending: z.enum(["finished", "stopped", "failed", "timeout", "running"]),
  /** How long an ablation's agent ran in all, and how often its command was started. */
  seconds: z.number().optional(),
  starts: count.optional(),
  problem_id: z.string(),
  difficulty: z.string().optional(),
  solved: z.boolean(),
  /** `failed` had submissions, `skipped` was left with none, and `open` was the current problem at the end. */
  status: z.enum(["solved", "failed", "skipped", "open", "unreached"]),
  submissions: z.array(submissionSchema),
  /** Submissions past the last that was allowed. */
  refused_submissions: count,
  local_runs: count,
});

export type ResultRow = z.infer<typeof rowSchema>;
export type RowRules = z.infer<typeof rulesSchema>;
export type SubmissionResult = z.infer<typeof submissionSchema>;

/** Whether a parsed line claims to be of this format, in any version. */
export function isResultRow(value: unknown): boolean {
  return (value as { format?: unknown } | null)?.format === RESULTS_FORMAT;
}

/** `place` is the file and line, for messages. Throws `UsageError`. */
export function parseResultRow(value: unknown, place: string): ResultRow {
  if (!isResultRow(value)) throw new UsageError(`${place}: this is not a result of esoc ablate`);
  versionOf(value, place, RESULTS_VERSION);
  return conform(value, rowSchema, place);
}

/** The bytes that were submitted. */
export function programOf({ program, programBase64 }: SubmissionResult): Uint8Array {
  return programBase64 === undefined ? Buffer.from(program) : Buffer.from(programBase64, "base64");
}
