/** The types of run-time values. */
import { BOOL, BYTE, INT, type Range } from "../../ir/range.ts";

export type ScalarType = "int" | "char" | "bool";

/** A set, a map and a heap are arrays too: of keys, of pairs, and of items in order. */
export interface SequenceType {
  /** A `mixed` is text on one path and a number on another. It is held as text, and can only be printed. */
  readonly kind: "string" | "mixed" | "list" | "set" | "map" | "heap";
  readonly of: Type;
}

export interface RecordType {
  /** An `optional` is whether it is there, and its value. A `BigInt` is its sign, and its digits. */
  readonly kind: "tuple" | "optional" | "BigInt";
  readonly items: readonly Type[];
}

/** `never` is the element of a list that has had none so far. */
export type Type = ScalarType | "none" | "never" | SequenceType | RecordType;

export const RANGES: Readonly<Record<ScalarType, Range>> = { int: INT, char: BYTE, bool: BOOL };
export const STRING: SequenceType = { kind: "string", of: "char" };
export const MIXED: SequenceType = { kind: "mixed", of: "char" };
export const BIG_INT: RecordType = { kind: "BigInt", items: ["bool", STRING] };

export const listOf = (of: Type): SequenceType => ({ kind: "list", of });
export const tupleOf = (...items: Type[]): RecordType => ({ kind: "tuple", items });
export const kindOf = (type: Type): string => (typeof type === "string" ? type : type.kind);

export function isScalar(type: unknown): type is ScalarType {
  return type === "int" || type === "char" || type === "bool";
}

export function isSequence(type: Type): type is SequenceType {
  return typeof type !== "string" && "of" in type;
}

export function isRecord(type: Type): type is RecordType {
  return typeof type !== "string" && "items" in type;
}

export function isText(type: Type): boolean {
  return ["char", "string", "mixed"].includes(kindOf(type));
}

export function typeName(type: Type): string {
  if (typeof type === "string") return { none: "None", never: "nothing" }[type as string] ?? type;
  if (isRecord(type)) {
    if (type.kind === "optional") return `${typeName(type.items[1])} or None`;
    return type.kind === "tuple" ? `(${type.items.map(typeName).join(", ")})` : type.kind;
  }
  if (isText(type)) return type.kind === "string" ? "string" : "text or number";
  return type.kind === "list" ? `[${typeName(type.of)}]` : `${type.kind} of ${typeName(type.of)}`;
}

export function sameType(a: Type | undefined, b: Type): boolean {
  return a === b || (a !== undefined && typeName(a) === typeName(b));
}

/** The type without its `None`. */
export function present(type: Type): Type {
  if (type === "none") return "never";
  return isRecord(type) && type.kind === "optional" ? type.items[1] : type;
}

/** The narrowest type that holds both, if there is one. */
export function join(a: Type | undefined, b: Type | undefined): Type | undefined {
  if (a === undefined || b === undefined) return undefined;
  if (b === "never" || sameType(a, b)) return a;
  if (a === "never") return b;
  if (present(a) !== a || present(b) !== b) {
    const value = join(present(a), present(b));
    return value && { kind: "optional", items: ["bool", value] };
  }
  if ([a, b].every((type) => isText(type) || isScalar(type))) {
    if (!isText(a) && !isText(b)) return "int";
    return [a, b].every((type) => isText(type) && kindOf(type) !== "mixed") ? STRING : MIXED;
  }
  if (isSequence(a) && isSequence(b) && a.kind === b.kind) {
    const of = join(a.of, b.of);
    return of && { kind: a.kind, of };
  }
  if (!isRecord(a) || !isRecord(b) || a.kind !== b.kind || a.items.length !== b.items.length)
    return undefined;
  const items = a.items.flatMap((item, index) => join(item, b.items[index]) ?? []);
  return items.length === a.items.length ? { kind: a.kind, items } : undefined;
}

export function joinAll(types: readonly Type[]): Type | undefined {
  return types.reduce<Type | undefined>(join, "never");
}

export function fits(type: Type, into: Type): boolean {
  return sameType(join(into, type), into);
}

/** Whether the two can be compared, for equality or for order. */
export function areComparable(left: Type, right: Type, forOrder: boolean): boolean {
  const [a, b] = [present(left), present(right)];
  if (a === "never" || b === "never" || (isScalar(a) && isScalar(b))) return true;
  if (isText(a) && isText(b)) return !forOrder || ![a, b].map(kindOf).includes("mixed");
  if (isSequence(a) && isSequence(b)) {
    const isUnordered = [a, b].some(({ kind }) => kind === "set" || kind === "map");
    if (isUnordered && (forOrder || a.kind !== b.kind)) return false;
    return ![a, b].map(kindOf).includes("mixed") && areComparable(a.of, b.of, forOrder);
  }
  if (!isRecord(a) || !isRecord(b) || a.kind !== b.kind || (forOrder && a.kind === "BigInt")) return false;
  return (
    a.items.length === b.items.length &&
    a.items.every((item, index) => areComparable(item, b.items[index], forOrder))
  );
}
