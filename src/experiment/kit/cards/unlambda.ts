import { bullets, type Cards, table } from "./card.ts";

export const unlambda: Cards = (dialect) => {
  if (dialect === "esolang-agentic") return undefined;
  const full = dialect === "standard";
  return {
    sample: "`````@i`?ai.b.bi",
    text: `A program is one expression, and every value is a function of one argument. \`\` \`FX \`\` applies F to X: it evaluates F, then X, and then makes the call. There are no variables, numbers or lambdas. White space is ignored, and \`#\` starts a comment.

${table(
  ["Function", "Applied to X, it"],
  [
    ["i", "Gives X"],
    ["k", "Gives a function that ignores its argument and gives X"],
    ["s", "Waits for Y and Z too, and then evaluates ``` ``XZ`YZ ```"],
    ["v", "Gives `v`"],
    [".x", "Prints the character x, which may be any at all, and gives X"],
    ["r", "Prints a line feed, and gives X"],
    full && ["d", "Does not evaluate X, but gives a promise, which evaluates X when it is applied"],
    full && ["c", "Applies X to the current continuation"],
    full && ["e", "Ends the program"],
    [
      "@",
      "Reads a character, which becomes the current one. Applies X to `i`, or to `v` at the end of input",
    ],
    ["?x", "Applies X to `i` if the current character is x, and otherwise to `v`"],
    [
      "|",
      full
        ? "Applies X to the `.x` that prints the current character, or to `v` if there is none"
        : "Prints the current character at once and applies X to `i`, or applies X to `v` if there is none",
    ],
  ],
)}

${
  full
    ? bullets("This is Unlambda 2. A character is a byte.")
    : bullets(
        "There is no `c`, `d` or `e`.",
        "Comments are removed first, so `.#` and `?#` cannot be written.",
        "Evaluation may nest only about 1,000 deep. A loop that reads characters passes that after about 64.",
      )
}`,
  };
};
