// The word lists as phrases for a scanner to find, each with its meaning.

import { Phrases } from "./scanner.ts";
import * as words from "./words.ts";

function meaning<const Meaning>(value: Meaning, phrases: readonly string[]): [string, Meaning][] {
  return phrases.map((phrase) => [phrase, value]);
}

function anyOf(...lists: (readonly string[])[]): Phrases<true> {
  return new Phrases(meaning(true, lists.flat()));
}

function operators<Name extends string>(table: Record<Name, string>): Phrases<Name> {
  return new Phrases((Object.keys(table) as Name[]).map((name) => [table[name], name]));
}

export const CHARACTER = new Phrases(words.CHARACTERS.map((name, index) => [name, index]));
export const BINARY = operators(words.BINARY_OPERATORS);
export const UNARY = operators(words.UNARY_OPERATORS);
export const BE = anyOf(words.BE);
export const YOU = anyOf(words.YOU);
export const FIRST_PERSON = anyOf(words.FIRST_PERSON);
export const SECOND_PERSON = anyOf(words.SECOND_PERSON);
export const NOTHING = anyOf(words.NOTHING);
export const DETERMINER = anyOf(words.ARTICLES, words.POSSESSIVES);
export const LET_US = anyOf(words.LET_US);
export const PROCEED_TO = anyOf(words.PROCEED_TO);
export const ADJECTIVE_SIGN = new Phrases<number>([
  ...meaning(1, words.POSITIVE_ADJECTIVES),
  ...meaning(0, words.NEUTRAL_ADJECTIVES),
  ...meaning(-1, words.NEGATIVE_ADJECTIVES),
]);
export const NOUN_SIGN = new Phrases<number>([
  ...meaning(1, [...words.POSITIVE_NOUNS, ...words.NEUTRAL_NOUNS]),
  ...meaning(-1, words.NEGATIVE_NOUNS),
]);
export const TRANSFER = new Phrases(
  words.YOUR.flatMap((your) => [
    [`open ${your} heart`, "writeNumber"] as const,
    [`speak ${your} mind`, "writeCharacter"] as const,
    [`listen to ${your} heart`, "readNumber"] as const,
    [`open ${your} mind`, "readCharacter"] as const,
  ]),
);
export const ANSWER = new Phrases([
  ["so", true],
  ["not", false],
]);
export const COMPARATIVE = new Phrases<"<" | ">">([
  ...meaning(">", words.GREATER),
  ...meaning("<", words.LESS),
]);

/** Two slips that plays make. */
export const THE_TWICE = anyOf(["the twice"]);
export const WRONG_PREPOSITION = new Phrases([
  ["the difference of", "between"],
  ["the quotient of", "between"],
  ["the remainder of the quotient of", "between"],
  ["the sum between", "of"],
  ["the product between", "of"],
]);
