import { Stop } from "../stop.ts";
import { decodeProgram, type ProgramText, SPACE } from "./text.ts";

const SPACES = new RegExp(`[${SPACE}]*`, "y");
const TOKEN = /fat-kidneyed|half-witted|flirt-gill|summer's|[\p{L}\p{N}]+|./isuy;
const LONGEST_QUOTE = 40;

/** Phrases of one or more words, each with a meaning, found by their first word. */
export class Phrases<Meaning> {
  private readonly byFirstWord = new Map<string, { words: string[]; meaning: Meaning }[]>();

  constructor(entries: Iterable<readonly [string, Meaning]>) {
    for (const [phrase, meaning] of entries) {
      const words = phrase.toLowerCase().split(" ");
      this.byFirstWord.set(words[0], [...this.startingWith(words[0]), { words, meaning }]);
    }
  }

  startingWith(word: string): readonly { words: string[]; meaning: Meaning }[] {
    return this.byFirstWord.get(word) ?? [];
  }
}

/** A cursor over a play's words. Prose is not made of words, so it scans on demand. */
export class Scanner {
  /** The token at the cursor, in lower case; empty at the end. */
  word = "";
  /** The index where it starts. */
  at = 0;
  private end = 0;
  private readonly source: ProgramText;

  constructor(program: Uint8Array) {
    this.source = decodeProgram(program);
    this.moveTo(0);
  }

  offset(): number {
    return this.source.offsetOf(this.at);
  }

  moveTo(index: number): void {
    this.at = index + this.match(SPACES, index).length;
    const token = this.match(TOKEN, this.at);
    this.word = token.toLowerCase();
    this.end = this.at + token.length;
  }

  accept(word: string): boolean {
    if (this.word !== word) return false;
    this.moveTo(this.end);
    return true;
  }

  expect(word: string): void {
    if (!this.accept(word)) throw this.expected(`"${word}"`);
  }

  acceptPhrase<Meaning>(phrases: Phrases<Meaning>): Meaning | undefined {
    const start = this.at;
    for (const { words, meaning } of phrases.startingWith(this.word)) {
      if (words.every((word) => this.accept(word))) return meaning;
      this.moveTo(start);
    }
    return undefined;
  }

  /** Whether one of the phrases comes next. */
  sees(phrases: Phrases<unknown>): boolean {
    const start = this.at;
    const found = this.acceptPhrase(phrases) !== undefined;
    this.moveTo(start);
    return found;
  }

  expectPhrase<Meaning>(phrases: Phrases<Meaning>, what: string): Meaning {
    const meaning = this.acceptPhrase(phrases);
    if (meaning === undefined) throw this.expected(what);
    return meaning;
  }

  /** Takes what a sticky pattern matches at the cursor, which may be nothing. */
  take(pattern: RegExp): string {
    const text = this.match(pattern, this.at);
    this.moveTo(this.at + text.length);
    return text;
  }

  expected(what: string): Stop {
    const token = this.source.text.slice(this.at, Math.min(this.end, this.at + LONGEST_QUOTE));
    return this.error(`expected ${what}, but found ${token ? JSON.stringify(token) : "the end of the play"}`);
  }

  error(message: string): Stop {
    return new Stop("compile_error", message, this.offset());
  }

  private match(pattern: RegExp, index: number): string {
    pattern.lastIndex = index;
    return pattern.exec(this.source.text)?.[0] ?? "";
  }
}
