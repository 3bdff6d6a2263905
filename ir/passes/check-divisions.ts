/**
 * For a machine whose integers are exact, but which divides in floating point: an operand that may be too long
 * for that is tested for overflow. Only a value that has left 32 bits fails the test, and the evaluator has
 * stopped by then, so it can stand wherever the division does.
 */
import type { Builder } from "../builder.ts";
import { rangeOf } from "../expr.ts";
import { Definitions, named } from "../primitives/definitions.ts";
import { faultIfOverflows, readBoundedInt } from "../primitives/overflow.ts";
import type { Expr, Program } from "../program.ts";
import { GREATEST_BOUND, INT, magnitude } from "../range.ts";
import { exprsOf, functionsOf, mapOperands, operandsOf, someStatement } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { inPlaceOf, lowerExprs, rewriteProgram, withRange } from "./rewrite.ts";

/** One test where numbers are read spares most of those where they are divided. */
export function boundReads(program: Program, { target }: PassOptions): boolean {
  const divides = (): boolean =>
    functionsOf(program).some(({ body }) =>
      someStatement(body, (statement) => exprsOf(statement).some(holdsInexact)),
    );
  if (!target.floatDivision || !divides()) return false;
  const definitions = new Definitions();
  return rewriteProgram(program, (statement) =>
    statement.kind === "read" && statement.what === "exact_int"
      ? inPlaceOf(statement, (b) => readBoundedInt(b, definitions, statement.cell))
      : statement,
  );
}

export function checkDivisions(program: Program, { target }: PassOptions): boolean {
  if (!target.floatDivision) return false;
  const lowering = (b: Builder, expr: Expr): Expr => {
    if (!isInexact(expr)) return expr;
    return mapOperands(expr, (operand) => {
      if (!isTooLong(operand)) return operand;
      const value = named(b, operand);
      faultIfOverflows(b, value);
      return withRange(value, INT);
    });
  };
  return rewriteProgram(program, (statement) =>
    exprsOf(statement).some(holdsInexact)
      ? inPlaceOf(statement, (b) => b.add(lowerExprs(b, statement, lowering)))
      : statement,
  );
}

function isTooLong(operand: Expr): boolean {
  return magnitude(rangeOf(operand)) > GREATEST_BOUND;
}

function isInexact(expr: Expr): boolean {
  return (
    expr.kind === "binary" && (expr.op === "div" || expr.op === "rem") && operandsOf(expr).some(isTooLong)
  );
}

function holdsInexact(expr: Expr): boolean {
  return isInexact(expr) || operandsOf(expr).some(holdsInexact);
}
