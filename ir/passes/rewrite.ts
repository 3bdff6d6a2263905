/** Ways to change a whole program, which the passes share. */
import { Builder } from "../builder.ts";
import { sameBody } from "../compare.ts";
import { binary, negation, type Operand, rangeOf, toExpr } from "../expr.ts";
import type { Body, Expr, Func, Program, Statement } from "../program.ts";
import { BOOL, clamp, isWithin, type Range } from "../range.ts";
import { functionsOf, mapExprs, mapOperands, rewriteBodies, rewriteBody } from "../walk.ts";

/** Gives each function the body that `change` makes for it, and says whether the code of any has changed. */
export function changeBodies(functions: readonly Func[], change: (func: Func) => Body): boolean {
  let changed = false;
  for (const func of functions) {
    const before = func.body;
    func.body = change(func);
    changed ||= !sameBody(before, func.body);
  }
  return changed;
}

/** Replaces every statement of every function, inner statements first. */
export function rewriteProgram(
  program: Program,
  change: (statement: Statement, func: Func) => Statement | Body,
): boolean {
  return changeBodies(functionsOf(program), (func) =>
    rewriteBody(func.body, (statement) => change(statement, func)),
  );
}

/** Replaces every body of every function as a whole, inner ones first. */
export function rewriteProgramBodies(program: Program, change: (body: Body, func: Func) => Body): boolean {
  return changeBodies(functionsOf(program), (func) => rewriteBodies(func.body, (body) => change(body, func)));
}

/** The statements that `build` writes in the place of this one. */
export function inPlaceOf(statement: Statement, build: (b: Builder) => void): Body {
  const b = new Builder(statement.at);
  return b.capture(() => build(b));
}

/** The expression, with the annotation that its value is in the range. */
export function withRange(expr: Expr, range: Range): Expr {
  const known = rangeOf(expr);
  return expr.kind === "const" || isWithin(known, range) ? expr : { ...expr, range: clamp(known, range) };
}

/** Gives what stands for the expression, whose operands are done, and may write statements to go before. */
export type Lowering = (b: Builder, expr: Expr) => Operand;

/** Lowers the statement's expressions from the leaves up. What `&&` and `||` skip is still skipped. */
export function lowerExprs(b: Builder, statement: Statement, lowering: Lowering): Statement {
  const lower = (expr: Expr): Expr => {
    if (expr.kind !== "binary" || (expr.op !== "and" && expr.op !== "or")) {
      const lowered = mapOperands(expr, lower);
      const { at } = b;
      b.at = expr.at ?? at;
      const result = toExpr(lowering(b, lowered));
      b.at = at;
      return result === lowered ? result : withRange(result, rangeOf(lowered));
    }
    // Each test that needs statements goes inside those before it, where analysis knows that they held.
    const stages: { needed: Body; test: Expr }[] = [];
    const gather = (part: Expr): Expr => {
      const isLink = part.kind === "binary" && part.op === expr.op;
      if (!isLink) {
        stages.push({ needed: [], test: lower(part) });
        return stages[0].test;
      }
      const left = gather(part.left);
      let right = part.right;
      const needed = b.capture(() => {
        right = lower(part.right);
      });
      if (needed.length > 0) stages.push({ needed, test: right });
      else
        stages[stages.length - 1].test =
          stages.length === 1 ? { ...part, left, right } : binary(part.op, left, right);
      return stages[stages.length - 1].test;
    };
    gather(expr);
    if (stages.length === 1) return stages[0].test;
    const truth = b.let("truth", Number(expr.op === "or"), BOOL);
    const write = (index: number): void => {
      const { needed, test } = stages[index];
      b.append(needed);
      if (index === stages.length - 1) b.set(truth, test);
      else b.if(expr.op === "and" ? test : negation(test), () => write(index + 1));
    };
    write(0);
    return toExpr(truth);
  };
  return mapExprs(statement, lower);
}
