/** `=`, and `+=` and its kin. */
import type { Span } from "../source.ts";
import { type Expression, type Name, type StatementOf, ungrouped } from "../syntax/ast.ts";
import { fieldOf, held, twice } from "./build.ts";
import { changeable } from "./built-ins.ts";
import { insertion } from "./collections.ts";
import { expect, settled } from "./conversions.ts";
import { checkIndex, checkName, checkValue } from "./expressions.ts";
import { checkBinary, isBig } from "./operators.ts";
import type { Scope } from "./scope.ts";
import { type Expr, errorAt, rootOf, type Statement } from "./tree.ts";
import { CHAR, ERROR, INT, isTuple, libraryName, OPEN, shown } from "./types.ts";

export function checkAssignment(
  scope: Scope,
  { target, operator, value, span }: StatementOf<"assign">,
  statements: Statement[],
): void {
  const written = ungrouped(target);
  if (operator)
    statements.push(update(scope, placeOf(scope, written), operator, checkValue(scope, value), span));
  else if (written.kind === "tuple")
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
  return { kind: "assign", target, value: expect(scope, value, target.type), span };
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
  const hint = `declare it first, with \`let ${written.name.text} = ...;\``;
  return assignable(scope, checkName(scope, written.name, written.span, hint), written);
}

function assignable(scope: Scope, found: Expr, written: Expression): Expr {
  const root = rootOf(changeable(scope, found));
  if (found.type === ERROR || (["name", "index", "field"].includes(written.kind) && root.kind === "variable"))
    return found;
  const hint = root.kind === "slice" ? "a slice is a copy" : undefined;
  scope.report(root.span, "only a variable, or an element or field of one, can be assigned", hint);
  return errorAt(found.span);
}
