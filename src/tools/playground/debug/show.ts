/** A value as Eso would spell it. A collection shows what it holds, and not how it is kept. */
import {
  BOOL,
  CHAR,
  libraryName,
  STRING,
  type StructType,
  type Type,
  type Variant,
} from "../../../../frontend/check/types.ts";
import { grouped } from "../../../support/format.ts";
import { quote } from "../../../support/literal.ts";
import type { Value } from "./hooks.ts";

/** A list or a text is cut at about this many characters. */
const ROOM = 400;

type Values = readonly Value[];

export function showValue(value: Value, type: Type): string {
  if (type.kind === "struct") return showStruct(value as Values, type);
  if (type === STRING) return showText(value as readonly number[]);
  if (type.kind === "array") return `[${listed(value as Values, (item) => showValue(item, type.element))}]`;
  if (type.kind === "tag") return `${type.name}::${type.variants[value as number].name}`;
  if (type !== CHAR) return String(type === BOOL ? value === 1 : value);
  const text = quote(Uint8Array.of(value as number)).slice(1, -1);
  return `'${text.replace("'", "\\'").replace('\\"', '"')}'`;
}

function showText(bytes: readonly number[]): string {
  let end = Math.min(bytes.length, ROOM);
  // The cut does not split a character of UTF-8.
  while (end > ROOM - 3 && bytes[end] >> 6 === 2) end--;
  const text = quote(Uint8Array.from(bytes.slice(0, end)));
  return end < bytes.length ? `${text}… ${grouped(bytes.length - end)} more` : text;
}

function listed<Item>(items: readonly Item[], show: (item: Item) => string): string {
  let text = "";
  for (const [index, item] of items.entries()) {
    if (text.length > ROOM) return `${text}, … ${grouped(items.length - index)} more`;
    text += (index > 0 ? ", " : "") + show(item);
  }
  return text;
}

function showStruct(parts: Values, type: StructType): string {
  const special = showLibraryType(parts, type);
  if (special !== undefined) return special;
  const owner = type.template.item?.name.text ?? "";
  const variant = type.variants?.[parts[0] as number];
  if (!variant) {
    const slots = [...parts.keys()];
    return showFields(parts, { name: owner, fields: type.fields, hasBraces: owner !== "", slots });
  }
  const name = libraryName(type) === "Option" ? variant.name : `${owner}::${variant.name}`;
  return showFields(parts, { ...variant, name });
}

function showFields(parts: Values, { name, fields, hasBraces, slots }: Variant): string {
  if (fields.length === 0) return name;
  const inner = listed([...fields.entries()], ([index, field]) => {
    const shown = showValue(parts[slots[index]], field.type);
    return hasBraces ? `${field.name}: ${shown}` : shown;
  });
  return hasBraces ? `${name} { ${inner} }` : `${name}(${inner}${!name && fields.length === 1 ? "," : ""})`;
}

/** It follows the fields of stdlib/big-integers.eso, maps.eso and queues.eso. */
function showLibraryType(parts: Values, type: StructType): string | undefined {
  const [first, second] = parts as Values[];
  const showItem = (item: Value): string => showValue(item, type.args[0]);
  switch (libraryName(type)) {
    case "BigInt": {
      const digits = second.toReversed().join("") || "0";
      const rest = digits.length > ROOM ? `… ${grouped(digits.length - ROOM)} more digits` : "";
      return `${parts[0] ? "-" : ""}${digits.slice(0, ROOM)}${rest}`;
    }
    case "Set":
      return `{${listed(keysOf(parts), ([, key]) => showItem(key))}}`;
    case "Map":
      return `{${listed(keysOf(first), ([at, key]) => `${showItem(key)}: ${showValue(second[at], type.args[1])}`)}}`;
    case "Heap":
      return `[${listed(first.toSorted(compare), showItem)}]`;
    case "Deque": {
      const [front, back] = [first, second].map(([items, taken]) => (items as Values).slice(Number(taken)));
      return `[${listed([...front.reverse(), ...back], showItem)}]`;
    }
    default:
      return undefined;
  }
}

/** In ascending order, each with its position. */
function keysOf(set: Values): [position: number, key: Value][] {
  const free = new Set(set.at(-1) as Values);
  return [...(set[0] as Values).entries()]
    .filter(([at]) => !free.has(at + 1))
    .sort(([, a], [, b]) => compare(a, b));
}

function compare(a: Value, b: Value): number {
  if (typeof a !== "object" || typeof b !== "object") return Number(a > b) - Number(a < b);
  for (let i = 0; i < Math.min(a.length, b.length); i++) {
    const order = compare(a[i], b[i]);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}
