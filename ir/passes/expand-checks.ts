/**
 * Replaces each `overflows` that analysis could not settle with a test that the machine can make. A short test
 * stays in place. A long one becomes a call of a routine that also does the arithmetic.
 */
import { forEachWrite, mentions } from "../analysis/variables.ts";
import type { Builder } from "../builder.ts";
import { exact, isLogic, type Operand, rangeOf, sameExpr, toExpr } from "../expr.ts";
import { Definitions, named } from "../primitives/definitions.ts";
import {
  checkedOperator,
  FITTED,
  ifOverflows,
  isOutside,
  shortOverflowTest,
} from "../primitives/overflow.ts";
import type { Body, Cell, Expr, Program, Statement } from "../program.ts";
import { BOOL, INT } from "../range.ts";
import { areSame, exprsOf, mapExprs, mapOperands, operandsOf } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { inPlaceOf, lowerExprs, rewriteProgramBodies, withRange } from "./rewrite.ts";

/** How many statements after a check are searched for the arithmetic that it guards. */
const LOOK_AHEAD = 8;

export function expandChecks(program: Program, { target }: PassOptions): boolean {
  const definitions = new Definitions();
  const shared = (b: Builder, value: Expr): Cell | undefined => {
    if (target.exactIntegers) return definitions.value(b, FITTED, value);
    if (value.kind !== "binary" || shortOverflowTest(value)) return undefined;
    return definitions.value(b, checkedOperator(value.op), value.left, value.right);
  };
  const inPlace = (b: Builder, expr: Expr): Operand => {
    if (expr.kind !== "unary" || expr.op !== "overflows") return expr;
    if (target.exactIntegers) return isOutside(named(b, expr.operand), INT);
    const test = shortOverflowTest(expr.operand);
    if (test) return test;
    const overflows = b.let("overflows", 0, BOOL);
    ifOverflows(b, expr.operand, () => b.set(overflows, 1));
    return overflows;
  };
  return rewriteProgramBodies(program, (original) => {
    const body = original.flatMap(separated);
    const done = body.flatMap((_, index) => {
      const statement = body[index];
      if (!exprsOf(statement).some(testsOverflow)) return statement;
      return inPlaceOf(statement, (b) => {
        const value = checkedBy(statement);
        const result = value && shared(b, value);
        if (result) reuse(body, index + 1, value, result);
        else b.add(lowerExprs(b, statement, inPlace));
      });
    });
    return areSame(done, original) ? original : done;
  });
}

function testsOverflow(expr: Expr): boolean {
  return (expr.kind === "unary" && expr.op === "overflows") || operandsOf(expr).some(testsOverflow);
}

function isOverflowCheck(statement: Statement): statement is Statement & { kind: "if" } {
  if (statement.kind !== "if" || statement.no.length > 0) return false;
  const [first] = statement.yes;
  return first?.kind === "fault" && first.fault === "overflow";
}

/** Takes apart checks that were joined by `||`. */
function separated(statement: Statement): Body {
  if (!isOverflowCheck(statement)) return [statement];
  const { condition, yes } = statement;
  if (!isLogic(condition) || condition.op !== "or" || !testsOverflow(condition)) return [statement];
  return [condition.left, condition.right].flatMap((part) =>
    separated({ ...statement, condition: part, yes: [{ ...yes[0] }] }),
  );
}

/** The value, if the statement is `if overflows(value) { fault "overflow" }`. */
function checkedBy(statement: Statement): Expr | undefined {
  if (!isOverflowCheck(statement)) return undefined;
  const { condition } = statement;
  return condition.kind === "unary" && condition.op === "overflows" ? condition.operand : undefined;
}

/** Puts the cell in the place of the value, from `start` on, for as long as the value stays the same. */
function reuse(body: Statement[], start: number, value: Expr, cell: Cell): void {
  const replace = (expr: Expr): Expr =>
    sameExpr(exact(expr), exact(value)) ? withRange(toExpr(cell), rangeOf(expr)) : mapOperands(expr, replace);
  let changed = false;
  for (let index = start; !changed && index < Math.min(body.length, start + LOOK_AHEAD); index++) {
    const statement = mapExprs(body[index], replace);
    body[index] = statement;
    changed =
      statement.kind === "call" || "body" in statement || (statement.kind === "if" && !onlyFaults(statement));
    forEachWrite(statement, (written) => {
      changed ||= mentions(value, (variable) => variable === written);
    });
  }
}

function onlyFaults({ yes, no }: Statement & { kind: "if" }): boolean {
  return no.length === 0 && yes[0]?.kind === "fault";
}
