/** Types, and values that are written out. */
import { BOOL, clamp, exactly, INT, type Range } from "../../../../ir/range.ts";
import type { Dice } from "../../../support/dice.ts";
import { type Code, code, commas, featuring, LEVEL } from "./code.ts";
import type { Writer } from "./scope.ts";
import {
  type ArrayShape,
  admit,
  arrayShape,
  boolShape,
  charShape,
  featuresOfType,
  fieldName,
  intShape,
  isScalar,
  isString,
  type Scalar,
  type Shape,
  type StructShape,
  typeOf,
  type Value,
} from "./shapes.ts";

const ESCAPES: Readonly<Record<string, string>> = {
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  "\0": "\\0",
  "\\": "\\\\",
  '"': '\\"',
  "'": "\\'",
};

const TYPICAL_CHARS = [..."aabbcxzAZ0019 -+\n\r\t\0\\\"'~\x7f\x01"].map((c) => c.charCodeAt(0));

/** Small, near a threshold, or of any length. */
export function someInt(dice: Dice, range: Range = INT): number {
  const drawn = dice.weighted<() => number>([
    [5, () => dice.int(0, 4)],
    [4, () => dice.int(-12, 20)],
    [2, () => dice.pick([9, 10, 99, 100, 127, 128, 254, 255, 256, 257, -255, -256])],
    [4, () => dice.corner()],
    [3, () => dice.int(INT.min, INT.max) >> dice.int(0, 26)],
  ])();
  return within(dice, drawn, range);
}

export function someChar(dice: Dice, range: Range): number {
  const high = range.max > 127 && dice.chance(0.4);
  return within(dice, high ? dice.pick([128, 129, 200, 254, 255]) : dice.pick(TYPICAL_CHARS), range);
}

function within(dice: Dice, value: number, range: Range): number {
  const nearest = clamp(exactly(value), range).min;
  return nearest === value || dice.chance(0.3) ? nearest : dice.int(range.min, range.max);
}

/** Numbers that are nearer to zero, for shrinking. */
export function plainerThan(value: number): number[] {
  const candidates = [0, 1, Math.trunc(value / 10), Math.trunc(value / 2)];
  const nearer = candidates.filter((candidate) => Math.abs(candidate) < Math.abs(value));
  return [...new Set([...nearer, ...(value < 0 && value > INT.min ? [-value] : [])])].map((n) => n + 0);
}

/** Marks an expression as one that shrinking may replace. */
export function typed<Of extends Shape>(node: Code, shape: Of): Value<Of> {
  const known = isScalar(shape) && shape.range.min === shape.range.max ? [shape.range.min] : [];
  const simpler = (): Code[] => {
    if (!isScalar(shape)) return [{ ...plainest(shape), type: typeOf(shape) }];
    return [...new Set([...known, 0, 1])].map((value) => scalar(shape.kind, value).code);
  };
  return { code: { ...featuring(node, ...featuresOfType(shape)), type: typeOf(shape), simpler }, shape };
}

function plainest(shape: Shape): Code {
  if (isScalar(shape)) return { parts: [spelling(shape.kind, 0)] };
  if (shape.kind === "struct") return structText(shape, shape.fields.map(plainest));
  return isString(shape) ? code`"a"` : code`[${plainest(shape.item)}]`;
}

export function scalar(kind: Scalar["kind"], value: number): Value<Scalar> {
  const simpler = (): Code[] => plainerThan(value).map((plainer) => scalar(kind, plainer).code);
  const node = { ...fixed(kind, value), type: kind, simpler };
  return { code: node, shape: { kind, range: exactly(value) } };
}

/** A literal that shrinking leaves alone. */
export function fixed(kind: Scalar["kind"], value: number): Code {
  const features = kind === "char" && value > 127 ? (["high bytes"] as const) : [];
  return { parts: [spelling(kind, value)], level: value < 0 ? LEVEL.prefix : undefined, features };
}

function spelling(kind: Scalar["kind"], value: number): string {
  if (kind === "bool") return String(value === 1);
  if (kind === "char") return `'${escaped(value)}'`;
  return value > 0 && value % 256 === 255 ? `0x${value.toString(16)}` : String(value);
}

function escaped(byte: number): string {
  const character = String.fromCharCode(byte);
  const printable = byte >= 32 && byte < 127;
  return ESCAPES[character] ?? (printable ? character : `\\x${byte.toString(16).padStart(2, "0")}`);
}

