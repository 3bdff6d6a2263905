/** The concrete syntax tree: the nodes of the syntax tree with every token and comment between them. */
import { LIMITS } from "../limits.ts";
import { Refusal, type Span, textOf } from "../source.ts";
import { type Token, tokenize } from "../syntax/lexer.ts";
import { childrenOf, type SyntaxNode } from "../syntax/walk.ts";

export interface Comment {
  readonly text: string;
  readonly startsLine: boolean;
  readonly endsLine: boolean;
  readonly followsBlankLine: boolean;
}

/** A comment belongs to the outermost part that it stands beside. */
export interface Part {
  /**
   * A node's own kind; `token`; `brackets`, whose first and last parts are the two; `body` for a block; `type` for
   * any type; `file`, whose last part is an empty token; or "" for any other node.
   */
  readonly kind: string;
  /** Of a token. */
  readonly text: string;
  readonly parts: readonly Part[];
  readonly before: readonly Comment[];
  readonly after: readonly Comment[];
  readonly followsBlankLine: boolean;
}

/** The parser builds a chain of any length in a loop, but its tree is as deep as the chain is long. */
const DEEPEST = LIMITS.chain + 8 * LIMITS.nesting;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}", "<": ">", "|": "|" };
const KINDS_WITH_ANGLES = ["type", "named", "fn", "struct", "enum"];
const TRAILERS = [")", "]", "}", ",", ";"];
const BARE: Part = { kind: "token", text: "", parts: [], before: [], after: [], followsBlankLine: false };

/** `items` are those of the span, which has no syntax error. */
export function concreteTree(span: Span, items: readonly SyntaxNode[]): Part {
  return new Builder(span).node("file", items, span.end + 1, 0);
}

class Builder {
  private readonly tokens: Token[];
  private readonly comments: Span[];
  private nextToken = 0;
  private nextComment = 0;
  /** Where the last token or comment ended. */
  private taken: number;

  constructor(private readonly span: Span) {
    const { tokens, comments } = tokenize(span);
    this.tokens = [...tokens, { kind: "end", text: "", start: span.end, end: span.end }];
    this.comments = comments;
    this.taken = span.start;
  }

  node(
    kind: string,
    children: readonly SyntaxNode[],
    end: number,
    depth: number,
    types?: Set<unknown>,
  ): Part {
    const parts: Part[] = [];
    let next = 0;
    for (let token = this.peek(); token && token.start < end; token = this.peek()) {
      const before = this.commentsBefore(token);
      const after = parts.length > 0 ? before.splice(0, trailingCount(before, token)) : [];
      if (after.length > 0) parts.push({ ...(parts.pop() as Part), after });
      const followsBlankLine = this.breaksBefore(token.start) > 1;
      const child = children[next]?.span.start === token.start ? children[next++] : undefined;
      const part = child
        ? this.child(child, kind === "type" || types?.has(child), depth + 1)
        : this.token(end);
      parts.push({ ...part, before, followsBlankLine });
    }
    return { ...BARE, kind, parts: withBrackets(parts, kind) };
  }

  private child(node: SyntaxNode, isType: boolean | undefined, depth: number): Part {
    if (depth > DEEPEST) {
      const message = `this expression chains more than ${LIMITS.chain} operations`;
      throw new Refusal({ span: node.span, message, hint: "move a part into a variable" });
    }
    const { kind = "statements" in node ? "body" : "", span } = node;
    if (kind === "format") return this.token(span.end);
    const children = childrenOf(node).filter((child) => child.kind !== "missing");
    const { type, result } = node as { type?: unknown; result?: unknown };
    const part = this.node(isType ? "type" : kind, children, span.end, depth, new Set([type, result]));
    const [only, other] = part.parts;
    return !other && only.kind === "token" && kind !== "rest" ? only : part;
  }

  private peek(): Token | undefined {
    return this.tokens[this.nextToken];
  }

  /** The `>` that ends a type at `limit` may be the start of `>>` or `>=`. */
  private token(limit: number): Part {
    const token = this.tokens[this.nextToken];
    this.taken = Math.min(token.end, limit);
    const length = this.taken - token.start;
    if (token.end <= limit) this.nextToken++;
    else this.tokens[this.nextToken] = { ...token, text: token.text.slice(length), start: limit };
    // `++` is a token only before a mark on its own line, and only a `;` is sure to stay there.
    const isLoneStep = token.kind === "step" && this.peek()?.text !== ";";
    return { ...BARE, text: isLoneStep ? `${token.text[0]}= 1` : token.text.slice(0, length) };
  }

  private commentsBefore(token: Token): Comment[] {
    const found: Comment[] = [];
    while (this.comments[this.nextComment]?.start < token.start) {
      const comment = this.comments[this.nextComment++];
      const breaks = this.breaksBefore(comment.start);
      const startsLine = breaks > 0 || this.taken === this.span.start;
      this.taken = comment.end;
      const following = Math.min(token.start, this.comments[this.nextComment]?.start ?? token.start);
      const endsLine = this.breaksBefore(following) > 0 || following === this.span.end;
      found.push({ text: textOf(comment).trimEnd(), startsLine, endsLine, followsBlankLine: breaks > 1 });
    }
    return found;
  }

  private breaksBefore(offset: number): number {
    return this.span.file.text.slice(this.taken, offset).split("\n").length - 1;
  }
}

/** How many of the comments before a token belong to what came before them. */
function trailingCount(comments: readonly Comment[], next: Token): number {
  if (comments[0]?.startsLine) return 0;
  return (
    comments.findIndex(({ endsLine }) => endsLine) + 1 || (TRAILERS.includes(next.text) ? comments.length : 0)
  );
}

function withBrackets(parts: readonly Part[], kind: string): Part[] {
  const opens = (text: string): boolean => {
    if (text === "<") return KINDS_WITH_ANGLES.includes(kind);
    return text === "|" ? kind === "closure" : Object.hasOwn(CLOSERS, text);
  };
  const open: Part[][] = [[]];
  for (const part of parts) {
    const inner = open[open.length - 1];
    if (open.length > 1 && part.text === CLOSERS[inner[0].text]) {
      const [opener, ...between] = open.pop() as Part[];
      const all = [{ ...opener, before: [] }, ...between, { ...part, after: [] }];
      open[open.length - 1].push({ ...opener, kind: "brackets", text: "", parts: all, after: part.after });
    } else if (opens(part.text)) open.push([part]);
    else inner.push(part);
  }
  return open[0];
}
