/** The grammar of statements, and of the expressions that end in a block. */

import { behind, mend } from "../edits.ts";
import type * as Ast from "./ast.ts";
import { type Cursor, mismatch } from "./cursor.ts";
import { expression, opensExpression, opensRecord } from "./expressions.ts";
import { explainFloorDivision } from "./floor-division.ts";
import { Fragments } from "./fragments.ts";
import type { Token } from "./lexer.ts";
import { pattern } from "./patterns.ts";
import { isInFirstColumn, opensItem, unclosedBrace } from "./recovery.ts";
import { type } from "./types.ts";

const ASSIGNMENTS = new Set("= += -= *= /= %= &= |= ^= <<= >>= >>>=".split(" "));
/** How far to look for the `=>` that tells a `match` from a use of the name `match`. */
const MATCH_LOOKAHEAD = 2000;

// block = "{" (statement | ";")* "}"
export function block(p: Cursor): Ast.Block {
  const open = p.peek();
  p.expect("{");
  const statements: Ast.Statement[] = [];
  p.nested(() => {
    while (!endsBlock(p, open)) {
      if (!p.skip(";")) statements.push(p.recovering(false, () => statement(p)));
    }
  });
  const hasTail = statements.length > 0 && p.tokens[p.index - 1].text !== ";";
  if (!p.unclosed) p.take();
  return { statements, hasTail, span: p.spanFrom(open) };
}

// statement = definition | unpack | clause ";"
/** The `;` is not needed after a block, or before the `}` of the block that it stands in. */
function statement(p: Cursor): Ast.Statement {
  if (p.sees("let") && [p.peek(1), p.peek(2)].some(({ text }) => ["(", "{", "::"].includes(text)))
    return unpack(p);
  if (p.sees("let", "const")) return definition(p);
  // C++'s `vector<int> v` would be taken for a chain of comparisons.
  if (p.sees("vector") && p.peek(1).text === "<" && /^[<>]|^long$/.test(p.peek(3).text))
    mismatch("a statement");
  const endsInBlock = opensCompound(p) || p.sees("while", "for");
  const start = p.index;
  const found = clause(p, "a statement");
  if (endsInBlock) return found;
  if (p.sees("}")) {
    const division = explainFloorDivision(new Fragments(p.file, p.tokens), start, p.index);
    if (typeof division?.hint === "object") p.report(division.span, division.message, division.hint);
    return found;
  }
  // A name by itself is likely a keyword of another language.
  if (found.kind === "expression" && found.value.kind === "name" && !p.sees(";")) mismatch("`;`");
  endStatement(p);
  return { ...found, span: p.spanFrom(found.span) };
}

// clause = compound | "while" branch | "for" pattern "in" expression block | jump | simple
function clause(p: Cursor, expected: string): Ast.Statement {
  const first = p.peek();
  if (opensCompound(p)) return { kind: "expression", value: compound(p), span: p.spanFrom(first) };
  if (p.skip("while")) return { kind: "while", ...branch(p), span: p.spanFrom(first) };
  if (!p.skip("for")) return simple(p, expected);
  const item = pattern(p);
  p.expect("in");
  const subject = p.head(() => expression(p));
  return { kind: "for", pattern: item, subject, body: block(p), span: p.spanFrom(first) };
}

// jump = ("return" | "break") expression? | "continue"
// simple = expression (("=" | "+=" | ...) expression | "++" | "--")?
export function simple(p: Cursor, expected: string): Ast.Statement {
  const first = p.peek();
  if (p.skip("continue")) return { kind: "continue", span: p.spanFrom(first) };
  if (p.sees("return", "break")) {
    const kind = p.take().text as "return" | "break";
    const hasValue = opensExpression(p) && (kind === "return" || !p.startsLine);
    return { kind, value: hasValue ? expression(p) : undefined, span: p.spanFrom(first) };
  }
  if (!opensExpression(p)) mismatch(expected);
  const target = expression(p);
  const isStep = p.peek().kind === "step";
  if (!isStep && !ASSIGNMENTS.has(p.peek().text))
    return { kind: "expression", value: target, span: target.span };
  const mark = p.take();
  const value: Ast.Expression = isStep ? { kind: "number", value: 1, span: mark.span } : expression(p);
  const operator = mark.text === "=" ? undefined : { text: mark.text.slice(0, -1), span: mark.span };
  return { kind: "assign", target, operator, value, span: p.spanFrom(first) };
}

// definition = ("let" | "const") "mut"? NAME (":" type)? "=" expression ";"
export function definition(p: Cursor): Ast.Definition {
  const first = p.take();
  p.skipMut();
  const name = p.name();
  const rest = typeAndValue(p);
  endStatement(p);
  return { kind: first.text as "let" | "const", name, ...rest, span: p.spanFrom(first.span) };
}

// unpack = "let" pattern (":" type)? "=" expression ("else" block)? ";"
function unpack(p: Cursor): Ast.Statement {
  const first = p.take().span;
  const parts = pattern(p);
  const rest = typeAndValue(p);
  const otherwise = p.skip("else") ? block(p) : undefined;
  endStatement(p);
  return { kind: "unpack", pattern: parts, ...rest, otherwise, span: p.spanFrom(first) };
}

