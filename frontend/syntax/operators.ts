import { behind, isRepeatable, mend } from "../edits.ts";
import { type Advice, joinSpans, type Report, textOf } from "../source.ts";
import type { Expression, Name } from "./ast.ts";

/** Rust's levels, loosest first. All group to the left, but comparisons do not chain. */
const LEVELS = ["||", "&&", "== != < <= > >=", "|", "^", "&", "<< >> >>>", "+ -", "* / %"];
const COMPARISON = 2;
const PRECEDENCE = new Map(LEVELS.flatMap((marks, level) => marks.split(" ").map((mark) => [mark, level])));

export function levelOf(text: string): number | undefined {
  return PRECEDENCE.get(text);
}

export function isOperator(text: string): boolean {
  return PRECEDENCE.has(text);
}

/** `a < b == c` compares a `bool` in C, so only a chain that goes one way has one meaning. */
function unchained(left: Expression, { text }: Name): Advice {
  const hint = "write `a < b && b < c`";
  if (left.kind !== "binary" || left.operator.text[0] !== text[0] || text === "!=") return hint;
  const { span } = left.right;
  return isRepeatable(textOf(span)) ? mend(hint, behind(span, ` && ${textOf(span)}`)) : hint;
}

/** The tree for operands that have one operator between each two. */
export function byPrecedence(
  operands: readonly Expression[],
  operators: readonly Name[],
  report: Report,
): Expression {
  let next = 0;
  const climb = (least: number): Expression => {
    let left = operands[next];
    let previous = -1;
    while (next < operators.length) {
      let operator = operators[next];
      const level = PRECEDENCE.get(operator.text) as number;
      if (level < least) break;
      next++;
      const right = climb(level + 1);
      if (level === COMPARISON && previous === COMPARISON) {
        report(operator.span, "comparisons cannot be chained", unchained(left, operator));
        operator = { ...operator, text: "" };
      }
      left = { kind: "binary", operator, left, right, span: joinSpans(left.span, right.span) };
      previous = level;
    }
    return left;
  };
  return climb(0);
}
