/** The things that a program names, and the places where it names them. */
import type { Namespace } from "../../../frontend/check/namespace.ts";
import type { Type } from "../../../frontend/check/types.ts";
import type { Span } from "../../../frontend/source.ts";
import type { FunctionItem, Item, Name } from "../../../frontend/syntax/ast.ts";

export type SymbolKind = "variable" | "constant" | "function" | "type" | "field" | "variant";

/** By the word that declares it. */
export const SYMBOL_KINDS = {
  fn: "function",
  struct: "type",
  enum: "type",
  let: "variable",
  const: "constant",
} as const;

export interface Declaration {
  readonly name: Name;
  /** The whole item, parameter, field or variant. A variable has none. */
  readonly node?: { readonly span: Span; readonly kind?: string };
}

/** All the functions of one name are one symbol. A built-in function or type has no declaration. */
export interface EsoSymbol {
  readonly kind: SymbolKind;
  readonly name: string;
  readonly declarations: readonly Declaration[];
}

export interface Occurrence {
  readonly span: Span;
  readonly symbol: EsoSymbol;
  /** For a call whose types are known, the one function that it means. */
  readonly overload?: Declaration;
  /** The `x` of `Point { x }` is both a field and a variable. */
  readonly isShorthand?: boolean;
}

export interface Local {
  readonly symbol: EsoSymbol;
  /** Where it can be used. */
  readonly scope: Span;
  readonly isFunction?: boolean;
}

export interface Symbols {
  readonly occurrences: readonly Occurrence[];
  readonly locals: readonly Local[];
  /** The names in text that does not parse; and, after a dot, the fields that could be of several structs. */
  readonly doubtful: ReadonlySet<string>;
}

/** What names are resolved from. */
export interface Facts {
  readonly items: readonly Item[];
  readonly namespace: Namespace;
  typesOf(span: Span): Type[];
  overloadFor(name: Name): FunctionItem | undefined;
}

export function declarationsOf({ overload, symbol }: Occurrence): readonly Declaration[] {
  return overload ? [overload] : symbol.declarations;
}
