import { joinSpans, type Report } from "../source.ts";
import type { Expression, Name } from "./ast.ts";

/** Rust's levels, loosest first. All group to the left, but comparisons do not chain. */
const LEVELS = ["||", "&&", "== != < <= > >=", "|", "^", "&", "<< >> >>>", "+ -", "* / %"];
const COMPARISON = 2;
const PRECEDENCE = new Map(LEVELS.flatMap((marks, level) => marks.split(" ").map((mark) => [mark, level])));

export function isOperator(text: string): boolean {
  return PRECEDENCE.has(text);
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
        report(operator.span, "comparisons cannot be chained", "write `a < b && b < c`");
        operator = { ...operator, text: "" };
      }
      left = { kind: "binary", operator, left, right, span: joinSpans(left.span, right.span) };
      previous = level;
    }
    return left;
  };
  return climb(0);
}
