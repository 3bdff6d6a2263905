/** Gives a symbol another name, if no name then means something else. */
import type { Change } from "../../../frontend/source.ts";
import { KEYWORDS } from "../../../frontend/syntax/lexer.ts";
import { obtain } from "../../../ir/obtain.ts";
import { UsageError } from "../../support/errors.ts";
import type { Analysis } from "./analysis.ts";
import type { EsoSymbol, Occurrence } from "./symbols.ts";

export function occurrencesOf(analysis: Analysis, symbol: EsoSymbol): Occurrence[] {
  return analysis.symbols.occurrences.filter((each) => each.symbol === symbol);
}

/** Throws a `UsageError` that says why, if it cannot have another name. */
export function checkRenamable(analysis: Analysis, { kind, name, declarations }: EsoSymbol): void {
  if (declarations[0]?.name.span.file.isLibrary ?? true)
    throw new UsageError(`\`${name}\` belongs to Eso itself`);
  if (kind === "function" && name === "main") throw new UsageError("a program starts at `main`");
  const { doubtful } = analysis.symbols;
  if (doubtful.has(name))
    throw new UsageError(`\`${name}\` stands in code that does not parse; mend the errors first`);
  if (kind === "field" && doubtful.has(`.${name}`))
    throw new UsageError(`\`.${name}\` is used where it could be the field of another struct`);
}

/** Throws a `UsageError` that says why, if it cannot be done. */
export function rename(analysis: Analysis, symbol: EsoSymbol, name: string): Change[] {
  checkRenamable(analysis, symbol);
  if (!/^[A-Za-z_]\w*$/.test(name) || KEYWORDS.has(name) || name === "_")
    throw new UsageError(`\`${name}\` cannot be a name`);
  const longhand = symbol.kind === "field" ? `${name}: ${symbol.name}` : `${symbol.name}: ${name}`;
  const replacements = occurrencesOf(analysis, symbol).map(({ span, isShorthand }) => ({
    span,
    text: isShorthand ? longhand : name,
  }));
  const after = analysis.with(textsAfter(replacements));
  if (errorsIn(after) > errorsIn(analysis) || bindingsOf(after) !== bindingsOf(analysis))
    throw new UsageError(`\`${name}\` is taken, so the program would change its meaning`);
  return replacements;
}

function textsAfter(replacements: readonly Change[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { span, text } of replacements.toSorted((a, b) => b.span.start - a.span.start)) {
    const old = texts.get(span.file.path) ?? span.file.text;
    texts.set(span.file.path, old.slice(0, span.start) + text + old.slice(span.end));
  }
  return texts;
}

function errorsIn({ diagnostics }: Analysis): number {
  return diagnostics.filter(({ severity }) => severity === "error").length;
}

/** Which names mean the same, however they are spelled. */
function bindingsOf({ symbols }: Analysis): string {
  const numbers = new Map<EsoSymbol, number>();
  return symbols.occurrences.map(({ symbol }) => obtain(numbers, symbol, () => numbers.size)).join();
}