function structText(shape: StructShape, fields: readonly Code[]): Code {
  const named = fields.map((field, i) => code`${fieldName(i)}: ${field}`);
  return { ...code`${shape.name} { ${commas(named)} }`, level: LEVEL.struct };
}

/** A literal that fits the shape. */
export function literal<Of extends Shape>(dice: Dice, shape: Of): Value<Of>;
export function literal(dice: Dice, shape: Shape): Value {
  if (shape.kind === "int") return scalar("int", someInt(dice, shape.range));
  if (shape.kind === "char") return scalar("char", someChar(dice, shape.range));
  if (isScalar(shape)) return scalar("bool", dice.int(BOOL.min, BOOL.max));
  if (shape.kind === "array" && shape.item.kind === "char") return stringLiteral(dice, shape, shape.item);
  return compound(dice, shape, (part) => literal(dice, part));
}

function stringLiteral(dice: Dice, shape: ArrayShape, item: Scalar): Value {
  const bytes = dice.list(Math.max(shape.least, dice.int(0, 4)), () => someChar(dice, item.range));
  const high = bytes.some((byte) => byte > 127) ? (["high bytes"] as const) : [];
  const text = code`"${bytes.map(escaped).join("")}"`;
  return typed(featuring(text, ...high), arrayShape(charShape(item.range), bytes.length));
}

/** An array or a struct, made of the parts that `make` gives. */
export function compound(dice: Dice, shape: ArrayShape | StructShape, make: (part: Shape) => Value): Value {
  const wanted =
    shape.kind === "struct"
      ? shape.fields
      : dice.list(Math.max(shape.least, dice.int(1, isScalar(shape.item) ? 4 : 2)), () => shape.item);
  const parts = wanted.map(make);
  const texts = parts.map((part) => part.code);
  const shapes = parts.map((part) => structuredClone(part.shape));
  if (shape.kind === "struct") return typed(structText(shape, texts), { ...shape, fields: shapes });
  for (const other of shapes) admit(shapes[0], other);
  return typed(code`[${commas(texts)}]`, arrayShape(shapes[0], parts.length));
}

/** A type that this program may use, with nothing known of its values. */
export function someType(writer: Writer, depth = 0): Shape {
  const { dice } = writer;
  if (writer.theme && depth === 0 && dice.chance(0.6)) return structuredClone(somePartOf(dice, writer.theme));
  const chars = charShape(writer.chars);
  const compounds = depth < 2 ? 1 : 0;
  for (;;) {
    const shape = dice.weighted<() => Shape>([
      [7, () => intShape(INT)],
      [1.5, () => chars],
      [1, boolShape],
      [compounds * 5 * +writer.allows("array"), () => arrayShape(someType(writer, depth + 1))],
      [3 * +writer.allows("string"), () => arrayShape(chars)],
      [compounds * 5 * +writer.allows("struct"), () => someStruct(writer, depth)],
    ])();
    if (writer.allows(...featuresOfType(shape))) return shape;
  }
}

function somePartOf(dice: Dice, shape: Shape): Shape {
  if (isScalar(shape) || dice.chance(0.55)) return shape;
  return somePartOf(dice, shape.kind === "array" ? shape.item : dice.pick(shape.fields));
}

/** A type with arrays or structs inside it. */
export function someTheme(writer: Writer): Shape {
  const { dice } = writer;
  const row = (): Shape => arrayShape(dice.pick([intShape(INT), charShape(writer.chars)]), 1);
  const rows = (): Shape => arrayShape(row(), 1);
  const struct = (): Shape =>
    newStruct(writer, dice.shuffled([intShape(INT), dice.pick([row, row, rows])()]));
  return dice.pick([row, rows, rows, struct, () => arrayShape(dice.pick([struct, struct, rows])(), 1)])();
}

export function someStruct(writer: Writer, depth: number): StructShape {
  const { dice, structs } = writer;
  if (structs.length > 0 && dice.chance(depth === 0 ? 0.7 : 0.5)) return structuredClone(dice.pick(structs));
  return newStruct(
    writer,
    dice.list(dice.int(1, 3), () => someType(writer, depth + 1)),
  );
}

function newStruct(writer: Writer, fields: readonly Shape[]): StructShape {
  const shape: StructShape = { kind: "struct", name: writer.fresh("S"), fields };
  const declared = fields.map((field, i) => `${fieldName(i)}: ${typeOf(field)}`).join(", ");
  writer.items.set(
    shape.name,
    featuring(code`struct ${shape.name} { ${declared} }`, ...featuresOfType(shape)),
  );
  writer.structs.push(structuredClone(shape));
  return shape;
}
