import fc from "fast-check";
import type { NativeCase } from "./generator.ts";

/** A piece of a play, with the input that it takes and the features that it uses. */
export interface Piece {
  text: string;
  input?: string;
  features: readonly string[];
}

/** Joins text and pieces with nothing between them. */
export function joined(features: readonly string[], ...parts: (string | Piece)[]): Piece {
  const pieces = parts.map((part): Piece => (typeof part === "string" ? { text: part, features: [] } : part));
  return {
    text: pieces.map((piece) => piece.text).join(""),
    input: pieces.map((piece) => piece.input ?? "").join(""),
    features: [...features, ...pieces.flatMap((piece) => piece.features)],
  };
}

/** One of the words. It shrinks to the first. */
export function oneOf<Word>(words: readonly Word[]): fc.Arbitrary<Word> {
  return fc.constantFrom(...words);
}

/** A case of the pieces that use nothing in `without`. The opening is always kept. */
export function caseOf(opening: Piece, pieces: readonly Piece[], without: ReadonlySet<string>): NativeCase {
  const kept = pieces.filter((piece) => !piece.features.some((feature) => without.has(feature)));
  const { text, input, features } = joined([], opening, ...kept);
  const encoder = new TextEncoder();
  return { program: encoder.encode(text), input: encoder.encode(input), features: [...new Set(features)] };
}
