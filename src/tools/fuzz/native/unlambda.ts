// A program is drawn as a flat list of pieces in postfix order. Any list makes a program, so shrinking
// can drop any piece, and ends at a few applications.

import fc, { type Arbitrary } from "fast-check";
import { runWith } from "../../../../runtime/run.ts";
import type { Dialect } from "../../../../runtime/types.ts";
import { unlambda } from "../../../../runtime/unlambda/index.ts";
import type { NativeCase, NativeGenerator } from "./generator.ts";

interface Piece {
  /** Each `_` is filled with an earlier expression, and each `%` with the piece's character. */
  readonly text: string;
  readonly features: readonly string[];
  readonly weight: number;
}

function piece(weight: number, text: string, ...features: string[]): Piece {
  return { text, features, weight };
}

/** Simplest first, because that is the way they shrink. */
const PIECES: readonly Piece[] = [
  piece(8, ".%", ".x"),
  piece(2, "i", "i"),
  piece(3, "k", "k"),
  piece(3, "s", "s"),
  piece(1, "v", "v"),
  piece(1, "r", "r"),
  piece(3, "d", "d"),
  piece(2, "c", "c"),
  piece(1, "e", "e"),
  piece(1, "@", "@"),
  piece(1, "?%", "?x"),
  piece(1, "|", "|"),
  piece(10, "`__"),
  piece(4, "`.%_", ".x"),
  piece(3, "`k_", "k"),
  piece(4, "``s__", "s"),
  piece(3, "`d_", "d"),
  piece(2, "`c_", "c"),
  piece(3, "`@_", "@"),
  piece(1, "`|_", "|"),
  // These print what input finds.
  piece(2, "```@i.%i", "@", "i", ".x"),
  piece(3, "```?%i.yi", "?x", "i", ".x"),
  piece(2, "``|ii", "|", "i"),
  // The shapes that interpreters make special cases of.
  piece(2, "``s`k__", "s", "k"),
  piece(2, "``s_`k_", "s", "k"),
  piece(1, "``si`k_", "s", "k", "i"),
  piece(1, "``s``si`k_`k_", "s", "k", "i"),
  // A `d` that is computed, inside `s` and outside it, and a promise that is forced twice.
  piece(1, "```s`kd__", "s", "k", "d"),
  piece(1, "``id_", "i", "d"),
  piece(1, "```sii`d_", "s", "i", "d"),
  // A continuation that is entered after it has returned, and one that leaves early.
  piece(1, "``ci_", "c", "i"),
  piece(1, "`c``s`k_``si`k_", "c", "s", "k", "i"),
  piece(1, "` \t_\n_", "white space"),
  piece(1, "`_# `.% k\n_", "comment"),
  piece(1, "`. _", ".x", "space as a character"),
  piece(1, "`.\n_", ".x", "space as a character"),
  piece(1, "```? i.yi", "?x", "i", ".x", "space as a character"),
  piece(1, "`.#_", ".x", "# as a character"),
];

const MISSING: Partial<Record<Dialect, readonly string[]>> = {
  "esolang-bench": ["c", "d", "e", "# as a character"],
};

const CHARACTERS = [..."abAk`.?"];
const MOST_PIECES = 40;
const MOST_STEPS = 5000;
/** Debian's interpreter stops at 2,048. */
const MOST_OUTPUT_BYTES = 1000;

function features(dialect: Dialect): string[] {
  const all = new Set(PIECES.flatMap((each) => each.features));
  return [...all].filter((feature) => !MISSING[dialect]?.includes(feature));
}

function cases(dialect: Dialect, without: ReadonlySet<string>): Arbitrary<NativeCase> {
  const allowed = new Set(features(dialect).filter((feature) => !without.has(feature)));
  const choices = PIECES.filter((each) => each.features.every((feature) => allowed.has(feature))).flatMap(
    (each) => Array<Piece>(each.weight).fill(each),
  );
  const filler = choices.find((each) => !/[_%`]/.test(each.text)) ?? PIECES[0];
  const drawn = fc.tuple(fc.constantFrom(...choices), fc.constantFrom(...CHARACTERS));
  const input = fc.array(fc.constantFrom(...CHARACTERS, " ", "\n"), { maxLength: 5 });
  return fc
    .tuple(fc.array(drawn, { minLength: 1, maxLength: MOST_PIECES, size: "max" }), input)
    .map(([pieces, characters]) => assemble(pieces, filler, characters.join("")))
    .filter((drawnCase) => ends(drawnCase, dialect));
}

/** `filler` fills a hole for which no expression is left. What is left at the end is applied in order. */
function assemble(pieces: readonly [Piece, string][], filler: Piece, input: string): NativeCase {
  const expressions: string[] = [];
  const used = new Set<string>();
  const write = (written: Piece, character: string): string => {
    for (const feature of written.features) used.add(feature);
    const holes = written.text.split("_").length - 1;
    const fillings = expressions.splice(Math.max(0, expressions.length - holes));
    return written.text.replace(/[_%]/g, (mark) =>
      mark === "%" ? character : (fillings.shift() ?? write(filler, character)),
    );
  };
  for (const [each, character] of pieces) expressions.push(write(each, character));
  const program = "`".repeat(expressions.length - 1) + expressions.join("");
  const encoder = new TextEncoder();
  return { program: encoder.encode(program), input: encoder.encode(input), features: [...used] };
}

/** Untyped terms can loop, and only running them tells. */
function ends({ program, input }: NativeCase, dialect: Dialect): boolean {
  const limits = { steps: MOST_STEPS, outputBytes: MOST_OUTPUT_BYTES };
  return runWith(unlambda, program, { dialect, input, limits, plain: true }).verdict === "ok";
}

export const unlambdaGenerator: NativeGenerator = { features, cases };
