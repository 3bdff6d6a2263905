import type { Family } from "../../../../runtime/types.ts";
import { bullets, type Cards, table } from "./card.ts";

const TORUS = [
  "The grid is the smallest rectangle round the source, padded with spaces. Leaving one edge enters at the opposite one.",
  "`p` stores its value modulo 256. The coordinates of `p` and `g` wrap round the grid.",
  "Stack values have any size. Popping an empty stack, dividing by zero and an unknown instruction are errors.",
  "`/` rounds toward zero, and is inexact above 2^53. `%` takes the divisor's sign: -7 % 2 is 1.",
];

const FACTS: Readonly<Record<Family, readonly string[]>> = {
  standard: [
    "This is Funge-98, with no files and no fingerprints. An unknown instruction reverses the direction.",
    "The grid has no bounds, and unwritten cells hold 32. A pointer that leaves the code comes back in from the other side.",
    "Cells and stack values are signed words of at least 32 bits. Popping an empty stack gives 0.",
    "`/` rounds toward zero, and `%` takes the dividend's sign: -7 % 2 is -1. Dividing by zero gives 0.",
    "`.` prints a space after the number.",
    "At the end of input, `~` and `&` push nothing and reverse the direction. `&` ignores a minus sign.",
    "In a string, a run of spaces pushes only one.",
  ],
  "esolang-bench": [
    ...TORUS,
    "`.` prints no space after the number.",
    "At the end of input, `~` and `&` push 0. `&` reads a sign.",
    "A run stops after 200,000 steps. Each cell that is passed is a step, even a space.",
  ],
  "esolang-agentic": [
    ...TORUS,
    "`:` on an empty stack pushes 0.",
    "`.` prints a space after the number.",
    "At the end of input, `~` pushes -1 and `&` is an error. `&` reads a sign.",
    "A run stops after 10,000,000 steps. Each cell that is passed is a step, even a space.",
  ],
};

export const befunge98: Cards = (dialect) => {
  const rich = dialect !== "esolang-bench";
  return {
    sample: "~1+:v\n @,,<",
    text: `A program is a grid of instructions. A pointer starts at the top left corner, (0, 0), moving right, and carries out each cell that it meets. Values live on one stack. Below, *b* is popped first and *a* second.

${table(
  ["Instruction", "Effect"],
  [
    ["0-9", "Push that number"],
    rich && ["a-f", "Push 10 to 15"],
    ["+ - * / %", "Push *a* + *b*, and so on"],
    ["`", "Push 1 if *a* > *b*, else 0"],
    ["!", "Pop; push 1 if it was 0, else 0"],
    [": \\ $", "Copy the top; swap the top two; drop the top"],
    rich && ["n", "Empty the stack"],
    ["> < ^ v", "Head right, left, up or down"],
    ["?", "Head in a random direction"],
    ["_", "Pop; head right if it was 0, else left"],
    ["|", "Pop; head down if it was 0, else up"],
    ["#", "Skip the next cell"],
    rich && ["[ ] r", "Turn left; turn right; reverse"],
    rich && ["x", "Move by (*a*, *b*) from now on"],
    rich && ["j", "Pop; skip that many cells"],
    rich && [";", "Skip all up to the next `;`"],
    ["k", rich ? "Pop; repeat the next instruction" : "Pop; move that many cells forward"],
    dialect === "standard" && ["w", "Turn left if *a* < *b*, right if *a* > *b*"],
    dialect === "standard" && [
      "{ } u y t z",
      "As in Funge-98: the stack of stacks, system facts, threads, and no operation",
    ],
    ['"', 'Push the code of each cell up to the next `"`'],
    ["'", "Push the code of the next cell, and skip it"],
    rich && ["s", "Pop into the next cell, and skip it"],
    ["g", "Push the cell at column *a*, row *b*"],
    ["p", "Pop *b*, *a* and then a value; store it at column *a*, row *b*"],
    [", .", "Pop and print as a character; as a decimal number"],
    ["~ &", "Read and push a character; a decimal number"],
    ["@", "End"],
    rich && ["q", dialect === "standard" ? "End, with a popped exit status" : "End"],
  ],
)}

${bullets(...FACTS[dialect])}`,
  };
};
