/** The grammar of expressions. */
import type * as Ast from "./ast.ts";
import { type Cursor, mismatch } from "./cursor.ts";
import { format } from "./format.ts";
import { isLiteral, literal } from "./literals.ts";
import { byPrecedence, isOperator } from "./operators.ts";
import { option } from "./patterns.ts";
import { block, compound, opensCompound, simple } from "./statements.ts";
import { type, typesUntil } from "./types.ts";

const OPENING_MARKS = new Set("( [ { - ! ~ | || if".split(" "));

export function opensExpression(p: Cursor, ahead = 0): boolean {
  const token = p.peek(ahead);
  return (
    token.kind === "name" || token.kind === "format" || isLiteral(token) || OPENING_MARKS.has(token.text)
  );
}

// expression = closure | operation ((".." | "..=") operation)?
/** Only a slice may leave out an end of its range. */
export function expression(p: Cursor, isIndex = false): Ast.Expression {
  if (p.sees("|", "||")) return closure(p);
  const first = p.peek();
  const start = isIndex && p.sees("..", "..=") ? undefined : operation(p);
  if (start && !p.sees("..", "..=")) return start;
  const inclusive = p.take().text === "..=";
  const end = isIndex && !inclusive && p.sees("]") ? undefined : operation(p);
  return { kind: "range", start, end, inclusive, span: p.spanFrom(first) };
}

// closure = "|" (option (":" type)?),* "|" ("->" type block | jump | simple)
function closure(p: Cursor): Ast.Expression {
  const first = p.take();
  const parameter = (): Ast.ClosureParam => {
    const pattern = option(p);
    return { pattern, type: p.skip(":") ? type(p) : undefined, span: p.spanFrom(pattern.span) };
  };
  const params = first.text === "|" ? p.list("|", parameter) : [];
  const result = p.skip("->") ? type(p) : undefined;
  const body = p.nested((): Ast.Statement => {
    if (!result) return simple(p, "an expression");
    const inner = block(p);
    return { kind: "expression", value: { kind: "block", body: inner, span: inner.span }, span: inner.span };
  }, p.inHead);
  return { kind: "closure", params, result, body, span: p.spanFrom(first.span) };
}

// operation = operand (OPERATOR operand)*
function operation(p: Cursor): Ast.Expression {
  const operands = [operand(p)];
  const operators: Ast.Name[] = [];
  while (isOperator(p.peek().text)) {
    operators.push(p.take());
    operands.push(operand(p));
  }
  return byPrecedence(operands, operators, p.report);
}

// operand = unary ("as" type)*
function operand(p: Cursor): Ast.Expression {
  let result = unary(p);
  while (p.skip("as"))
    result = { kind: "cast", operand: result, type: type(p, false), span: p.spanFrom(result.span) };
  return result;
}

// unary = ("-" | "!" | "~") unary | postfix
function unary(p: Cursor): Ast.Expression {
  if (!p.sees("-", "!", "~")) return postfix(p);
  const operator = p.take();
  const inner = p.nested(() => unary(p), p.inHead);
  return { kind: "unary", operator, operand: inner, span: p.spanFrom(operator.span) };
}

// postfix = primary ("[" expression "]" | "." NUMBER | "." NAME arguments?)*
function postfix(p: Cursor): Ast.Expression {
  const first = p.peek();
  let result = primary(p);
  for (;;) {
    if (p.skip("[")) {
      const index = p.nested(() => expression(p, true));
      p.expect("]");
      result = { kind: "index", array: result, index, span: p.spanFrom(first) };
    } else if (p.skip(".")) {
      const isPosition = p.peek().kind === "number";
      const name = isPosition ? p.take() : p.name();
      const rest = isPosition ? undefined : argumentList(p);
      const span = p.spanFrom(first);
      result = rest
        ? { kind: "call", name, args: [result, ...rest], isMethod: true, span }
        : { kind: "field", record: result, name, span };
    } else return result;
  }
}

// arguments = "(" expression,* ")"
function argumentList(p: Cursor): Ast.Expression[] | undefined {
  return p.skip("(") ? p.nested(() => p.list(")", () => expression(p))) : undefined;
}

// primary = literal | FORMAT | compound | named | array | "(" expression,* ")"
function primary(p: Cursor): Ast.Expression {
  const first = p.peek();
  if (isLiteral(first)) return literal(p);
  if (first.kind === "format") return format(p);
  // These open a list or a map of another language.
  if (p.sees("{") && isLiteral(p.peek(1)) && [",", ":"].includes(p.peek(2).text)) mismatch("an expression");
  // A head holds no block, so compounds inside it would escape the limit on nesting.
  if (opensCompound(p)) return p.inHead ? p.nested(() => compound(p)) : compound(p);
  if (first.kind === "name") return named(p);
  if (p.sees("[")) return array(p);
  const items = argumentList(p) ?? mismatch("an expression");
  const span = p.spanFrom(first);
  const isGroup = items.length === 1 && p.tokens[p.index - 2].text !== ",";
  return isGroup ? { kind: "group", inner: items[0], span } : { kind: "tuple", items, span };
}

// named = (NAME ("::" "<" type,* ">")? "::")? NAME (arguments | fields)?
function named(p: Cursor): Ast.Expression {
  const first = p.take();
  let owner: Ast.TypeOf<"named"> | undefined;
  if (p.skip("::")) {
    const args = p.skip("<") ? typesUntil(p, ">") : undefined;
    owner = {
      kind: "named",
      name: first,
      args: args ?? [],
      span: args ? p.spanFrom(first.span) : first.span,
    };
    if (args) p.expect("::");
  }
  const name = owner ? p.name() : first;
  const args = argumentList(p);
  const fields = !args && p.sees("{") && opensRecord(p) ? fieldValues(p) : undefined;
  const span = p.spanFrom(first.span);
  if (owner) return { kind: "path", owner, name, args, fields, span };
  if (args) return { kind: "call", name, args, isMethod: false, span };
  return fields ? { kind: "record", name, fields, span } : { kind: "name", name, span };
}

/** For the `{` that is `ahead` tokens on. */
export function opensRecord(p: Cursor, ahead = 0): boolean {
  const [first, second, third] = [1, 2, 3].map((more) => p.peek(ahead + more));
  if (first.kind !== "name") return first.text === "}" && !p.inHead;
  if (second.text === "}") return !p.inHead || third.text === ".";
  return second.text === ":" || second.text === ",";
}

// fields = "{" (NAME (":" expression)?),* "}"
function fieldValues(p: Cursor): Ast.FieldValue[] {
  p.take();
  return p.nested(() =>
    p.list("}", (): Ast.FieldValue => {
      const name = p.name();
      const value: Ast.Expression = p.skip(":") ? expression(p) : { kind: "name", name, span: name.span };
      return { name, value, span: p.spanFrom(name.span) };
    }),
  );
}

// array = "[" expression,* "]" | "[" expression ";" expression "]"
function array(p: Cursor): Ast.Expression {
  const open = p.take().span;
  let count: Ast.Expression | undefined;
  let isFirst = true;
  const items = p.nested(() =>
    p.list("]", () => {
      const item = expression(p);
      if (isFirst && p.skip(";")) {
        count = expression(p);
        if (!p.sees("]")) mismatch("`]`");
      }
      isFirst = false;
      return item;
    }),
  );
  const span = p.spanFrom(open);
  return count ? { kind: "repeat", item: items[0], count, span } : { kind: "list", items, span };
}
