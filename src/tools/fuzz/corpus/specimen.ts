import { bytesOf } from "../../../support/compare.ts";
import { checked } from "../tree/check.ts";
import { evaluateTree, type Node } from "../tree/evaluate.ts";
import { rehearsalOf } from "./rehearse.ts";
import { Syntax } from "./syntax.ts";

export interface Run {
  readonly input: Uint8Array;
  /** On the reference evaluator. */
  readonly steps: number;
}

export const MOST_STEPS = 3_000_000;
const MOST_GUESSED_STEPS = 20_000;
const MOST_FOLLOWED_STEPS = 300_000;
const GUESSES_KEPT = 4;

/** For a program that comes with no case: the kinds of input that small programs take. */
// biome-ignore format: a table
const GUESSES = [
  "7", "153", "12 18", "-17 5", "3 10 7", "4\n3 1 4 1", "5\n2 -7 9 9 0\n9", "2 2\n1 2\n3 4\n5 6\n7 8",
  "3 1 4 1 5 9 2 6\n2 7 1 8", "racecar", "Hello big World", "aaabccdd\nabc", "kitten\nsitting", "1011",
  "(()[{}])(", "3+4*(2-1)", "3 4 + 2 *", "MCMXIV", "3\npear\nfig\napple", "a,b,,c", "",
];

/** A program of the corpus. */
export class Specimen {
  private known: readonly Run[] | undefined;
  private parsed: Syntax | undefined;

  constructor(
    readonly name: string,
    readonly text: string,
    private readonly inputs: readonly Uint8Array[],
  ) {}

  get syntax(): Syntax | undefined {
    this.parsed ??= Syntax.of(this.text);
    return this.parsed;
  }

  /** Those of its cases that end. With none, the guesses that take it furthest. */
  get runs(): readonly Run[] {
    try {
      this.known ??= this.ending();
    } catch {
      // The compiler has failed on it, which a trial will report.
      this.known = [{ input: this.inputs[0] ?? bytesOf(""), steps: 0 }];
    }
    return this.known;
  }

  private ending(): Run[] {
    const rehearse = rehearsalOf(this.text);
    if (typeof rehearse === "string") throw new Error(rehearse);
    const tried = (inputs: readonly Uint8Array[], steps: number) =>
      inputs
        .map((input) => ({ input, ...rehearse(input, steps) }))
        .filter(({ ending }) => ending !== "limit");
    const own = tried(this.inputs, MOST_STEPS);
    if (own.length > 0) return own;
    const guessed = tried(GUESSES.map(bytesOf), MOST_GUESSED_STEPS);
    if (guessed.length === 0) return tried([bytesOf("")], MOST_STEPS);
    const scored = guessed.map((run) => ({
      ...run,
      score: run.ending === "ok" ? (offsetsReached(this.text, run.input)?.size ?? run.steps) : 0,
    }));
    return scored.sort((a, b) => b.score - a.score).slice(0, GUESSES_KEPT);
  }
}

/** Where each node that runs begins. Gives nothing if the run cannot be followed to its end. */
export function offsetsReached(text: string, input: Uint8Array): Set<number> | undefined {
  const program = checked(text);
  if (!program) return undefined;
  const offsets = new Set<number>();
  const enter = ({ span }: Node): void => void (span.file.isLibrary || offsets.add(span.start));
  const observer = { enter, leave() {}, read() {}, write() {} };
  const { ending } = evaluateTree(program, input, MOST_FOLLOWED_STEPS, observer);
  return ending === "limit" || ending === "unknown" ? undefined : offsets;
}
