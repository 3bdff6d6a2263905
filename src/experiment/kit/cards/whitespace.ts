import type { Family } from "../../../../runtime/types.ts";
import { bullets, type Cards, table } from "./card.ts";

const HARNESS = [
  "Division rounds toward zero, and is inexact above 2^53. The remainder takes the divisor's sign.",
  "Sliding by 0 drops everything below the top.",
  "A character is printed modulo 256.",
  "Reading a number skips white space and takes a sign and digits. At the end of input it stores -1.",
  "Heap addresses may be negative. Running off the end of the program ends it.",
];

const FACTS: Readonly<Record<Family, readonly string[]>> = {
  standard: [
    "Division rounds down, and the remainder takes the divisor's sign.",
    "An unset heap cell reads as 0.",
    "At the end of input, reading a character stores -1.",
    "Reading a number takes a whole line, which must hold just that number.",
    "If a label is defined twice, the first wins. A program must stop with `LLL`.",
  ],
  "esolang-bench": [
    "**The five instructions that start with `SL` or `ST` differ from those of other Whitespace interpreters.** Follow the table.",
    ...HARNESS,
    "Reading an unset heap cell is an error.",
    "At the end of input, reading a character stores nothing: it leaves the address on the stack, and pushes -1.",
    "If a label is defined twice, the last wins.",
  ],
  "esolang-agentic": [
    ...HARNESS,
    "An unset heap cell reads as 0.",
    "At the end of input, reading a character stores -1.",
    "Defining a label twice is an error.",
    "A run stops after 10,000,000 steps. Each instruction is a step, even a label.",
  ],
};

export const whitespace: Cards = (dialect) => {
  const [plain, counted] = dialect === "esolang-bench" ? ["ST", "SL"] : ["SL", "ST"];
  return {
    sample: `SSSSL TLTS SSSSL TTT SSSTL TSSS ${plain}S TLSS TLSS LLL`,
    text: `Only three characters count: space, tab and line feed, written here as S, T and L. **A real program holds the characters themselves.** Every other character is a comment, so no stray space or line break may appear. Values are integers of any size, on a stack and in a heap. Below, *b* is popped first and *a* second.

A number is a sign (S for +, T for -), binary digits from the most significant (S for 0, T for 1), and L: -6 is TTTSL. A label is any string of S and T, and then L.

${table(
  ["Instruction", "Effect"],
  [
    ["SS number", "Push the number"],
    [`${plain}S`, "Copy the top"],
    [`${plain}T`, "Swap the top two"],
    [`${plain}L`, "Drop the top"],
    [`${counted}S number`, "Push a copy of the item that far below the top"],
    [
      dialect === "esolang-bench" ? "SLT number" : "STL number",
      "Slide: keep the top, and drop that many items below it",
    ],
    ["TSSS TSST TSSL", "Push *a* + *b*; *a* - *b*; *a* times *b*"],
    ["TSTS TSTT", "Push *a* divided by *b*; the remainder"],
    ["TTS", "Store *b* in the heap at address *a*"],
    ["TTT", "Pop an address, and push what the heap holds there"],
    ["LSS label", "Define the label"],
    ["LST label", "Call"],
    ["LTL", "Return"],
    ["LSL label", "Jump"],
    ["LTS label", "Pop; jump if it was 0"],
    ["LTT label", "Pop; jump if it was negative"],
    ["LLL", "End"],
    ["TLSS TLST", "Pop and print as a character; as a decimal number"],
    ["TLTS TLTT", "Pop an address, and read into the heap there a character; a number"],
  ],
)}

${bullets("Popping an empty stack and dividing by zero are errors.", ...FACTS[dialect])}`,
  };
};
