/** Works out type parameters, by matching written types against the types of values. */
import type { Name, TypeSyntax } from "../syntax/ast.ts";
import type { Expr } from "./tree.ts";
import { commonType, ERROR, isScalar, OPEN, refined, type Type } from "./types.ts";

const LITERALS: readonly Expr["kind"][] = ["list", "repeat", "range", "record", "variant", "choice", "block"];

export class TypeBindings {
  readonly types: Map<string, Type>;
  private readonly fixed = new Set<string>();

  constructor(params: readonly Name[], known: readonly Type[] = []) {
    this.types = new Map(params.map(({ text }, i) => [text, known[i] ?? OPEN]));
    for (const [name, type] of this.types) if (type !== OPEN) this.fixed.add(name);
  }

  get list(): Type[] {
    return [...this.types.values()];
  }

  /** An array variable fixes a type parameter. Scalars and literals can widen it from `char` to `int`. */
  matchValue(syntax: TypeSyntax, { kind, type }: Expr): void {
    this.match(syntax, type, isScalar(type) || LITERALS.includes(kind) ? "widen" : "fix");
  }

  /** `fill` only says what is still open. */
  match(syntax: TypeSyntax, type: Type, how: "widen" | "fix" | "fill"): void {
    if (syntax.kind === "function" || type === OPEN) return;
    const known = syntax.kind === "named" && this.types.get(syntax.name.text);
    if (!known) {
      const parts = partsOfSyntax(syntax);
      const types = type === ERROR ? parts.map(() => ERROR) : partsLike(syntax, type);
      if (types.length === parts.length)
        for (const [i, part] of parts.entries()) this.match(part, types[i], how);
      return;
    }
    const { text } = syntax.name;
    if (how === "fill" || this.fixed.has(text)) this.types.set(text, refined(known, type));
    else if (how === "widen") this.types.set(text, commonType(known, type) ?? known);
    else {
      this.types.set(text, refined(type, known));
      this.fixed.add(text);
    }
  }
}

export function partsOfSyntax(syntax: TypeSyntax): readonly TypeSyntax[] {
  if (syntax.kind === "array") return [syntax.element];
  if (syntax.kind === "function") return [];
  return syntax.kind === "tuple" ? syntax.items : syntax.args;
}

function partsLike(syntax: TypeSyntax, type: Type): readonly Type[] {
  if (syntax.kind === "array") return type.kind === "array" ? [type.element] : [];
  const name = syntax.kind === "named" ? syntax.name.text : undefined;
  return type.kind === "struct" && type.template.item?.name.text === name ? type.args : [];
}
