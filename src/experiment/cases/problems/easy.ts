import {
  AN_INTEGER,
  between,
  empty,
  LOWER,
  lineDraws,
  lineOf,
  lines,
  long,
  pairDraws,
  type Recipes,
  signed,
  signedList,
  spaced,
  text,
  UPPER,
  VISIBLE,
} from "../recipe.ts";

export const easy: Recipes = (scale) => {
  const length = 20 * scale;
  const size = 1000 * scale;
  const factor = 30 * scale;
  const last = 100 * scale;
  const wide = 100_000 * scale;
  const times = 5 * scale;
  const piece = 6 * scale;
  const line = lineOf(0, length);
  const twoIntegers = (magnitude: number): string =>
    `One line with two integers, A and B, each ${between(-magnitude, magnitude)}.`;
  return {
    E01: {
      title: "A fixed greeting",
      task: "Print a greeting.",
      input: "Nothing.",
      output: "`Hello World!`",
      draws: [empty],
    },
    E02: {
      title: "Echo",
      task: "Copy a line to the output, with all its spaces.",
      input: line,
      output: "The same line.",
      draws: lineDraws(length, '~!\\"0'),
    },
    E03: {
      title: "Greet a name",
      task: "Greet someone by name. The name is the whole line, with any spaces that it has.",
      input: lineOf(1, length),
      output: "`Hello, `, then the name, then `!`.",
      draws: [
        (dice) => dice.pick(UPPER) + text(dice, length / 2, LOWER),
        (dice) => dice.pick(VISIBLE),
        (dice) => ` ${text(dice, length - 2)} `,
        (dice) => text(dice, length),
      ],
    },
    E04: {
      title: "Sum of two",
      task: "Add two integers.",
      input: twoIntegers(size),
      output: "A + B.",
      draws: pairDraws(size),
    },
    E05: {
      title: "Product of two",
      task: "Multiply two integers.",
      input: twoIntegers(factor),
      output: "A times B.",
      draws: [
        ...pairDraws(factor).slice(0, 5),
        (dice) => spaced(...dice.shuffled([0, dice.int(-factor, -1)])),
      ],
    },
    E06: {
      title: "Parity",
      task: "Say whether an integer is even or odd.",
      input: `One integer, ${between(-size, size)}.`,
      output: "`even` or `odd`.",
      draws: [
        (dice) => `${2 * long(dice, size / 2)}`,
        (dice) => `${2 * long(dice, size / 2) - 1}`,
        (dice) => `${-2 * dice.int(1, size / 2)}`,
        (dice) => `${1 - 2 * dice.int(1, size / 2)}`,
        () => "0",
        (dice) => `${signed(dice, 9)}`,
      ],
    },
    E07: {
      title: "Length of a line",
      task: "Count the characters of a line. Spaces count.",
      input: line,
      output: AN_INTEGER,
      draws: lineDraws(length, "a0 ~"),
    },
    E08: {
      title: "Backwards",
      task: "Reverse a line.",
      input: line,
      output: "Its characters, from the last to the first.",
      draws: lineDraws(length, "ab01(~"),
    },
    E09: {
      title: "Vowel count",
      task: "Count the vowels of a line. The vowels are `aeiou` and `AEIOU`.",
      input: line,
      output: AN_INTEGER,
      draws: lineDraws(length, "aeiouAEIOUyY"),
    },
    E10: {
      title: "Triangular number",
      task: "Add up the integers from 1 to N. For N = 0 the sum is 0.",
      input: `One integer N, ${between(0, last)}.`,
      output: AN_INTEGER,
      draws: [
        (dice) => `${long(dice, last)}`,
        () => "0",
        (dice) => `${dice.int(1, 9)}`,
        (dice) => `${dice.int(10, last)}`,
      ],
    },
    E11: {
      title: "Digit sum",
      task: "Add up the decimal digits of an integer. A minus sign is ignored.",
      input: `One integer, ${between(-wide, wide)}.`,
      output: AN_INTEGER,
      draws: [
        (dice) => `${long(dice, wide)}`,
        (dice) => `${-long(dice, wide)}`,
        () => "0",
        (dice) => `${wide - dice.int(1, 9)}`,
        (dice) => `${signed(dice, 99) * 1000}`,
        (dice) => `${signed(dice, 999)}`,
      ],
    },
    E12: {
      title: "The lesser of two",
      task: "Find the lesser of two integers, which may be equal.",
      input: twoIntegers(last),
      output: AN_INTEGER,
      draws: pairDraws(last),
    },
    E13: {
      title: "The greatest of three",
      task: "Find the greatest of three integers, which need not differ.",
      input: `One line with three integers, each ${between(-last, last)}.`,
      output: AN_INTEGER,
      draws: [
        (dice) => spaced(long(dice, last), ...signedList(dice, 2, last / 2)),
        (dice) => spaced(signed(dice, last / 2), long(dice, last), signed(dice, last / 2)),
        (dice) => spaced(...signedList(dice, 2, last / 2), long(dice, last)),
        (dice) => spaced(...dice.list(3, () => dice.int(-last, -1))),
        (dice) => spaced(...dice.shuffled([...Array(2).fill(dice.int(0, last)), dice.int(-last, 0)])),
        (dice) => spaced(...dice.shuffled([0, -last, dice.int(-9, 0)])),
      ],
    },
    E14: {
      title: "Repeat a line",
      task: "Print a piece of text N times.",
      input: `A line with N, ${between(0, times)}. Then a line of 1 to ${piece} printable characters.`,
      output: "N copies of the second line, with nothing between them.",
      draws: [
        (dice) => lines(long(dice, times), text(dice, piece, LOWER)),
        (dice) => lines(0, text(dice, piece)),
        (dice) => lines(1, text(dice, piece)),
        (dice) => lines(times, dice.pick(VISIBLE)),
        (dice) => lines(long(dice, times), ` ${text(dice, piece - 1, VISIBLE)}`),
        (dice) => lines(long(dice, times), dice.int(10, 9999)),
      ],
    },
    E15: {
      title: "Join two lines",
      task: "Put two lines together, keeping all their spaces.",
      input: `Two lines, each of 1 to ${length / 2} printable characters.`,
      output: "The first line, one space, and the second line.",
      draws: [
        (dice) => lines(text(dice, length / 2, LOWER), text(dice, length / 2, LOWER)),
        (dice) => lines(dice.pick(VISIBLE), dice.pick(VISIBLE)),
        (dice) => lines(` ${text(dice, length / 2 - 2)} `, ` ${text(dice, length / 2 - 1)}`),
        (dice) => lines(text(dice, length / 2), text(dice, length / 2)),
      ],
    },
    E16: {
      title: "Both ends",
      task: "Show how a line starts and ends. In a line of one character, that character does both.",
      input: lineOf(1, length),
      output: "The first character, one space, and the last character.",
      draws: [
        (dice) => text(dice, length, LOWER),
        (dice) => dice.pick(VISIBLE),
        (dice) => dice.text(2, VISIBLE),
        (dice) => spaced(text(dice, length / 2, VISIBLE), text(dice, length / 2 - 1, VISIBLE)),
        (dice) => ` ${text(dice, length - 1, VISIBLE)}`,
      ],
    },
    E17: {
      title: "Capitals",
      task: "Turn each of `a` to `z` into its capital. Every other character stays as it is.",
      input: line,
      output: "The changed line.",
      draws: lineDraws(length, "`az{@AZ["),
    },
    E18: {
      title: "Space count",
      task: "Count the spaces of a line, wherever they stand.",
      input: line,
      output: AN_INTEGER,
      draws: lineDraws(length, "      !_"),
    },
    E19: {
      title: "Mean of two",
      task: "Halve the sum of two integers, rounding toward zero: half of -3 is -1, and half of -1 is 0.",
      input: twoIntegers(2 * last),
      output: AN_INTEGER,
      draws: [
        ...pairDraws(2 * last).slice(0, 3),
        (dice) => spaced(-2 * dice.int(1, last), 1 - 2 * dice.int(1, last)),
        (dice) => spaced(2 * dice.int(1, last), 2 * dice.int(1, last) - 1),
        (dice) => {
          const n = dice.int(1, last);
          return spaced(-n, n - 1);
        },
      ],
    },
    E20: {
      title: "Compare two",
      task: "Say how A stands to B.",
      input: twoIntegers(last),
      output: "`less` if A < B, `equal` if A = B, and `greater` if A > B.",
      draws: pairDraws(last),
    },
  };
};
