/** Code that is right Eso, but would mean something else in the language that its author came from. */
import { contains } from "../../ir/range.ts";
import { type Span, textOf } from "../source.ts";
import type { Scope } from "./scope.ts";
import type { Expr } from "./tree.ts";
import { CHAR, INT, NONE, rangeOfType, STRING } from "./types.ts";

/** The library's functions that give a result and also do something. */
const HAS_EFFECT = /^(?:remove$|insert$|pop|read_|unwrap$)/;

/** `{}` and `%d` count only where other arguments could fill them. */
export function warnOfFormat(scope: Scope, item: Expr, isAlone: boolean): void {
  if (item.type !== STRING || item.kind !== "constant") return;
  for (const [placeholder, name] of textOf(item.span).matchAll(/\{([A-Za-z_]\w*)?\}|%[dsc]\b/g)) {
    if (name ? !scope.find(name) : isAlone) continue;
    const message = `this is a plain string, so \`${placeholder}\` is printed as it is`;
    const hint = 'put an `f` before it and the value in the braces: write `println(f"n = {n}")`';
    scope.warn(item.span, message, hint);
  }
}

export function warnOfPrintedCode(scope: Scope, item: Expr): void {
  if (item.kind !== "binary" || item.op !== "add" || item.type !== INT) return;
  const isLetter = (side: Expr): boolean => side.kind === "constant" && side.type === CHAR;
  if (isLetter(item.left) === isLetter(item.right) || /\bas\s+int\)*$/.test(textOf(item.span))) return;
  const hint = "put it in brackets, followed by `as char` for the character, or `as int` for its code";
  scope.warn(item.span, "this sum is an `int`, so it is printed as a number", hint);
}

export function warnOfNegativeIndex(scope: Scope, index: Expr): void {
  const value = numberIn(index);
  if (value === undefined || value >= 0) return;
  const hint = "write `items.last()`, or `items[items.len() - 1]`";
  scope.warn(index.span, "a negative index is a fault, and does not count from the end", hint);
}

export function warnOfEmptyRange(scope: Scope, start: Expr, end: Expr): void {
  const [first, last] = [numberIn(start), numberIn(end)];
  // Named constants can make a range empty on purpose.
  const isLiteral = [start, end].every((bound) => bound.kind === "constant" && !bound.name);
  if (!isLiteral || first === undefined || last === undefined || first <= last) return;
  scope.warn(
    start.span,
    "a range only counts up, so this one is empty",
    `write \`(${last}..=${first}).rev()\``,
  );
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
  scope.warn(name, message, `keep it, as in \`let result = ${textOf(call.span).slice(0, 60)};\``);
}

function numberIn(expr: Expr): number | undefined {
  return expr.kind === "constant" && typeof expr.value === "number" ? expr.value : undefined;
}
