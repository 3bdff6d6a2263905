/** Geometric means of what others' compilers and programs cost, measured in the same way as ours. */
import type { Target } from "../backends/backend.ts";

export interface Peer {
  readonly name: string;
  readonly target: Target;
  readonly problems: "all 80" | "the six";
  readonly bytes: number;
  /** Absent where they were not counted to the end. */
  readonly steps?: number;
  /** How many pass fresh tests, if not all do. */
  readonly passed?: number;
  readonly note: string;
}

/** The best of each target comes first. */
// biome-ignore format: a table
export const PEERS: readonly Peer[] = [
  { name: "A coding agent", target: "brainfuck", problems: "all 80", bytes: 2021, steps: 57_380, passed: 46, note: "acherm/agentic-esolang-bench at 66aa63f. Many hold a number in 8 bits; 46 pass fresh tests" },
  { name: "BF-it", target: "brainfuck", problems: "the six", bytes: 2041, steps: 175_926, note: "At f2d480d. 8-bit integers, no recursion" },
  { name: "brainfix", target: "brainfuck", problems: "the six", bytes: 56_977, steps: 1_849_873, note: "At 6a81c6d. 8-bit integers, no recursion" },
  { name: "ELVM", target: "brainfuck", problems: "the six", bytes: 8_119_553, note: "At 2b315d3, without its libc. Over 2e10 steps" },
  { name: "BefunGen", target: "befunge98", problems: "the six", bytes: 1111, steps: 647, note: "At 6f7d0ab. Needs Befunge-93's end of input" },
  { name: "ELVM", target: "befunge98", problems: "the six", bytes: 11_131, steps: 94_584, note: "Needs unwritten cells to read 0" },
  { name: "HaPyLi", target: "whitespace", problems: "the six", bytes: 1281, steps: 586, note: "At b649345" },
  { name: "ELVM", target: "whitespace", problems: "the six", bytes: 17_746, steps: 22_170, note: "" },
  { name: "ELVM", target: "unlambda", problems: "the six", bytes: 186_223, note: "Steps not counted" },
];
