import type { Dialect } from "../../runtime/types.ts";

/** What emitted code may count on. */
export interface Abilities {
  /** The instructions that push 0, 1, 2 and so on. */
  readonly digits: string;
  /** Space is unbounded, cells hold words, and spaces take no steps. Otherwise it is a torus of bytes. */
  readonly unbounded: boolean;
  /** It has `j` and `;`, so its code can stand in one line. */
  readonly skips: boolean;
  /** How many more times than its count `k` runs an instruction, if it repeats at all. */
  readonly extraRepeats?: number;
  /** What `.` prints after the number. */
  readonly afterNumber: string;
  /** Pushes the next byte, or 0 at the end of input. */
  readonly readByte: string;
  /** Ends the program, with the exit status 1 where there is one. */
  readonly fail: string;
  /** `&` reads a sign. */
  readonly readsNumbers: boolean;
}

/** Jumps to the `~`. If that reflects, the pointer turns at the `r`, pushes 0 and hops over the `~`. */
export const READ_OR_ZERO = "3jr0#~";

export const ABILITIES: Readonly<Record<Dialect, Abilities>> = {
  standard: {
    digits: "0123456789abcdef",
    unbounded: true,
    skips: true,
    extraRepeats: 1,
    afterNumber: " ",
    readByte: READ_OR_ZERO,
    fail: "1q",
    readsNumbers: false,
  },
  "esolang-bench": {
    digits: "0123456789",
    unbounded: false,
    skips: false,
    afterNumber: "",
    readByte: "~",
    fail: "@",
    readsNumbers: true,
  },
  "esolang-agentic": {
    digits: "0123456789abcdef",
    unbounded: false,
    skips: true,
    extraRepeats: 0,
    afterNumber: " ",
    readByte: "~:0`*",
    fail: "1q",
    readsNumbers: false,
  },
};
