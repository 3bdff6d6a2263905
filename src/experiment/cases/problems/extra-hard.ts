import type { Dice } from "../../../support/dice.ts";
import {
  AN_INTEGER,
  altered,
  ascending,
  backwards,
  between,
  counted,
  countedList,
  type Draw,
  empty,
  few,
  LOWER,
  lineOf,
  lines,
  listDraws,
  long,
  nested,
  palindrome,
  type Recipes,
  SPACED_INTEGERS,
  signed,
  signedList,
  spaced,
  text,
  YES_OR_NO,
} from "../recipe.ts";

const BRACKETS = ["()", "[]", "{}"];

export const extraHard: Recipes = (scale) => {
  const size = 100 * scale;
  const items = 8 * scale;
  const value = 20 * scale;
  const length = 12 * scale;
  const pairs = 4 * scale;
  const operands = 5 * scale;
  const modulus = Math.min(1000 * scale, 46_340);
  const unsigned = 256 * scale - 1;
  const people = 10 * scale;
  // A matrix grows both ways, so that the input grows in proportion to the scale.
  const side = Math.round(3 * Math.sqrt(scale));
  const grid = side + 1;
  const list = countedList(1, items, value);
  const sortedLine = (dice: Dice, count: number, min: number, max: number): string =>
    spaced(...ascending(dice.list(count, () => dice.int(min, max))));
  const spiral = (dice: Dice, rows: number, columns: number): string =>
    lines(spaced(rows, columns), matrix(dice, rows, columns, 20));
  const brackets = (dice: Dice, most: number): string => nested(dice, long(dice, most), BRACKETS);
  return {
    X01: {
      title: "Prime factors",
      task: "List the primes whose product is N, from least to greatest, each as many times as it divides N.",
      input: `One integer N, ${between(2, size)}.`,
      output: SPACED_INTEGERS,
      draws: [
        (dice) => `${6 * dice.int(2, Math.floor(size / 6))}`,
        (dice) => `${dice.pick([2, 3, 17, 43, 71, 97])}`,
        (dice) => `${2 ** dice.int(2, Math.floor(Math.log2(size)))}`,
        (dice) => `${dice.pick([3, 5, 7]) ** 2}`,
        (dice) => `${long(dice, size)}`,
      ],
    },
    X02: {
      title: "Longest rising subsequence",
      task: "Choose as many items of a list as you can, in their order but not necessarily neighbours, so that each is greater than the one chosen before. Find how many that is.",
      input: list,
      output: AN_INTEGER,
      draws: listDraws(items, value),
    },
    X03: {
      title: "One entry of a product",
      task: "Find the entry in row I and column J of the matrix product A times B. Rows and columns count from 0.",
      input: `A line with M, N and P, each ${between(1, side)}. Then A, as M lines of N integers. Then B, as N lines of P integers. Each entry is from -9 to 9. Then a line with I and J, where I < M and J < P.`,
      output: AN_INTEGER,
      draws: [
        (dice) => product(dice, 2, 2, 2),
        (dice) => product(dice, 1, 1, 1),
        (dice) => product(dice, side, side, side),
        (dice) => product(dice, 1, side, 2),
        (dice) => product(dice, side, 1, 2),
        (dice) => product(dice, 2, side - 1, side),
      ],
    },
    X04: {
      title: "Postfix",
      task: "Work out a postfix expression. A digit goes onto a stack. An operator takes off B and then A, and puts back A + B, A - B, A * B or A / B. Division rounds toward zero.",
      input: `One line of 1 to ${operands} digits and one operator fewer, each one of \`+\`, \`-\`, \`*\` and \`/\`, with one space between them. The expression is well formed, never divides by zero, and has no value beyond ${10 * size} either side of zero.`,
      output: "The one value that is left.",
      draws: [
        (dice) => postfix(dice, long(dice, operands), 10 * size).text,
        (dice) => `${dice.int(0, 9)}`,
        (dice) => spaced(dice.int(0, 2), dice.int(7, 9), "-", dice.int(2, 4), "/"),
        (dice) => spaced(...dice.list(3, () => dice.int(6, 9)), "*", "*"),
        (dice) => spaced(dice.int(5, 9), dice.int(0, 2), dice.int(4, 5), "-", "/"),
        (dice) => postfix(dice, operands, 10 * size).text,
      ],
    },
    X05: {
      title: "Merge",
      task: "Merge two sorted lists into one that is sorted, keeping repeats.",
      input: `Two lines, each of 1 to ${pairs} integers ${between(-size, size)}, from least to greatest. No count is given.`,
      output: SPACED_INTEGERS,
      draws: [
        (dice) => lines(sortedLine(dice, pairs, 0, size), sortedLine(dice, pairs, 0, size)),
        (dice) => lines(dice.int(0, size), dice.int(-size, 0)),
        (dice) => lines(sortedLine(dice, pairs, -1, 1), sortedLine(dice, pairs - 1, -1, 1)),
        (dice) => lines(sortedLine(dice, 2, -size, -1), sortedLine(dice, pairs, 0, size)),
        (dice) => lines(sortedLine(dice, pairs, 0, size), sortedLine(dice, 2, -size, -1)),
        (dice) => lines(signed(dice, size / 2), sortedLine(dice, pairs, -size, size)),
      ],
    },
    X06: {
      title: "Modular power",
      task: "Find the remainder when B to the power of E is divided by M. Any number to the power of 0 is 1.",
      input: `One line with B, ${between(0, value)}; E, ${between(0, size)}; and M, ${between(1, modulus)}. B and E are not both 0.`,
      output: "One integer, from 0 to M - 1.",
      draws: [
        (dice) => spaced(dice.int(2, value), dice.int(2, 12), dice.int(11, 100)),
        (dice) => spaced(dice.int(1, value), 0, dice.int(2, modulus)),
        (dice) => spaced(dice.int(2, value), long(dice, size), long(dice, modulus)),
        (dice) => spaced(dice.int(1, value), dice.int(0, 1), 1),
        (dice) => spaced(0, dice.int(1, size), dice.int(2, modulus)),
        (dice) => spaced(long(dice, value), long(dice, size), dice.pick([3, 7, 9])),
      ],
    },
    X07: {
      title: "Longest palindrome",
      task: "Find the length of the longest unbroken stretch of a line that is the same when reversed.",
      input: lineOf(1, length, "small letters"),
      output: AN_INTEGER,
      draws: [
        (dice) => dice.text(2, LOWER) + palindrome(dice, length / 4, 1, LOWER) + dice.text(2, LOWER),
        (dice) => dice.pick(LOWER),
        (dice) => text(dice, length / 2, LOWER) + palindrome(dice, length / 4, 0, LOWER),
        (dice) => few(dice, dice.int(2, 8)),
        (dice) => palindrome(dice, length / 2, 0, few(dice, 3)),
        (dice) => text(dice, length, few(dice, 2)),
      ],
    },
    X08: {
      title: "Ones in a range",
      task: "Write every integer from L to R in binary, both ends included, and count all the 1 digits.",
      input: `One line with L and R, where 0 <= L <= R <= ${value}.`,
      output: AN_INTEGER,
      draws: [
        (dice) => spaced(dice.int(1, value / 2), long(dice, value)),
        () => "0 0",
        (dice) => spaced(...Array(2).fill(dice.int(1, value))),
        (dice) => spaced(0, long(dice, value)),
        (dice) => spaced(dice.int(1, 7), 2 ** dice.int(3, Math.floor(Math.log2(value)))),
      ],
    },
    X09: {
      title: "Deepest nesting",
      task: "A depth starts at 0. Each `(` adds 1. Each `)` takes 1 away, unless the depth is 0, when it does nothing. Find the greatest depth reached. The brackets need not balance.",
      input: lineOf(0, length, "characters, each `(` or `)`"),
      output: AN_INTEGER,
      draws: [
        (dice) => nested(dice, long(dice, length / 2), ["()"]),
        empty,
        (dice) => ")".repeat(dice.int(1, 4)),
        (dice) => `))(${text(dice, length - 3, "(()")}`,
        (dice) => "(".repeat(dice.int(10, length)),
        (dice) => `())${text(dice, length - 5, "()")}((`,
      ],
    },
    X10: {
      title: "Rotation",
      task: "Say whether the second word can be made by moving some letters, perhaps none, from the front of the first word to its back, in their order.",
      input: `Two lines of the same length, 1 to ${items} small letters.`,
      output: YES_OR_NO,
      draws: [
        twoWords(items, LOWER, rotated),
        twoWords(items, LOWER, (dice, first) => altered(dice, rotated(dice, first), first.length - 1, LOWER)),
        twoWords(items, LOWER, (_, first) => first),
        twoWords(items, LOWER, (_, first) => backwards(first)),
        twoWords(items, "aaab", rotated),
        (dice) => lines(...few(dice, 2)),
      ],
    },
    X11: {
      title: "Inversions",
      task: "Count the pairs of positions in a list where the earlier holds a greater value than the later. Equal values do not count.",
      input: list,
      output: AN_INTEGER,
      draws: listDraws(items, value),
    },
    X12: {
      title: "Least common multiple",
      task: "Find the least positive integer that both A and B divide.",
      input: `One line with two integers, A and B, each ${between(1, size)}.`,
      output: AN_INTEGER,
      draws: [
        (dice) => spaced(4 * dice.int(2, value / 2), 6 * dice.int(2, value / 2)),
        (dice) => spaced(...dice.shuffled([1, dice.int(1, size)])),
        (dice) => spaced(...Array(2).fill(dice.int(2, size))),
        (dice) => {
          const n = long(dice, value);
          return spaced(n + 1, n);
        },
        (dice) => {
          const n = dice.int(2, value);
          return spaced(n, n * dice.int(2, 5));
        },
        (dice) => spaced(dice.int(2, size), dice.int(2, value)),
      ],
    },
    X13: {
      title: "Three kinds of bracket",
      task: "Say whether brackets nest properly: each closing bracket matches the latest one still open, and none is open at the end. An empty line nests properly.",
      input: lineOf(0, 2 * pairs, "characters from `()[]{}`"),
      output: YES_OR_NO,
      draws: [
        (dice) => brackets(dice, pairs),
        (dice) => {
          const [a, b] = dice.shuffled(BRACKETS);
          return a[0] + b[0] + brackets(dice, pairs - 2) + a[1] + b[1];
        },
        empty,
        (dice) => dice.pick("([{") + brackets(dice, pairs - 1),
        (dice) => `{[${brackets(dice, pairs - 2)}]}`,
        (dice) => brackets(dice, pairs - 1) + dice.pick([")", "]", "}", ")(", "]["]),
      ],
    },
    X14: {
      title: "Next greater",
      task: "For each item of a list, find the nearest later item whose value is greater. Where there is none, the answer is -1.",
      input: list,
      output: "The N values in order, with one space between them.",
      draws: listDraws(items, value),
    },
    X15: {
      title: "Spiral",
      task: "List a matrix along a spiral: from the top left corner go right, then down, left and up, and so on inwards, until every entry is listed once.",
      input: `A line with R and C, each ${between(1, grid)}. Then R lines of C integers, each from -20 to 20.`,
      output: SPACED_INTEGERS,
      draws: [
        (dice) => spiral(dice, side, side),
        (dice) => spiral(dice, 1, dice.int(1, grid)),
        (dice) => spiral(dice, dice.int(2, grid), 1),
        (dice) => spiral(dice, side, grid),
        (dice) => spiral(dice, grid, dice.int(2, side)),
        (dice) => spiral(dice, 2, dice.int(2, grid)),
      ],
    },
    X16: {
      title: "Differing bits",
      task: "Write A and B in binary, pad the shorter with leading zeros, and count the positions where they differ.",
      input: `One line with two integers, A and B, each ${between(0, unsigned)}.`,
      output: AN_INTEGER,
      draws: [
        (dice) => spaced(long(dice, unsigned), dice.int(0, unsigned)),
        (dice) => spaced(...Array(2).fill(dice.pick([0, dice.int(1, unsigned)]))),
        (dice) => spaced(0, long(dice, unsigned)),
        (dice) => spaced(unsigned, dice.int(0, 7)),
        (dice) => {
          const power = 2 ** dice.int(1, 7);
          return spaced(power - 1, power);
        },
      ],
    },
    X17: {
      title: "Read a Roman numeral",
      task: `Find the value of a Roman numeral. ${ROMAN_RULES}`,
      input: "One numeral in capitals, worth from 1 to 3999.",
      output: AN_INTEGER,
      draws: ROMAN_VALUES.map((draw) => (dice) => roman(draw(dice))),
    },
    X18: {
      title: "Write a Roman numeral",
      task: `Write a number as a Roman numeral. ${ROMAN_RULES}`,
      input: "One integer, from 1 to 3999.",
      output: "The numeral in capitals.",
      draws: ROMAN_VALUES.map((draw) => (dice) => `${draw(dice)}`),
    },
    X19: {
      title: "Permutation",
      task: "Say whether a list of N integers holds each of 1 to N exactly once.",
      input: list,
      output: YES_OR_NO,
      draws: [
        (dice) => counted(permutation(dice, long(dice, items))),
        (dice) => {
          // The sum is still that of a permutation.
          const numbers = permutation(dice, long(dice, items));
          return counted(numbers.map((n) => (n <= 3 ? 2 : n)));
        },
        () => counted([1]),
        (dice) => counted(permutation(dice, items).map((n) => (n === items ? n + dice.int(1, 9) : n))),
        (dice) => counted(permutation(dice, items)),
        (dice) => counted(permutation(dice, long(dice, items)).map((n) => (n === 1 ? dice.int(-1, 0) : n))),
      ],
    },
    X20: {
      title: "The last one standing",
      task: "People numbered 1 to N stand in a circle. Counting starts with 1 at person 1, and whoever gets K leaves. It starts again with 1 at the next person, until one is left. Find that person's number.",
      input: `One line with N and K, each ${between(1, people)}.`,
      output: AN_INTEGER,
      draws: [
        (dice) => spaced(long(dice, people), dice.int(2, 4)),
        (dice) => spaced(1, dice.int(1, people)),
        (dice) => spaced(dice.int(2, people), 1),
        (dice) => spaced(dice.int(2, people / 2 - 1), long(dice, people)),
        (dice) => spaced(...Array(2).fill(long(dice, people))),
        (dice) => spaced(people, dice.int(2, people)),
      ],
    },
  };
};

