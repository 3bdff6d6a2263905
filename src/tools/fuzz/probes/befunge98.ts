import type { Dialect } from "../../../../runtime/types.ts";
import { FAILS, type Probe, type Questionnaire } from "./probe.ts";

/** Prints a value from 0 to 9 without `.`, which is itself in question. */
const DIGIT = '"0"+,';

const PROBES: readonly Probe[] = [
  {
    topic: "number output",
    program: "1.2.@",
    allowed: { "1 2": "`.` adds a space" },
    wrong: { 12: "`.` adds no space", "1\n2": "`.` adds a line feed" },
    features: ["."],
  },
  {
    topic: "stack cells",
    program: `88*4*:*:*:!${DIGIT}:*!${DIGIT}@`,
    allowed: { 11: "32 bits", "01": "64 bits", "00": "over 64 bits" },
    features: ["value beyond 32 bits"],
  },
  {
    topic: "cell width",
    program: `"d"3*00p00g"d"/${DIGIT}@`,
    allowed: { 3: "`p` stores a whole value" },
    wrong: { 0: "`p` stores only a byte", [FAILS]: "`p` refuses a value beyond a byte" },
    features: ["wide cell", "stored value wraps"],
  },
  {
    topic: "empty stack",
    program: `${DIGIT}@`,
    allowed: { 0: "gives 0" },
    wrong: { [FAILS]: "is an error" },
    features: ["empty stack"],
  },
  {
    topic: "`a` to `f`",
    program: '0a"7"+,@',
    allowed: { A: "push 10 to 15" },
    wrong: { 7: "do nothing, as in Befunge-93", [FAILS]: "are unknown, as in Befunge-93" },
    features: ["a-f"],
  },
  {
    topic: "playfield",
    program: `"A"v\n@  >${" ".repeat(80)},@`,
    allowed: { A: "is as wide as the program" },
    wrong: { [FAILS]: "has 80 columns, as in Befunge-93" },
    features: ["over 80 columns"],
  },
  {
    topic: "spaces in a string",
    program: `0"  "$!${DIGIT}@`,
    allowed: { 1: "a run is one space" },
    wrong: { 0: "each counts, as in Befunge-93" },
    features: ["spaces in a string"],
  },
  {
    topic: "negative cell",
    program: `01-00p00g0\`${DIGIT}@`,
    allowed: { 0: "keeps its sign", 1: "comes back as a byte from 0 to 255" },
    features: ["stored value wraps", "wide cell"],
  },
  {
    topic: "end of input",
    program: `#v~1+${DIGIT}@\n >"R",@`,
    allowed: { R: "`~` reflects" },
    wrong: { 0: "`~` gives -1", 1: "`~` gives 0", [FAILS]: "`~` is an error" },
    features: ["end of input"],
  },
  {
    topic: "division",
    program: `07-2/5+${DIGIT}@`,
    allowed: { 2: "rounds toward zero", 1: "rounds down" },
    features: ["negative quotient"],
    compiled: true,
  },
  {
    topic: "remainder",
    program: `07-2%1+${DIGIT}@`,
    allowed: { 0: "has the dividend's sign", 2: "has the divisor's sign" },
    features: ["negative remainder"],
  },
  {
    topic: "number input",
    program: `&5+${DIGIT}@`,
    input: "-3\n",
    allowed: { 8: "`&` drops a minus sign", 2: "`&` keeps a minus sign" },
  },
];

/** What Befunge-93 leaves open, with whether compiled Eso leans on the answer of `bef`. */
const OPEN_IN_93: Readonly<Record<string, boolean>> = {
  "cell width": false,
  "`a` to `f`": false,
  playfield: false,
  "negative cell": true,
  "end of input": true,
  remainder: true,
};

function in93(probe: Probe): Probe {
  const { topic, allowed, wrong } = probe;
  if (!(topic in OPEN_IN_93)) return probe;
  return { ...probe, allowed: { ...allowed, ...wrong }, wrong: undefined, compiled: OPEN_IN_93[topic] };
}

export const befunge98Questions: Questionnaire = {
  greeting: () => '"A",@',
  probes: (dialect: Dialect) => (dialect === "befunge93" ? PROBES.map(in93) : PROBES),
};
