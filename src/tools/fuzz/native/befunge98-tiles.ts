import fc, { type Arbitrary } from "fast-check";
import type { Dialect } from "../../../../runtime/types.ts";

/** Where a tile stands: its first column, and a row below all tiles that it alone may use. */
export interface Place {
  left: number;
  ownRow: number;
}

/** A piece of program, entered at its top left and left at its top right, heading east. */
export type Tile = (place: Place) => string[];

export interface TileKind {
  /** The corner that it reaches, beyond the instructions in its text. */
  corner?: string;
  dialects: readonly Dialect[];
  /** `show` pops a value and prints it. */
  tiles(show: string): Arbitrary<Tile>;
}

const FAMILIES: readonly Dialect[] = ["standard", "esolang-bench", "esolang-agentic"];
const ALL: readonly Dialect[] = [...FAMILIES, "befunge93"];
const OF_WORDS: readonly Dialect[] = ["standard", "befunge93"];
const STANDARD: readonly Dialect[] = ["standard"];
const BEYOND_93: readonly Dialect[] = ["standard", "esolang-agentic"];
const OF_BYTES: readonly Dialect[] = ["esolang-bench", "esolang-agentic", "befunge93"];

/** Code that pushes a number, with only digits and `+ - *`. */
function literal(value: number): string {
  if (value < 0) return `0${literal(-value)}-`;
  if (value < 10) return String(value);
  return `${literal(Math.floor(value / 9))}9*${value % 9 === 0 ? "" : `${value % 9}+`}`;
}

