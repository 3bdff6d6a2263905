/** Chooses among the functions of one name, and infers the types of a generic one. */
import { textOf } from "../source.ts";
import type { FunctionItem, Name, TypeSyntax } from "../syntax/ast.ts";
import { BUILT_INS } from "./built-ins.ts";
import { fits, itemsHint } from "./conversions.ts";
import type { Scope } from "./scope.ts";
import type { Expr } from "./tree.ts";
import { partsOfSyntax, TypeBindings } from "./type-bindings.ts";
import { ERROR, type Type, typeName } from "./types.ts";

export interface Candidate {
  readonly item: FunctionItem;
  readonly bindings: TypeBindings;
  readonly params: readonly Type[];
  /** In a trial: others fit too and take other types, so the call says nothing of its arguments. */
  readonly isGuess?: boolean;
}

/** The fewest conversions win, then the fewest type parameters, and then the most brackets: `[[T]]` over `[T]`. */
export function choose(
  scope: Scope,
  name: Name,
  args: readonly Expr[],
  items: readonly FunctionItem[],
): Candidate | undefined {
  const candidates = items
    .filter(({ params }) => params.length === args.length)
    .map((item) => infer(scope, item, args));
  if (candidates.length === 1) return candidates[0];
  if (candidates.length > 0 && args.some(({ type }) => type === ERROR)) return undefined;
  const conversions = ({ params }: Candidate): number =>
    args.filter(({ type }, i) => type !== params[i]).length;
  const compare = (a: Candidate, b: Candidate): number =>
    conversions(a) - conversions(b) ||
    a.item.typeParams.length - b.item.typeParams.length ||
    bracketsIn(b) - bracketsIn(a);
  const fitting = candidates
    .filter(({ params }) => args.every((arg, i) => fits(scope, arg, params[i])))
    .sort(compare);
  const [best, next] = fitting;
  if (!best) {
    // Where the first argument picks one function, the mistake is in another argument, and is shown there.
    const near = candidates.filter(({ params }) => args.length > 1 && params[0] === args[0].type);
    if (near.length === 1 && args[0].type.kind === "struct") return near[0];
    reportNoMatch(scope, name, args, items);
  } else if (scope.isTrial) {
    return { ...best, isGuess: fitting.some(({ params }) => params[0] !== best.params[0]) };
  } else if (!next || compare(best, next) < 0) return best;
  else if (![...best.params, ...next.params].includes(ERROR)) {
    const hint = `it fits both ${signature(best.item)} and ${signature(next.item)}`;
    scope.report(name.span, `this call of \`${name.text}\` is ambiguous`, hint);
  }
  return undefined;
}

function infer(scope: Scope, item: FunctionItem, args: readonly Expr[]): Candidate {
  const bindings = new TypeBindings(item.typeParams);
  for (const [i, arg] of args.entries()) bindings.matchValue(item.params[i].type, arg);
  return { item, bindings, params: scope.declarations.parameterTypes(item, bindings.types) };
}

/** Only round a type parameter, since elsewhere the argument has already decided. */
function bracketsIn({ item, bindings }: Candidate): number {
  const around = (syntax: TypeSyntax, depth: number): number =>
    syntax.kind === "named" && bindings.types.has(syntax.name.text)
      ? depth
      : partsOfSyntax(syntax).reduce((total, part) => total + around(part, depth + 1), 0);
  return item.params.reduce((total, { type }) => total + around(type, 0), 0);
}

export function reportNoMatch(
  scope: Scope,
  name: Name,
  args: readonly Expr[],
  items: readonly FunctionItem[],
): void {
  const counts = [...new Set(items.map(({ params }) => params.length))].sort((a, b) => a - b);
  const message = counts.includes(args.length)
    ? `\`${name.text}\` does not take \`(${args.map(({ type }) => typeName(type)).join(", ")})\``
    : wrongCount(name.text, counts, args.length);
  const hiding = hidesLibrary(scope, items[0]) ? ", which hides the standard library's" : "";
  const arrays =
    !hiding &&
    items.every(({ params }) => params[0]?.type.kind !== "named") &&
    args[0] &&
    itemsHint(args[0].type);
  scope.report(
    name.span,
    message,
    arrays || `there is ${items.slice(0, 6).map(signature).join(", and ")}${hiding}`,
  );
}

export function hidesLibrary(scope: Scope, { name }: FunctionItem): boolean {
  if (name.span.file.isLibrary || name.text.startsWith("_")) return false;
  return (
    BUILT_INS.has(name.text) || scope.declarations.namespace.findInLibrary("function", name.text).length > 0
  );
}

export function wrongCount(name: string, counts: readonly number[], given: number): string {
  return `\`${name}\` takes ${counts.join(" or ")} argument${counts.join() === "1" ? "" : "s"}, not ${given}`;
}

function signature({ name, params }: FunctionItem): string {
  return `\`${name.text}(${params.map((param) => `${param.name.text}: ${textOf(param.type.span)}`).join(", ")})\``;
}
