/**
 * Finds the parts of text that does not parse, by its tokens alone. A shape is words with spaces between them:
 *
 *   `for`, `(`      that token                `a|b`     one of them        `mut?`   perhaps that token
 *   `$x`            a name                    `$x:a|b`  one of them        `@`      where parsing failed
 *   `$x:KIND`       the longest `operand`, `term`, `sum` or `expr`, a `string` or `char`, or `any` text up to the next word
 *
 * A name that is used twice stands for the same text.
 */
import { type SourceFile, type Span, textOf } from "../source.ts";
import type { Token } from "./lexer.ts";

/** No part is looked for beyond this many tokens, so that a long file of errors stays quick. */
const REACH = 5000;
const TERM = "* / % as";
const SUM = `${TERM} + - << >> >>> & ^ |`;
const OPERATORS: Readonly<Record<string, readonly string[]>> = {
  operand: [],
  term: TERM.split(" "),
  sum: SUM.split(" "),
  expr: `${SUM} == != === !== < <= > >= && || and or .. ..=`.split(" "),
};
const PREFIXES = ["-", "!", "~", "&", "*", "not"];
const CLOSING: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

export interface Found {
  /** The index of its first token, and that of the token after its last. */
  readonly from: number;
  readonly to: number;
  readonly span: Span;
  readonly parts: Readonly<Record<string, string>>;
}

export class Fragments {
  constructor(
    readonly file: SourceFile,
    readonly tokens: readonly Token[],
  ) {}

  at(index: number): string {
    return this.tokens[index]?.text ?? "";
  }

  span(from: number, to = from + 1): Span {
    const { start } = this.tokens[from];
    return { file: this.file, start, end: to > from ? this.tokens[to - 1].end : start };
  }

  text(from: number, to: number): string {
    return to > from ? textOf(this.span(from, to)) : "";
  }

  /** With one space after each token. */
  words(from: number, to: number): string {
    return this.tokens
      .slice(from, to)
      .map(({ text }) => `${text.slice(0, 40)} `)
      .join("");
  }

  /** The index after the bracket that closes the one at `open`. */
  afterBrackets(open: number): number | undefined {
    const close = CLOSING[this.at(open)];
    const end = close ? this.find(open + 1, close) : undefined;
    return end && end + 1;
  }

  /** The first of these tokens that stands outside all brackets opened since `from`. */
  find(from: number, ...texts: string[]): number | undefined {
    let depth = 0;
    for (let index = from; index < Math.min(this.tokens.length, from + REACH) && depth >= 0; index++) {
      const { text, kind } = this.tokens[index];
      if (depth === 0 && texts.includes(text)) return index;
      if (kind === "mark") depth += Number("([{".includes(text)) - Number(")]}".includes(text));
    }
    return undefined;
  }

  /** The stretches of tokens between separators. */
  split(from: number, to: number, separator = ","): [from: number, to: number][] {
    const pieces: [number, number][] = [];
    for (let start = from; start < to; ) {
      const end = Math.min(this.find(start, separator) ?? to, to);
      pieces.push([start, end]);
      start = end + 1;
    }
    return pieces;
  }

  /** The index after a statement as C writes it. */
  afterStatement(from: number, depth = 0): number | undefined {
    const opener = this.at(from);
    if (opener === "{") return this.afterBrackets(from);
    if (!["if", "for", "while"].includes(opener)) {
      const end = this.find(from, ";");
      return end && end + 1;
    }
    const body = this.at(from + 1) === "(" && depth < 50 ? this.afterBrackets(from + 1) : undefined;
    const end = body && this.afterStatement(body, depth + 1);
    return end && opener === "if" && this.at(end) === "else" ? this.afterStatement(end + 1, depth + 1) : end;
  }

  /** A shape with an `@` is tried from each token up to the one that failed, and any other only at `start`. */
  search(shape: string, start: number, failed: number): Found | undefined {
    const words = shape.split(" ");
    if (!words.includes("@")) return this.match(words, start, failed);
    for (let from = Math.max(start, failed - 100); from <= failed; from++) {
      const found = this.match(words, from, failed);
      if (found) return found;
    }
    return undefined;
  }

  private match(words: readonly string[], from: number, failed: number): Found | undefined {
    const parts: Record<string, string> = {};
    let index = from;
    for (const [i, word] of words.entries()) {
      const [, name, kind = name ? "name" : word] = /^\$(\w+)(?::(.+))?$/.exec(word) ?? [];
      let end: number | undefined;
      if (word === "@") end = index === failed ? index : undefined;
      else if (name && kind === "any")
        end = this.find(index, ...words[words[i + 1] === "@" ? i + 2 : i + 1].split("|"));
      else if (name && kind === "expr?") end = this.afterExpression(index, OPERATORS.expr) ?? index;
      else if (name && kind in OPERATORS) end = this.afterExpression(index, OPERATORS[kind]);
      else if (name && ["name", "string", "char"].includes(kind))
        end = this.tokens[index]?.kind === kind ? index + 1 : undefined;
      else end = this.afterWord(index, kind);
      if (end === undefined) return undefined;
      if (name) {
        parts[name] ??= this.text(index, end);
        if (parts[name] !== this.text(index, end)) return undefined;
      }
      index = end;
    }
    return index > from ? { from, to: index, span: this.span(from, index), parts } : undefined;
  }

  private afterWord(index: number, word: string): number | undefined {
    const isOptional = word.length > 1 && word.endsWith("?");
    const choices = word === "|" ? [word] : (isOptional ? word.slice(0, -1) : word).split("|");
    if (choices.includes(this.at(index))) return index + 1;
    return isOptional ? index : undefined;
  }

  private afterExpression(from: number, operators: readonly string[]): number | undefined {
    for (let index: number | undefined = from; index < from + REACH; index++) {
      while (operators.length > 0 && PREFIXES.includes(this.at(index))) index++;
      index = this.afterOperand(index);
      if (index === undefined || !operators.includes(this.at(index))) return index;
    }
    return undefined;
  }

  private afterOperand(from: number): number | undefined {
    const token = this.tokens[from];
    const isMember =
      (this.at(from - 1) === "." && this.at(from - 2) !== "..") ||
      (this.at(from - 1) === "::" && this.at(from - 2) !== "[");
    if (!token || token.kind === "step" || token.kind === "invalid" || isMember) return undefined;
    if (token.kind === "keyword" && token.text !== "true" && token.text !== "false") return undefined;
    if (token.text === "{") return undefined;
    let index = token.kind === "mark" ? this.afterBrackets(from) : from + 1;
    while (index !== undefined) {
      const next = this.at(index);
      if (next === "(" || next === "[") index = this.afterBrackets(index);
      else if ((next === "." || next === "::") && /^\w/.test(this.at(index + 1))) index += 2;
      else break;
    }
    return index;
  }
}
