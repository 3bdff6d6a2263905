/**
 * An array that is only ever filled with one list of constants: its length and its elements at constant
 * indexes are constants, printing it is text, and a short search of it is a row of tests. If it is still
 * needed, it is filled once, at the start.
 */
import { arrayUses } from "../analysis/array-uses.ts";
import { bodySize } from "../analysis/cost.ts";
import { isCellExpr, toExpr } from "../expr.ts";
import type { ArrayVar, Body, Expr, Position, Program, Statement, StatementOf } from "../program.ts";
import { BYTE, contains } from "../range.ts";
import { copyOf } from "../rename.ts";
import { areSame, bodiesOf, functionsOf, mapExprs, rewriteExpr, someStatement } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { rewriteProgram } from "./rewrite.ts";

/** The most nodes that an unrolled `each` may take, beside what the target would spend on a load. */
const UNROLLED_SIZE = 40;

export function constantArrays(program: Program, { target }: PassOptions): boolean {
  const constants = constantsOf(program);
  if (constants.size === 0) return false;
  const known = (expr: Expr): Expr => {
    const values = "array" in expr && constants.get(expr.array);
    if (!values) return expr;
    if (expr.kind === "length") return toExpr(values.length);
    const value = expr.kind === "load" && expr.index.kind === "const" ? values[expr.index.value] : undefined;
    return value === undefined ? expr : toExpr(value);
  };
  const { main } = program;
  // A fill that stands before all other code is where it should be.
  const end = main.body.findIndex((statement) => statement.kind !== "clear" && statement.kind !== "extend");
  const opening = new Set(main.body.slice(0, Math.max(0, end)));
  const placed = new Set(
    [...opening].flatMap((statement) => (statement.kind === "extend" ? statement.array : [])),
  );
  const places = new Map<ArrayVar, Position>();
  const changed = rewriteProgram(program, (original) => {
    const statement = mapExprs(original, (root) => rewriteExpr(root, known));
    const values = "array" in statement && constants.get(statement.array);
    if (!values) return statement;
    if (statement.kind === "each")
      return unrolled(statement, values, UNROLLED_SIZE + 4 * (target.loadCost ?? 0));
    places.set(statement.array, statement.at);
    return opening.has(original) && placed.has(statement.array) ? statement : [];
  });
  const fills = [...constants].flatMap(([array, values]): Body => {
    if (placed.has(array)) return [];
    const at = places.get(array) as Position;
    return [
      { kind: "clear", array, at },
      { kind: "extend", array, values, at },
    ];
  });
  main.body = [...fills, ...main.body];
  return changed;
}

function constantsOf(program: Program): Map<ArrayVar, readonly number[]> {
  const functions = functionsOf(program);
  const fills = new Map<Statement, readonly number[]>();
  const visit = (body: Body): void => {
    for (const [index, statement] of body.entries()) {
      bodiesOf(statement).forEach(visit);
      const next = body[index + 1];
      if (statement.kind !== "clear" || !next || !("array" in next) || next.array !== statement.array)
        continue;
      const single = next.kind === "push" && next.value.kind === "const" ? [next.value.value] : undefined;
      const values = next.kind === "extend" ? next.values : single;
      if (values) fills.set(statement, values).set(next, values);
    }
  };
  for (const func of functions) visit(func.body);
  const constants = new Map<ArrayVar, readonly number[]>();
  for (const [array, { statements }] of fills.size > 0 ? arrayUses(functions) : []) {
    const writes = statements.filter((statement) => statement.kind !== "each");
    const values = fills.get(writes[0]);
    if (values && writes.every((write) => areSame(fills.get(write) ?? [], values)))
      constants.set(array, values);
  }
  return constants;
}

function unrolled(each: StatementOf<"each">, values: readonly number[], budget: number): Statement | Body {
  const { cell, label, body, at } = each;
  const assign = (value: number): Statement => ({ kind: "set", cell, value: toExpr(value), at });
  const [only] = body;
  const prints = body.length === 1 && only.kind === "write_byte" && isCellExpr(only.value, cell);
  if (prints && values.every((value) => contains(BYTE, value))) {
    return [{ kind: "write_text", bytes: values, at: only.at }, ...values.slice(-1).map(assign)];
  }
  const repeats = someStatement(body, ({ kind }) => kind === "loop" || kind === "each" || kind === "call");
  if (values.length > 1 && (repeats || values.length * bodySize(body) > budget)) return each;
  return { kind: "block", label, body: values.flatMap((value) => [assign(value), ...copyOf(body)]), at };
}
