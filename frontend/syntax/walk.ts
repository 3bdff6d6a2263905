/** Walks the syntax tree by its shape, so new syntax needs nothing here. */
import type { Span } from "../source.ts";

/** Any node but a `Name`. Some have no kind, such as a block, an arm or a parameter. */
export interface SyntaxNode {
  readonly kind?: string;
  readonly span: Span;
}

/** In the order in which they are written. */
export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const isNode = (value: unknown): value is SyntaxNode =>
    typeof value === "object" && value !== null && "span" in value && !("text" in value);
  return Object.values(node)
    .flat()
    .filter(isNode)
    .sort((a, b) => a.span.start - b.span.start);
}
