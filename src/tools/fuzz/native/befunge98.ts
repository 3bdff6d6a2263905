import fc, { type Arbitrary } from "fast-check";
import type { Dialect } from "../../../../runtime/types.ts";
import { TILE_KINDS, type Tile } from "./befunge98-tiles.ts";
import type { NativeCase, NativeGenerator } from "./generator.ts";

/** No tile is taller than this, but for one that uses its own row. */
const TILE_ROWS = 3;
/** Prints a value without `.`, as two characters: its sign, and its square modulo 63. */
const SHOW_AS_CHARACTERS = ":0\\`68*+,:*79*%68*+,";
const WIDE = "over 80 columns";
const BEFUNGE_93 = '+-*/%!`><^v_|":\\$.,#gp&~@';
const INSTRUCTIONS: Record<string, string> = {
  befunge93: BEFUNGE_93,
  standard: `${BEFUNGE_93}'kn[]rxjs;qzw{}uy`,
  "esolang-bench": `${BEFUNGE_93}'k`,
  "esolang-agentic": `${BEFUNGE_93}'kn[]rxjs;q`,
};

interface Piece {
  corner: string | undefined;
  tile: Tile;
}

/** Programs are rows of tiles, each of which tries one thing and prints what it saw. */
export const befunge98Generator: NativeGenerator = {
  features(dialect: Dialect): readonly string[] {
    const corners = kindsOf(dialect).flatMap(({ corner }) => corner ?? []);
    const digits = isLater(dialect) ? ["0-9", "a-f"] : ["0-9"];
    return [
      ...digits,
      ...INSTRUCTIONS[dialect],
      ...new Set(corners),
      ...(dialect === "befunge93" ? [] : [WIDE]),
    ];
  },

  cases(dialect: Dialect, unwanted: ReadonlySet<string>): Arbitrary<NativeCase> {
    const without = dialect === "befunge93" ? new Set([...unwanted, WIDE]) : unwanted;
    const show = without.has(".") ? SHOW_AS_CHARACTERS : ".";
    const pieces = kindsOf(dialect).map(({ corner, tiles }) => tiles(show).map((tile) => ({ corner, tile })));
    const endings = !isLater(dialect) || without.has("q") ? ["@"] : ["@", "0q"];
    return fc
      .tuple(
        // With a least length instead of this filter, the last tile could not be shrunk away.
        fc
          .array(fc.oneof({ withCrossShrink: true }, ...pieces), { maxLength: 8 })
          .filter(({ length }) => length > 0),
        fc.constantFrom(...endings),
        fc.array(fc.nat(999), { minLength: 8, maxLength: 8 }),
      )
      .map(([chosen, ending, numbers]) => assemble(chosen, ending, numbers, dialect, without));
  },
};

/** Whether it has Funge-98's digits and `q`. */
function isLater(dialect: Dialect): boolean {
  return INSTRUCTIONS[dialect].includes("q");
}

function kindsOf(dialect: Dialect): typeof TILE_KINDS {
  return TILE_KINDS.filter(({ dialects }) => dialects.includes(dialect));
}

function assemble(
  pieces: Piece[],
  ending: string,
  numbers: number[],
  dialect: Dialect,
  without: ReadonlySet<string>,
): NativeCase {
  const rows = [""];
  const features = new Set(featuresOf(ending, dialect));
  let input = "";
  let drained = false;
  for (const [index, { corner, tile }] of pieces.entries()) {
    const left = rows[0].length;
    const drawn = tile({ left, ownRow: Math.max(rows.length, TILE_ROWS) });
    // What stands in for `.` is in every tile, and is no more to blame for a failure than `.` would be.
    const code = drawn.join("\n").replaceAll(SHOW_AS_CHARACTERS, "");
    const used = [...featuresOf(code, dialect), ...(corner ? [corner] : [])];
    const width = Math.max(...drawn.map((row) => row.length));
    if (left + width + ending.length > 80) used.push(WIDE);
    const reads = used.includes("~") || used.includes("&");
    if (used.some((feature) => without.has(feature)) || (reads && drained)) continue;
    if (reads) input += ` ${numbers[index]}`;
    drained ||= corner === "end of input";
    for (const feature of used) features.add(feature);
    for (const [y, row] of drawn.entries()) rows[y] = (rows[y] ?? "").padEnd(left) + row;
    rows[0] = rows[0].padEnd(left + width);
  }
  rows[0] += ending;
  const encoder = new TextEncoder();
  const program = encoder.encode(`${rows.map((row) => row.trimEnd()).join("\n")}\n`);
  return { program, input: encoder.encode(input), features: [...features] };
}

function featuresOf(code: string, dialect: Dialect): string[] {
  const instructions = code.replace(/"[^"]*"|'.|;[^;]*;/g, (quoted) => quoted[0]);
  return [...new Set(instructions)].flatMap((instruction) => {
    if (/\d/.test(instruction)) return "0-9";
    if (/[a-f]/i.test(instruction)) return "a-f";
    return INSTRUCTIONS[dialect].includes(instruction) ? instruction : [];
  });
}
