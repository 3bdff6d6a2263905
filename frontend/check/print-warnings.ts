/** What `print` takes, but writes otherwise than another language would. */
import { asOperand, before, mend, replacing, rewriting, textBefore } from "../edits.ts";
import { joinSpans, textOf } from "../source.ts";
import { fromBraces, fromPercents } from "../syntax/placeholders.ts";
import type { Scope } from "./scope.ts";
import type { Expr } from "./tree.ts";
import { CHAR, INT, typeName } from "./types.ts";

const FORMAT = 'put an `f` before it and the value in the braces: write `println(f"n = {n}")`';

/** `{}` and `%d` count only where other arguments could fill them. */
export function warnOfFormat(scope: Scope, args: readonly Expr[]): void {
  for (const [i, { span, kind }] of args.entries()) {
    const literal = textOf(span);
    if (kind !== "constant" || literal[0] !== '"') continue;
    const values = i === 0 ? args.slice(1) : [];
    const found = [
      ...literal.matchAll(/\$?\{([A-Za-z_]\w*)?(?:[:.[][^{}]*| [-+*/%] [^{}]*)?\}|%[-\d]*l*[dsc]\b/g),
    ];
    const [placeholder, name] = found.find(([, name]) => (name ? scope.find(name) : values.length > 0)) ?? [];
    if (!placeholder) continue;
    const texts = values.map((value) => textOf(value.span));
    const types = values.map(({ type }) => typeName(type));
    const filled = placeholder[0] === "%" ? fromPercents(literal, texts, types) : fromBraces(literal, texts);
    // `${n}` may be JavaScript's, or a price.
    const change = name
      ? replacing(span, placeholder[0] === "$" || literal.includes("{}") ? undefined : `f${literal}`)
      : replacing(joinSpans(span, args[args.length - 1].span), filled);
    scope.warn(
      span,
      `this is a plain string, so \`${placeholder}\` is printed as it is`,
      mend(FORMAT, change),
    );
  }
}

/** Within a line, two numbers may be meant as the digits of one. So only a whole line of numbers is mended. */
export function warnOfNoSpace(scope: Scope, args: readonly Expr[], endsLine: boolean): void {
  const second = args.find(({ type }, i) => type === INT && args[i - 1]?.type === INT);
  if (second) {
    const isLine = endsLine && args.every(({ type }) => type === INT);
    const changes = isLine ? args.slice(1).map(({ span }) => before(span, "' ', ")) : [];
    const hint = mend("put `' '` between them, or write `f\"{a}{b}\"` if that is meant", ...changes);
    scope.warn(second.span, "these two numbers are printed with nothing between them", hint);
  } else if (args.length === 2 && args[1].type === INT && /^"[A-Z][a-z ]+:"$/.test(textOf(args[0].span))) {
    const hint = 'end the string with a space, or write `f"Total:{n}"` if that is meant';
    scope.warn(args[1].span, "no space is printed between arguments", hint);
  }
}

export function warnOfPrintedCode(scope: Scope, item: Expr): void {
  const { span } = item;
  const text = textOf(span);
  if (item.kind === "variable" && item.variable.holdsCode && text === item.variable.name) {
    const hint = `write \`${text} as char\` for the character, or \`${text} as int\` for its code`;
    scope.warn(span, `\`${text}\` is an \`int\`, so it is printed as a number`, hint);
  }
  if (item.kind !== "binary" || item.type !== INT || span.file.isLibrary || /\bas\s+int\)*$/.test(text))
    return;
  const terms = termsOf(item);
  const written = terms.map((term) => textOf(term.span));
  const isLiteral = (term: Expr): boolean => term.kind === "constant" && term.type === CHAR;
  const isCode = (term: Expr): boolean => term.type === CHAR;
  const message = `this ${item.op === "sub" ? "difference" : "sum"} is an \`int\`, so it is printed as a number`;
  if (
    written.some((term) => /^'(?:[ ,;:|]|\\[nt])'$/.test(term)) ||
    (terms.length > 1 && terms.every(isCode))
  ) {
    const isArgument = /[(,]\s*$/.test(textBefore(span));
    const hint = mend(
      "give them to `print` one by one, as in `print(n, ' ')`",
      replacing(span, isArgument ? written.join(", ") : undefined),
    );
    scope.warn(span, message, hint);
    return;
  }
  const { op, left, right } = item;
  const isLetter = op === "add" && isLiteral(left) !== isLiteral(right);
  const isSure = isCharacterSum(item);
  if (!isSure && !isLetter && !(op === "add" && isCode(left) && right.type === INT)) return;
  const hint = "put it in brackets, followed by `as char` for the character, or `as int` for its code";
  scope.warn(span, message, mend(hint, rewriting(span, isSure ? `${asOperand(text)} as char` : undefined)));
}

/** `'a' + i`, `n + '0'` or `c - 32`, which can only be meant as a character. */
export function isCharacterSum(expr: Expr): boolean {
  if (expr.kind !== "binary" || (expr.op !== "add" && expr.op !== "sub")) return false;
  const { op, left, right, span } = expr;
  if (span.file.isLibrary || /\bas\s+int\)*$/.test(textOf(span))) return false;
  if (left.type === CHAR && textOf(right.span) === "32") return true;
  return (
    op === "add" &&
    left.type !== right.type &&
    [left, right].some((side) => /^'[aA0]'$/.test(textOf(side.span)))
  );
}

/** The operands of `a + b + c`. */
function termsOf(expr: Expr): Expr[] {
  const terms: Expr[] = [];
  let left = expr;
  for (
    ;
    left.kind === "binary" && left.op === "add" && left.span.start === left.left.span.start;
    left = left.left
  )
    terms.push(left.right);
  return [left, ...terms.reverse()];
}
