import type { BrainfuckMachine } from "./brainfuck-machine.ts";

export const LANGUAGES = ["brainfuck", "befunge98", "whitespace", "shakespeare", "unlambda"] as const;
export type Language = (typeof LANGUAGES)[number];

/** The dialects that are families of interpreters, with one for nearly every language. */
export const DIALECTS = ["standard", "esolang-bench", "esolang-agentic"] as const;
export type Family = (typeof DIALECTS)[number];

export const ALL_DIALECTS = [...DIALECTS, "befunge93", "spl2c"] as const;
export type Dialect = (typeof ALL_DIALECTS)[number];

/** The language of each dialect that has only one. */
export const SOLE_LANGUAGES: Readonly<Partial<Record<Dialect, Language>>> = {
  befunge93: "befunge98",
  spl2c: "shakespeare",
};

export type Verdict = "ok" | "compile_error" | "runtime_error" | "timeout_error" | "internal_error";

export interface Limits {
  /** Defaults to the dialect's own cap, if it has one. `Infinity` lifts that cap. */
  steps?: number;
  seconds?: number;
  memoryBytes?: number;
  outputBytes?: number;
}

/** All of the input, or a function that blocks for the next piece and gives an empty one at the end. */
export type Input = string | Uint8Array | (() => Uint8Array);

export interface RunOptions extends BrainfuckMachine {
  dialect?: Dialect;
  input?: Input;
  /** Receives output as it is made, and before each wait for input. The result then holds none. */
  onOutput?: (bytes: Uint8Array) => void;
  limits?: Limits;
  /** Stop with a runtime error at anything on which outside interpreters of the dialect differ. */
  strict?: boolean;
  /** Run one instruction at a time, with no folding or compiling: the oracle for the fast paths. */
  plain?: boolean;
  /** Count steps by the byte offset of each instruction, into `RunResult.profile`. */
  profile?: boolean;
}

export interface RunError {
  message: string;
  /** The limit that stopped the run, if one did. */
  limit?: keyof Limits;
  /** A byte offset from 0, and a line and column from 1, where the error has a place. */
  offset?: number;
  line?: number;
  column?: number;
}

export interface RunResult {
  verdict: Verdict;
  output: Uint8Array;
  steps: number;
  /** The status that the program asked for, as with Befunge's `q`; otherwise 0. */
  exitCode: number;
  error?: RunError;
  profile?: Float64Array;
}