function typeAndValue(p: Cursor): Pick<Ast.Definition, "type" | "value"> {
  const declared = p.skip(":") ? type(p) : undefined;
  if (p.sees(";"))
    return {
      type: declared,
      value: { kind: "missing", span: p.spanFrom({ start: p.tokens[p.index - 1].end }) },
    };
  p.expect("=");
  return { type: declared, value: expression(p) };
}

/** `match` and `loop` are keywords only where they begin their construct. */
export function opensCompound(p: Cursor): boolean {
  if (p.sees("loop"))
    return !p.inHead && p.peek(1).text === "{" && (p.peek(2).text === "}" || !opensRecord(p, 1));
  if (!p.sees("match")) return p.sees("if") || (p.sees("{") && !p.peek(-1).text.startsWith(".."));
  if (["(", "[", "-"].includes(p.peek(1).text)) return !p.inHead && hasArms(p);
  return !["{", "|", "||"].includes(p.peek(1).text) && opensExpression(p, 1);
}

function hasArms(p: Cursor): boolean {
  let depth = 0;
  let isInBody = false;
  for (let ahead = 1; ahead < MATCH_LOOKAHEAD; ahead++) {
    const { text, kind } = p.peek(ahead);
    if (text === "=>" && isInBody && depth === 1) return true;
    isInBody ||= text === "{" && depth === 0;
    if (kind === "mark") depth += Number("([{".includes(text)) - Number(")]}".includes(text));
    if (kind === "end" || depth < Number(isInBody) || (depth === 0 && (text === ";" || text === ","))) break;
  }
  return false;
}

// compound = block | "loop" block | if | "match" expression "{" arm* "}"
export function compound(p: Cursor): Ast.Expression {
  const first = p.peek();
  if (p.sees("if")) return choice(p);
  if (p.skip("match")) {
    const subject = p.head(() => expression(p));
    p.expect("{");
    const arms: Ast.Arm[] = [];
    p.nested(() => {
      while (!p.unclosed && !p.skip("}")) arms.push(arm(p));
    });
    return { kind: "match", subject, arms, span: p.spanFrom(first) };
  }
  const kind = p.skip("loop") ? "loop" : "block";
  return { kind, body: block(p), span: p.spanFrom(first) };
}

// if = "if" branch (("else" "if" | "elif") branch)* ("else" block)?
function choice(p: Cursor): Ast.Expression {
  const first = p.take().span;
  const branches = [branch(p)];
  while (skipElseIf(p)) branches.push(branch(p));
  const otherwise = p.skip("else") ? block(p) : undefined;
  return { kind: "if", branches, otherwise, span: p.spanFrom(first) };
}

/** `elif` is no keyword, so it stays free as a name. */
function skipElseIf(p: Cursor): boolean {
  const { text } = p.peek(1);
  if (text === "if" && p.skip("else")) return p.skip("if");
  return !ASSIGNMENTS.has(text) && text !== "." && text !== "[" && p.skip("elif");
}

// branch = ("let" pattern "=")? expression block
function branch(p: Cursor): Ast.Branch {
  const first = p.peek();
  const wanted = p.skip("let") ? pattern(p) : undefined;
  if (wanted) p.expect("=");
  const condition = p.head(() => expression(p));
  return { pattern: wanted, condition, body: block(p), span: p.spanFrom(first) };
}

// arm = pattern ("if" expression)? "=>" clause ","
/** The `,` is not needed after a block, or after the last arm. */
function arm(p: Cursor): Ast.Arm {
  const wanted = pattern(p);
  const guard = p.skip("if") ? expression(p) : undefined;
  p.expect("=>");
  const endsInBlock = opensCompound(p) || p.sees("while", "for");
  const body = clause(p, "an expression");
  const span = p.spanFrom(wanted.span);
  if (!p.skip(",") && !endsInBlock && !p.sees("}")) mismatch("`,` after this arm");
  return { pattern: wanted, guard, body, span };
}

/** Takes the `;`. If the line ends without one, says so and goes on. */
export function endStatement(p: Cursor): void {
  if (p.skip(";")) return;
  if (!(p.sees("}") || p.startsLine) || p.peek().kind === "invalid" || p.sees("{")) mismatch("`;`");
  const { end } = p.tokens[p.index - 1];
  const place = { file: p.file, start: end, end };
  const division = explainFloorDivision(new Fragments(p.file, p.tokens), 0, p.index);
  if (division) p.report(division.span, division.message, division.hint);
  else p.report(place, "expected `;`", mend(undefined, behind(place, ";")));
}

function endsBlock(p: Cursor, open: Token): boolean {
  if (p.unclosed || p.sees("}")) return true;
  p.unclosed = p.atEnd || (opensItem(p.tokens, p.index) && isInFirstColumn(p.file, p.peek()));
  if (p.unclosed && !p.lostBrace) {
    const { start, end } = unclosedBrace(p.file, p.tokens, p.itemStart, p.index) ?? open;
    p.report({ file: p.file, start, end }, "this `{` is never closed");
  }
  return p.unclosed;
}
