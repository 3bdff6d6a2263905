/**
 * The grammar of items, by recursive descent. Each rule stands above the function that reads it, here and in
 * `statements.ts`, `expressions.ts`, `patterns.ts` and `types.ts`.
 */
import type { Report, Span } from "../source.ts";
import type * as Ast from "./ast.ts";
import { Cursor, mismatch } from "./cursor.ts";
import { stringBytes } from "./literals.ts";
import { isInFirstColumn, opensItem } from "./recovery.ts";
import { block, definition, endStatement } from "./statements.ts";
import { type } from "./types.ts";

// items = (item | ";")*
export function parse(span: Span, report: Report): Ast.Item[] {
  const p = new Cursor(span, report);
  const items: Ast.Item[] = [];
  while (!p.atEnd) {
    if (p.skip(";")) continue;
    const previous = items.at(-1);
    const first = p.peek();
    p.unclosed = false;
    p.lostBrace = false;
    p.itemStart = p.index;
    const found = p.recovering(true, () => item(p));
    const isStray = first.text === "}" || (found.kind === "broken" && !isInFirstColumn(p.file, first));
    if (isStray && previous?.kind === "fn") previous.body = undefined;
    items.push(found);
  }
  return items;
}

// item = function | struct | enum | definition | "import" STRING ";"
function item(p: Cursor): Ast.Item {
  if (p.sees("fn")) return functionItem(p);
  if (p.sees("struct")) return structItem(p);
  if (p.sees("enum") && opensItem(p.tokens, p.index)) return enumItem(p);
  if (p.sees("let", "const")) return definition(p);
  const first = p.peek();
  if (!p.skip("import")) mismatch("`fn`, `struct`, `enum`, `const`, `let` or `import`");
  const path = p.peek().kind === "string" ? p.take().span : mismatch("a string");
  endStatement(p);
  const specifier = new TextDecoder().decode(Uint8Array.from(stringBytes(path, p.report)));
  return { kind: "import", specifier, path, span: p.spanFrom(first) };
}

// function = "fn" NAME typeParams "(" typedName,* ")" ("->" type)? block
function functionItem(p: Cursor): Ast.FunctionItem {
  const first = p.take().span;
  const name = p.name();
  const typeParams = typeParameters(p);
  p.expect("(");
  const params = p.list(")", () => typedName(p));
  const result = p.skip("->") ? type(p) : undefined;
  const body = block(p);
  const span = p.spanFrom(first);
  return { kind: "fn", name, typeParams, params, result, body: p.unclosed ? undefined : body, span };
}

// struct = "struct" NAME typeParams "{" typedName,* "}"
function structItem(p: Cursor): Ast.StructItem {
  const first = p.take().span;
  const name = p.name();
  const typeParams = typeParameters(p);
  p.expect("{");
  const fields = p.list("}", () => typedName(p));
  return { kind: "struct", name, typeParams, fields, span: p.spanFrom(first) };
}

// enum = "enum" NAME typeParams "{" variant,* "}"
function enumItem(p: Cursor): Ast.EnumItem {
  const first = p.take().span;
  const name = p.name();
  const typeParams = typeParameters(p);
  p.expect("{");
  const variants = p.list("}", () => variant(p));
  return { kind: "enum", name, typeParams, variants, span: p.spanFrom(first) };
}

// variant = NAME ("(" type,* ")" | "{" typedName,* "}")?
function variant(p: Cursor): Ast.Variant {
  const name = p.name();
  const items = p.skip("(") ? p.list(")", () => type(p)) : undefined;
  const fields = !items && p.skip("{") ? p.list("}", () => typedName(p)) : undefined;
  return { name, items, fields, span: p.spanFrom(name.span) };
}

// typeParams = ("<" NAME,* ">")?
function typeParameters(p: Cursor): Ast.Name[] {
  return p.skip("<") ? p.list(">", () => p.name()) : [];
}

// typedName = "mut"? NAME ":" type
function typedName(p: Cursor): Ast.TypedName {
  const first = p.peek();
  const isMut = p.skipMut();
  const name = p.name();
  p.expect(":");
  return { isMut, name, type: type(p), span: p.spanFrom(first) };
}
