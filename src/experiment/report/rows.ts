/** Reads a row of `esoc eval`, of `esolang-run` or of `esoc ablate` into a `Result`. */
import { z } from "zod";
import { LANGUAGES } from "../../../runtime/types.ts";
import { DEFAULT_SECONDS as HARNESS_SECONDS } from "../../api/judge.ts";
import { sameOutput } from "../../support/compare.ts";
import { conform } from "../../support/files/stored.ts";
import { DEFAULT_SECONDS, faultOf } from "../eval/grade.ts";
import { tierOf } from "../eval/names.ts";
import { type EvalRow, isEvalRow, originalTestSchema, parseEvalRow } from "../eval/results.ts";
import { isResultRow, parseResultRow, programOf, type ResultRow, type RowRules } from "../harness/results.ts";
import { DEFAULT_SUBMISSIONS } from "../harness/study.ts";
import { describeIsolation } from "../isolation.ts";
import { type Cell, type FailedTest, type ReportOutcome, type Result, UNRECORDED } from "./result.ts";

const originalSchema = z.object({
  regime: z.string(),
  tool_profile: z.string().optional(),
  model: z.string(),
  language: z.enum(LANGUAGES),
  problem_id: z.string(),
  difficulty: z.string().nullish(),
  solved: z.boolean(),
  attempts: z.int().nonnegative(),
  per_attempt: z.array(z.object({ code: z.string(), tests: z.array(originalTestSchema) })),
  error: z.string().nullish(),
});
type OriginalRow = z.infer<typeof originalSchema>;
type OriginalTest = z.infer<typeof originalTestSchema>;

/** Whether a parsed line is meant as a result, sound or not. */
export function isResult(value: unknown): boolean {
  return isEvalRow(value) || isResultRow(value) || "problem_id" in Object(value);
}

/** `folderRules` serve an ablation's row that has none of its own. Throws `UsageError`. */
export function resultOf(value: unknown, file: string, place: string, folderRules?: RowRules): Result {
  if (isResultRow(value)) {
    const row = parseResultRow(value, place);
    return { ...fromAblation({ rules: folderRules, ...row }), place, run: `${file} ${row.repeat}` };
  }
  const result = isEvalRow(value)
    ? fromEval(parseEvalRow(value, place))
    : fromOriginal(conform(value, originalSchema, place));
  return { ...result, place, run: file };
}

export function failedTestOf(test: OriginalTest | undefined): FailedTest | undefined {
  return (
    test && {
      input: test.input,
      expected: test.expected_output,
      output: test.actual_output,
      message: test.stderr,
    }
  );
}

type Unplaced = Omit<Result, "place" | "run">;

function attemptsOf(
  row: EvalRow | OriginalRow,
): Pick<Result, "problem" | "tier" | "attempts" | "programs" | "cases" | "error"> {
  const ran = row.per_attempt.filter(({ tests }) => tests.length > 0);
  return {
    problem: row.problem_id,
    tier: tierOf(row),
    attempts: row.attempts,
    programs: ran.map(({ code }) => code).filter((code) => code !== ""),
    cases: ran[0]?.tests.map(({ input, expected_output: output }) => ({ input, output })),
    error: row.error ?? undefined,
  };
}

function fromEval(row: EvalRow): Unplaced {
  const { model, regime: method, language, dialect, outcome, tokens, cost } = row;
  const settings = {
    ...row.settings,
    temperature: row.temperature_refused ? undefined : row.settings.temperature,
  };
  const dataset = { name: row.dataset.source, sha256: row.dataset.sha256 };
  const tests = row.per_attempt.findLast(({ tests }) => tests.length > 0)?.tests;
  return {
    cell: { model, method, language, runner: "esoc eval", dialect, dataset, settings },
    ...attemptsOf(row),
    outcome,
    tokens,
    cost,
    eso: method === "eso",
    failed: failedTestOf(tests?.find(({ passed }) => !passed)),
    limits: {
      seconds: settings.timeout,
      steps: settings.max_steps,
      compileSeconds: settings.compile_timeout,
    },
  };
}

/** The verdict is the original's, with its faults: only `regrade` changes one. */
function fromOriginal(row: OriginalRow): Unplaced {
  const { model, language, solved } = row;
  const method = row.tool_profile ? `${row.regime}:${row.tool_profile}` : row.regime;
  const dataset = { name: "EsoLang-Bench" };
  const last = row.per_attempt.at(-1);
  const failed = last?.tests.find(
    (test) => test.error_type !== "ok" || !sameOutput(test.expected_output, test.actual_output),
  );
  const fault = last?.code === "" ? "empty_reply" : faultOf(failed?.error_type ?? "ok");
  return {
    cell: { model, method, language, runner: "esolang-run", dialect: "esolang-bench", dataset, settings: {} },
    ...attemptsOf(row),
    outcome: solved ? "solved" : last ? fault : crashOf(row.error ?? ""),
    eso: false,
    failed: solved ? undefined : failedTestOf(failed),
    limits: { seconds: DEFAULT_SECONDS },
  };
}

/** The original writes any exception as `error`. A reply with no content makes it strip a `None`. */
function crashOf(error: string): ReportOutcome {
  if (error.startsWith("OpenRouter call failed")) return "service_error";
  return /NoneType.*strip/.test(error) ? "empty_reply" : "internal_error";
}

function fromAblation(row: ResultRow): Unplaced {
  const { agent: model, condition: method, language, dialect, submissions, rules } = row;
  const dataset = { name: row.dataset.source, sha256: row.dataset.sha256 };
  return {
    cell: {
      model,
      method,
      language,
      runner: "esoc ablate",
      dialect,
      dataset,
      isolation: describeIsolation(row.isolation),
      settings: settingsOf(rules),
    },
    runUsage: row.usage,
    generatorSigns: row.generator_signs,
    problem: row.problem_id,
    tier: tierOf(row),
    outcome: outcomeOfAblation(row),
    attempts: submissions.length,
    programs: submissions.map((each) => (each.programBase64 === undefined ? each.program : programOf(each))),
    eso: false,
    limits: { seconds: rules?.test_timeout ?? HARNESS_SECONDS },
  };
}

function settingsOf(rules: RowRules | undefined): Cell["settings"] {
  return {
    protocol: rules?.protocol ?? "esoc",
    submissions: rules?.submissions ?? DEFAULT_SUBMISSIONS,
    max_runs: rules ? (rules.max_runs ?? "none") : UNRECORDED,
    test_timeout: rules?.test_timeout ?? UNRECORDED,
    timeout: rules ? (rules.timeout ?? "none") : UNRECORDED,
    session: rules?.per_problem ? "problem" : "whole",
  };
}

function outcomeOfAblation({ solved, status, ending, submissions }: ResultRow): ReportOutcome {
  if (solved) return "solved";
  if (ending === "running" && (status === "open" || status === "unreached")) return "pending";
  const fault = submissions.at(-1)?.outcomes.find((outcome) => outcome !== "passed");
  return fault ?? (status === "skipped" ? "skipped" : "unreached");
}
