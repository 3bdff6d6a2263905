/** The grammar of types. */
import type { TypeSyntax } from "./ast.ts";
import { type Cursor, mismatch } from "./cursor.ts";

// type = NAME ("<" type,* ">")? | "[" type "]" | "(" type,* ")" | "fn" "(" type,* ")" ("->" type)?
/** After `as`, a `<` compares, so there a name takes no arguments. */
export function type(p: Cursor, takesArguments = true): TypeSyntax {
  const first = p.peek();
  if (p.skip("[")) {
    const element = p.nested(() => type(p));
    p.expect("]");
    return { kind: "array", element, span: p.spanFrom(first) };
  }
  if (p.skip("(")) {
    const items = typesUntil(p, ")");
    const span = p.spanFrom(first);
    const isGroup = items.length === 1 && p.tokens[p.index - 2].text !== ",";
    return isGroup ? { ...items[0], span } : { kind: "tuple", items, span };
  }
  if (p.peek(1).text === "(" && p.skip("fn")) {
    p.take();
    const params = typesUntil(p, ")");
    const result = p.skip("->") ? p.nested(() => type(p)) : undefined;
    return { kind: "function", params, result, span: p.spanFrom(first) };
  }
  if (first.kind !== "name") mismatch("a type");
  const name = p.take();
  const args = takesArguments && p.skip("<") ? typesUntil(p, ">") : [];
  return { kind: "named", name, args, span: p.spanFrom(first) };
}

export function typesUntil(p: Cursor, close: string): TypeSyntax[] {
  return p.nested(() => p.list(close, () => type(p)));
}