function matrix(dice: Dice, rows: number, columns: number, magnitude: number): string {
  return lines(...dice.list(rows, () => spaced(...signedList(dice, columns, magnitude))));
}

function product(dice: Dice, m: number, n: number, p: number): string {
  const place = spaced(dice.int(0, m - 1), dice.int(0, p - 1));
  return lines(spaced(m, n, p), matrix(dice, m, n, 9), matrix(dice, n, p, 9), place);
}

function postfix(dice: Dice, operands: number, limit: number): { text: string; value: number } {
  if (operands === 1) {
    const value = dice.int(0, 9);
    return { text: `${value}`, value };
  }
  const split = dice.int(1, operands - 1);
  const [left, right] = [split, operands - split].map((count) => postfix(dice, count, limit));
  const [a, b] = [left.value, right.value];
  const results = Object.entries({ "+": a + b, "-": a - b, "*": a * b, "/": Math.trunc(a / b) });
  // A sum or a difference is always within the limit, and a division by zero never is.
  const [operator, value] = dice.pick(results.filter(([, result]) => Math.abs(result) <= limit));
  return { text: spaced(left.text, right.text, operator), value };
}

function twoWords(max: number, alphabet: string, second: (dice: Dice, first: string) => string): Draw {
  return (dice) => {
    const first = text(dice, max, alphabet);
    return lines(first, second(dice, first));
  };
}

