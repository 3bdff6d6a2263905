/** What `esoc eval` writes: the rows of `esolang-run`, with more fields. docs/eval.md describes them. */
import { z } from "zod";
import { DIALECTS, LANGUAGES } from "../../../runtime/types.ts";
import { conform, versionOf } from "../../support/files/stored.ts";
import { tokensSchema, usageSchema } from "../usage.ts";
import { EVAL_OUTCOMES, REGIMES } from "./names.ts";

export const EVAL_FORMAT = "esoc-eval";
export const EVAL_VERSION = 1;

const count = z.int().nonnegative();
const callSchema = usageSchema.extend({ finish_reason: z.string(), tokens: tokensSchema });
/** The model would not take the temperature of the settings, and so got none. */
const refusal = { temperature_refused: z.literal(true).optional() };

export const replySchema = callSchema.extend({ text: z.string(), ...refusal });

export const originalTestSchema = z.object({
  input: z.string(),
  expected_output: z.string(),
  actual_output: z.string(),
  error_type: z.enum(["ok", "compile_error", "runtime_error", "timeout_error", "internal_error"]),
  stderr: z.string(),
});
const testSchema = originalTestSchema.extend({ passed: z.boolean(), steps: z.number() });

const attemptSchema = z.object({
  attempt_index: count,
  plan: z.string().optional(),
  code: z.string(),
  tests: z.array(testSchema),
  critic_feedback: z.string().optional(),
  outcome: z.enum(EVAL_OUTCOMES).exclude(["service_error"]),
  compiled_bytes: count.optional(),
  fixes: count.optional(),
  diagnostics: z.string().optional(),
  reply: z.string(),
  calls: z.array(callSchema.extend({ role: z.enum(["planner", "coder", "critic"]) })),
});

/** All that can change a grade. The rows of one file agree on it. */
const setupSchema = z.object({
  regime: z.enum(REGIMES),
  model: z.string(),
  language: z.enum(LANGUAGES),
  dialect: z.enum(DIALECTS),
  dataset: z.object({ source: z.string(), statements: z.string(), sha256: z.string() }),
  settings: z.object({
    model_id: z.string(),
    max_attempts: count,
    max_tokens: count,
    temperature: z.number().optional(),
    reasoning_effort: z.string().optional(),
    timeout: z.number().positive(),
    max_steps: count.optional(),
    compile_timeout: z.number().positive().optional(),
    prompts: z.literal("short").optional(),
    fix: z.literal("on").optional(),
  }),
});

const rowSchema = setupSchema.extend({
  format: z.literal(EVAL_FORMAT),
  version: z.literal(EVAL_VERSION),
  esoc: z.string(),
  timestamp: z.string(),
  problem_id: z.string(),
  difficulty: z.string(),
  solved: z.boolean(),
  outcome: z.enum(EVAL_OUTCOMES),
  attempts: count,
  tokens: tokensSchema,
  cost: usageSchema.shape.cost,
  ...refusal,
  error: z.string().optional(),
  per_attempt: z.array(attemptSchema),
});

export type Reply = z.infer<typeof replySchema>;
export type TestRecord = z.infer<typeof testSchema>;
export type Attempt = z.infer<typeof attemptSchema>;
export type Role = Attempt["calls"][number]["role"];
export type Setup = z.infer<typeof setupSchema>;
export type EvalRow = z.infer<typeof rowSchema>;

/** Whether a parsed line claims to be of this format, in any version. */
export function isEvalRow(value: unknown): boolean {
  return (value as { format?: unknown } | null)?.format === EVAL_FORMAT;
}

/** `place` is the file and line, for messages. Throws `UsageError`. */
export function parseEvalRow(value: unknown, place: string): EvalRow {
  versionOf(value, place, EVAL_VERSION);
  return conform(value, rowSchema, place);
}
