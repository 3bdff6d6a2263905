/**
 * Computes before a loop the expensive values that it does not change. Only what cannot fault moves, unless the
 * loop computes it first thing anyway.
 */
import { CallGraph } from "../analysis/call-graph.ts";
import { isWorthKeeping } from "../analysis/cost.ts";
import { mentions } from "../analysis/variables.ts";
import { isLogic, rangeOf, sameExpr, toExpr, withoutRange } from "../expr.ts";
import { isArithmetic } from "../ops.ts";
import type { Expr, Program, StatementOf } from "../program.ts";
import { fitsInt, INT, magnitude } from "../range.ts";
import { mapExprs, mapOperands, operandsOf, rewriteBody, rewriteExpr } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { rewriteProgram, withRange } from "./rewrite.ts";

const MOST_HOISTED = 16;

export function hoistInvariants(program: Program, { target }: PassOptions): boolean {
  const calls = new CallGraph(program);
  return rewriteProgram(program, (loop) => {
    if (loop.kind !== "loop" && loop.kind !== "each") return loop;
    const { writes } = calls.effectsOfBody([loop]);
    const hoisted: StatementOf<"set">[] = [];
    const hoist = (expr: Expr, certain: boolean): Expr => {
      if (expr.kind === "const" || expr.kind === "cell" || !isWorthKeeping(expr, target)) return expr;
      if (!mentions(expr, (variable) => writes.has(variable))) {
        const value = certain ? expr : rewriteExpr(expr, withoutRange);
        let set = hoisted.find((other) => sameExpr(other.value, value));
        if (!set && hoisted.length < MOST_HOISTED && (certain || cannotFault(value))) {
          set = {
            kind: "set",
            cell: { name: "invariant", range: rangeOf(value), global: false },
            value,
            at: loop.at,
          };
          hoisted.push(set);
        }
        if (set) return withRange(toExpr(set.cell), rangeOf(expr));
      }
      return mapOperands(expr, (operand) =>
        hoist(operand, certain && (!isLogic(expr) || operand === expr.left)),
      );
    };
    const [first, ...rest] = loop.body;
    if (!first) return loop;
    const opening = mapExprs(first, (expr) => hoist(expr, loop.kind === "loop"));
    const body = rewriteBody([opening, ...rest], (statement) =>
      mapExprs(statement, (expr) => hoist(expr, false)),
    );
    return hoisted.length === 0 ? loop : [...hoisted, { ...loop, body }];
  });
}

/** Arithmetic counts only when its range stops short of the ends, which shows that it was not cut off there. */
function cannotFault(expr: Expr): boolean {
  if (expr.kind === "load" || !operandsOf(expr).every(cannotFault)) return false;
  if (expr.kind !== "binary" && expr.kind !== "unary") return true;
  if (expr.op === "div" || expr.op === "rem") {
    return rangeOf(expr.right).min > 0 && operandsOf(expr).every((operand) => fitsInt(rangeOf(operand)));
  }
  return isArithmetic(expr.op) && (expr.exact || magnitude(rangeOf(expr)) < INT.max);
}
