import type { Dialect } from "../types.ts";

export interface Rules {
  /** The builtins of one character. */
  readonly letters: string;
  readonly spaces: string;
  readonly commentEnds: string;
  /** The harness removes comments before it reads `.x` and `?x`, so `x` cannot be `#`. */
  readonly commentsFirst: boolean;
  readonly allowsTrailingText: boolean;
  /** Whether a character is a UTF-8 code point rather than a byte. */
  readonly codePoints: boolean;
  /** Whether `|` prints the current character and passes `i`, rather than passing its printer. */
  readonly pipePrints: boolean;
  /** The harness reports the characters printed as its steps. */
  readonly stepsAreOutput: boolean;
  /** The Python frames left to the harness's recursive parser and evaluator. */
  readonly hostDepth: number;
}

const STANDARD: Rules = {
  letters: "skivdcer@|SKIVDCER",
  spaces: " \t\n\v\f\r",
  commentEnds: "\n\r",
  commentsFirst: false,
  allowsTrailingText: true,
  codePoints: false,
  pipePrints: false,
  stepsAreOutput: false,
  hostDepth: Number.POSITIVE_INFINITY,
};

/** Debian's interpreter refuses capitals, ends a comment only at a line feed, and takes text after the program as input. */
const STRICT: Rules = { ...STANDARD, letters: "skivdcer@|", commentEnds: "\n", allowsTrailingText: false };

const ESOLANG_BENCH: Rules = {
  letters: "skivr@|",
  spaces: " \t\n\r",
  commentEnds: "\n\r",
  commentsFirst: true,
  allowsTrailingText: false,
  codePoints: true,
  pipePrints: true,
  stepsAreOutput: true,
  hostDepth: 994,
};

export function rulesOf(dialect: Dialect, strict: boolean): Rules {
  if (dialect === "esolang-bench") return ESOLANG_BENCH;
  return strict ? STRICT : STANDARD;
}
