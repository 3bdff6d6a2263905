/**
 * An access by a numeric index passes the array's end on its way, if the index is too great, so it can find the
 * fault for the price of one test. That saves a comparison of numbers, and often the counter of the length too.
 *
 *     if i >= len(a) { fault index }; …; f(a[i])     becomes     t = a[i]; …; f(t)
 *     if i >= len(a) { fault index }; a[i] = x       becomes     a[i] = x
 */
import { forEachOperand, forEachWrite, mentions, type Variable } from "../../../ir/analysis/variables.ts";
import { load, rangeOf, sameExpr, toExpr } from "../../../ir/expr.ts";
import { inPlaceOf, rewriteProgramBodies, withRange } from "../../../ir/passes/rewrite.ts";
import type { ArrayVar, Body, Expr, Program, Statement, StatementOf } from "../../../ir/program.ts";
import { bodiesOf, mapExprs, mapStatements, rewriteExpr } from "../../../ir/walk.ts";
import { indexEnd, lengthTests } from "../arrays/ends.ts";
import { keepAlive } from "./keep-alive.ts";

/** How many statements after a check are searched for its load. */
const REACH = 12;

interface Check {
  readonly array: ArrayVar;
  readonly index: Expr;
}

/** Gives the arrays whose accesses must now check their index. */
export function foldIndexChecks(program: Program): Set<ArrayVar> {
  const checked = new Set<ArrayVar>();
  rewriteProgramBodies(program, (original) => {
    const body = [
      ...mapStatements(original, (statement) => (isIndexFault(statement) ? separate(statement) : statement)),
    ];
    const folded: Statement[] = [];
    for (const [position, statement] of body.entries()) {
      const check = isIndexFault(statement) && checkIn(statement.condition);
      const replacement =
        check && (foldIntoStore(check, body, position) ?? foldIntoLoad(check, body, position));
      if (replacement) checked.add(check.array);
      folded.push(...(replacement || [statement]));
    }
    return folded;
  });
  return checked;
}

function isIndexFault(statement: Statement): statement is StatementOf<"if"> {
  if (statement.kind !== "if" || statement.no.length > 0) return false;
  const [first] = statement.yes;
  return first?.kind === "fault" && first.fault === "index";
}

/** One statement for each side of an `||`. */
function separate(statement: StatementOf<"if">): Body {
  const { condition, yes } = statement;
  if (condition.kind !== "binary" || condition.op !== "or") return [statement];
  return [condition.left, condition.right].flatMap((part) =>
    separate({ ...statement, condition: part, yes: [{ ...yes[0] }] }),
  );
}

/** Only a check that would otherwise need the length as a number. */
function checkIn(condition: Expr): Check | undefined {
  if (
    condition.kind !== "binary" ||
    (condition.op !== "ge" && condition.op !== "le") ||
    lengthTests(condition)
  )
    return undefined;
  const { op, left, right } = condition;
  const [index, length] = op === "ge" ? [left, right] : [right, left];
  if (length.kind !== "length" || rangeOf(index).min < 0 || indexEnd(length.array, index)) return undefined;
  // An element that can have only one value is never loaded.
  return length.array.range.min < length.array.range.max ? { array: length.array, index } : undefined;
}

function variablesOf(expr: Expr): Set<Variable> {
  const variables = new Set<Variable>();
  forEachOperand(expr, (variable) => variables.add(variable));
  return variables;
}

/** It changes the next statement. That works out its value before it finds the fault, and so must not rely on the check. */
function foldIntoStore({ array, index }: Check, body: Statement[], position: number): Body | undefined {
  const next = body[position + 1];
  if (next?.kind !== "store" || next.array !== array || !sameExpr(next.index, index)) return undefined;
  const inIndex = variablesOf(index);
  if (mentions(next.value, (variable) => inIndex.has(variable))) return undefined;
  body[position + 1] = { ...next, index };
  return [];
}

/** It changes the statements after `position` to use what the check now loads. */
function foldIntoLoad({ array, index }: Check, body: Statement[], position: number): Body | undefined {
  const loaded = load(array, index);
  const inputs = variablesOf(loaded);
  const cell = { name: `${array.name} element`, global: false, range: array.range };
  const reuse = (expr: Expr): Expr =>
    sameExpr(expr, loaded) ? withRange(toExpr(cell), rangeOf(expr)) : expr;
  let isUsed = false;
  for (
    let later = position + 1, valid = true;
    valid && later < Math.min(body.length, position + REACH);
    later++
  ) {
    const statement = body[later];
    body[later] = mapExprs(statement, (root) => rewriteExpr(root, reuse));
    isUsed ||= body[later] !== statement;
    const onlyFaults = bodiesOf(statement).every((inner) => inner.every(({ kind }) => kind === "fault"));
    valid = onlyFaults && statement.kind !== "call";
    forEachWrite(statement, (variable) => {
      valid &&= !inputs.has(variable);
    });
  }
  if (!isUsed) return undefined;
  return inPlaceOf(body[position], (b) => {
    b.set(cell, loaded);
    keepAlive(b, cell);
  });
}
