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
    ...syntax.items.flatMap((item) => replacing(item, [""])),
    ...largestFirst(syntax.statements).flatMap((statement) => {
      return replacing(statement, ["", ...bodiesIn(statement).map(inside)]);
    }),
    ...largestFirst(expressions).flatMap((expression) =>
      replacing(expression, [...PLAINEST, ...expression.children.map((child) => syntax.textOf(child))]),
    ),
  ];
}

/** The outermost blocks inside the part. */
function bodiesIn({ children }: Part): Part[] {
  return children.flatMap((child) => (child.kind === BODY ? [child] : bodiesIn(child)));
}

function withoutBlankLines(text: string): string {
  return text.replace(/^[ \t]*\n/gm, "");
}
