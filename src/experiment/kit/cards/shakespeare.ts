import { BENCH_ADJECTIVES, BENCH_NOUNS } from "../../../../runtime/shakespeare/bench-parser.ts";
import * as words from "../../../../runtime/shakespeare/words.ts";
import { bullets, type Card, type Cards, table } from "./card.ts";

function listed(...lists: (readonly string[])[]): string {
  return lists.flat().join(", ");
}

function valued(values: ReadonlyMap<string, number>): string {
  return [...values].map(([word, value]) => `${word} ${value}`).join(", ");
}

const usual = (capped: boolean): Card => ({
  sample: `The Next Letter.

Romeo, who holds a letter.
Juliet, who gives the orders.

Act I: The only act.
Scene I: The only scene.

[Enter Romeo and Juliet]
Juliet: Open your mind! You are the sum of yourself and a cat.
Speak your mind! Speak your mind!
[Exeunt]`,
  text: `A program is a play: a title that ends in a full stop, a list of characters (\`Name, any description.\`), and then acts (\`Act I: text.\`) that hold scenes (\`Scene I: text.\`). Each character has an integer of any size, which starts at 0, and a stack.

\`[Enter A]\`, \`[Enter A and B]\`, \`[Exit A]\`, \`[Exeunt A and B]\` and \`[Exeunt]\` move characters. A line is \`Name:\` and sentences. The speaker must be on stage, and "you" is the one other character there.

${table(
  ["Sentence", "Effect"],
  [
    ["You are VALUE.", "Sets you. So does `You are as good as VALUE.`"],
    ["Open your heart!", "Prints you in decimal"],
    ["Speak your mind!", "Prints you as a character"],
    ["Open your mind!", "Reads a character into you; -1 at the end of input"],
    [
      "Listen to your heart!",
      "Reads digits into you. A sign, a leading space or the end of input is an error",
    ],
    ["Remember VALUE.", "Pushes onto your stack"],
    ["Recall any words.", "Pops your stack into you. An empty stack is an error"],
    [
      "Is VALUE better than VALUE?",
      "Asks whether the first is greater. Also `worse than` and `as good as`; `Am I` and `Are you` work too. There is no `not`",
    ],
    ["If so, SENTENCE", "Acts if the last answer was yes. Also `If not,`"],
    ["Let us proceed to scene II.", "Jumps to a scene of the same act. Also `return to`"],
  ],
)}

A value is \`nothing\` (0), \`me\`, \`yourself\`, a character's name, a noun phrase, or one of these, where X and Y are values: ${listed(
    Object.values(words.BINARY_OPERATORS).map((operator) => `\`${operator} X and Y\``),
    Object.values(words.UNARY_OPERATORS).map((operator) => `\`${operator} X\``),
  )}. In a noun phrase the noun is 1, or -1 if it is negative, and each adjective doubles it: \`a big big cat\` is 4, and \`a big pig\` is -2.

${bullets(
  "Scenes and acts fall through to the next. A jump that is the first sentence of its own target scene falls through too.",
  "Quotient and remainder round toward zero, and are inexact above 2^53. Keep expressions under 60 deep.",
  capped && "A run stops after 10,000,000 steps.",
  `Nouns worth 1: ${listed(words.POSITIVE_NOUNS, words.NEUTRAL_NOUNS)}.`,
  `Nouns worth -1: ${listed(words.NEGATIVE_NOUNS)}.`,
  `Adjectives for any noun: ${listed(words.NEUTRAL_ADJECTIVES)}.`,
  `Adjectives for nouns worth 1: ${listed(words.POSITIVE_ADJECTIVES)}.`,
  `Adjectives for nouns worth -1: ${listed(words.NEGATIVE_ADJECTIVES)}.`,
  `Characters: ${listed(words.NAMEABLE_CHARACTERS)}.`,
)}`,
});

const bench: Card = {
  sample: `Romeo, who holds a letter.

Act I: The only act.
Scene I: The only scene.

Enter Romeo.
Romeo: Listen to your head. You are the sum of yourself and 1.
Romeo: Speak your mind. Speak your mind.
Exeunt.`,
  text: `**This is not the usual Shakespeare Programming Language, and ordinary plays do not run.** A program has no title. It is a list of characters (\`Name, any description.\`), and then scenes (\`Scene I: text.\`), each heading on its own line.

\`Enter A and B.\`, \`Exit A.\` and \`Exeunt.\` stand on their own lines, with no brackets. A name must not hold the letters "and". A line is \`Name:\` and sentences. The speaker must be on stage, and each sentence acts on the **speaker's own** stack of integers, which starts empty.

${table(
  ["Sentence", "Effect"],
  [
    ["Remember VALUE.", "Pushes"],
    ["You are VALUE.", "Replaces the top, or pushes if there is none"],
    ["Recall.", "Drops the top"],
    ["Open your heart.", "Prints the top in decimal"],
    ["Speak your mind.", "Prints the top as a character, modulo 256"],
    ["Listen to your heart.", "Skips white space, and pushes the signed number that it reads"],
    ["Listen to your head.", "Pushes the character that it reads"],
    ["Let us proceed to scene II.", "Jumps"],
    ["If so, let us proceed to scene II.", "Jumps if the top is above 0"],
    ["If not, let us proceed to scene II.", "Jumps if the top is 0 or less"],
  ],
)}

A value is a decimal number, \`nothing\` (0), \`yourself\` (the top), a noun phrase, or \`the sum of X and Y\`, \`the difference between X and Y\`, \`the product of X and Y\` or \`the quotient between X and Y\`, which rounds down. Only Y may be another such operation.

${bullets(
  "A value cannot name another character, so values pass between characters only through jumps.",
  "Reading at the end of input is an error. So is using the top of an empty stack.",
  `A noun phrase is the sum of its words. Nouns: ${valued(BENCH_NOUNS)}. Adjectives: ${valued(BENCH_ADJECTIVES)}.`,
)}`,
};

export const shakespeare: Cards = (dialect) =>
  dialect === "esolang-bench" ? bench : usual(dialect === "esolang-agentic");
