import type { BrainfuckMachine } from "../../../../runtime/brainfuck-machine.ts";
import type { Dialect } from "../../../../runtime/types.ts";

/** Stands for a run that ends in an error, hangs or prints nothing. */
export const FAILS = "(fails)";

/** What each output means. An output is written a byte to a character, with no white space at its end. */
export type Answers = Readonly<Record<string, string>>;

/** One question put to an interpreter. It uses as little else of the language as it can. */
export interface Probe {
  readonly topic: string;
  readonly program: string;
  readonly input?: string;
  /** The answers that the language allows. */
  readonly allowed: Answers;
  /** The wrong answers that can be named. With none, the language leaves the matter open: any answer will do. */
  readonly wrong?: Answers;
  /** The generator's features that lean on the dialect's answer. They are left out if it is not given. */
  readonly features?: readonly string[];
  /** Whether compiled Eso leans on the dialect's answer. By default it does only where the answer is not a choice. */
  readonly compiled?: boolean;
  /** An answer that serves all generated programs as well as the dialect's own. */
  readonly harmless?: string;
  /** The choices of the Brainfuck machine that answers stand for. Eso can be built to suit each. */
  readonly machines?: Readonly<Record<string, BrainfuckMachine>>;
  /** A feature that the probe itself needs. */
  readonly needs?: string;
}

export interface Questionnaire {
  /** The plainest program that prints `A`. */
  greeting(dialect: Dialect): string;
  probes(dialect: Dialect): readonly Probe[];
}