const between = (min: number, max: number): Arbitrary<string> => fc.integer({ min, max }).map(literal);
const digit = between(0, 9);
const count = fc.integer({ min: 0, max: 3 });
const signed = fc.oneof(digit, between(-9, 9), between(-200, 200));
/** A faulty interpreter may run text as code, so it has nothing that runs a command or touches a file. */
const text = fc.stringMatching(/^[!#-'*-<>-hj-np-~]{1,4}$/);
const TWO_TO_THE_32 = "88*4*:*:*";
/** `u` can spoil the storage offset, and a later `p` would then write anywhere. This makes it (0, 0). */
const RESET_OFFSET = "0{0002-u0}n";
const choice = fc.constantFrom;

function kind<Parts extends unknown[]>(
  dialects: readonly Dialect[],
  corner: string | undefined,
  parts: { [Index in keyof Parts]: Arbitrary<Parts[Index]> },
  draw: (show: string, parts: Parts, place: Place) => string | string[],
): TileKind {
  const tiles = (show: string): Arbitrary<Tile> =>
    fc.tuple<Parts>(...parts).map((values) => (place) => [draw(show, values, place)].flat());
  return { dialects, tiles, ...(corner && { corner }) };
}

/** Pushes 1, 2 or 3 as the instruction sends a pointer heading east to the north, east or south. */
function junction(setup: string, instruction: string, show: string): string[] {
  const gap = " ".repeat(setup.length);
  return [`${setup}v>1 >${show}`, `${gap}>${instruction}2 ^`, `${gap} >3 ^`];
}

export const TILE_KINDS: readonly TileKind[] = [
  kind(ALL, undefined, [signed], (show, [a]) => a + show),
  kind(ALL, undefined, [signed, signed, choice(..."+-*`")], (show, [a, b, op]) => a + b + op + show),
  kind(ALL, undefined, [signed, choice(..."-`")], (show, [a, op]) => a + a + op + show),
  kind(
    ALL,
    undefined,
    [between(0, 200), between(1, 20), choice(..."/%")],
    (show, parts) => parts.join("") + show,
  ),
  kind(ALL, undefined, [signed], (show, [a]) => `${a}!${show}`),
  kind(ALL, undefined, [digit, digit, choice(...":\\$")], (show, [a, b, op]) => {
    return a + b + op + show.repeat("$\\:".indexOf(op) + 1);
  }),
  kind(ALL, undefined, [between(32, 126)], (_, [a]) => `${a},`),
  kind(ALL, undefined, [text], (_, [word]) => `"${word}"${",".repeat(word.length)}`),
  kind(FAMILIES, undefined, [text], (show, [word]) => `'${word[0]}${show}`),
  kind(ALL, undefined, [digit, digit], (show, [a, b]) => `${a}#${b}${show}`),
  kind(ALL, undefined, [signed], (show, [a]) => junction(a, "|", show)),
  kind(ALL, undefined, [signed], (show, [a]) => {
    const gap = " ".repeat(a.length);
    return [`${a}  v >${show}`, `${gap}v1_2^`, `${gap}>   ^`];
  }),
  kind(ALL, "loop", [between(1, 9)], (show, [a]) => {
    const body = `:${show}1-:`;
    return [`${a}>${body}v>$`, ` ^${" ".repeat(body.length)}_^`];
  }),
  kind(ALL, undefined, [choice("~", "&")], (show, [read]) => read + show),
  kind(ALL, "end of input", [], (show) => [`>#v~0\`v>1${show}`, "^     _^", "  >    ^"]),
  kind(ALL, "negative quotient", [between(-200, 200), choice(-1, -2, -7, 2, 7)], (show, [a, b]) => {
    return `${a}${literal(b)}/${show}`;
  }),
  kind(ALL, undefined, [between(0, 127)], (show, [a], { left }) => {
    return [`${a}${literal(left)}1p${literal(left)}1g${show}`, " "];
  }),
  kind(ALL, "unwritten cell", [], (show, _, { left }) => [`${literal(left)}1g${show}`, " "]),
  kind(ALL, "self-modification", [between(48, 57)], (show, [a], { left }) => {
    return `${`${a}${literal(left + 24)}0p`.padEnd(24)}0${show}`;
  }),
  kind(ALL, "vertical wrap", [digit], (show, [a]) => [`^>${show}`, ">^", a]),
  kind(ALL, "horizontal wrap", [digit], (show, [a], { ownRow }) => {
    return [`v>${a}${show}`, ...Array<string>(ownRow - 1).fill(""), "<^"];
  }),
  kind(ALL, "spaces in a string", [count], (show, [n]) => `000"${" ".repeat(n)}"${show.repeat(3)}`),
  kind(ALL, "`:` on an empty stack", [], (show) => `:${show}`),
  kind(
    OF_BYTES,
    "negative remainder",
    [signed, choice(-7, -2, 2, 7)],
    (show, [a, b]) => `${a}${literal(b)}%${show}`,
  ),
  kind(OF_BYTES, "stored value wraps", [between(-300, 900)], (show, [a], { left }) => {
    return [`${a}${literal(left)}1p${literal(left)}1g${show}`, " "];
  }),
  kind(["esolang-bench"], undefined, [between(1, 3)], (show, [n]) => `000${n}k123${show.repeat(3)}`),
  kind(["esolang-agentic"], undefined, [choice(..."ABCDEF")], (show, [a]) => a + show),
  kind(BEYOND_93, undefined, [choice(..."abcdef")], (show, [a]) => a + show),
  kind(BEYOND_93, undefined, [digit], (show, [a]) => `${a}n:${show}`),
  kind(BEYOND_93, undefined, [choice(..."[]")], (show, [turn]) => junction("", turn, show)),
  kind(BEYOND_93, undefined, [digit], (show, [a]) => [`#v${a}r>${show}${show}`, " >  ^"]),
  kind(BEYOND_93, undefined, [count], (show, [n]) => `000${n}j123${show.repeat(3)}`),
  kind(BEYOND_93, "backward jump", [digit], (show, [a]) => [`2j${a}v06-j>${show}`, "   >    ^"]),
  kind(BEYOND_93, "flying pointer", [digit], (show, [a]) => [`11x  >${show}`, `   ${a}`, "    >^"]),
  kind(BEYOND_93, undefined, [digit, digit], (show, [a, b]) => `${a};${b};${show}`),
  kind(
    BEYOND_93,
    undefined,
    [between(48, 57)],
    (show, [a], { left }) => `${a}s0${literal(left + a.length + 1)}0g${show}`,
  ),
  kind(BEYOND_93, "`k` with 0", [digit], (show, [a]) => `${a}0k1${show}`),
  kind(BEYOND_93, undefined, [between(1, 3), choice(..."5:+$")], (show, [n, op]) => {
    return `123456${n}k${op}${show.repeat(2)}n`;
  }),
  kind(
    STANDARD,
    "`k` across a gap",
    [count, choice(" ", ";1;")],
    (show, [n, gap]) => `${n}k${gap}5${show.repeat(n + 2)}`,
  ),
  kind(STANDARD, "`k` on a move", [between(1, 3)], (show, [n]) => `${n}k#123${show.repeat(3)}`),
  kind(STANDARD, "`k` on a move", [choice("1k[", "1k]", "3k[", "3k]")], (show, [turn]) => {
    return [`${turn[0]}v>1 >${show}`, ` >k${turn[2]}`, "  >3 ^"];
  }),
  kind(STANDARD, undefined, [digit], (show, [a]) => `${a}z${show}`),
  kind(STANDARD, undefined, [signed, signed], (show, [a, b]) => junction(a + b, "w", show)),
  kind(
    OF_WORDS,
    "empty stack",
    [choice("", ..."+-*!\\$`"), choice("", "5")],
    (show, [op, a]) => a + op + show + show,
  ),
  kind(STANDARD, "division by zero", [digit, choice(..."/%")], (show, [a, op]) => `${a}0${op}${show}`),
  kind(
    STANDARD,
    "wide cell",
    [fc.oneof(between(128, 40_000), between(-40_000, -1))],
    (show, [a], { left }) => {
      return `${a}${literal(left)}1p${literal(left)}1g${show}`;
    },
  ),
  kind(OF_WORDS, "wide value", [between(-40_000, 40_000), between(0, 50_000)], (_, [a, b]) => `${a}${b}*.`),
  kind(OF_WORDS, "value beyond 32 bits", [signed, signed, choice(..."+-`")], (_, [a, b, op]) => {
    return `${a}${TWO_TO_THE_32}*${b}${op}.`;
  }),
  kind(OF_WORDS, "value beyond 32 bits", [signed, choice("!", "7/", ":0`*7%")], (_, [a, use]) => {
    return `${a}${TWO_TO_THE_32}*${use}.`;
  }),
  kind(
    STANDARD,
    "cell outside the source",
    [digit, between(-300, -1), between(-300, 300)],
    (show, [a, x, y]) => {
      return `${a}${x}${literal(-1)}${y}:*-p${x}${literal(-1)}${y}:*-g${show}`;
    },
  ),
  kind(
    STANDARD,
    undefined,
    [between(-2, 3), between(-2, 3)],
    (show, [n, m]) => `123${n}{45${m}}${show.repeat(4)}n`,
  ),
  kind(
    STANDARD,
    undefined,
    [between(-3, 4)],
    (show, [n]) => `1230{45${n}u${show.repeat(3)}n0}${RESET_OFFSET}`,
  ),
  kind(STANDARD, "storage offset", [], (show) => `0{00g${show}0}00g${show}`),
  kind(STANDARD, "reflection", [choice("}", "u")], (show, [op]) => [`#v${op}1>${show}`, " >2 ^"]),
  kind(
    STANDARD,
    undefined,
    [choice(7, 10, 11, 12, 13, 14, 15, 22, 23)],
    (show, [n]) => `${literal(n)}y${show}`,
  ),
];
