/** Makes the edits that diagnostics carry. */
import { type Advice, type Change, type Span, textOf } from "./source.ts";
import { tokenize } from "./syntax/lexer.ts";

/** What may stand on each side of an expression that needs no brackets, however loosely it binds. */
const OPENS_FREELY = /(?:[(,[{;]|(?<![=!<>])=|=>|\b(?:return|in|if|while))\s*$/;
const CLOSES_FREELY = /^\s*[),;\]{}]/;

/** The hint, with the changes unless one of them would lose a comment. */
export function mend(hint: string | undefined, ...changes: (Change | undefined)[]): Advice {
  const given = changes.filter((change) => change !== undefined);
  return given.length === changes.length && given.every(keepsComments) ? { hint, changes: given } : { hint };
}

/** With no text, there is no change, and so `mend` gives none at all. */
export function replacing(span: Span, text: string | undefined): Change | undefined {
  return text === undefined ? undefined : { span, text };
}

/** The same for an expression, which gets brackets if what stands round it needs them. */
export function rewriting(span: Span, text: string | undefined): Change | undefined {
  if (text === undefined) return undefined;
  const isFree = OPENS_FREELY.test(textBefore(span)) && CLOSES_FREELY.test(textAfter(span));
  return { span, text: isFree ? text : asOperand(text) };
}

/** Gives the new text as the hint too, where it is short. */
export function rewrite(span: Span, text: string | undefined, otherwise?: string): Advice {
  const isShort = text !== undefined && text.length <= 80 && !text.includes("\n");
  return mend(isShort ? `write \`${text}\`` : otherwise, rewriting(span, text));
}

export function before(span: Span, text: string): Change {
  return { span: { ...span, end: span.start }, text };
}

export function behind(span: Span, text: string): Change {
  return { span: { ...span, start: span.end }, text };
}

/** Takes the line too, if nothing else stands on it. */
export function removing(span: Span): Change {
  const [indent, rest] = [/(?:^|\n)([ \t]*)$/.exec(textBefore(span)), /^[ \t]*\n/.exec(textAfter(span))];
  if (!indent || !rest) return { span, text: "" };
  return {
    span: { ...span, start: span.start - indent[1].length, end: span.end + rest[0].length },
    text: "",
  };
}

export function textBefore({ file, start }: Span): string {
  return file.text.slice(Math.max(0, start - 200), start);
}

export function textAfter({ file, end }: Span): string {
  return file.text.slice(end, end + 200);
}

/** The expression, in brackets unless a `.` can follow it as it is. */
export function asOperand(text: string): string {
  let depth = 0;
  for (const [piece] of text.matchAll(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\.\.|::|\w+|[\s\S]/g)) {
    if (/^[)\]}]/.test(piece)) depth--;
    else if (depth === 0 && !/^(?:[\w"'([]|\.$|::)/.test(piece)) return `(${text})`;
    else if (/^[([{]/.test(piece)) depth++;
  }
  return text;
}

/** Whether writing the expression twice does no more than writing it once. */
export function isRepeatable(text: string): boolean {
  return !/\b(?!(?:len|abs|min|max|last|clone|to_\w+)\()\w+\(/.test(text);
}

/** Puts the part that each `$name` stands for in its place, in brackets where it is an operand. */
export function filled(template: string, partOf: (name: string) => string): string {
  return template.replace(/\$(\w+)/g, (whole: string, name: string, at: number) => {
    const [left, right] = [template.slice(0, at), template.slice(at + whole.length)];
    const isOperand = /^(?:\.(?!\.)|\[| as | [-*/%] )/.test(right) || /(?:[*/%-] |[!-])$/.test(left);
    return isOperand ? asOperand(partOf(name)) : partOf(name);
  });
}

function keepsComments({ span, text }: Change): boolean {
  let rest = text;
  return tokenize(span).comments.every((comment) => {
    const written = textOf(comment).replace(/^\/\/.*/, "$&\n");
    const isKept = rest.includes(written);
    rest = rest.replace(written, "");
    return isKept;
  });
}
