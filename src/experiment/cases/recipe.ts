/** What a problem is made from, and the pieces that statements and input generators share. */
import type { Dice } from "../../support/dice.ts";

export type Draw = (dice: Dice) => string;

export interface Recipe {
  readonly title: string;
  readonly task: string;
  readonly input: string;
  readonly output: string;
  /** Six at most, used in turn, so that six tests reach every corner. The first is an ordinary input. */
  readonly draws: readonly Draw[];
}

/** Recipes by problem ID. `scale` multiplies lengths and magnitudes, in statements and inputs alike. */
export type Recipes = (scale: number) => Readonly<Record<string, Recipe>>;

export const LOWER = "abcdefghijklmnopqrstuvwxyz";
export const UPPER = LOWER.toUpperCase();
export const DIGITS = "0123456789";
export const VISIBLE = String.fromCharCode(...Array.from({ length: 94 }, (_, offset) => 33 + offset));
/** Weighted, so that a line looks like text. */
export const PRINTABLE = `${VISIBLE}${LOWER.repeat(2)}${" ".repeat(16)}`;

export const YES_OR_NO = "`yes` or `no`.";
export const AN_INTEGER = "One integer.";
export const SPACED_INTEGERS = "Integers on one line, with one space between them.";

export function between(min: number, max: number): string {
  return `from ${min} to ${max}`;
}

export function lineOf(min: number, max: number, what = "printable characters"): string {
  return `One line of ${min} to ${max} ${what}.`;
}

export function countedList(min: number, max: number, magnitude: number): string {
  return `A line with N, ${between(min, max)}. Then a line of N integers, each ${between(-magnitude, magnitude)}.`;
}

export const empty: Draw = () => "";

export function spaced(...items: readonly (string | number)[]): string {
  return items.join(" ");
}

export function lines(...items: readonly (string | number)[]): string {
  return items.join("\n");
}

export function counted(numbers: readonly number[]): string {
  return lines(numbers.length, spaced(...numbers));
}

/** A length in the upper half of what is allowed. */
export function long(dice: Dice, max: number): number {
  return dice.int(Math.ceil(max / 2), max);
}

export function text(dice: Dice, max: number, alphabet = PRINTABLE): string {
  return dice.text(long(dice, max), alphabet);
}

/** Text that holds every one of `characters`. */
export function textWith(dice: Dice, max: number, characters: string, alphabet = PRINTABLE): string {
  return shuffle(dice, characters + text(dice, max - characters.length, alphabet));
}

/** A few different characters, for text in which they repeat. */
export function few(dice: Dice, count: number, alphabet = LOWER): string {
  return shuffle(dice, alphabet).slice(0, count);
}

/** Text made of runs of equal characters. */
export function runs(dice: Dice, max: number, alphabet: string): string {
  let made = "";
  while (made.length < max) made += dice.pick(alphabet).repeat(dice.int(1, 4));
  return made.slice(0, long(dice, max));
}

export function shuffle(dice: Dice, characters: string): string {
  return dice.shuffled(characters).join("");
}

export function backwards(characters: string): string {
  return [...characters].reverse().join("");
}

export function palindrome(dice: Dice, half: number, middle: 0 | 1, alphabet: string): string {
  const front = text(dice, half, alphabet);
  return front + dice.text(middle, alphabet) + backwards(front);
}

/** The text with another character at one position. */
export function altered(dice: Dice, original: string, position: number, alphabet: string): string {
  const other = dice.pick(alphabet.replaceAll(original[position], ""));
  return original.slice(0, position) + other + original.slice(position + 1);
}

export function signed(dice: Dice, magnitude: number): number {
  return dice.int(-magnitude, magnitude);
}

export function signedList(dice: Dice, length: number, magnitude: number): number[] {
  return dice.list(length, () => signed(dice, magnitude));
}

export function ascending(numbers: readonly number[]): number[] {
  return numbers.toSorted((a, b) => a - b);
}

/** Lists that are mixed, of one item, of repeats, rising, falling, and all one value. */
export function listDraws(max: number, magnitude: number): Draw[] {
  return [
    (dice) => counted(signedList(dice, long(dice, max), magnitude)),
    (dice) => counted([signed(dice, magnitude)]),
    (dice) => counted(signedList(dice, max, 2)),
    (dice) => counted(ascending(signedList(dice, long(dice, max), magnitude))),
    (dice) => counted(ascending(signedList(dice, max, magnitude)).reverse()),
    (dice) => counted(Array(long(dice, max)).fill(dice.int(-magnitude, -1))),
  ];
}

/** Pairs that are positive, of each mix of signs, equal, and opposite or with a zero. */
export function pairDraws(magnitude: number): Draw[] {
  const size = (dice: Dice): number => dice.int(1, magnitude);
  return [
    (dice) => spaced(long(dice, magnitude), long(dice, magnitude)),
    (dice) => spaced(-long(dice, magnitude), dice.int(1, magnitude / 2 - 1)),
    (dice) => spaced(size(dice), -size(dice)),
    (dice) => spaced(-size(dice), -size(dice)),
    (dice) => spaced(...Array(2).fill(signed(dice, magnitude))),
    (dice) => {
      const n = size(dice);
      return spaced(...dice.shuffled([-n, dice.pick([0, n])]));
    },
  ];
}

/** Lines that are ordinary, empty, of one character, padded with spaces, and rich in `telling` characters. */
export function lineDraws(max: number, telling: string): Draw[] {
  return [
    (dice) => text(dice, max),
    empty,
    (dice) => dice.pick(telling),
    (dice) => `  ${text(dice, max - 3)} `,
    (dice) => textWith(dice, max, telling),
    (dice) => dice.text(max, telling),
  ];
}

/** Properly nested brackets. `kinds` holds each opening bracket and then its partner. */
export function nested(dice: Dice, pairs: number, kinds: readonly string[]): string {
  const open: string[] = [];
  let made = "";
  for (let left = pairs; left > 0 || open.length > 0; ) {
    if (left > 0 && (open.length === 0 || dice.chance(0.55))) {
      const [opening, closing] = dice.pick(kinds);
      made += opening;
      open.push(closing);
      left--;
    } else made += open.pop();
  }
  return made;
}
