/** Finds a value that no pattern matches, by Maranget's method: split on the first column, and recurse. */
import { LIMITS } from "../limits.ts";
import { Refusal, type Span } from "../source.ts";
import type { Scope } from "./scope.ts";
import {
  BOOL,
  CHAR,
  ERROR,
  holds,
  isOpen,
  isScalar,
  isTuple,
  libraryName,
  rangeOfType,
  type Type,
  variantsOf,
} from "./types.ts";

/** The values that a pattern matches. */
export type Shape =
  | { readonly kind: "any" }
  /** Too few to count towards covering their type, as with a string. */
  | { readonly kind: "other" }
  | { readonly kind: "range"; readonly min: number; readonly max: number }
  | { readonly kind: "parts"; readonly variant: number; readonly items: readonly Shape[] }
  | { readonly kind: "or"; readonly options: readonly Shape[] };

export const ANY: Shape = { kind: "any" };
export const OTHER: Shape = { kind: "other" };

type Row = readonly Shape[];

export function checkCoverage(
  scope: Scope,
  shapes: readonly Shape[],
  type: Type,
  span: Span,
  use: "match" | "let",
): void {
  if (isOpen(type) || holds(type, (part) => part === ERROR)) return;
  let work = 0;

  /** One value for each column, which together match no row. */
  function missing(given: readonly Row[], types: readonly Type[]): string[] | undefined {
    if (given.length === 0) return types.map(() => "_");
    if (given.some((row) => row.every(({ kind }) => kind === "any"))) return undefined;
    const rows = given.flatMap(withoutOptions);
    const [first, ...others] = types;
    for (const { parts, itemsOf, show } of casesOf(
      first,
      rows.map(([head]) => head),
    )) {
      work += rows.length;
      if (work > LIMITS.matchWork) {
        const message = `it takes more than ${LIMITS.matchWork} steps to see whether these patterns cover every case`;
        throw new Refusal({ span, message, hint: "end with an arm for `_`" });
      }
      const kept = rows.flatMap(([head, ...rest]) => {
        const items = head.kind === "any" ? parts.map(() => ANY) : itemsOf(head);
        return items ? [[...items, ...rest]] : [];
      });
      const found = missing(kept, [...parts, ...others]);
      if (found) return [show(found.slice(0, parts.length)), ...found.slice(parts.length)];
    }
    return undefined;
  }

  const [value] =
    missing(
      shapes.map((shape) => [shape]),
      [type],
    ) ?? [];
  if (!value) return;
  const what = value === "_" ? "every value" : `\`${value}\``;
  if (use === "let") scope.report(span, `this pattern does not match ${what}`, "use `if let` or `match`");
  else
    scope.report(span, `this \`match\` does not cover ${what}`, "add an arm for it, or end with `_ => ...`");
}

function withoutOptions([head, ...rest]: Row): Row[] {
  return head.kind === "or"
    ? head.options.flatMap((option) => withoutOptions([option, ...rest]))
    : [[head, ...rest]];
}

/** Values of a type that the patterns of a column do not tell apart, except by their parts. */
interface Case {
  readonly parts: readonly Type[];
  /** The patterns for the parts, if the shape takes in this case. */
  itemsOf(shape: Shape): Row | undefined;
  show(parts: readonly string[]): string;
}

function casesOf(type: Type, heads: Row): Case[] {
  if (type.kind === "struct" && heads.some(({ kind }) => kind === "parts")) {
    return (type.variants ?? [type]).map(({ fields }, variant) => ({
      parts: fields.map((field) => field.type),
      itemsOf: (shape) => (shape.kind === "parts" && shape.variant === variant ? shape.items : undefined),
      show: (parts) => shownValue(type, variant, parts),
    }));
  }
  const ranges = heads.filter((head) => head.kind === "range");
  if (!isScalar(type) || ranges.length === 0)
    return [{ parts: [], itemsOf: () => undefined, show: () => "_" }];
  const { min, max } = rangeOfType(type);
  const edges = ranges
    .flatMap((range) => [range.min, range.max + 1])
    .filter((edge) => edge > min && edge <= max);
  const starts = [...new Set([min, ...edges])].sort((a, b) => a - b);
  // A value near zero makes the best example.
  const values = starts.map((start, i) => Math.min(Math.max(start, 0), (starts[i + 1] ?? max + 1) - 1));
  return [...values.filter((value) => value >= 0), ...values.filter((value) => value < 0).reverse()].map(
    (value) => ({
      parts: [],
      itemsOf: (shape) =>
        shape.kind === "range" && shape.min <= value && value <= shape.max ? [] : undefined,
      show: () => shownValue(type, value, []),
    }),
  );
}

function shownValue(type: Type, value: number, parts: readonly string[]): string {
  if (type === BOOL) return String(value === 1);
  if (type === CHAR) {
    const text = String.fromCharCode(value);
    return /[ -&(-[\]-~]/.test(text) ? `'${text}'` : `'\\x${value.toString(16).padStart(2, "0")}'`;
  }
  if (type.kind !== "struct" && type.kind !== "tag") return String(value);
  if (isTuple(type)) return `(${parts.join(", ")})`;
  const variant = variantsOf(type)?.[value];
  const owner = type.kind === "tag" ? type.name : type.template.item?.name.text;
  const name = libraryName(type) && variant ? variant.name : `${owner}${variant ? `::${variant.name}` : ""}`;
  if (variant && !variant.hasBraces) return parts.length > 0 ? `${name}(${parts.join(", ")})` : name;
  const fields = variant?.fields ?? (type.kind === "struct" ? type.fields : []);
  return `${name} { ${fields.map((field, i) => `${field.name}: ${parts[i]}`).join(", ")} }`;
}
