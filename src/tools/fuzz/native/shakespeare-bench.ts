// Plays in the `esolang-bench` dialect. Each piece works on values that it remembers first.

import fc from "fast-check";
import { BENCH_ADJECTIVES, BENCH_NOUNS } from "../../../../runtime/shakespeare/bench-parser.ts";
import type { NativeCase } from "./generator.ts";
import { caseOf, joined, oneOf, type Piece } from "./shakespeare-script.ts";
import { binary } from "./shakespeare-values.ts";

export const BENCH_FEATURES = [
  ...["noun", "adjective", "numeral", "nothing", "second person", "sum", "difference", "product", "quotient"],
  ...["remember", "recall", "assignment", "write number", "write character", "read number", "read character"],
  ...["if so", "if not", "goto", "loop", "enter", "exit", "exeunt"],
];

const numeral = (value: number): Piece => joined(["numeral"], String(value));
const known = fc.oneof(
  fc.integer({ min: -300, max: 300 }).map(numeral),
  fc.constant(joined(["nothing"], "nothing")),
  fc
    .tuple(fc.array(oneOf([...BENCH_ADJECTIVES.keys()]), { maxLength: 3 }), oneOf([...BENCH_NOUNS.keys()]))
    .map(([before, noun]) =>
      joined(before.length > 0 ? ["noun", "adjective"] : ["noun"], ["a", ...before, noun].join(" ")),
    ),
);
const yourself = joined(["second person"], "yourself");
const leaf = fc.oneof(known, fc.constant(yourself));

/** Only the right operand may be an expression, as the first "and" ends the left one. */
function around(right: fc.Arbitrary<Piece>): fc.Arbitrary<Piece> {
  return fc.oneof(
    { withCrossShrink: true },
    right,
    fc.tuple(oneOf(["sum", "difference", "product"] as const), leaf, right).map((parts) => binary(...parts)),
    fc
      .tuple(leaf, oneOf([2, -2, 7, -7]))
      .map(([left, divisor]) => binary("quotient", left, numeral(divisor))),
  );
}

const value = around(around(leaf));
const show = joined(["write number"], " Open your heart.");
const remember = (amount: Piece): Piece => joined(["remember"], " Remember ", amount, ".");

const sentences: fc.Arbitrary<Piece> = fc.oneof(
  value.map((amount) => joined(["assignment"], " You are ", amount, "!", show)),
  value.map((amount) => joined(["recall"], remember(amount), show, " Recall it.", show)),
  fc
    .tuple(fc.integer({ min: 32, max: 126 }), oneOf([0, 256, -256]))
    .map(([code, turn]) => joined(["write character"], remember(numeral(code + turn)), " Speak your mind.")),
  fc.tuple(oneOf(["", " ", "\n"]), fc.integer({ min: -999, max: 999 })).map(([space, number]) => ({
    ...joined(
      ["read number", "read character"],
      " Listen to your heart.",
      show,
      " Listen to your head.",
      show,
    ),
    input: `${space}${number}\n`,
  })),
);

type Numbered = (scene: number) => Piece;

const opening = fc
  .tuple(oneOf(["Romeo", "Juliet"]), known)
  .map(([who, first]) => joined([], `${who}:`, remember(first)));

const pieces: fc.Arbitrary<Numbered> = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(opening, sentences).map((parts) => () => joined([], ...parts, "\n")) },
  fc.tuple(opening, oneOf(["if so", "if not", "goto"])).map(([start, how]) => (scene: number) => {
    const go = `${how === "goto" ? "" : ` ${how},`} let us proceed to scene ${scene}.`;
    return joined([how], start, go, show, `\nScene ${scene}: After.\n`);
  }),
  fc.integer({ min: 1, max: 5 }).map((times) => (scene: number) => {
    const count = joined(["assignment"], " You are ", binary("difference", yourself, numeral(1)), ".");
    const again = ` If so, let us return to scene ${scene}.\n`;
    const start = joined([], "Romeo:", remember(numeral(times)), `\nScene ${scene}: Again.\nRomeo:`);
    return joined(["loop", "if so"], start, show, count, again);
  }),
  fc.constant(() => joined(["exit", "enter"], "Exit Romeo.\nEnter Romeo.\n")),
  fc.constant(() => joined(["exeunt", "enter"], "Exeunt.\nEnter Juliet, Romeo.\n")),
);

export function benchCases(without: ReadonlySet<string>): fc.Arbitrary<NativeCase> {
  const start = joined(
    [],
    "Romeo, a player.\nJuliet, another.\nScene 1: A stage.\nEnter Romeo and Juliet.\n",
  );
  return fc.array(pieces, { minLength: 1, maxLength: 8 }).map((body) =>
    caseOf(
      start,
      body.map((piece, index) => piece(index + 2)),
      without,
    ),
  );
}
