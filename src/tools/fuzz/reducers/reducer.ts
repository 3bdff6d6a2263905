import type { Case } from "../lanes.ts";
import type { Trial } from "../trial.ts";

/** Most cuts are never tried, so they are lazy. */
export type Cut = () => string;

/** Gives a smaller case, or nothing if the cut leaves no sound one. */
export type Reduction = () => Case | undefined;

/** Shrinks a program by its text, past the point where its generator can. Text is a byte to a character. */
export interface Reducer {
  /** Simpler texts, the greatest cuts first. They need not be programs. */
  cuts(text: string, trial: Trial): Cut[];
  /**
   * The generator's features that a program has, given that it runs to its end and was cut from one that had
   * those in `before`. Gives nothing if it does what no generated program would.
   */
  features(text: string, trial: Trial, before: readonly string[]): readonly string[] | undefined;
}

const SHORT_RUN = 4;

/** Without each half, each quarter and so on, and then without each short run, wherever it starts. */
export function withoutRuns(parts: readonly string[], shortRun: number = SHORT_RUN): Cut[] {
  const cuts: Cut[] = [];
  const cutEach = (run: number, stride: number): void => {
    for (let end = parts.length; end >= run; end -= stride)
      cuts.push(() => parts.toSpliced(end - run, run).join(""));
  };
  for (let run = parts.length >> 1; run > shortRun; run >>= 1) cutEach(run, Math.ceil(run / 2));
  for (let run = shortRun; run > 0; run--) cutEach(run, 1);
  return cuts;
}

const MOST_PAIRED_PARTS = 16;

/** Without any two parts, such as a move and the move back. There are many, so only a short program gets these. */
export function withoutPairs(parts: readonly string[]): Cut[] {
  if (parts.length > MOST_PAIRED_PARTS) return [];
  return parts.flatMap((_, last) =>
    parts.slice(0, last).map((_, first) => () => parts.toSpliced(last, 1).toSpliced(first, 1).join("")),
  );
}
