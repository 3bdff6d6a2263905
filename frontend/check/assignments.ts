/** `=`, and `+=` and its kin. */
import { before, mend, replacing, textAfter, textBefore } from "../edits.ts";
import { type Change, type Span, textOf } from "../source.ts";
import { type Expression, type Name, type StatementOf, ungrouped } from "../syntax/ast.ts";
import { assignment, fieldOf, held, twice } from "./build.ts";
import { changeable } from "./built-ins.ts";
import { insertion, refound } from "./collections.ts";
import { expect, settled } from "./conversions.ts";
import { checkIndex, checkName, checkValue } from "./expressions.ts";
import { checkBinary, isBig } from "./operators.ts";
import type { Scope } from "./scope.ts";
import { type Expr, errorAt, rootOf, type Statement } from "./tree.ts";
import { CHAR, ERROR, INT, isTuple, libraryName, NONE, OPEN, shown } from "./types.ts";
import { warnOfFloorDivision } from "./warnings.ts";

export function checkAssignment(
  scope: Scope,
  { target, operator, value, span }: StatementOf<"assign">,
  statements: Statement[],
): void {
  const written = ungrouped(target);
  if (operator) {
    const [place, operand] = [placeOf(scope, written), checkValue(scope, value)];
    const entry = scope.isTrial ? undefined : refound(place, [operand], statements);
    statements.push(update(scope, entry?.old ?? place, operator, operand, span));
    if (entry) statements.push(assignment(entry.place, { ...entry.old }));
  } else if (written.kind === "tuple")
    assignEach(scope, written, heldItems(scope, checkValue(scope, value), statements), statements);
  else statements.push(assign(scope, written, () => checkValue(scope, value), span));
}

function assign(scope: Scope, written: Expression, source: () => Expr, span: Span): Statement {
  let found: Expr | undefined;
  if (written.kind === "index") {
    const container = checkValue(scope, written.array);
    if (libraryName(container.type) === "Map") {
      const map = assignable(scope, container, ungrouped(written.array));
      const [key, value] = [checkValue(scope, written.index), source()];
      if (map.type !== ERROR) return insertion(scope, map, key, value, span);
    }
    found = checkIndex(scope, written, container);
  }
  const target = found ? assignable(scope, found, written) : placeOf(scope, written);
  const value = source();
  scope.inference?.learn(target, value.type);
  warnOfFloorDivision(scope, value);
  // A function with no result has no other way to give a value.
  const isRebound =
    target.kind === "variable" && target.variable.role === "parameter" && scope.flow.result !== NONE;
  if (isRebound && !span.file.isLibrary) target.variable.seemsOwn = true;
  const statements: Statement[] = [];
  const entry = scope.isTrial ? undefined : refound(target, [value], statements);
  const result = expect(scope, value, target.type);
  if (!entry) return { kind: "assign", target, value: result, span };
  statements.push(assignment(entry.place, held(statements, result)));
  return { kind: "block", body: { statements, span }, span };
}

/** The whole value is worked out before any place is set. A literal's items each get a variable. */
function heldItems(scope: Scope, value: Expr, statements: Statement[]): Expr {
  if (value.kind === "record" && isTuple(value.type))
    return { ...value, items: value.items.map((item) => heldItems(scope, item, statements)) };
  const isLiteral =
    value.kind === "constant" ||
    ((value.kind === "list" || value.kind === "variant") && value.items.length === 0);
  return isLiteral ? value : held(statements, settled(scope, value));
}

function assignEach(scope: Scope, target: Expression, value: Expr, statements: Statement[]): void {
  const written = ungrouped(target);
  if (written.kind !== "tuple") {
    if (written.kind !== "name" || written.name.text !== "_")
      statements.push(assign(scope, written, () => value, written.span));
    return;
  }
  const { type } = value;
  const count = written.items.length;
  const isFit = type.kind === "struct" && isTuple(type) && type.fields.length === count;
  if (!isFit && type !== ERROR)
    scope.report(value.span, `expected a tuple of ${count} items, found ${shown(type)}`);
  for (const [i, item] of written.items.entries()) {
    const part = value.kind === "record" ? value.items[i] : isFit && fieldOf(value, i);
    assignEach(scope, item, (isFit && part) || errorAt(value.span), statements);
  }
}

function update(scope: Scope, found: Expr, operator: Name, value: Expr, span: Span): Statement {
  if (found.type === OPEN ? value.type === INT : found.type.kind === "array")
    scope.inference?.learn(found, value.type);
  if (operator.text === ">>>" || isBig(found.type) || isBig(value.type)) {
    const [target, again] = twice(found);
    const result = checkBinary(scope, operator, again, value, span);
    const narrowed: Expr =
      target.type === CHAR && result.type === INT
        ? { kind: "unary", op: "to_char", operand: result, type: CHAR, span }
        : result;
    return { kind: "assign", target, value: expect(scope, narrowed, target.type), span };
  }
  const result = checkBinary(scope, operator, found, value, span);
  const isArray = result.kind === "join" && value.type !== CHAR;
  const operand = isArray ? expect(scope, value, found.type === CHAR ? INT : found.type) : value;
  const op = result.kind === "binary" ? result.op : "add";
  return { kind: "update", target: found, op, value: operand, mark: operator.span, span };
}

function placeOf(scope: Scope, written: Expression): Expr {
  if (written.kind !== "name") return assignable(scope, checkValue(scope, written), written);
  const { span } = written;
  const isStatement = /(?:^|[;{}\n])\s*$/.test(textBefore(span)) && /^\s*=[^=]/.test(textAfter(span));
  const hint = mend(
    `declare it first, with \`let ${written.name.text} = ...;\``,
    isStatement ? before(span, "let ") : undefined,
  );
  return assignable(scope, checkName(scope, written.name, written.span, hint), written);
}

/** The value of JavaScript's `[a, b] = [b, a];`, whose left side is at `span`. */
function asTuple(span: Span): Change | undefined {
  const [whole, items] = /^ *= *\[(.*,.*)\](?=;|\n)/.exec(textAfter(span)) ?? [];
  return whole && !items.includes(";")
    ? replacing({ ...span, start: span.end, end: span.end + whole.length }, ` = (${items})`)
    : undefined;
}

function assignable(scope: Scope, found: Expr, written: Expression): Expr {
  const root = rootOf(changeable(scope, found));
  if (found.type === ERROR || (["name", "index", "field"].includes(written.kind) && root.kind === "variable"))
    return found;
  const inRound =
    root.kind === "list" ? replacing(root.span, `(${textOf(root.span).slice(1, -1)})`) : undefined;
  const hint =
    root.kind === "slice"
      ? "a slice is a copy"
      : inRound && mend("write `(a, b) = (b, a);`", inRound, asTuple(root.span));
  scope.report(root.span, "only a variable, or an element or field of one, can be assigned", hint);
  return errorAt(found.span);
}
