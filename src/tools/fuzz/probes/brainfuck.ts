import { FAILS, type Probe, type Questionnaire } from "./probe.ts";

const add = (amount: number): string => "+".repeat(amount);
/** Prints from a cell that is 0. */
const print = (character: string): string => `${add(character.charCodeAt(0))}.`;
/** Prints `w` unless the cell is 0, and ends on a cell that is. */
const IF_SET = `[>${print("w")}>]>`;
const CELL_OF_256 = `${add(16)}[>${add(16)}<-]>`;

const PROBES: readonly Probe[] = [
  {
    topic: "cell width",
    program: `${CELL_OF_256}${IF_SET}${CELL_OF_256}[>${add(256)}<-]>${IF_SET}${print(".")}`,
    allowed: { ".": "8 bits", "w.": "16 bits", "ww.": "over 16 bits", [FAILS]: "overflow is an error" },
    features: ["wrap below 0", "wrap above 255", "high input bytes"],
    compiled: true,
    machines: { ".": { cellBits: 8 }, "w.": { cellBits: 16 }, "ww.": { cellBits: 32 } },
  },
  {
    topic: "`-` on 0",
    program: `-${IF_SET}${print(".")}`,
    allowed: { "w.": "wraps or goes negative", ".": "stays at 0", [FAILS]: "is an error" },
    features: ["wrap below 0"],
    compiled: true,
  },
  {
    topic: "end of input",
    program: `${add(5)},${add(49)}.`,
    allowed: { 1: "stores 0", 6: "leaves the cell", 0: "stores -1", [FAILS]: "is an error" },
    features: ["end of input"],
    compiled: true,
    harmless: "6",
    machines: { 1: { eof: 0 }, 6: { eof: "unchanged" }, 0: { eof: -1 } },
  },
  {
    topic: "left of the first cell",
    program: `<${print("A")}`,
    allowed: { A: "there are more cells", [FAILS]: "is an error" },
  },
  {
    topic: "tape",
    program: `${">".repeat(29_999)}${print("A")}`,
    allowed: { A: "30,000 cells or more", [FAILS]: "under 30,000 cells" },
    features: ["far cells"],
    compiled: true,
  },
  {
    topic: "input beyond ASCII",
    program: ",,,.",
    input: "éAB",
    allowed: { A: "a byte at a time", B: "a code point at a time", [FAILS]: "is an error" },
    features: ["high input bytes"],
  },
  {
    topic: "output beyond ASCII",
    program: print("\xe9"),
    allowed: { "\xe9": "a byte", "\xc3\xa9": "a code point, as UTF-8", [FAILS]: "is an error, or dropped" },
    features: ["high output bytes"],
  },
  {
    topic: "output of 0",
    program: `.${print("A")}`,
    allowed: { "\0A": "a NUL byte", A: "nothing", [FAILS]: "ends the output" },
    features: ["NUL output"],
  },
];

export const brainfuckQuestions: Questionnaire = { greeting: () => print("A"), probes: () => PROBES };
