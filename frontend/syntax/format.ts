/** The parts of an `f"…"`. */

import { asOperand, mend, replacing } from "../edits.ts";
import { type Span, textOf } from "../source.ts";
import type { Expression } from "./ast.ts";
import { Cursor, Mismatch, mismatch } from "./cursor.ts";
import { expression } from "./expressions.ts";
import { Fragments } from "./fragments.ts";
import { EXPRESSIONS } from "./habits/expressions.ts";
import { findHabit } from "./habits/habit.ts";
import { scanFormat } from "./lexer.ts";
import { textBytes, unparsed } from "./literals.ts";
import { padded } from "./placeholders.ts";

export function format(p: Cursor): Expression {
  const { span } = p.take();
  const { file } = span;
  const parts: Expression[] = [];
  let from = span.start + 2;
  for (const [start, end] of scanFormat(file.text, span.start)?.holes ?? []) {
    if (from < start - 1) parts.push(text(p, { file, start: from, end: start - 1 }));
    parts.push(p.nested(() => hole(p, { file, start, end })));
    from = end + 1;
  }
  if (from < span.end - 1) parts.push(text(p, { file, start: from, end: span.end - 1 }));
  return { kind: "format", parts, span };
}

function text({ report }: Cursor, span: Span): Expression {
  const pieces: number[][] = [];
  for (const { 0: piece, index } of textOf(span).matchAll(/\{\{|\}\}?|[^{}]+/g)) {
    const start = span.start + index;
    const isBrace = /^[{}]/.test(piece);
    const place = { ...span, start, end: start + (isBrace ? 1 : piece.length) };
    if (piece === "}") report(place, "this `}` closes nothing", "a brace is written `}}`");
    pieces.push(textBytes(place, report));
  }
  return { kind: "string", bytes: pieces.flat(), span };
}

/** Python's, as in `{n:b}`. */
const BASES = new Map(Object.entries({ b: 2, o: 8, x: 16 }));

function hole({ report, depth }: Cursor, span: Span): Expression {
  const p = new Cursor(span, report, depth);
  try {
    const value = expression(p);
    return p.atEnd ? value : mismatch("`}`");
  } catch (thrown) {
    if (!(thrown instanceof Mismatch)) throw thrown;
    const { text: found, start, end } = p.peek();
    const place = { ...span, start, end: Math.max(end, start + 1) };
    const habit = findHabit(EXPRESSIONS, new Fragments(span.file, p.tokens), 0, p.index);
    if (habit) report(habit.span, habit.message, habit.hint);
    else if (found === ":") {
      const hint = "to pad a number, write `{n.to_string().pad_start(2, '0')}`";
      const [written, options] = [textOf({ ...span, end: start }), textOf({ ...span, start: end })];
      const base = BASES.get(options);
      const value = base ? `${asOperand(written)}.to_string(${base})` : padded(written, options);
      report(place, "braces hold an expression and nothing else", mend(hint, replacing(span, value)));
    } else {
      const message = `expected ${thrown.expected}, found \`${found.slice(0, 40) || "}"}\``;
      report(place, message, 'a value goes between the braces, as in `f"{n}"`, and `{{` is a brace');
    }
    return unparsed(span);
  }
}
