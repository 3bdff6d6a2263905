import {
  AN_INTEGER,
  altered,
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
  PRINTABLE,
  palindrome,
  type Recipes,
  runs,
  SPACED_INTEGERS,
  shuffle,
  signed,
  signedList,
  spaced,
  text,
  textWith,
  VISIBLE,
  YES_OR_NO,
} from "../recipe.ts";

export const medium: Recipes = (scale) => {
  const length = 20 * scale;
  const word = 8 * scale;
  const words = 6 * scale;
  const size = 100 * scale;
  const items = 8 * scale;
  const term = 20 * scale;
  const unsigned = 256 * scale;
  const bits = Math.min(8 * scale, 31);
  const half = length / 2 - 1;
  const line = lineOf(0, length);
  return {
    M01: {
      title: "Palindrome",
      task: "Say whether a line is the same when reversed. Case, spaces and punctuation all matter. An empty line is a palindrome.",
      input: line,
      output: YES_OR_NO,
      draws: [
        (dice) => palindrome(dice, half, 1, LOWER),
        (dice) => altered(dice, palindrome(dice, half, 1, LOWER), 0, LOWER),
        (dice) => palindrome(dice, half, 0, PRINTABLE),
        (dice) => {
          const even = palindrome(dice, half, 0, LOWER);
          return altered(dice, even, even.length / 2, LOWER);
        },
        (dice) => dice.text(dice.int(0, 1), VISIBLE),
        (dice) => palindrome(dice, half, 1, LOWER).replace(/^./, (first) => first.toUpperCase()),
      ],
    },
    M02: {
      title: "Word count",
      task: "Count the words of a line. A word is a run of characters that are not spaces.",
      input: `One line of 0 to ${words} words, each of 1 to 8 printable characters, with one space between words and none at either end.`,
      output: AN_INTEGER,
      draws: [
        (dice) => spaced(...dice.list(long(dice, words), () => text(dice, 8, LOWER))),
        empty,
        (dice) => text(dice, 8, VISIBLE),
        (dice) => spaced(...dice.text(words, VISIBLE)),
        (dice) => spaced(...dice.list(dice.int(2, words), () => dice.text(dice.int(1, 8), VISIBLE))),
      ],
    },
    M03: {
      title: "Encode runs",
      task: "Cut a line into the longest possible runs of one character, and describe each run: `ppqqqp` gives `p2q3p1`.",
      input: line,
      output: "For each run in order, its character and then its length in decimal, with nothing between.",
      draws: [
        (dice) => runs(dice, length, LOWER),
        empty,
        (dice) => dice.pick(VISIBLE),
        (dice) => dice.pick(LOWER).repeat(long(dice, length)),
        (dice) => runs(dice, length, "aA 1"),
        (dice) => text(dice, length / 2, VISIBLE),
      ],
    },
    M04: {
      title: "Shift by three",
      task: "Replace each letter by the one three places later in the alphabet, where `a` follows `z`.",
      input: lineOf(1, length, "small letters"),
      output: "The changed line.",
      draws: [
        (dice) => text(dice, length, LOWER),
        (dice) => dice.pick("xyz"),
        (dice) => textWith(dice, length, "awxyz", LOWER),
      ],
    },
    M05: {
      title: "One operation",
      task: "Work out a sum, a difference or a product.",
      input: `One line: an integer, a space, one of \`+\`, \`-\` and \`*\`, a space, and an integer. Each integer is ${between(-size, size)}.`,
      output: AN_INTEGER,
      draws: [
        (dice) => spaced(long(dice, size), "+", signed(dice, size)),
        (dice) => spaced(dice.int(0, size / 2), "-", long(dice, size)),
        (dice) => spaced(long(dice, size), "*", dice.int(2, size / 4)),
        (dice) => spaced(signed(dice, size), "-", dice.int(-size, -1)),
        (dice) => spaced(dice.int(-size, -1), "*", signed(dice, 9)),
        (dice) => spaced(dice.int(-size, -1), dice.pick("+*"), 0),
      ],
    },
    M06: {
      title: "Greatest common divisor",
      task: "Find the greatest positive integer that divides both A and B.",
      input: `One line with two integers, A and B, each ${between(-size, size)}. They are not both 0.`,
      output: AN_INTEGER,
      draws: [
        (dice) => {
          const shared = dice.int(2, size / 8);
          return spaced(shared * dice.int(2, 8), shared * dice.int(2, 8));
        },
        (dice) => spaced(long(dice, size), long(dice, size)),
        (dice) => spaced(...Array(2).fill(dice.int(2, size))),
        (dice) => spaced(...dice.shuffled([1, long(dice, size)])),
        (dice) => spaced(...dice.shuffled([0, dice.int(2, size)])),
        (dice) => spaced(...dice.shuffled([-4 * dice.int(1, size / 4), 4 * dice.int(1, size / 4)])),
      ],
    },
    M07: {
      title: "Factorial",
      task: "Multiply together the integers from 1 to N. For N = 0 the product is 1.",
      input: "One integer N, from 0 to 10.",
      output: AN_INTEGER,
      draws: [
        (dice) => `${dice.int(2, 5)}`,
        () => "0",
        () => "10",
        (dice) => `${dice.int(6, 9)}`,
        (dice) => `${dice.int(1, 9)}`,
      ],
    },
    M08: {
      title: "Fibonacci",
      task: "Find term N of the sequence 1, 1, 2, 3, 5, ..., in which terms 1 and 2 are 1 and each later one is the sum of the two before it.",
      input: `One integer N, ${between(1, term)}.`,
      output: "The term, with all its digits, however many there are.",
      draws: [
        (dice) => `${long(dice, term)}`,
        (dice) => `${dice.int(1, 2)}`,
        (dice) => `${dice.int(term - 4, term)}`,
        (dice) => `${dice.int(3, term)}`,
      ],
    },
    M09: {
      title: "To binary",
      task: "Write a number in base 2.",
      input: `One integer, ${between(0, unsigned)}.`,
      output: "Its binary digits, with no leading zero. Zero is `0`.",
      draws: [
        (dice) => `${long(dice, unsigned)}`,
        () => "0",
        (dice) => `${2 ** dice.int(0, Math.floor(Math.log2(unsigned)))}`,
        (dice) => `${2 ** dice.int(2, Math.floor(Math.log2(unsigned))) - 1}`,
        (dice) => `${dice.int(1, unsigned)}`,
      ],
    },
    M10: {
      title: "From binary",
      task: "Read a number in base 2, most significant digit first. It may have leading zeros.",
      input: lineOf(1, bits, "characters, each `0` or `1`"),
      output: "The number in decimal.",
      draws: [
        (dice) => `1${text(dice, bits - 1, "01")}`,
        (dice) => "0".repeat(dice.int(1, 3)),
        (dice) => "1".repeat(long(dice, bits)),
        (dice) => `00${text(dice, bits - 2, "01")}`,
        (dice) => "1".padEnd(dice.int(1, bits), "0"),
        (dice) => `1${dice.text(bits - 1, "01")}`,
      ],
    },
    M11: {
      title: "Count a pattern",
      task: "Count the positions in a text at which a pattern starts. Matches may overlap: `oo` starts at two positions in `ooo`.",
      input: `A line with the text, and then a line with the pattern. Each has 1 to ${length} printable characters.`,
      output: AN_INTEGER,
      draws: [
        (dice) => {
          const whole = text(dice, length, few(dice, 2));
          return lines(whole, whole.slice(-2));
        },
        (dice) => {
          const letter = dice.pick(LOWER);
          return lines(letter.repeat(long(dice, length)), letter.repeat(dice.int(1, 3)));
        },
        (dice) => lines(...Array(2).fill(text(dice, length / 2))),
        (dice) => {
          const short = text(dice, 4, LOWER);
          return lines(short, short + dice.pick(LOWER));
        },
        (dice) => {
          const [a, b] = few(dice, 2);
          return lines(`${a} ${b} `.repeat(long(dice, length / 4)), `${a} ${b} ${a}`);
        },
        (dice) => lines(text(dice, length, "abc"), dice.text(3, "abc")),
      ],
    },
    M12: {
      title: "Drop the vowels",
      task: "Delete every `aeiou` and `AEIOU` from a line.",
      input: line,
      output: "What is left, in order. It may be nothing.",
      draws: lineDraws(length, "aeiouAEIOUyY"),
    },
    M13: {
      title: "Sort integers",
      task: "Put a list in order from least to greatest, keeping repeats.",
      input: countedList(1, items, size),
      output: SPACED_INTEGERS,
      draws: listDraws(items, size),
    },
    M14: {
      title: "Runner-up",
      task: "Find the greatest value of a list that is less than the list's maximum.",
      input: `${countedList(2, items, size)} They are not all equal.`,
      output: AN_INTEGER,
      draws: [
        (dice) => counted(dice.shuffled([size, ...signedList(dice, long(dice, items - 1), size - 1)])),
        (dice) => counted(dice.shuffled([dice.int(0, size), dice.int(-size, -1)])),
        (dice) => counted([...Array(2).fill(long(dice, size)), ...signedList(dice, items - 2, size / 4)]),
        (dice) => counted([...dice.list(items - 1, () => dice.int(-size, -10)), dice.int(-9, -1)]),
        (dice) => counted([...Array(long(dice, items - 1)).fill(dice.int(1, size)), -size]),
        (dice) => counted(dice.shuffled([-3, ...signedList(dice, items - 1, 2)])),
      ],
    },
    M15: {
      title: "Anagrams",
      task: "Say whether one word can be rearranged into another. Their lengths may differ.",
      input: `Two lines, each of 1 to ${word} small letters.`,
      output: YES_OR_NO,
      draws: [
        (dice) => {
          const first = text(dice, word, LOWER);
          return lines(first, shuffle(dice, first));
        },
        (dice) => {
          const first = text(dice, word, LOWER);
          return lines(first, shuffle(dice, altered(dice, first, 0, LOWER)));
        },
        (dice) => {
          const first = textWith(dice, word, "aazz", LOWER);
          return lines(first, shuffle(dice, first));
        },
        (dice) => {
          // The same letters and the same sum of codes, in other numbers.
          const rest = text(dice, word - 5, LOWER);
          return lines(shuffle(dice, `aabcc${rest}`), shuffle(dice, `abbbc${rest}`));
        },
        (dice) => lines(...Array(2).fill(dice.pick(LOWER))),
        (dice) => {
          const shorter = text(dice, word - 1, LOWER);
          return lines(...dice.shuffled([shorter, shorter + shorter[0]]));
        },
      ],
    },
    M16: {
      title: "Zip two lines",
      task: "Take one character from the first line, then one from the second, and so on until both are used up.",
      input: `Two lines of the same length, 1 to ${word} printable characters.`,
      output: "The characters in the order taken, on one line.",
      draws: [
        (dice) => lines(dice.text(word, LOWER), dice.text(word, DIGITS)),
        (dice) => lines(dice.pick(VISIBLE), dice.pick(VISIBLE)),
        (dice) => lines(`${dice.text(word / 2, LOWER)} `, ` ${dice.text(word / 2, VISIBLE)}`),
        (dice) => {
          const first = text(dice, word);
          return lines(first, dice.text(first.length, PRINTABLE));
        },
      ],
    },
    M17: {
      title: "Underscores",
      task: "Turn each space of a line into `_`.",
      input: line,
      output: "The changed line.",
      draws: lineDraws(length, "    _!"),
    },
    M18: {
      title: "Sum of a list",
      task: "Add up a list of integers.",
      input: countedList(1, items, size),
      output: AN_INTEGER,
      draws: listDraws(items, size),
    },
    M19: {
      title: "Every other character",
      task: "Keep the first, third, fifth, ... characters of a line.",
      input: line,
      output: "The characters kept, in order.",
      draws: lineDraws(length, DIGITS),
    },
    M20: {
      title: "Different characters",
      task: "Count how many different characters a line has. A space is a character, and `a` differs from `A`.",
      input: line,
      output: AN_INTEGER,
      draws: lineDraws(length, "aA ~zZ"),
    },
  };
};
