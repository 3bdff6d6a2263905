/** Cuts of any Eso text, by the parser's own spans. Most leave no program, and vetting drops those. */
import { BODY, type Extent, type Part, Syntax } from "../corpus/syntax.ts";
import type { Cut } from "./reducer.ts";

const PLAINEST = ["0", "1", "true", "false"];
const LITERALS = ["bool", "char", "name", "named"];

export function syntaxCuts(text: string): Cut[] {
  const syntax = Syntax.of(text);
  if (!syntax) return [];
  const replacing = (extent: Extent, others: readonly string[]): Cut[] =>
    others.map((other) => () => withoutBlankLines(syntax.with(extent, other)));
  const largestFirst = (parts: Part[]): Part[] => parts.sort((a, b) => b.end - b.start - (a.end - a.start));
  const inside = ({ start, end }: Part): string => text.slice(start + 1, end - 1).trim();
  const expressions = syntax.expressions.filter(
    (part) => !LITERALS.includes(part.kind) && part.end - part.start > 1,
  );
  return [
    ...(/^\s*\/\/|\n\s*\n/m.test(text) ? [() => withoutBlankLines(text.replace(/^\s*\/\/.*/gm, ""))] : []),
    ...functionsIn(syntax).flatMap((item) => replacing(item, [""])),
    ...largestFirst(syntax.statements).flatMap((statement) => {
      const bodies = statement.children.filter(({ kind }) => kind === BODY);
      return replacing(statement, ["", ...bodies.map(inside)]);
    }),
    ...largestFirst(expressions).flatMap((expression) =>
      replacing(expression, [...PLAINEST, ...expression.children.map((child) => syntax.textOf(child))]),
    ),
  ];
}

function functionsIn(syntax: Syntax): Extent[] {
  const bodies = syntax.parts.filter(
    ({ kind, parent }) => kind === BODY && (!parent || parent.kind === "fn"),
  );
  return bodies.map(({ start, end }) => ({ start: Math.max(0, syntax.text.lastIndexOf("fn ", start)), end }));
}

function withoutBlankLines(text: string): string {
  return text.replace(/^[ \t]*\n/gm, "");
}
