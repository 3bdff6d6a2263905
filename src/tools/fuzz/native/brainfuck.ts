// A program is drawn as a list of pieces. Each is tried on the machine as the pieces before it left it, and
// is kept only if it ends, stays on the tape and shows no feature that is left out. So any list makes a
// program, and shrinking can drop any piece.

import fc, { type Arbitrary } from "fast-check";
import type { BrainfuckMachine } from "../../../../runtime/brainfuck-machine.ts";
import type { NativeCase, NativeGenerator } from "./generator.ts";

const COMMANDS = [..."+-<>.,"];
/** What only a run can show. */
const EVENTS = [
  "loop",
  "nested loop",
  "skipped loop",
  "wrap below 0",
  "wrap above 255",
  "end of input",
  "high input bytes",
  "high output bytes",
  "NUL output",
  "far cells",
] as const;
const SHAPES = [
  "clear loop",
  "copy loop",
  "scan loop",
  "deep nesting",
  "comment",
  "comment loop",
  "line break",
] as const;
const SHAPE_SIGNS: Partial<Record<string, RegExp>> = {
  "clear loop": /\[[-+]+\]/,
  "copy loop": /\[[-+]*[<>]+[-+][-+<>]*\]/,
  "scan loop": /\[[-.]?[<>]+\]/,
  "deep nesting": /\[{3}/,
  comment: /[^-+<>.,[\]\r\n]/,
  "line break": /\n/,
};
const FEATURES: readonly string[] = [...COMMANDS, ...EVENTS, ...SHAPES];

interface Piece {
  readonly text: string;
  readonly shape?: (typeof SHAPES)[number];
}

const MOST_PIECES = 30;
const MOST_STEPS = 20_000;
/** Past a byte's worth of addresses, and well short of the customary 30,000 cells. */
const FAR_CELL = 256;
/** Prints the cells round the pointer, so that a wrong one shows. */
const DUMP: readonly Piece[] = [..."<<.>.>.>.>.>."].map((text) => ({ text }));

const moves = (distance: number): string => (distance < 0 ? "<" : ">").repeat(Math.abs(distance));
const adds = (amount: number): string => (amount < 0 ? "-" : "+").repeat(Math.abs(amount));
const near = fc.constantFrom(1, -1, 2, -2, 3);
const amount = fc.constantFrom(1, -1, 2, 3, -3, 8);
const plain = (texts: Arbitrary<string>): Arbitrary<Piece> => texts.map((text) => ({ text }));
const shaped = (shape: Piece["shape"], texts: Arbitrary<string>): Arbitrary<Piece> =>
  texts.map((text) => ({ text, shape }));

/** Work on other cells, which ends where it began. */
const visits = (work: Arbitrary<string>): Arbitrary<string> =>
  fc
    .array(fc.tuple(near, work), { minLength: 1, maxLength: 3 })
    .map((stops) => stops.map(([to, text]) => moves(to) + text + moves(-to)).join(""));
const counting = (body: Arbitrary<string>): Arbitrary<string> =>
  fc
    .tuple(body, fc.constantFrom("-", "-", "+", "---", "--"), fc.boolean())
    .map(([text, step, first]) => (first ? `[${step}${text}]` : `[${text}${step}]`));
const copyLoop = counting(visits(amount.map(adds)));
const innerWork = fc.oneof(
  amount.map(adds),
  fc.constantFrom(".", ",", "[-]", "[-]+"),
  copyLoop.map((loop) => `++${loop}`),
);

/** Simplest first, because that is the way they shrink. */
const PIECE: Arbitrary<Piece> = fc.oneof(
  { weight: 8, arbitrary: plain(fc.constantFrom(".", "+", ">", "-", "<", ",", ",.")) },
  { weight: 4, arbitrary: plain(fc.oneof(amount, fc.constantFrom(10, 48, 65, 127, 128, 256)).map(adds)) },
  { weight: 3, arbitrary: plain(fc.oneof(near, fc.constantFrom(4, FAR_CELL, -FAR_CELL)).map(moves)) },
  {
    weight: 2,
    arbitrary: plain(fc.constantFrom("++++++++[>++++++++<-]>+", ">+>++>+++", ",[.[-],]", "[[-]>+<]", "[]")),
  },
  { weight: 2, arbitrary: shaped("clear loop", fc.constantFrom("[-]", "[+]", "[---]", "[--]")) },
  { weight: 4, arbitrary: shaped("copy loop", copyLoop) },
  {
    weight: 2,
    arbitrary: shaped(
      "scan loop",
      fc.tuple(fc.constantFrom("", "", "-", "."), near).map(([work, by]) => `[${work}${moves(by)}]`),
    ),
  },
  { weight: 4, arbitrary: plain(counting(visits(innerWork))) },
  {
    weight: 1,
    arbitrary: shaped(
      "deep nesting",
      fc.constantFrom(3, 20, 300).map((depth) => `${"[".repeat(depth)}-${"]".repeat(depth)}`),
    ),
  },
  // `!` and `#` are left out: many interpreters give them a meaning.
  { weight: 1, arbitrary: shaped("comment", fc.constantFrom(" ", "word", "0", "\t", "(*/")) },
  {
    weight: 1,
    arbitrary: shaped("comment loop", fc.constantFrom("[so, a <comment>.]", "[<<+>>-]", "[[.],<]")),
  },
  { weight: 1, arbitrary: shaped("line break", fc.constantFrom("\n", "\r\n")) },
);

interface State {
  readonly machine: BrainfuckMachine;
  readonly tape: number[];
  pointer: number;
  read: number;
  steps: number;
}

/** Runs a piece, and gives what it showed; or nothing, if interpreters may differ on it or it is too slow. */
function trace(text: string, state: State, input: Uint8Array): Set<string> | undefined {
  const seen = new Set<string>([...text].filter((character) => COMMANDS.includes(character)));
  const note = (event: (typeof EVENTS)[number], happened = true): void => void (happened && seen.add(event));
  const partners = partnersIn(text);
  note("loop", partners.size > 0);
  note("nested loop", /\[[^\]]*\[/.test(text));
  const { tape, machine } = state;
  const size = 2 ** (machine.cellBits ?? 8);
  for (let at = 0; at < text.length; at++) {
    const [command, cell] = [text[at], tape[state.pointer] ?? 0];
    if (command === "+" || command === "-") {
      const sum = command === "+" ? cell + 1 : cell - 1;
      note(sum < 0 ? "wrap below 0" : "wrap above 255", sum < 0 || sum === 256 || sum === size);
      tape[state.pointer] = (sum + size) % size;
    } else if (command === ">" || command === "<") {
      state.pointer += command === ">" ? 1 : -1;
      if (typeof machine.tape === "number" && state.pointer >= machine.tape) return undefined;
      note("far cells", state.pointer >= FAR_CELL);
    } else if (command === ".") {
      // Interpreters with wide cells print either the low byte or a code point.
      if (cell > 255) return undefined;
      note(cell === 0 ? "NUL output" : "high output bytes", cell === 0 || cell > 127);
    } else if (command === ",") {
      const byte: number | undefined = input[state.read++];
      // Some interpreters keep the cell at the end of input, which is alike only if it is 0.
      if (byte === undefined && cell !== 0 && machine.eof === undefined) return undefined;
      note(byte === undefined ? "end of input" : "high input bytes", byte === undefined || byte > 127);
      tape[state.pointer] = byte ?? (machine.eof === "unchanged" ? cell : ((machine.eof ?? 0) + size) % size);
    } else if ((command === "[" && cell === 0) || (command === "]" && cell !== 0)) {
      note("skipped loop", command === "[");
      at = partners.get(at) as number;
    }
    if (state.pointer < 0 || ++state.steps > MOST_STEPS) return undefined;
  }
  return seen;
}

export function partnersIn(text: string): Map<number, number> {
  const partners = new Map<number, number>();
  const unclosed: number[] = [];
  for (const { 0: bracket, index } of text.matchAll(/[[\]]/g)) {
    const open = bracket === "]" ? unclosed.pop() : undefined;
    if (open === undefined) unclosed.push(index);
    else partners.set(open, index).set(index, open);
  }
  return partners;
}

function assemble(
  pieces: readonly Piece[],
  input: Uint8Array,
  without: ReadonlySet<string>,
  machine: BrainfuckMachine,
): NativeCase {
  let state: State = { machine, tape: [], pointer: 0, read: 0, steps: 0 };
  let program = "";
  const used = new Set<string>();
  for (const { text, shape } of pieces) {
    const after = { ...state, tape: state.tape.slice() };
    const seen = trace(text, after, input);
    if (shape) seen?.add(shape);
    if (!seen || [...seen].some((feature) => without.has(feature))) continue;
    state = after;
    program += text;
    for (const feature of seen) used.add(feature);
  }
  const features = FEATURES.filter((feature) => used.has(feature));
  return { program: new TextEncoder().encode(program), input, features };
}

/** What a text with matched brackets shows, or nothing if it is no sound program. */
export function featuresOfProgram(
  text: string,
  input: Uint8Array,
  machine: BrainfuckMachine = {},
): string[] | undefined {
  const seen = trace(text, { machine, tape: [], pointer: 0, read: 0, steps: 0 }, input);
  const hasShape = (feature: string): boolean => SHAPE_SIGNS[feature]?.test(text) ?? false;
  return seen && FEATURES.filter((feature) => seen.has(feature) || hasShape(feature));
}

export const brainfuckGenerator: NativeGenerator = {
  features: () => FEATURES,
  cases(dialect, without, machine = {}) {
    // The harnesses pass text, not bytes, so a byte above 127 does not survive the trip there.
    const excluded = new Set(without);
    if (dialect !== "standard") excluded.add("high input bytes").add("high output bytes");
    const characters = [..."aZ0 \n\x01\x7f", ...(excluded.has("high input bytes") ? [] : "é€")];
    const input = fc.array(fc.constantFrom(...characters), { maxLength: 5 });
    const pieces = fc.array(PIECE, { minLength: 1, maxLength: MOST_PIECES, size: "max" });
    return fc
      .tuple(pieces, fc.constantFrom([], DUMP, DUMP, DUMP), input)
      .map(([drawn, dump, text]) =>
        assemble([...drawn, ...dump], new TextEncoder().encode(text.join("")), excluded, machine),
      );
  },
};