function rotated(dice: Dice, word: string): string {
  const cut = dice.int(1, word.length - 1);
  return word.slice(cut) + word.slice(0, cut);
}

function permutation(dice: Dice, length: number): number[] {
  return dice.shuffled(dice.list(length, (index) => index + 1));
}

const ROMAN_RULES =
  "I, V, X, L, C, D and M are worth 1, 5, 10, 50, 100, 500 and 1000. The thousands, hundreds, tens and units are written in that order, with IV, IX, XL, XC, CD and CM for 4, 9, 40, 90, 400 and 900.";

const ROMAN_VALUES: readonly ((dice: Dice) => number)[] = [
  (dice) => dice.int(1000, 3999),
  (dice) => dice.int(1, 10),
  (dice) => Number(dice.int(0, 3) + dice.text(3, "49")),
  (dice) => Number(dice.int(2, 3) + dice.text(3, "3678")),
  (dice) => dice.int(1, 39) * 100 + dice.pick([0, 5, 50]),
  (dice) => dice.int(11, 999),
];

function roman(n: number): string {
  const shapes = ["", "0", "00", "000", "01", "1", "10", "100", "1000", "02"];
  const places = ["M", "CDM", "XLC", "IVX"];
  return [...`${n}`.padStart(4, "0")]
    .map((digit, place) => shapes[Number(digit)].replace(/./g, (letter) => places[place][Number(letter)]))
    .join("");
}
