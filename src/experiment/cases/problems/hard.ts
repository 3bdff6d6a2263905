import type { Dice } from "../../../support/dice.ts";
import {
  AN_INTEGER,
  between,
  counted,
  countedList,
  DIGITS,
  empty,
  few,
  LOWER,
  lineDraws,
  lineOf,
  lines,
  listDraws,
  long,
  nested,
  type Recipes,
  runs,
  SPACED_INTEGERS,
  shuffle,
  signed,
  signedList,
  spaced,
  text,
  textWith,
  UPPER,
  VISIBLE,
  YES_OR_NO,
} from "../recipe.ts";

export const hard: Recipes = (scale) => {
  const length = 20 * scale;
  const steps = 12 * scale;
  const pairs = 5 * scale;
  const size = 100 * scale;
  const rank = 15 * scale;
  const word = 12 * scale;
  const count = 4 * scale;
  const items = 8 * scale;
  const shift = 30 * scale;
  const degree = 3 * scale;
  const round = (dice: Dice, most: number): string => nested(dice, long(dice, most), ["()"]);
  const line = lineOf(0, length);
  return {
    H01: {
      title: "Balanced brackets",
      task: "Say whether every `(` of a line can be paired with a later `)`, so that no bracket is left over. An empty line is balanced.",
      input: lineOf(0, 2 * pairs, "characters, each `(` or `)`"),
      output: YES_OR_NO,
      draws: [
        (dice) => round(dice, pairs),
        (dice) => `${round(dice, pairs - 2)})(`,
        empty,
        (dice) => `(${round(dice, pairs - 1)}`,
        (dice) => `(${round(dice, pairs - 1)})`,
        (dice) => `${round(dice, pairs - 1)})`,
      ],
    },
    H02: {
      title: "Precedence",
      task: "Work out an expression. Products come first; then sums and differences go from left to right. The result may be negative.",
      input: `One line of 1 to ${6 * scale} integers, each from 1 to 100, with one of \`+\`, \`-\` and \`*\` between neighbours. There are no spaces and no brackets. Every value on the way fits in 32 bits.`,
      output: AN_INTEGER,
      draws: [
        (dice) => expression(dice, 2 * scale, "+-", () => dice.int(1, 3)),
        (dice) => `${dice.int(1, 100)}`,
        (dice) => expression(dice, 4 * scale, "-", () => 1),
        (dice) => `${dice.int(1, 9)}-${expression(dice, scale, "-", () => 3)}`,
        (dice) => expression(dice, 3 * scale, "+", () => 2),
        (dice) => expression(dice, 3 * scale, "+-", () => dice.int(1, 2)),
      ],
    },
    H03: {
      title: "Count primes",
      task: "Count the primes that are no greater than N.",
      input: `One integer N, ${between(2, size)}.`,
      output: AN_INTEGER,
      draws: [
        (dice) => `${long(dice, size)}`,
        (dice) => `${dice.int(2, 3)}`,
        (dice) => `${dice.pick([2, 3, 5, 7]) ** 2}`,
        (dice) => `${dice.pick([11, 13, 29, 31, 53, 59, 83, 97])}`,
        (dice) => `${dice.int(4, size)}`,
      ],
    },
    H04: {
      title: "The Kth prime",
      task: "Find prime number K, where prime number 1 is 2.",
      input: `One integer K, ${between(1, rank)}.`,
      output: AN_INTEGER,
      draws: [
        (dice) => `${long(dice, rank)}`,
        () => "1",
        (dice) => `${dice.int(rank - 3, rank)}`,
        (dice) => `${dice.int(2, rank)}`,
      ],
    },
    H05: {
      title: "Long addition",
      task: "Add two long numbers.",
      input: `Two lines, each a number of 1 to ${length} digits, with no sign and no leading zero. Either may be \`0\`.`,
      output: "The sum, with no leading zero.",
      draws: [
        (dice) => lines(numeral(dice, long(dice, length)), numeral(dice, long(dice, length))),
        (dice) => lines("9".repeat(long(dice, length)), dice.int(1, 9)),
        () => lines(0, 0),
        (dice) => lines(numeral(dice, 3), numeral(dice, length)),
        (dice) => lines(...dice.shuffled(["0", numeral(dice, long(dice, length))])),
        (dice) => lines(`9${numeral(dice, length / 2)}`, `5${numeral(dice, length / 2)}`),
      ],
    },
    H06: {
      title: "Longest word",
      task: "Find the longest word of a line. Of words that tie, the earliest wins. A word is a run of characters that are not spaces.",
      input: `One line of 1 to ${count} words, each of 1 to 12 printable characters, with one space between words and none at either end.`,
      output: "That word.",
      draws: [
        (dice) => spaced(...dice.list(count, () => dice.text(dice.int(1, 9), LOWER))),
        (dice) => text(dice, 12, VISIBLE),
        (dice) => spaced(...dice.list(count, () => dice.text(4, LOWER))),
        (dice) => spaced(...dice.list(count - 1, () => text(dice, 5, LOWER)), text(dice, 12, VISIBLE)),
        (dice) => spaced(dice.pick(LOWER), ...dice.list(count - 1, () => dice.text(5, VISIBLE))),
      ],
    },
    H07: {
      title: "Common start",
      task: "Find the longest text with which every one of N lines starts. Case matters.",
      input: `A line with N, ${between(1, count)}. Then N lines, each of 1 to ${word} letters.`,
      output: "That text. It may be nothing.",
      draws: [
        (dice) => {
          const start = text(dice, word / 2, LOWER);
          return lines(count, ...dice.list(count, () => start + text(dice, word / 2, LOWER)));
        },
        (dice) => lines(1, text(dice, word, LOWER)),
        (dice) => {
          const same = text(dice, word, LOWER);
          return lines(3, same, same, same[0].toUpperCase() + same.slice(1));
        },
        (dice) => {
          const whole = text(dice, word, LOWER + UPPER);
          return lines(3, ...dice.shuffled([whole, whole.slice(0, -1), whole.slice(0, dice.int(1, 4))]));
        },
        (dice) => lines(2, ...Array(2).fill(text(dice, word, LOWER))),
        (dice) => {
          const [start, end] = dice.list(2, () => text(dice, word / 3, LOWER));
          return lines(2, ...[...few(dice, 2)].map((middle) => start + middle + end));
        },
      ],
    },
    H08: {
      title: "Digit counts",
      task: "Count how often each digit occurs in a line.",
      input: lineOf(1, steps, "digits"),
      output: "Ten integers, with one space between them: the count of `0`, then of `1`, and so on to `9`.",
      draws: [
        (dice) => text(dice, steps, DIGITS),
        (dice) => dice.pick(DIGITS),
        (dice) => dice.pick(DIGITS).repeat(dice.int(10, steps)),
        (dice) => `00${text(dice, steps - 3, DIGITS)}9`,
        (dice) => shuffle(dice, DIGITS),
      ],
    },
    H09: {
      title: "Shift by K",
      task: "Replace each letter by the one K places later in the alphabet, where `a` follows `z`. A negative K goes the other way.",
      input: `A line with K, ${between(-shift, shift)}. Then a line of 1 to ${word} small letters.`,
      output: "The changed line.",
      draws: [
        (dice) => lines(dice.int(1, 25), textWith(dice, word, "az", LOWER)),
        (dice) => lines(dice.int(-25, -1), textWith(dice, word, "az", LOWER)),
        (dice) => lines(dice.pick([0, 26, -26]), text(dice, word, LOWER)),
        (dice) => lines(dice.int(27, shift), textWith(dice, word, "z", LOWER)),
        (dice) => lines(dice.int(-shift, -27), textWith(dice, word, "a", LOWER)),
        (dice) => lines(signed(dice, shift), dice.pick(LOWER)),
      ],
    },
    H10: {
      title: "Squeeze runs",
      task: "Delete each character that equals the one just before it: `ppqqqp` gives `pqp`.",
      input: line,
      output: "What is left, in order.",
      draws: [(dice) => runs(dice, length, LOWER), ...lineDraws(length, "aaA ").slice(1)],
    },
    H11: {
      title: "Decode runs",
      task: "Expand a description of runs: `p2q3p1` gives `ppqqqp`.",
      input: `One line of 1 to ${count} pairs. A pair is a printable character other than a space, which may be a digit, and then a count from \`1\` to \`9\`.`,
      output: "For each pair in order, its character as many times as its count.",
      draws: [
        (dice) => encodedRuns(dice, count, LOWER),
        (dice) => `${dice.pick(LOWER)}1`,
        (dice) => `${dice.pick(UPPER)}9${encodedRuns(dice, count - 1, VISIBLE)}`,
        (dice) => encodedRuns(dice, long(dice, count), DIGITS),
        (dice) => encodedRuns(dice, count, few(dice, 2)),
      ],
    },
    H12: {
      title: "Sum of codes",
      task: "Add up the ASCII codes of a line's characters. For an empty line the sum is 0.",
      input: lineOf(0, items),
      output: AN_INTEGER,
      draws: lineDraws(items, "~z}"),
    },
    H13: {
      title: "Polynomial",
      task: "Work out a polynomial of degree N at X.",
      input: `A line with N, ${between(0, degree)}. Then a line of N + 1 coefficients, each from -9 to 9, starting with that of the highest power. Then a line with X, from -10 to 10. Every term, and the sum of their sizes, fits in 32 bits.`,
      output: AN_INTEGER,
      draws: [
        (dice) => polynomial(dice, 2, dice.int(2, 10)),
        (dice) => polynomial(dice, 0, signed(dice, 10)),
        (dice) => polynomial(dice, Math.min(degree, 7), dice.int(-10, -2)),
        (dice) => polynomial(dice, long(dice, degree), 0),
        (dice) => polynomial(dice, degree, dice.pick([-1, 1])),
        (dice) => polynomial(dice, Math.min(degree, 25), 2),
      ],
    },
    H14: {
      title: "Divisors",
      task: "List the positive integers that divide N, from least to greatest, each once.",
      input: `One integer N, ${between(1, size)}.`,
      output: SPACED_INTEGERS,
      draws: [
        (dice) => `${12 * dice.int(2, Math.floor(size / 12))}`,
        () => "1",
        (dice) => `${dice.int(2, Math.floor(Math.sqrt(size))) ** 2}`,
        (dice) => `${dice.pick([2, 3, 13, 31, 59, 97])}`,
        (dice) => `${long(dice, size)}`,
      ],
    },
    H15: {
      title: "Left and right",
      task: "Start at position 0. Each `R` adds 1 to the position and each `L` takes 1 away. Find the last position.",
      input: lineOf(0, steps, "characters, each `L` or `R`"),
      output: AN_INTEGER,
      draws: [
        (dice) => text(dice, steps, "LRR"),
        empty,
        (dice) => "L".repeat(dice.int(10, steps)),
        (dice) => "R".repeat(dice.int(10, steps)),
        (dice) => shuffle(dice, "LR".repeat(long(dice, steps / 2))),
        (dice) => text(dice, steps, "LLR"),
      ],
    },
    H16: {
      title: "Longest run",
      task: "Find the most times in a row that one character occurs in a line. For an empty line that is 0.",
      input: line,
      output: AN_INTEGER,
      draws: [
        (dice) => runs(dice, length, few(dice, 4)),
        empty,
        (dice) => few(dice, dice.int(1, 9), VISIBLE),
        (dice) => dice.pick(VISIBLE).repeat(long(dice, length)),
        (dice) => text(dice, length / 2, LOWER) + dice.pick(UPPER).repeat(long(dice, length / 2)),
        (dice) => runs(dice, length, "aA "),
      ],
    },
    H17: {
      title: "Mode",
      task: "Find the value that occurs most often in a list. Of values that tie, the least wins.",
      input: countedList(1, items, size),
      output: AN_INTEGER,
      draws: [
        (dice) => {
          const values = signedList(dice, 3, size);
          return counted(dice.list(items, () => dice.pick(values)));
        },
        (dice) =>
          counted(
            Array(items / 4)
              .fill([dice.int(0, size), dice.int(-size, -1)])
              .flat(),
          ),
        ...listDraws(items, size).slice(0, 3),
        (dice) =>
          counted([...signedList(dice, items / 2, size / 2), ...Array(items / 2).fill(long(dice, size))]),
      ],
    },
    H18: {
      title: "Multiple of three",
      task: "Say whether a long number is a multiple of 3. Zero is one.",
      input: `One number of 1 to ${steps} digits, with no sign and no leading zero.`,
      output: YES_OR_NO,
      draws: [
        (dice) => withRemainder(dice, long(dice, steps), 0),
        (dice) => withRemainder(dice, long(dice, steps), 1),
        () => "0",
        (dice) => withRemainder(dice, steps, 2),
        (dice) => withRemainder(dice, steps, 0),
        (dice) => dice.pick("124578"),
      ],
    },
    H19: {
      title: "Counter with a reset",
      task: "A counter starts at 0. `+` adds 1, `-` takes 1 away, and `0` sets it back to 0. Find its last value.",
      input: lineOf(0, steps, "characters, each `+`, `-` or `0`"),
      output: AN_INTEGER,
      draws: [
        (dice) => `${text(dice, steps / 2, "+-0")}${text(dice, steps / 2, "+++-")}`,
        empty,
        (dice) => "-".repeat(dice.int(10, steps)),
        (dice) => `${text(dice, steps - 1, "+-")}0`,
        (dice) => `-0${"+".repeat(dice.int(10, steps - 2))}`,
        (dice) => `++0${text(dice, steps - 3, "--+")}`,
      ],
    },
    H20: {
      title: "Sort words",
      task: "Sort words by the ASCII codes of their characters, keeping repeats. So capitals come before small letters, and a word comes before any longer one that starts with it.",
      input: `A line with N, ${between(1, count)}. Then N lines, each a word of 1 to 8 letters.`,
      output: "The words on one line, with one space between them.",
      draws: [
        (dice) => lines(count, ...dice.list(count, () => text(dice, 6, LOWER))),
        (dice) => lines(1, text(dice, 8, LOWER)),
        (dice) => {
          const whole = dice.text(5, LOWER);
          return lines(3, whole, whole.slice(0, 1), whole.slice(0, 3));
        },
        (dice) => lines(count, ...dice.list(count, () => text(dice, 4, "aAzZ"))),
        (dice) => lines(3, ...dice.shuffled([...Array(2).fill(text(dice, 5, LOWER)), text(dice, 5, LOWER)])),
        (dice) => {
          const start = text(dice, 6, LOWER);
          return lines(count, ...dice.list(count, () => start + dice.text(2, LOWER)));
        },
      ],
    },
  };
};

function expression(dice: Dice, terms: number, operators: string, factors: () => number): string {
  const product = (): string => dice.list(factors(), (index) => dice.int(1, index === 0 ? 100 : 9)).join("*");
  return dice.list(terms, (index) => (index > 0 ? dice.pick(operators) : "") + product()).join("");
}

function numeral(dice: Dice, length: number): string {
  return dice.int(1, 9) + dice.text(length - 1, DIGITS);
}

function withRemainder(dice: Dice, length: number, remainder: number): string {
  const front = numeral(dice, length - 1);
  return front + dice.pick([...DIGITS].filter((last) => BigInt(front + last) % 3n === BigInt(remainder)));
}

function encodedRuns(dice: Dice, pairs: number, alphabet: string): string {
  return dice.list(pairs, () => dice.pick(alphabet) + dice.int(1, 9)).join("");
}

function polynomial(dice: Dice, degree: number, x: number): string {
  return lines(degree, spaced(dice.int(1, 9) * dice.pick([-1, 1]), ...signedList(dice, degree, 9)), x);
}
