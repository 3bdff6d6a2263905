/** The parser's place among the tokens, with the steps that all its rules share. */
import { LIMITS } from "../limits.ts";
import { Refusal, type Report, type SourceFile, type Span } from "../source.ts";
import type { Broken, Name } from "./ast.ts";
import { explain } from "./explain.ts";
import { type Token, tokenize } from "./lexer.ts";
import { afterItem, afterStatement, startsLine } from "./recovery.ts";

export class Mismatch {
  constructor(readonly expected: string) {}
}

export function mismatch(expected: string): never {
  throw new Mismatch(expected);
}

const DECLARING_WORDS = ["let", "const", "fn", "struct", "enum"];

export class Cursor {
  readonly file: SourceFile;
  readonly tokens: Token[];
  /** Of the next token. */
  index = 0;
  /** Whether this is the head of an `if`, a loop or a `match`, where `name {` opens the body and not a struct. */
  inHead = false;
  /** The item being read has a `{` that is never closed. */
  unclosed = false;
  /** A syntax error in this item may have taken a brace with it. */
  lostBrace = false;
  itemStart = 0;
  private readonly last: Token;
  private takenEnd: number;

  constructor(
    span: Span,
    readonly report: Report,
    public depth = 0,
  ) {
    this.file = span.file;
    this.tokens = tokenize(span).tokens;
    this.last = { kind: "end", text: "", start: span.end, end: span.end };
    this.takenEnd = span.start;
  }

  peek(ahead = 0): Token {
    return this.tokens[this.index + ahead] ?? this.last;
  }

  sees(...texts: string[]): boolean {
    return texts.includes(this.peek().text);
  }

  get atEnd(): boolean {
    return this.index >= this.tokens.length;
  }

  get startsLine(): boolean {
    return startsLine(this.file, this.tokens, this.index);
  }

  take(): Name {
    const { text, start, end } = this.peek();
    this.index++;
    this.takenEnd = end;
    return { text, span: { file: this.file, start, end } };
  }

  /** Takes the next token if it is spelled so. */
  skip(text: string): boolean {
    return this.sees(text) && Boolean(this.take());
  }

  expect(text: string): Name {
    return this.sees(text) ? this.take() : mismatch(`\`${text}\``);
  }

  name(): Name {
    return this.peek().kind === "name" ? this.take() : mismatch("a name");
  }

  /** `mut` is no keyword, so it stays free as a name. */
  skipMut(): boolean {
    return this.peek(1).kind === "name" && this.skip("mut");
  }

  /** Items with commas between them, and perhaps after them, and then the closing mark. */
  list<Item>(close: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.skipClosing(close)) {
      items.push(item());
      if (this.skip(",")) continue;
      if (this.skipClosing(close)) break;
      mismatch(`\`,\` or \`${close}\``);
    }
    return items;
  }

  /** From the token to the end of the last one taken. */
  spanFrom({ start }: Pick<Span, "start">): Span {
    return { file: this.file, start, end: this.takenEnd };
  }

  nested<Result>(parse: () => Result, inHead = false): Result {
    if (++this.depth > LIMITS.nesting) {
      throw new Refusal({
        span: this.spanFrom(this.tokens[this.index - 1]),
        message: `this is nested more than ${LIMITS.nesting} deep`,
        hint: "move a part into a variable or function",
      });
    }
    const outer = this.inHead;
    this.inHead = inHead;
    const result = parse();
    this.inHead = outer;
    this.depth--;
    return result;
  }

  head<Result>(parse: () => Result): Result {
    const outer = this.inHead;
    this.inHead = true;
    const result = parse();
    this.inHead = outer;
    return result;
  }

  /** After an error, skips to the next statement or item, and gives what it skipped as `broken`. */
  recovering<Result>(topLevel: boolean, parse: () => Result): Result | Broken {
    const { file, tokens, depth, index: start } = this;
    try {
      return parse();
    } catch (thrown) {
      if (!(thrown instanceof Mismatch)) throw thrown;
      const failed = this.index;
      const { expected } = thrown;
      const { span, message, hint } = explain({ file, tokens, start, failed, expected, topLevel });
      this.report(span, message, hint);
      const end = (topLevel ? afterItem : afterStatement)(file, tokens, start, failed);
      this.lostBrace ||= end === tokens.length || tokens[failed]?.kind === "invalid";
      this.index = end;
      this.takenEnd = tokens[end - 1].end;
      this.depth = depth;
      this.inHead = false;
      const skipped = tokens.slice(start, end).filter(({ kind, text }) => kind === "name" && text !== "mut");
      const names = skipped.map(({ text }) => text);
      const { text: opener } = tokens[start];
      const declared = DECLARING_WORDS.includes(opener) ? names[Number(opener === "enum")] : undefined;
      return { kind: "broken", names, declared, span: this.spanFrom(tokens[start]) };
    }
  }

  /** The `>` that closes a list of types may be the start of `>>` or `>=`. */
  private skipClosing(close: string): boolean {
    const token = this.peek();
    if (close !== ">" || token.text[0] !== ">" || token.text === ">") return this.skip(close);
    this.takenEnd = token.start + 1;
    this.tokens[this.index] = { ...token, text: token.text.slice(1), start: this.takenEnd };
    return true;
  }
}
