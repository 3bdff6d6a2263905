import fc from "fast-check";
import * as words from "../../../../runtime/shakespeare/words.ts";
import { joined, oneOf, type Piece } from "./shakespeare-script.ts";

export const VALUE_FEATURES = [
  "noun",
  "negative noun",
  "adjective",
  "no article",
  "nothing",
  "first person",
  "second person",
  "name",
  "large integer",
  ...Object.keys(words.BINARY_OPERATORS),
  ...Object.keys(words.UNARY_OPERATORS),
];

export const ADJECTIVES = [
  ...words.NEUTRAL_ADJECTIVES,
  ...words.POSITIVE_ADJECTIVES,
  ...words.NEGATIVE_ADJECTIVES,
];

export function binary(operator: words.BinaryOperator, left: Piece, right: Piece): Piece {
  return joined([operator], `${words.BINARY_OPERATORS[operator]} `, left, " and ", right);
}

function unary(operator: words.UnaryOperator, operand: Piece): Piece {
  return joined([operator], `${words.UNARY_OPERATORS[operator]} `, operand);
}

/** A natural number, as a sum of powers of two. */
export function constant(value: number): Piece {
  if (value === 0) return joined(["nothing"], "nothing");
  const bits = Math.floor(Math.log2(value));
  const top = joined(bits > 0 ? ["noun", "adjective"] : ["noun"], `a ${"big ".repeat(bits)}cat`);
  return value === 2 ** bits ? top : binary("sum", top, constant(value - 2 ** bits));
}

function nounPhrase(negative: boolean): fc.Arbitrary<Piece> {
  const adjectives = negative ? words.NEGATIVE_ADJECTIVES : words.POSITIVE_ADJECTIVES;
  return fc
    .tuple(
      oneOf([...words.ARTICLES, ...words.POSSESSIVES, ""]),
      fc.array(oneOf([...words.NEUTRAL_ADJECTIVES, ...adjectives]), { maxLength: 5 }),
      oneOf(negative ? words.NEGATIVE_NOUNS : [...words.NEUTRAL_NOUNS, ...words.POSITIVE_NOUNS]),
    )
    .map(([article, before, noun]) =>
      joined(
        [
          negative ? "negative noun" : "noun",
          ...(before.length > 0 ? ["adjective"] : []),
          ...(article === "" ? ["no article"] : []),
        ],
        [article, ...before, noun].join(" ").trim(),
      ),
    );
}

const nonZero = fc.oneof(nounPhrase(false), nounPhrase(true));

/** Values that never fault, and stay far below 2^53 while the characters named stay below 2^10. */
export function values(names: readonly string[]): fc.Arbitrary<Piece> {
  const word = (feature: string, list: readonly string[]): fc.Arbitrary<Piece> =>
    oneOf(list).map((text) => joined([feature], text));
  const leaf = fc.oneof(
    nounPhrase(false),
    nounPhrase(true),
    word("nothing", words.NOTHING),
    word("first person", words.FIRST_PERSON),
    word("second person", words.SECOND_PERSON),
    word("name", names),
  );
  const divisor = fc.oneof(
    nonZero,
    fc.integer({ min: 3, max: 13 }).map(constant),
    fc
      .tuple(nounPhrase(true), leaf)
      .map(([noun, value]) => binary("difference", noun, unary("square", value))),
  );
  const simple = fc.oneof(
    { withCrossShrink: true },
    { weight: 4, arbitrary: leaf },
    fc.tuple(leaf, leaf).map(([left, right]) => binary("product", left, right)),
    fc.tuple(oneOf(["square", "cube"] as const), leaf).map(([operator, value]) => unary(operator, value)),
    fc.nat(130).map((value) => unary("root", constant(value))),
    fc.nat(9).map((value) => unary("factorial", constant(value))),
  );
  const around = (inner: fc.Arbitrary<Piece>): fc.Arbitrary<Piece> =>
    fc.oneof(
      { withCrossShrink: true },
      { weight: 3, arbitrary: inner },
      fc.tuple(oneOf(["sum", "difference"] as const), inner, inner).map((parts) => binary(...parts)),
      fc.tuple(oneOf(["quotient", "remainder"] as const), inner, divisor).map((parts) => binary(...parts)),
      inner.map((value) => unary("twice", value)),
    );
  return around(around(simple));
}

/** Past 64 bits, by the operators that every dialect keeps exact. */
export const largeValues: fc.Arbitrary<Piece> = fc
  .tuple(fc.integer({ min: 21, max: 30 }), oneOf(["sum", "difference", "product"] as const), nonZero)
  .map(([base, operator, other]) =>
    joined(["large integer"], binary(operator, unary("factorial", constant(base)), other)),
  );
