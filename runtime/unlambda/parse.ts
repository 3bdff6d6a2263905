import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import type { Rules } from "./dialects.ts";
import { type Builtin, TERM_BYTES, Term } from "./term.ts";

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const HASH = 35;

/** Parses without recursion, so that nesting is bounded by memory alone. */
export function parse(program: Uint8Array, rules: Rules, session: Session): Term {
  const scanner = new Scanner(program, rules);
  const open: Term[] = [];
  for (let terms = 1; ; terms++) {
    session.checkMemory(terms * TERM_BYTES);
    if (open.length + 1 >= rules.hostDepth) {
      // Python's RecursionError escapes the harness's parser.
      throw new Stop("internal_error", "the program nests too deeply for the harness's parser", scanner.at);
    }
    let term = scanner.next();
    if (!term) throw unfinished(open.at(-1));
    if (term.kind === "`") {
      open.push(term);
      continue;
    }
    for (let parent = open.at(-1); parent?.left; parent = open.at(-1)) {
      parent.right = term;
      term = parent;
      open.pop();
    }
    if (open.length > 0) {
      open[open.length - 1].left = term;
    } else if (rules.allowsTrailingText || !scanner.skipBlanks()) {
      return term;
    } else {
      throw new Stop("compile_error", "text follows the end of the program", scanner.at);
    }
  }
}

function unfinished(application: Term | undefined): Stop {
  if (!application) return new Stop("compile_error", "the program is empty", 0);
  const missing = application.left ? "an argument" : "a function and an argument";
  return new Stop("compile_error", `the program ends while this \` lacks ${missing}`, application.offset);
}

class Scanner {
  at = 0;
  private lineEnds?: { readonly lf: boolean; readonly crlf: boolean; readonly cr: boolean };

  constructor(
    private readonly program: Uint8Array,
    private readonly rules: Rules,
  ) {}

  /** The next builtin or backquote. */
  next(): Term | undefined {
    if (!this.skipBlanks()) return undefined;
    const offset = this.at++;
    const symbol = String.fromCharCode(this.program[offset]);
    if (symbol === "`") return new Term(symbol, offset);
    if (symbol === "." || symbol === "?") {
      return new Term(symbol, offset, undefined, undefined, this.character(offset));
    }
    if (!this.rules.letters.includes(symbol)) throw this.unknown(offset);
    const letter = symbol.toLowerCase();
    if (letter === "r") return new Term(".", offset, undefined, undefined, LINE_FEED);
    return new Term(letter as Builtin, offset);
  }

  /** Skips white space and comments, and says whether any text is left. */
  skipBlanks(): boolean {
    while (this.at < this.program.length) {
      if (this.program[this.at] === HASH) this.skipComment();
      else if (this.isAt(this.rules.spaces)) this.at++;
      else return true;
    }
    return false;
  }

  private isAt(characters: string): boolean {
    return characters.includes(String.fromCharCode(this.program[this.at]));
  }

  private skipComment(): void {
    while (this.at < this.program.length && !this.isAt(this.rules.commentEnds)) this.at++;
    this.at++;
  }

  /** The character of the `.` or `?` at `offset`. */
  private character(offset: number): number {
    while (this.rules.commentsFirst && this.program[this.at] === HASH) this.skipComment();
    if (this.at >= this.program.length) {
      const symbol = String.fromCharCode(this.program[offset]);
      throw new Stop("compile_error", `the program ends where '${symbol}' needs a character`, offset);
    }
    if (!this.rules.codePoints) return this.byteAfter(offset);
    const character = this.codePointAt(this.at);
    do this.at++;
    while ((this.program[this.at] & 0xc0) === 0x80);
    return character;
  }

  /** In a file saved with CRLF or CR, a `.` or `?` at the end of a line still means a line feed. */
  private byteAfter(offset: number): number {
    const byte = this.program[this.at++];
    if (byte !== CARRIAGE_RETURN) return byte;
    if (!this.lineEnds) {
      const text = new TextDecoder().decode(this.program);
      this.lineEnds = {
        lf: /(?<!\r)\n/.test(text),
        crlf: text.includes("\r\n"),
        cr: /(?<![.?])\r(?!\n)/.test(text),
      };
    }
    const { lf, crlf, cr } = this.lineEnds;
    const symbol = String.fromCharCode(this.program[offset]);
    if (this.program[this.at] === LINE_FEED) {
      if (!lf) return LINE_FEED;
    } else if (cr) {
      if (!lf && !crlf) return LINE_FEED;
    } else if (lf || crlf || symbol === ".") {
      // A program that tests for a carriage return tests for a line feed too, unless that was saved as one.
      return byte;
    }
    const message = `the file has CR or mixed line ends, so this '${symbol}' may take a carriage return or a line feed; save it with LF`;
    throw new Stop("compile_error", message, offset);
  }

  private codePointAt(offset: number): number {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return decoder.decode(this.program.subarray(offset, offset + 4)).codePointAt(0) as number;
  }

  private unknown(offset: number): Stop {
    const byte = this.program[offset];
    if (byte >= 0x80 && this.program[offset - 1] >= 0xc0) {
      const message = "'.' and '?' take one byte, and this character has several";
      return new Stop("compile_error", message, offset - 1);
    }
    const symbol = JSON.stringify(String.fromCodePoint(this.codePointAt(offset)));
    const problem = /[cdeSKIVDCER]/.test(String.fromCharCode(byte))
      ? "is not in this dialect"
      : "is not an Unlambda builtin";
    return new Stop("compile_error", `${symbol} ${problem}`, offset);
  }
}
