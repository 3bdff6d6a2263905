import { COLUMNS } from "../../runtime/befunge98/playfield.ts";

/** What emitted code may count on. */
export interface Abilities {
  /** The instructions that push 0, 1, 2 and so on. */
  readonly digits: string;
  /** Space is unbounded, cells hold words, and spaces take no steps. Otherwise it is a torus of bytes. */
  readonly unbounded: boolean;
  /** With `j` and `;`, code can stand in one line. Bytecode is run by an interpreter that the program carries. */
  readonly layout: "line" | "grid" | "bytecode";
  /** The most columns, where there is a limit. */
  readonly width?: number;
  /** It has `'`. */
  readonly quotesOne: boolean;
  /** A return may pick its target from a table. Otherwise it tests for each in turn. */
  readonly tables: boolean;
  /** Values on the stack may pass 32 bits. */
  readonly wideStack: boolean;
  /** `%` has the sign of its left side. */
  readonly signedRemainder: boolean;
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

const LATER = { quotesOne: true, tables: true, wideStack: false, signedRemainder: false };
const HARNESS = { ...LATER, wideStack: true };

export const DRAWN_93: Abilities = {
  digits: "0123456789",
  unbounded: false,
  layout: "grid",
  width: COLUMNS,
  quotesOne: false,
  tables: false,
  wideStack: false,
  signedRemainder: true,
  afterNumber: " ",
  // `~` gives a signed byte, and -1 at the end. This is (byte + 256) % 255 below 0, which takes -1 to 0.
  readByte: '~:0\\`88*4**+"U"3*%',
  fail: "@",
  readsNumbers: true,
};

export const BYTECODE: Abilities = {
  ...DRAWN_93,
  layout: "bytecode",
  quotesOne: true,
  readByte: "~:0\\`'@4**+'U3*%",
};

export const ABILITIES: Readonly<Record<string, Abilities>> = {
  befunge93: DRAWN_93,
  standard: {
    digits: "0123456789abcdef",
    unbounded: true,
    layout: "line",
    ...LATER,
    extraRepeats: 1,
    afterNumber: " ",
    readByte: READ_OR_ZERO,
    fail: "1q",
    readsNumbers: false,
  },
  "esolang-bench": {
    digits: "0123456789",
    unbounded: false,
    layout: "grid",
    ...HARNESS,
    afterNumber: "",
    readByte: "~",
    fail: "@",
    readsNumbers: true,
  },
  "esolang-agentic": {
    digits: "0123456789abcdef",
    unbounded: false,
    layout: "line",
    ...HARNESS,
    extraRepeats: 0,
    afterNumber: " ",
    readByte: "~:0`*",
    fail: "1q",
    readsNumbers: false,
  },
};
