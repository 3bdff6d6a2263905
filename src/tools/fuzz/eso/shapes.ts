/**
 * A shape is a type together with what the generator expects of a value of it. The generator knows the
 * program's input and the compiler does not, so it can write `a + b` bare for values at the very end of
 * the range. Shapes only keep faults rare: in loops and shared functions they can be wrong.
 */
import { BINARY, type BinaryOp } from "../../../../ir/ops.ts";
import { BOOL, contains, exactly, isWithin, type Range, union } from "../../../../ir/range.ts";
import type { Code } from "./code.ts";
import type { EsoFeature } from "./features.ts";

export interface Scalar {
  readonly kind: "int" | "char" | "bool";
  range: Range;
}

export interface ArrayShape {
  readonly kind: "array";
  /** It has at least this many items. */
  least: number;
  readonly item: Shape;
}

export interface StructShape {
  readonly kind: "struct";
  readonly name: string;
  readonly fields: readonly Shape[];
}

export type Shape = Scalar | ArrayShape | StructShape;

/** An expression. */
export interface Value<Of extends Shape = Shape> {
  readonly code: Code;
  readonly shape: Of;
}

export const ASCII: Range = { min: 0, max: 127 };
export const SHORT: Range = { min: 0, max: 40 };

export const intShape = (range: Range): Scalar => ({ kind: "int", range });
export const charShape = (range: Range): Scalar => ({ kind: "char", range });
export const boolShape = (): Scalar => ({ kind: "bool", range: BOOL });
export const arrayShape = (item: Shape, least = 0): ArrayShape => ({ kind: "array", item, least });

export function isScalar(shape: Shape): shape is Scalar {
  return "range" in shape;
}

export function isString(shape: Shape): boolean {
  return shape.kind === "array" && shape.item.kind === "char";
}

export function fieldName(index: number): string {
  return "pqrs"[index];
}

export function typeOf(shape: Shape): string {
  if (shape.kind === "array") return isString(shape) ? "string" : `[${typeOf(shape.item)}]`;
  return shape.kind === "struct" ? shape.name : shape.kind;
}

export function featuresOfType(shape: Shape): EsoFeature[] {
  if (isScalar(shape)) return [];
  if (shape.kind === "struct") return ["struct", ...shape.fields.flatMap(featuresOfType)];
  const inner = featuresOfType(shape.item);
  const nested = inner.includes("array") || inner.includes("string");
  return [isString(shape) ? "string" : "array", ...(nested ? (["nested array"] as const) : []), ...inner];
}

function partsOf(shape: Shape): readonly Shape[] {
  if (isScalar(shape)) return [];
  return shape.kind === "array" ? [shape.item] : shape.fields;
}

/** Whether all that is expected of `outer` holds for `inner`, which has the same type. */
export function fits(inner: Shape, outer: Shape): boolean {
  if (isScalar(outer)) return isWithin((inner as Scalar).range, outer.range);
  if (outer.kind === "array" && (inner as ArrayShape).least < outer.least) return false;
  return partsOf(outer).every((part, i) => fits(partsOf(inner)[i], part));
}

/** Makes `shape` allow for a value of the same type: as well as its old ones, or if `surely`, instead. */
export function admit(shape: Shape, value: Shape, surely = false): void {
  if (isScalar(shape)) {
    const { range } = value as Scalar;
    shape.range = surely ? range : union(shape.range, range);
  } else if (shape.kind === "array") {
    const { least } = value as ArrayShape;
    shape.least = surely ? least : Math.min(shape.least, least);
  }
  for (const [i, part] of partsOf(shape).entries()) admit(part, partsOf(value)[i], surely);
}

/** The range of an operator's results, or nothing if it may fault. */
export function outcome(op: BinaryOp, left: Range, right: Range): Range | undefined {
  const lefts = [left.min, left.max];
  const rights = [right.min, right.max, ...[0, -1].filter((value) => contains(right, value))];
  const results = lefts.flatMap((a) => rights.map((b) => BINARY[op].apply(a, b)));
  if (results.some((result) => typeof result === "string")) return undefined;
  const known = left.min === left.max && right.min === right.max;
  return known ? exactly(results[0] as number) : BINARY[op].range(left, right);
}
