/** The values of literal tokens. A bad one is reported, and gives a harmless value. */
import { mend, replacing, textAfter } from "../edits.ts";
import { type Report, type Span, textOf } from "../source.ts";
import type { Expression } from "./ast.ts";
import type { Cursor } from "./cursor.ts";
import type { Token } from "./lexer.ts";
import { doubleQuoted } from "./placeholders.ts";

const ESCAPES = new Map(Object.entries({ n: 10, r: 13, t: 9, 0: 0, "\\": 92, '"': 34, "'": 39 }));
const encoder = new TextEncoder();

export function isLiteral({ kind, text }: Token): boolean {
  return kind === "number" || kind === "char" || kind === "string" || text === "true" || text === "false";
}

// literal = NUMBER | CHAR | STRING | "true" | "false"
export function literal(p: Cursor): Expression {
  const { kind } = p.peek();
  const { text, span } = p.take();
  if (kind === "keyword") return { kind: "bool", value: +(text === "true"), span };
  if (kind === "number") return { kind, value: numberValue(span, p.report), span };
  const bytes = stringBytes(span, p.report);
  if (kind === "string") return { kind, bytes, span };
  if (bytes.length === 1) return { kind: "char", value: bytes[0], span };
  p.report(
    span,
    `a \`char\` is one byte, but this is ${bytes.length}`,
    mend("a string is written in double quotes", replacing(span, doubleQuoted(text))),
  );
  return unparsed(span);
}

/** Stands for an expression that has been reported. The checker says nothing of an empty name. */
export function unparsed(span: Span): Expression {
  return { kind: "name", name: { text: "", span }, span };
}

/** The checker sees to the range, since that depends on a minus sign before it. */
function numberValue(span: Span, report: Report): number {
  const text = textOf(span);
  const digits = text.replaceAll("_", "");
  if (/^(?:\d+|0x[\da-f]+|0b[01]+|0o[0-7]+)$/i.test(digits)) return Number(digits);
  if (/^\d+(?:\.|e\d+$)/i.test(text)) {
    report(
      span,
      "Eso has no floating-point numbers",
      mend(
        "use an `int`, written out in full and scaled if need be",
        replacing(span, /^\d+e\d$/i.test(text) ? String(Number(text)) : undefined),
      ),
    );
  } else {
    const [, number, suffix] = /^([\d_]*\d)_?([iu]\d+|[iu]size|[ul]+|n)$/i.exec(text) ?? [];
    // A wider number may be shifted past 32 bits, which an `int` would lose.
    const bare = suffix === "n" ? `big("${number}")` : textAfter(span).includes("<<") ? undefined : number;
    const hint = number && mend("a number takes no suffix", replacing(span, bare));
    report(span, "this is not a number", hint ?? "numbers look like `42`, `0xff` or `0b101`");
  }
  return 0;
}

/** The UTF-8 bytes between the quotes. */
export function stringBytes(span: Span, report: Report): number[] {
  return textBytes({ ...span, start: span.start + 1, end: span.end - 1 }, report);
}

export function textBytes(span: Span, report: Report): number[] {
  const bytes: number[] = [];
  for (const match of textOf(span).matchAll(/\\(x[\da-fA-F]{2}|.?)|[^\\]+/gsu)) {
    const [text, escaped] = match;
    if (escaped === undefined) {
      for (const byte of encoder.encode(text)) bytes.push(byte);
      continue;
    }
    const byte = escaped.length === 3 ? Number(`0${escaped}`) : ESCAPES.get(escaped);
    bytes.push(byte ?? 0);
    if (byte !== undefined) continue;
    const start = span.start + match.index;
    report(
      { file: span.file, start, end: start + text.length },
      escaped === "x" ? "`\\x` takes two hexadecimal digits" : `unknown escape \`${text}\``,
      escaped === "u"
        ? "write the character itself: a string holds its UTF-8 bytes"
        : "the escapes are \\n \\r \\t \\0 \\\\ \\\" \\' and \\xNN",
    );
  }
  return bytes;
}
