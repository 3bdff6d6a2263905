import type { Family } from "../types.ts";

/** Where the dialects differ, but for their opcodes. */
export interface Rules {
  /** Whether a syntax error waits until the run reaches it. Many programs have junk after `end`. */
  readonly lazySyntax: boolean;
  readonly repeatedLabel: "first" | "last" | "error";
  readonly missingLabel: "on load" | "on jump";
  readonly labelsAreSteps: boolean;
  readonly needsEnd: boolean;
  /** `lenient` drops what there is. `wiping` wants its count in range, and takes 0 to mean all. */
  readonly slide: "lenient" | "wiping";
  readonly unsetCell: "zero" | "error";
  readonly signlessNumber: "zero" | "error";
  /** `python` divides as floats and truncates, and fails on numbers of over 4,300 digits. */
  readonly numbers: "haskell" | "python";
  readonly printCharacter: "byte or UTF-8" | "low byte";
  readonly characterAtEnd: "store" | "push";
  /** A sign with no digit after it is either kept for the next read, or lost with the byte after it. */
  readonly readNumber: "line" | "token, losing a failure" | "token, keeping a failure";
}

export const RULES: Readonly<Record<Family, Rules>> = {
  standard: {
    lazySyntax: true,
    repeatedLabel: "first",
    missingLabel: "on jump",
    labelsAreSteps: false,
    needsEnd: true,
    slide: "lenient",
    unsetCell: "zero",
    signlessNumber: "zero",
    numbers: "haskell",
    printCharacter: "byte or UTF-8",
    characterAtEnd: "store",
    readNumber: "line",
  },
  "esolang-bench": {
    lazySyntax: false,
    repeatedLabel: "last",
    missingLabel: "on load",
    labelsAreSteps: true,
    needsEnd: false,
    slide: "wiping",
    unsetCell: "error",
    signlessNumber: "error",
    numbers: "python",
    printCharacter: "low byte",
    characterAtEnd: "push",
    readNumber: "token, losing a failure",
  },
  "esolang-agentic": {
    lazySyntax: false,
    repeatedLabel: "error",
    missingLabel: "on jump",
    labelsAreSteps: true,
    needsEnd: false,
    slide: "wiping",
    unsetCell: "zero",
    signlessNumber: "error",
    numbers: "python",
    printCharacter: "low byte",
    characterAtEnd: "store",
    readNumber: "token, keeping a failure",
  },
};
