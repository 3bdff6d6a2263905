/** What passes between a workspace and its grader: `POST /NAME` with JSON, and a bearer token. */
import type { Language, RunResult } from "../../../runtime/types.ts";

export const MAX_PROGRAM_BYTES = 8 * 1024 * 1024;
export const MAX_INPUT_BYTES = 1024 * 1024;

export type ProblemStatus = "solved" | "failed" | "skipped" | "open" | "unreached";

export interface ProblemReport {
  readonly id: string;
  readonly status: ProblemStatus;
  readonly submissions: number;
  readonly submissionsLeft: number;
  readonly localRuns: number;
  /** Absent if there is no cap. */
  readonly localRunsLeft?: number;
}

export interface Statement extends ProblemReport {
  /** From 1. */
  readonly number: number;
  readonly title?: string;
  readonly difficulty?: string;
  readonly description: string;
}

export interface Standing {
  readonly language: Language;
  readonly solved: number;
  readonly total: number;
  /** No problem is open, and none is left. */
  readonly finished: boolean;
}

export interface FetchReply extends Standing {
  /** `null` once the session is finished. */
  readonly problem: Statement | null;
}

export interface ActionReply extends Standing {
  readonly problem: ProblemReport;
}

export interface SubmitReply extends ActionReply {
  readonly passed: number;
  readonly tests: number;
  /** For each test, under the study's protocol. */
  readonly verdicts?: readonly ("pass" | "wrong answer" | "runtime error")[];
}

export interface RunReply extends ActionReply, Omit<RunResult, "profile"> {
  /** The study's protocol shows the output in quotes, with escapes. */
  readonly quoted?: boolean;
}

export interface StatusReply extends Standing {
  /** Those that were reached. */
  readonly problems: readonly ProblemReport[];
}

/** Bytes travel as Base64. */
export interface Calls {
  fetch(request: object): FetchReply;
  status(request: object): StatusReply;
  skip(request: { problem?: string }): ActionReply;
  run(request: { program: string; input: string }): Omit<RunReply, "output"> & { output: string };
  /** Takes local runs that another tool of the kit is about to make: all, or none. */
  count(request: { runs: number }): ActionReply;
  /** A request that repeats a `key` gets the first one's reply, and uses up nothing. */
  submit(request: { problem?: string; program: string; key: string }): SubmitReply;
}

export type RequestOf<Name extends keyof Calls> = Parameters<Calls[Name]>[0];
export type ReplyOf<Name extends keyof Calls> = ReturnType<Calls[Name]>;
