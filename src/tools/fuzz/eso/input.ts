/**
 * Input. A program opens with reads whose text is known, so that the generator knows values that the
 * compiler cannot. Reads anywhere else take from the tail, of which only the kind is known.
 */
import { clamp, exactly, INT, type Range, spanning } from "../../../../ir/range.ts";
import type { Dice } from "../../../support/dice.ts";
import { narrowed } from "./arithmetic.ts";
import { type Code, code, commas, featuring } from "./code.ts";
import type { EsoFeature } from "./features.ts";
import { plainerThan, scalar, someInt, typed } from "./literals.ts";
import { type Scope, visible, type Writer } from "./scope.ts";
import { arrayShape, boolShape, charShape, intShape, type Scalar, type Shape, type Value } from "./shapes.ts";

const WORD = [..."aabbcxzAZ0179-+~("];
const WIDE = [..."\u0080éÿΩ\u07ff\u0800€\uffff😀"];
const LINE_ENDS = ["\n", "\n", "\r\n"];
const SEPARATORS = [" ", " ", " ", "\t", ...LINE_ENDS];

type Read = Extract<EsoFeature, `read_${string}` | "peek_char" | "eof">;

function reading(name: Read, input?: string): Code {
  const high = /[^\0-\x7f]/.test(input ?? "") ? (["high bytes"] as const) : [];
  return { parts: [`${name}()`], input, features: [name, ...high] };
}

function someText(writer: Writer, length: number, alphabet: readonly string[]): string {
  return writer.dice.text(length, writer.allows("high bytes") ? [...alphabet, ...WIDE] : alphabet);
}

/** Mostly plain, but with every spelling that `read_int` takes. */
function spelled(dice: Dice, value: number): string {
  const sign = value < 0 ? "-" : dice.chance(0.06) ? dice.pick(value === 0 ? "+-" : "+") : "";
  const space = dice.chance(0.12) ? dice.pick(SEPARATORS) : "";
  return `${space}${sign}${dice.chance(0.05) ? "00" : ""}${Math.abs(value)}`;
}

export function knownInt(value: number, text = `${value} `): Value<Scalar> {
  const simpler = (): Code[] => [
    scalar("int", value).code,
    ...(text === `${value} ` ? plainerThan(value) : [value]).map((plainer) => knownInt(plainer).code),
  ];
  return { code: { ...reading("read_int", text), type: "int", simpler }, shape: intShape(exactly(value)) };
}

/** Now and then a number that meets an earlier one at a carry or at the end of the range. */
function openingInt(scope: Scope): Value<Scalar> {
  const { dice } = scope;
  const earlier = visible(scope).flatMap(({ shape }) => (shape.kind === "int" ? [shape.range.min] : []));
  const partnerOf = (other: number): number =>
    dice.pick([other, -other, dice.corner() - other, Math.trunc(INT.max / (other || 1))]) + dice.int(-1, 1);
  const drawn = earlier.length > 0 && dice.chance(0.25) ? partnerOf(dice.pick(earlier)) : someInt(dice);
  const value = clamp(exactly(drawn + 0), INT).min;
  return knownInt(value, spelled(dice, value) + dice.pick(SEPARATORS));
}

function knownText(writer: Writer, name: Read, text: string, before: string, after: string): Value {
  const shape = arrayShape(charShape(writer.chars), new TextEncoder().encode(text).length);
  return typed(reading(name, before + text + after), shape);
}

