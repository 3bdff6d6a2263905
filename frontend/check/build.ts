/** Makes the nodes that stand for no text of their own. Each takes the place of what it is made from. */
import { type BinaryOp, isComparison } from "../../ir/ops.ts";
import type { Span } from "../source.ts";
import type { Block, Expr, ExprOf, Statement, Value, Variable } from "./tree.ts";
import { BOOL, INT, isScalar, type StructType, type Type } from "./types.ts";

export function constant(value: Value, type: Type, span: Span): Expr {
  return { kind: "constant", value, type, span };
}

/** The value with every number 0 and every array empty. */
export function zero(type: Type, span: Span): Expr {
  const valueOfType = (part: Type): Value => {
    if (part.kind === "struct") return part.fields.map((field) => valueOfType(field.type));
    return part.kind === "array" ? [] : 0;
  };
  return constant(valueOfType(type), type, span);
}

export function local(name: string, type: Type, span: Span): Variable {
  return { name, type, role: "local", span };
}

export function reference(variable: Variable, span = variable.span): Expr {
  return { kind: "variable", variable, type: variable.type, span };
}

export function define(variable: Variable, value: Expr): Statement {
  return { kind: "let", variable, value, span: value.span };
}

/** Adds a `let` for the value to the statements, and gives the new variable. */
export function held(statements: Statement[], value: Expr, name = "t"): Expr {
  const variable = local(name, value.type, value.span);
  statements.push(define(variable, value));
  return reference(variable);
}

export function assignment(target: Expr, value: Expr): Statement {
  return { kind: "assign", target, value, span: value.span };
}

export function evaluation(value: Expr): Statement {
  return { kind: "evaluate", value, span: value.span };
}

/** An `if`, a `match` or a block that gives no value, as the statement that it is. */
export function asStatement(expr: Expr): Statement {
  const { span } = expr;
  if (expr.kind === "block") return { kind: "block", body: asBlock(expr), span };
  if (expr.kind !== "choice") return evaluation(expr);
  const branches = expr.branches.map(({ condition, value }) => ({ condition, body: asBlock(value) }));
  return { kind: "if", branches, otherwise: expr.otherwise && asBlock(expr.otherwise), span };
}

export function asBlock(expr: Expr): Block {
  const { span } = expr;
  if (expr.kind !== "block") return { statements: [asStatement(expr)], span };
  return { statements: expr.value ? [...expr.statements, asStatement(expr.value)] : expr.statements, span };
}

export function when(condition: Expr, statements: readonly Statement[], otherwise?: Block): Statement {
  const { span } = condition;
  return { kind: "if", branches: [{ condition, body: { statements, span } }], otherwise, span };
}

export function after(statements: readonly Statement[], value: Expr): Expr {
  return { kind: "block", statements, value, type: value.type, span: value.span };
}

export function binary(op: BinaryOp, left: Expr, other: Expr | number): Expr {
  const { span } = left;
  const right = typeof other === "number" ? constant(other, INT, span) : other;
  const type = isComparison(op) || op === "and" || op === "or" ? BOOL : INT;
  return { kind: "binary", op, left, right, mark: span, type, span };
}

export function not(operand: Expr): Expr {
  return { kind: "unary", op: "not", operand, type: BOOL, span: operand.span };
}

/** A long list is joined as a balanced tree, so that no later pass runs out of stack. */
export function joined(op: "and" | "or", tests: readonly Expr[]): Expr {
  if (tests.length <= 8) return tests.reduce((left, right) => binary(op, left, right));
  const half = tests.length >> 1;
  return binary(op, joined(op, tests.slice(0, half)), joined(op, tests.slice(half)));
}

export function fieldOf(record: Expr, field: number): Expr {
  return {
    kind: "field",
    record,
    field,
    type: (record.type as StructType).fields[field].type,
    span: record.span,
  };
}

export function elementOf(array: Expr, index: Expr): Expr {
  const type = array.type.kind === "array" ? array.type.element : array.type;
  return { kind: "index", array, index, type, span: array.span };
}

export function lengthOf(array: Expr): Expr {
  return { kind: "len", array, type: INT, span: array.span };
}

export function tupleOf(items: readonly Expr[], type: Type, span: Span): Expr {
  return { kind: "record", items, fields: items.map((_, i) => i), type, span };
}

export function tagOf(value: Expr): Expr {
  return isScalar(value.type) ? value : fieldOf(value, 0);
}

/** The variant as the struct that holds it. */
export function recordOf(expr: ExprOf<"variant">): ExprOf<"record"> {
  const { variant, span } = expr;
  const type = expr.type as StructType;
  const given = fieldsSetBy(expr, type);
  const others = [...type.fields.keys()].filter((field) => !given.includes(field));
  const filler = (field: number): Expr =>
    field === 0 ? constant(variant, type.fields[0].type, span) : zero(type.fields[field].type, span);
  return {
    kind: "record",
    items: [...expr.items, ...others.map(filler)],
    fields: [...given, ...others],
    type,
    span,
  };
}

/** Which field of the type each item is for. */
export function fieldsSetBy(
  expr: ExprOf<"record" | "variant">,
  { variants = [] }: StructType,
): readonly number[] {
  return expr.kind === "record"
    ? expr.fields
    : expr.fields.map((field) => variants[expr.variant].slots[field]);
}

/** The value as it is now. Given to a function as it stands, a variable would be the function's own. */
export function byValue(expr: Expr): Expr {
  const isPlace = expr.kind === "variable" || expr.kind === "field" || expr.kind === "index";
  return isPlace && !isScalar(expr.type) ? after([], expr) : expr;
}

/** The place for two uses, of which only the first evaluates its indices. */
export function twice(expr: Expr): [first: Expr, again: Expr] {
  if (expr.kind === "variable") return [expr, expr];
  if (expr.kind === "field") return twice(expr.record).map((record) => ({ ...expr, record })) as [Expr, Expr];
  if (expr.kind !== "index") return once(expr);
  const indices = once(expr.index);
  return twice(expr.array).map((array, i) => ({ ...expr, array, index: indices[i] })) as [Expr, Expr];
}

function once(expr: Expr): [first: Expr, again: Expr] {
  if (expr.kind === "constant") return [expr, expr];
  const statements: Statement[] = [];
  const again = held(statements, expr);
  return [after(statements, again), again];
}
