/** Once the checks are in place, or are not wanted, nothing but a `fault` statement or a read can fault. */

import { escapes } from "../analysis/counted-loop.ts";
import { toExpr } from "../expr.ts";
import type { Body, Expr, Program, Statement } from "../program.ts";
import { BYTE } from "../range.ts";
import { mapExprs, rewriteExpr, someStatement } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { rewriteProgram, withRange } from "./rewrite.ts";

export function assumeNoFaults(program: Program, { unchecked }: PassOptions): boolean {
  return rewriteProgram(program, (statement) => {
    if (statement.kind === "read" && statement.what === "int" && unchecked)
      return { ...statement, what: "valid_int" };
    return mapExprs(statement, (expr) => rewriteExpr(expr, withoutCast));
  });
}

/** For `--unchecked`. It runs after range analysis, which learns from each test what cannot be. */
export function dropFaults(program: Program, { unchecked }: PassOptions): boolean {
  if (!unchecked) return false;
  const faults = (body: Body): boolean =>
    body.at(-1)?.kind === "fault" && !escapes(body) && !someStatement(body, mayNotFinish);
  const guarded = rewriteProgram(program, (statement) => {
    if (statement.kind !== "if") return statement;
    if (faults(statement.yes)) return statement.no;
    return faults(statement.no) ? statement.yes : statement;
  });
  const bare = rewriteProgram(program, (statement) =>
    statement.kind === "fault" ? { kind: "halt", at: statement.at } : statement,
  );
  return guarded || bare;
}

function mayNotFinish({ kind }: Statement): boolean {
  return kind === "halt" || kind === "call" || kind === "loop";
}

function withoutCast(expr: Expr): Expr {
  if (expr.kind !== "unary" || expr.op !== "to_char") return expr;
  const { operand } = expr;
  return operand.kind === "const" ? toExpr(operand.value & BYTE.max) : withRange(operand, BYTE);
}