/** A read for the start of `main`. */
export function openingRead(scope: Scope): Value | undefined {
  const { dice, writer } = scope;
  const character = (): Value => {
    const text = dice.pick([...WORD, " ", "\n"]);
    return typed(reading("read_char", text), charShape(exactly(text.charCodeAt(0))));
  };
  const numbers = (text: (values: Value<Scalar>[]) => Code, least: number): Value => {
    const values = dice.list(dice.int(least, 4), () => openingInt(scope));
    const range = spanning(0, ...values.map(({ shape }) => shape.range.min));
    return typed(text(values), arrayShape(intShape(range), values.length));
  };
  const line = (values: Value<Scalar>[]): Code => {
    const text = values.map(({ shape }) => shape.range.min).join(dice.pick([" ", " ", " \t"]));
    return reading("read_ints", text + dice.pick(LINE_ENDS));
  };
  const word = (): string => someText(writer, dice.int(1, 4), WORD);
  const words = (): string => someText(writer, dice.int(0, 5), [...WORD, " ", " ", "\t"]);
  return writer.choose<Value>([
    [12, () => openingInt(scope)],
    [3, () => narrowed(scope, openingInt(scope)), "%"],
    [1.5, character],
    [4, () => knownText(writer, "read_line", words(), "", dice.pick(LINE_ENDS)), "string"],
    [
      1.5,
      () => knownText(writer, "read_word", word(), dice.pick(["", " "]), dice.pick(SEPARATORS)),
      "string",
    ],
    [4, () => numbers((values) => code`[${commas(values.map((each) => each.code))}]`, 1), "array"],
    [0.8, () => numbers(line, 0), "array"],
  ]);
}

/** Text with bytes above 127 on its way through. It must be the first read, to begin at a whole character. */
export function passThrough(writer: Writer): Code | undefined {
  const { dice } = writer;
  const word = someText(writer, dice.int(1, 4), ["a"]);
  const read = (name: Read): Code => featuring(reading(name, word + dice.pick(LINE_ENDS)), "string");
  const chosen = writer.choose([
    [2, () => code`print(${read("read_line")});`],
    [1, () => featuring(code`print(${read("read_word")} + "${word}");`, "concatenation")],
    [1, () => featuring(code`for c in ${read("read_line")} { print(c); }`, "for each")],
    [1, () => code`print("${word}");`],
  ]);
  return chosen && featuring(chosen, "high bytes");
}

/** A read that may happen any number of times. */
export function looseRead(scope: Scope, type: string): Value | undefined {
  const { dice, writer } = scope;
  const numbers = writer.tailNumbers;
  const chars = charShape(writer.chars);
  // A number can lose its sign or its first digits to `read_char`.
  const ints = intShape(numbers ? spanning(numbers.min, numbers.max, 0) : INT);
  const takesNumbers = numbers !== undefined || writer.reckless();
  const reads: Partial<Record<string, readonly [Read, Shape] | false>> = {
    int: takesNumbers && ["read_int", ints],
    "[int]": takesNumbers && ["read_ints", arrayShape(ints)],
    char: [dice.pick(["read_char", "read_char", "peek_char"]), chars],
    bool: ["eof", boolShape()],
    string: [dice.pick(["read_line", "read_line", "read_word"]), arrayShape(chars)],
  };
  const read = reads[type];
  if (!read) return undefined;
  writer.tailReads += scope.repeats * (read[1].kind === "array" ? 2 : 1);
  return typed(reading(read[0]), read[1]);
}

export function someTailNumbers(dice: Dice): Range | undefined {
  return dice.pick([undefined, undefined, spanning(0, 9), spanning(-300, 300), spanning(-INT.max, INT.max)]);
}

/** Numbers are plenty, since a `read_int` at the end of input faults. Text often runs out. */
export function someTail(writer: Writer): string[] {
  const { dice, tailNumbers, tailReads } = writer;
  if (tailReads === 0) return [];
  if (tailNumbers) {
    const count = writer.reckless() ? 1 : Math.min(60, 2 * tailReads + 2);
    return dice.list(count, () => spelled(dice, someInt(dice, tailNumbers)) + dice.pick(SEPARATORS));
  }
  const alphabet = [...WORD, ...SEPARATORS, ...(dice.chance(0.15) ? ["\r", "\0"] : [])];
  return dice.list(dice.int(0, Math.min(20, 3 * tailReads)), () => someText(writer, 1, alphabet));
}
