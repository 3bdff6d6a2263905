import { type FaultKind, faultMessage } from "../../ir/ops.ts";
import type { Limits, Verdict } from "../../runtime/types.ts";
import { bytesOf, sameOutput } from "../support/compare.ts";
import type { TestCase } from "./cases.ts";
import type { Outcome } from "./interpret.ts";

export interface CaseResult {
  readonly passed: boolean;
  readonly input: Uint8Array;
  readonly expected: Uint8Array;
  readonly output: Uint8Array;
  readonly verdict: Verdict;
  /** Absent on an outside interpreter. */
  readonly steps?: number;
  /** Why it failed. */
  readonly message?: string;
  /** The line of the comment that holds the case. */
  readonly line?: number;
}

export type Observed = Pick<
  Outcome,
  "verdict" | "output" | "error" | "fault" | "faultPrinted" | "diagnostic"
> & {
  steps?: number;
};

const SPARE_OUTPUT_BYTES = 1 << 16;
export const DEFAULT_SECONDS = 10;

/** Output far longer than was expected is wrong already, so it is cut off there. */
export function limitsFor(test: TestCase, limits: Limits = {}): Limits {
  const outputBytes = limits.outputBytes ?? 2 * bytesOf(test.output).length + SPARE_OUTPUT_BYTES;
  return { ...limits, seconds: limits.seconds ?? DEFAULT_SECONDS, outputBytes };
}

/** What a build prints when it prints `output` and then meets `fault`. */
export function checkedOutput(output: string | Uint8Array, fault: FaultKind | undefined): Uint8Array {
  return fault ? Uint8Array.from([...bytesOf(output), ...bytesOf(faultMessage(fault))]) : bytesOf(output);
}

/** A fault on the evaluator counts as the message that a build would print for it. */
export function judge(test: TestCase, observed: Observed): CaseResult {
  const { verdict, steps, error, fault, diagnostic } = observed;
  const expected = checkedOutput(test.output, test.fault);
  const foreseen = fault !== undefined && fault === test.fault;
  const output =
    foreseen && !observed.faultPrinted ? checkedOutput(observed.output, fault) : observed.output.slice();
  let message: string | undefined;
  if (verdict !== "ok" && !foreseen) {
    const place =
      diagnostic ?? (error?.line === undefined ? undefined : { ...error, file: "the program's line " });
    const at = place ? ` at ${place.file}${diagnostic ? ":" : ""}${place.line}:${place.column}` : "";
    message = `${verdict.replace("_", " ")}${at}: ${error?.message}`;
  } else if (!sameOutput(expected, output)) {
    message = "wrong output";
  }
  const input = bytesOf(test.input);
  return { passed: message === undefined, input, expected, output, verdict, steps, message, line: test.line };
}
