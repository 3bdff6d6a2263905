/** Code that is right Eso, but would mean something else in the language that its author came from. */
import { contains } from "../../ir/range.ts";
import { asOperand, before, isRepeatable, mend, replacing, rewrite, textAfter } from "../edits.ts";
import { type Span, textOf } from "../source.ts";
import type { ExpressionOf } from "../syntax/ast.ts";
import { floorDivisionAfter } from "../syntax/floor-division.ts";
import { doubleQuoted } from "../syntax/placeholders.ts";
import type { Scope } from "./scope.ts";
import { type Expr, type ExprOf, variableOf } from "./tree.ts";
import { CHAR, INT, NONE, rangeOfType } from "./types.ts";

/** The library's functions that give a result and also do something. */
const HAS_EFFECT = /^(?:remove$|insert$|pop|read_|unwrap$)/;

export function warnOfNegativeIndex(scope: Scope, index: Expr, array: Expr): void {
  const value = numberIn(index);
  if (value === undefined || value >= 0) return;
  const items = textOf(array.span);
  const position = isRepeatable(items) ? `${items}.len() - ${-value}` : undefined;
  const hint = mend("write `items.last()`, or `items[items.len() - 1]`", replacing(index.span, position));
  scope.warn(index.span, "a negative index is a fault, and does not count from the end", hint);
}

export function warnOfEmptyRange(scope: Scope, start: Expr, end: Expr): void {
  // Named constants can make a range empty on purpose.
  const [first, last] = [start, end].map((bound) =>
    bound.kind === "constant" && !bound.name ? numberIn(bound) : undefined,
  );
  const isFromLength = /^[\w.]+\.len\(\)(?: - 1)?$|^n$/.test(textOf(start.span));
  if (last === undefined || (first === undefined ? !isFromLength || last > 0 : first <= last)) return;
  const hint = `write \`(${textOf(end.span)}..=${textOf(start.span)}).rev()\``;
  scope.warn(start.span, "a range only counts up, so this one is empty", hint);
}

export function warnOfArithmetic(scope: Scope, { op, left, right, mark, span }: ExprOf<"binary">): void {
  const [first, second] = [textOf(left.span), textOf(right.span)];
  if ((op === "div" || op === "rem") && second === "0") {
    scope.warn(mark, "this divides by zero, which is a fault", "divide by another number");
  } else if (op === "mul" && /^'[^\\]'$/.test(first) && right.type === INT) {
    const text = `${doubleQuoted(first)}.repeat(${second})`;
    scope.warn(mark, "this multiplies the character's code", rewrite(span, text));
  } else if (op === "bit_xor" && /^(?:2|10)$/.test(first) && /^\w+$/.test(second)) {
    scope.warn(mark, "`^` is exclusive or, and not a power", `write \`pow(${first}, ${second})\``);
  } else if (op === "rem" && mayBeNegative(left, second) && !/^\)?\s*(?:[=!]=|\+)/.test(textAfter(span))) {
    const hint = `write \`mod${first.slice(0, -1)}, ${second})\`, which is never negative`;
    scope.warn(mark, "this difference can be negative, and then so is its remainder", hint);
  }
}

/** `(n - 3)`, but not `(c - '0')`, `(n + 26 - 3)`, or `(n - 1)`, which mostly counts from 0 in place of 1. */
function mayBeNegative(expr: Expr, modulus: string): boolean {
  if (expr.kind !== "binary" || expr.op !== "sub" || expr.right.type === CHAR || numberIn(expr.right) === 1)
    return false;
  return (
    expr.left.kind !== "constant" && expr.left.kind !== "len" && !textOf(expr.left.span).includes(modulus)
  );
}

/** For the value of a block, which needs no `;`, so that `n // 2` parses. */
export function warnOfFloorDivision(scope: Scope, { kind, type, span }: Expr): void {
  const isHalved =
    type === INT && kind !== "constant" && kind !== "call" && /^ \/\/ ?\d+(?:;| *\n)/.test(textAfter(span));
  const found = isHalved && floorDivisionAfter(span);
  if (found) scope.warn(found.span, found.message, found.hint);
}

export function warnOfCall(
  scope: Scope,
  { name, args: written, span }: ExpressionOf<"call">,
  args: readonly Expr[],
): void {
  if (name.text === "append" && args.length === 2 && textOf(written[1].span) === "[]")
    scope.warn(
      name.span,
      "this appends no items",
      mend("to add an empty row, write `push`", replacing(name.span, "push")),
    );
  if (name.text !== "split" || args.length !== 2 || textOf(written[1].span) !== '""') return;
  const text = `${asOperand(textOf(written[0].span))}.map(to_string)`;
  scope.warn(name.span, "an empty separator is found nowhere, so this gives one piece", rewrite(span, text));
}

export function warnOfImpossibleCharacter(scope: Scope, character: Expr, other: Expr): void {
  const value = numberIn(other);
  if (character.type !== CHAR || value === undefined || contains(rangeOfType(CHAR), value)) return;
  const hint =
    value === -1 ? "`read_char()` gives 0 at the end of input, and `eof()` tests for it" : undefined;
  scope.warn(other.span, `a \`char\` is from 0 to 255, so it is never ${value}`, hint);
}

/** For a call that is a whole statement. */
export function warnOfLostResult(scope: Scope, call: Expr, name: Span): void {
  if (call.kind !== "call" || call.type === NONE || HAS_EFFECT.test(call.callee.name)) return;
  // A closure may be called for what it does.
  if (!call.callee.isLibrary || call.callee.functions || call.items.length === 0) return;
  const message = `\`${call.callee.name}\` changes nothing, and its result is not used`;
  const [first] = call.items;
  const place = textOf(first.span);
  // `a.max(b)` could be meant for either.
  const isUpdate =
    first.type === call.type &&
    variableOf(first) &&
    isRepeatable(place) &&
    !/^m(?:in|ax)$/.test(call.callee.name);
  const hint = `keep it, as in \`${isUpdate ? place : "let result"} = ${textOf(call.span).slice(0, 60)};\``;
  scope.warn(name, message, mend(hint, isUpdate ? before(call.span, `${place} = `) : undefined));
}

function numberIn(expr: Expr): number | undefined {
  return expr.kind === "constant" && typeof expr.value === "number" ? expr.value : undefined;
}
