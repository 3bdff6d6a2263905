import { bullets, type Cards, table } from "./card.ts";

export const brainfuck: Cards = (dialect) => ({
  sample: ",+..",
  text: `A program works on a tape of cells, through a pointer that starts at the first cell.

${table(
  ["Command", "Effect"],
  [
    ["> <", "Move the pointer one cell right, or left"],
    ["+ -", "Add 1 to the current cell, or take 1 away"],
    [".", "Print the current cell as a byte"],
    [",", "Read a byte into the current cell"],
    ["[", "If the current cell is 0, go to just after the matching `]`"],
    ["]", "If the current cell is not 0, go back to the matching `[`"],
  ],
)}

${bullets(
  "Every other character is a comment. Brackets must match.",
  "Cells start at 0, hold 0 to 255, and wrap round.",
  "The tape has no end on the right. Moving left of the first cell is an error.",
  "At the end of input, `,` stores 0.",
  dialect === "esolang-agentic" &&
    "A run stops after 10,000,000 steps. A step is one command, and a `]` that jumps back counts the `[` again.",
)}`,
});
