/** Types. Each exists once, so `===` compares them. */
import { BOOL as BOOL_RANGE, BYTE, INT as INT_RANGE, type Range } from "../../ir/range.ts";
import type { TypeItem } from "../syntax/ast.ts";

export interface SimpleType {
  readonly kind: "int" | "char" | "bool" | "none" | "never" | "fn" | "open" | "error";
}

export interface ArrayType {
  readonly kind: "array";
  readonly element: Type;
}

/** An enum with no fields, which is a scalar; and the first field of any other enum. */
export interface TagType {
  readonly kind: "tag";
  readonly name: string;
  readonly variants: readonly Variant[];
  readonly range: Range;
}

/** A struct, a tuple, or an enum with fields. An enum is a tag, and then slots that its variants share. */
export interface StructType {
  readonly kind: "struct";
  readonly template: Template;
  readonly args: readonly Type[];
  readonly fields: readonly Field[];
  readonly variants?: readonly Variant[];
  readonly depth: number;
  /** The fields, with those of the structs and arrays inside it. */
  readonly size: number;
  readonly isOpen: boolean;
}

/** What the types `Pair<int, int>` and `Pair<char, bool>` have in common. Only tuples have no item. */
export interface Template {
  readonly item?: TypeItem;
  instantiate(args: readonly Type[]): Type;
}

export interface Field {
  readonly name: string;
  readonly type: Type;
}

export interface Variant {
  readonly name: string;
  /** Items in round brackets are named by their positions. */
  readonly fields: readonly Field[];
  readonly hasBraces: boolean;
  /** Which field of the enum holds each. The slots that a variant leaves hold zeros, so `==` needs no case for enums. */
  readonly slots: readonly number[];
}

export type Type = SimpleType | ArrayType | TagType | StructType;

export const INT: Type = { kind: "int" };
export const CHAR: Type = { kind: "char" };
export const BOOL: Type = { kind: "bool" };
/** What a function without a result gives. */
export const NONE: Type = { kind: "none" };
/** What a block gives if control never reaches its end. It fits everything. */
export const NEVER: Type = { kind: "never" };
/** Of a parameter that takes a function. Its signature stays in the syntax. */
export const FUNCTION: Type = { kind: "fn" };
/** Not known yet, like the element type of `[]`. */
export const OPEN: Type = { kind: "open" };
/** The type of what has been reported as wrong. It fits everything, so that no error follows from another. */
export const ERROR: Type = { kind: "error" };

const arrayTypes = new WeakMap<Type, ArrayType>();

export function arrayOf(element: Type): Type {
  if (element === ERROR) return ERROR;
  const type = arrayTypes.get(element) ?? { kind: "array", element };
  arrayTypes.set(element, type);
  return type;
}

export const STRING = arrayOf(CHAR);

export function structOf(
  template: Template,
  args: readonly Type[],
  fields: readonly Field[],
  variants?: readonly Variant[],
): Type {
  const types = fields.map(({ type }) => type);
  const depth = 1 + [...types, ...args].reduce((most, type) => Math.max(most, depthOf(type)), 0);
  const size = types.reduce((total, type) => total + sizeOf(type), 0);
  return { kind: "struct", template, args, fields, variants, depth, size, isOpen: args.some(isOpen) };
}

export function isNumeric(type: Type): boolean {
  return type === INT || type === CHAR;
}

export function isScalar(type: Type): boolean {
  return isNumeric(type) || type === BOOL || type.kind === "tag";
}

export function isTuple(type: Type): boolean {
  return type.kind === "struct" && !type.template.item;
}

export function variantsOf(type: Type): readonly Variant[] | undefined {
  return "variants" in type ? type.variants : undefined;
}

/** The name of a struct or enum of the standard library. */
export function libraryName(type: Type): string | undefined {
  const item = type.kind === "struct" ? type.template.item : undefined;
  return item?.span.file.isLibrary ? item.name.text : undefined;
}

export const COLLECTIONS: readonly (string | undefined)[] = ["Map", "Set", "Heap", "Deque"];

export function isCollection(type: Type): boolean {
  return COLLECTIONS.includes(libraryName(type));
}

/** Whether the type, or one inside it, passes the test. */
export function holds(type: Type, test: (type: Type) => boolean): boolean {
  if (test(type)) return true;
  if (type.kind === "array") return holds(type.element, test);
  return type.kind === "struct" && type.fields.some((field) => holds(field.type, test));
}

/** Whether `<` can compare it item by item. A struct has no order. */
export function isOrdered(type: Type): boolean {
  return !holds(type, (part) => part.kind === "struct" && part.template.item?.kind === "struct");
}

export function isOpen(type: Type): boolean {
  if (type.kind === "array") return isOpen(type.element);
  return type.kind === "struct" ? type.isOpen : type === OPEN;
}

export function depthOf(type: Type): number {
  if (type.kind === "array") return 1 + depthOf(type.element);
  return type.kind === "struct" ? type.depth : 0;
}

export function sizeOf(type: Type): number {
  if (type.kind === "array") return sizeOf(type.element);
  return type.kind === "struct" ? type.size : 1;
}

export function rangeOfType(type: Type): Range {
  if (type.kind === "tag") return type.range;
  if (type === BOOL) return BOOL_RANGE;
  return type === CHAR ? BYTE : INT_RANGE;
}

/** The type that values of both can take, if they are literals. */
export function commonType(a: Type, b: Type): Type | undefined {
  if (a === ERROR || b === ERROR) return ERROR;
  if (a === b || b === OPEN || b === NEVER) return a;
  if (a === OPEN || a === NEVER) return b;
  return isNumeric(a) && isNumeric(b) ? INT : merged(a, b, commonType);
}

/** The type with its open parts taken from the other. */
export function refined(type: Type, other: Type): Type {
  if (!isOpen(type) || other === NEVER) return type;
  return type === OPEN ? other : (merged(type, other, refined) ?? type);
}

function merged(a: Type, b: Type, merge: (a: Type, b: Type) => Type | undefined): Type | undefined {
  if (a.kind === "array" && b.kind === "array") {
    const element = merge(a.element, b.element);
    return element && arrayOf(element);
  }
  if (a.kind !== "struct" || !isLike(a, b)) return undefined;
  const args = a.args.map((arg, i) => merge(arg, b.args[i]));
  return args.every((arg) => arg !== undefined) ? a.template.instantiate(args) : undefined;
}

/** Whether they differ only in their type arguments. */
export function isLike(a: Type, b: Type): b is StructType {
  return (
    a.kind === "struct" && b.kind === "struct" && a.template === b.template && a.args.length === b.args.length
  );
}

export function typeName(type: Type): string {
  if (type === STRING) return "string";
  if (type.kind === "array") return `[${typeName(type.element)}]`;
  if (type.kind === "tag") return type.name;
  if (type.kind !== "struct") return type === OPEN ? "_" : type.kind;
  const args = type.args.map(typeName).join(", ");
  const name = type.template.item?.name.text;
  if (!name) return `(${args}${type.args.length === 1 ? "," : ""})`;
  return args ? `${name}<${args}>` : name;
}

/** The type as a message shows it. */
export function shown(type: Type): string {
  return `\`${typeName(type)}\``;
}
