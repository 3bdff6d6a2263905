/**
 * What a later statement is sure to need of a cell already holds where the cell is set. After
 * `t = c - 97; a[t] = ...` the cell `t` need not be able to go below zero.
 */
import { mayHalt } from "../analysis/effects.ts";
import { setCounts } from "../analysis/variables.ts";
import { isLogic } from "../expr.ts";
import type { Body, Cell, Expr, Program, Statement } from "../program.ts";
import { clamp, type Range } from "../range.ts";
import { replaced } from "../rename.ts";
import { areSame, cellsSetBy, exprsOf, functionsOf, operandsOf, rewriteBodies } from "../walk.ts";
import { changeBodies, withRange } from "./rewrite.ts";
import { isJump } from "./simplify-statements.ts";

export function backdateRanges(program: Program): boolean {
  return changeBodies(functionsOf(program), (func) => {
    const sets = setCounts(func);
    return rewriteBodies(func.body, (body) => backdated(body, sets));
  });
}

function backdated(body: Body, sets: ReadonlyMap<Cell, number>): Body {
  const needs = new Map<Cell, Range>();
  const note = (expr: Expr): void => {
    if (expr.kind === "cell" && expr.range)
      needs.set(expr.cell, clamp(expr.range, needs.get(expr.cell) ?? expr.range));
    else if (isLogic(expr)) note(expr.left);
    else operandsOf(expr).forEach(note);
  };
  const done: Statement[] = [];
  for (let statement of body.toReversed()) {
    // These may never come back, so what follows them is not sure to run.
    if (isJump(statement) || statement.kind === "if" || statement.kind === "call" || "label" in statement)
      needs.clear();
    for (const cell of cellsSetBy(statement)) {
      const need = needs.get(cell);
      needs.delete(cell);
      if (!need) continue;
      if (statement.kind === "set")
        statement = replaced(statement, "value", withRange(statement.value, need));
      else if (!cell.global && sets.get(cell) === 1) cell.range = clamp(cell.range, need);
    }
    if (mayHalt(statement)) needs.clear();
    exprsOf(statement).forEach(note);
    done.push(statement);
  }
  return areSame(done.reverse(), body) ? body : done;
}
