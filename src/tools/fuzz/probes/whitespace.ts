import type { Dialect } from "../../../../runtime/types.ts";
import { encode, type Mnemonic, takesLabel } from "../../../../runtime/whitespace/instructions.ts";
import { FAILS, type Probe, type Questionnaire } from "./probe.ts";

/** Takes mnemonics with commas between them. A bare number is a `push`. */
function assemble(listing: string, dialect: Dialect): string {
  const instructions = listing.split(", ").map((line) => {
    const [op, argument] = (/^-?\d/.test(line) ? `push ${line}` : line).split(" ") as [Mnemonic, string?];
    return { op, argument: argument === undefined || takesLabel(op) ? argument : BigInt(argument) };
  });
  return instructions.map((instruction) => encode(instruction, dialect)).join("");
}

const SPACE = "32, printc";
const TWO_TO_32 = "65536, 65536, mul";

function probes(dialect: Dialect): Probe[] {
  const program = (listing: string): string => assemble(`${listing}, end`, dialect);
  return [
    {
      topic: "opcodes",
      // If the code of `dup` means `copy`, the `push` after it is taken for its operand.
      program: assemble("7, dup, 0, printi, end", "standard"),
      allowed: { 0: "as in Whitespace 0.3" },
      wrong: { 7: "`dup`, `swap`, `discard` are swapped with `copy`, `slide`" },
      features: ["dup", "swap", "discard", "copy", "slide"],
    },
    {
      topic: "number output",
      program: program("1, printi, 2, printi"),
      allowed: { 12: "the digits alone" },
      wrong: { "1 2": "`printi` adds a space", "1\n2": "`printi` adds a line feed" },
      features: ["printi"],
    },
    {
      topic: "integers",
      program: program(`${TWO_TO_32}, printi, ${SPACE}, ${TWO_TO_32}, ${TWO_TO_32}, mul, printi`),
      allowed: {
        "4294967296 18446744073709551616": "unbounded",
        "4294967296 0": "64 bits",
        "0 0": "32 bits",
      },
      features: ["number beyond 32 bits"],
      needs: "printi",
    },
    {
      topic: "division",
      program: program(`-7, 2, div, 57, add, printc, -7, 2, mod, 49, add, printc`),
      allowed: {
        52: "`div` and `mod` round down",
        60: "`div` and `mod` round toward zero",
        62: "`div` rounds toward zero, and `mod` down",
        50: "`div` rounds down, and `mod` toward zero",
      },
      features: ["rounded negative division"],
    },
    {
      topic: "end of input",
      program: program("0, 5, store, 0, readc, 0, retrieve, 49, add, printc"),
      allowed: { 0: "stores -1", 1: "stores 0", 6: "leaves the cell", [FAILS]: "is an error" },
      features: ["end of input"],
      compiled: true,
    },
    {
      topic: "number input",
      program: program("0, readi, 0, readc, 0, retrieve, 32, add, printc"),
      input: "5\nA",
      allowed: { a: "takes the whole line", "*": "leaves the line feed" },
      features: ["readc after readi"],
    },
    {
      topic: "character output",
      program: program("321, printc"),
      allowed: { "\xc5\x81": "a code point, as UTF-8", A: "the low byte", [FAILS]: "over 255 is an error" },
      features: ["printc beyond a byte"],
    },
    {
      topic: "unset heap cell",
      program: program("9, retrieve, 48, add, printc"),
      allowed: { 0: "gives 0", [FAILS]: "is an error" },
      features: ["unset cell"],
      compiled: dialect === "esolang-agentic",
    },
    {
      topic: "negative address",
      program: program("-1, 65, store, -1, retrieve, printc"),
      allowed: { A: "works", [FAILS]: "is an error, or hangs" },
      features: ["negative address"],
    },
    {
      topic: "`slide 0`",
      program: program("64, 1, slide 0, add, printc"),
      allowed: { A: "does nothing" },
      wrong: { [FAILS]: "drops what is below the top, or is an error" },
      features: ["slide 0"],
      compiled: false,
      needs: "slide",
    },
    {
      topic: "a label twice",
      program: program("jump 1, label 1, 65, printc, label 1, 66, printc"),
      allowed: { AB: "the first wins", B: "the last wins", [FAILS]: "is an error" },
      features: ["repeated label"],
    },
    {
      topic: "no `end`",
      program: assemble("65, printc", dialect),
      allowed: { A: "is fine", [FAILS]: "is an error" },
      features: ["no end"],
      compiled: dialect !== "standard",
    },
  ];
}

export const whitespaceQuestions: Questionnaire = {
  greeting: (dialect) => assemble("65, printc, end", dialect),
  probes,
};
