/** The grammar of patterns. */
import type * as Ast from "./ast.ts";
import { type Cursor, mismatch } from "./cursor.ts";
import { isLiteral, literal } from "./literals.ts";

// pattern = "|"? option ("|" option)*
export function pattern(p: Cursor): Ast.Pattern {
  const first = p.peek();
  p.skip("|");
  const options = [option(p)];
  while (p.skip("|")) options.push(option(p));
  return options.length === 1 ? options[0] : { kind: "or", options, span: p.spanFrom(first) };
}

// option = "(" pattern,* ")" | ".." | bound? (".." | "..=") bound? | bound | "mut"? NAME ("@" option)? | variant
export function option(p: Cursor): Ast.Pattern {
  const first = p.peek();
  if (p.skip("(")) {
    const items = patternsUntil(p);
    const span = p.spanFrom(first);
    const isGroup = items.length === 1 && items[0].kind !== "rest" && p.tokens[p.index - 2].text !== ",";
    return isGroup ? { ...items[0], span } : { kind: "tuple", items, span };
  }
  p.skipMut();
  if (p.peek().kind === "name" && ["::", "(", "{"].includes(p.peek(1).text)) return variant(p);
  const start = bound(p);
  if (p.sees("..", "..=")) {
    const inclusive = p.take().text === "..=";
    const end = bound(p) ?? (inclusive ? mismatch("the end of the range") : undefined);
    const span = p.spanFrom(first);
    return start || end ? { kind: "range", start, end, inclusive, span } : { kind: "rest", span };
  }
  if (!start) mismatch(p.peek().kind === "keyword" ? "a name" : "a pattern");
  if (start.kind !== "name") return { kind: "literal", value: start, span: start.span };
  const inner = p.skip("@") ? p.nested(() => option(p)) : undefined;
  return { kind: "name", name: start.name, inner, span: p.spanFrom(first) };
}

// bound = "-"? literal | NAME
function bound(p: Cursor): Ast.Expression | undefined {
  if (isLiteral(p.peek())) return literal(p);
  if (p.peek().kind === "name") {
    const name = p.take();
    return { kind: "name", name, span: name.span };
  }
  if (!p.sees("-") || p.peek(1).kind !== "number") return undefined;
  const operator = p.take();
  return { kind: "unary", operator, operand: literal(p), span: p.spanFrom(operator.span) };
}

// variant = (NAME "::")? NAME ("(" pattern,* ")" | "{" fieldPattern,* ".."? "}")?
function variant(p: Cursor): Ast.Pattern {
  const first = p.take();
  const owner = p.skip("::") ? first : undefined;
  const name = owner ? p.name() : first;
  const items = p.skip("(") ? patternsUntil(p) : undefined;
  const written =
    !items && p.skip("{")
      ? p.nested(() => p.list("}", () => (p.skip("..") ? undefined : field(p))))
      : undefined;
  const fields = written?.filter((each) => each !== undefined);
  const hasRest = written?.length !== fields?.length;
  return { kind: "variant", owner, name, items, fields, hasRest, span: p.spanFrom(first.span) };
}

// fieldPattern = "mut"? NAME (":" pattern)?
function field(p: Cursor): Ast.FieldPattern {
  const first = p.peek();
  p.skipMut();
  const name = p.name();
  const inner: Ast.Pattern = p.skip(":") ? pattern(p) : { kind: "name", name, span: name.span };
  return { name, pattern: inner, span: p.spanFrom(first) };
}

function patternsUntil(p: Cursor): Ast.Pattern[] {
  return p.nested(() => p.list(")", () => pattern(p)));
}
