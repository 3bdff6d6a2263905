/** Splits source into tokens and comments. Text that is no token becomes `invalid`, for the parser to explain. */
import type { Span } from "../source.ts";

export interface Token {
  /** `format` is a whole `f"…"`, and `step` is a `++` or `--` that ends a statement. */
  readonly kind:
    | "name"
    | "keyword"
    | "number"
    | "string"
    | "char"
    | "format"
    | "step"
    | "mark"
    | "invalid"
    | "end";
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

export interface Tokens {
  readonly tokens: Token[];
  readonly comments: Span[];
}

export const KEYWORDS = new Set(
  "as break const continue else false fn for if import in let return struct true while".split(" "),
);

const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/y;
const CHAR = /'[^'\\\n]*(?:\\.[^'\\\n]*)*'/y;
const BLANK = /[\s\u200b]+/y;
const COMMENT = /\/\/[^\n]*|\/\*[\s\S]*?\*\//y;
const POSITION = /\d+/y;
const LINE = /[^\n]*/y;
const PATTERNS: readonly (readonly [Token["kind"], RegExp])[] = [
  ["name", /[A-Za-z_]\w*/y],
  // Anywhere else they are two operators, as in `a--b`.
  ["step", /(?:\+\+|--)(?=[ \t]*[;,}])/y],
  ["mark", /\.\.=?|->|=>|::|:=|[=!]==|&&|\|\||(?:<<|>>>?|[-+*%&|^<>=!]|\/(?!\*))=?|[()[\]{},;:.~@]/y],
  ["number", /\d+\.\d\w*|\d\w*/y],
  ["string", STRING],
  ["char", CHAR],
  [
    "invalid",
    /\/\*[\s\S]*|["'#][^\n]*|[\u2018\u2019\u201c\u201d`][^\n\u2018\u2019\u201c\u201d`]{0,200}[\u2018\u2019\u201c\u201d`]|[\u0080-\uffff]+|[\s\S]/y,
  ],
];
const FORMAT_DEPTH = 8;

export function tokenize({ file, start: from, end: to }: Span): Tokens {
  const source = file.text.slice(0, to);
  const tokens: Token[] = [];
  const comments: Span[] = [];
  for (let start = from; start < to; ) {
    const comment = matchEnd(COMMENT, source, start);
    if (comment) comments.push({ file, start, end: comment });
    const skipped = comment ?? matchEnd(BLANK, source, start);
    if (skipped) {
      start = skipped;
      continue;
    }
    const [kind, end] = scan(source, start, tokens.at(-1)?.text === ".");
    const text = source.slice(start, end);
    tokens.push({ kind: KEYWORDS.has(text) ? "keyword" : kind, text, start, end });
    start = end;
  }
  return { tokens, comments };
}

function scan(source: string, start: number, followsDot: boolean): [kind: Token["kind"], end: number] {
  if (source.startsWith('f"', start)) {
    const end = scanFormat(source, start)?.end;
    return end ? ["format", end] : ["invalid", matchEnd(LINE, source, start) as number];
  }
  // `t.0.1` holds no fraction.
  const position = followsDot && matchEnd(POSITION, source, start);
  if (position) return ["number", position];
  for (const [kind, pattern] of PATTERNS) {
    const end = matchEnd(pattern, source, start);
    if (end) return [kind, end];
  }
  throw new Error("the last pattern matches anything");
}

function matchEnd(pattern: RegExp, source: string, start: number): number | undefined {
  pattern.lastIndex = start;
  return pattern.test(source) ? pattern.lastIndex : undefined;
}

/** Where an `f"…"` ends, and the text between each of its pairs of braces. Nothing if it is not closed. */
export function scanFormat(
  source: string,
  start: number,
  depth = 0,
): { end: number; holes: [start: number, end: number][] } | undefined {
  const holes: [number, number][] = [];
  let [opened, braces] = [0, 0];
  let at: number | undefined = start + 2;
  while (at !== undefined && at < source.length && source[at] !== "\n") {
    const mark: string = source[at];
    if (braces === 0) {
      if (mark === '"') return { end: at + 1, holes };
      if ((mark === "\\" && source[at + 1] !== "\n") || source.startsWith("{{", at)) at++;
      else if (mark === "{") [opened, braces] = [at + 1, 1];
      at++;
    } else if (source.startsWith('f"', at)) {
      at = depth < FORMAT_DEPTH ? scanFormat(source, at, depth + 1)?.end : undefined;
    } else if (mark === '"' || mark === "'") {
      at = matchEnd(mark === '"' ? STRING : CHAR, source, at);
    } else {
      braces += Number(mark === "{") - Number(mark === "}");
      if (braces === 0) holes.push([opened, at]);
      at++;
    }
  }
  return undefined;
}

/** The tokens, and after each `f"…"` those between its braces. */
export function allTokens(span: Span): Token[] {
  return tokenize(span).tokens.flatMap((token) => {
    const holes = token.kind === "format" ? (scanFormat(span.file.text, token.start)?.holes ?? []) : [];
    return [token, ...holes.flatMap(([start, end]) => allTokens({ ...span, start, end }))];
  });
}
