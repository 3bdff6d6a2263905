/**
 * Makes one test of two for the same fault, as for `a[i]` and then `a[i + 1]`. If nothing between them can show,
 * the first takes the second's stricter bound. Value numbering then removes the second.
 */
import { CallGraph } from "../analysis/call-graph.ts";
import { mentions } from "../analysis/variables.ts";
import { binary, exact, isLogic, rangeOf, sameExpr, splitOffset, toExpr, withoutRange } from "../expr.ts";
import { type FaultKind, isComparison } from "../ops.ts";
import type { Body, Cell, Expr, Program, Statement } from "../program.ts";
import { contains, fitsInt, INT } from "../range.ts";
import { mapStatements } from "../walk.ts";
import { combine } from "./fold.ts";
import { rewriteProgramBodies } from "./rewrite.ts";

/** The most statements between the two. */
const MOST_DISTANCE = 12;

/** `high >= low + margin`, where each is a cell, a length or 0. */
interface Bound {
  readonly high: Expr;
  readonly low: Expr;
  readonly margin: number;
}

export function mergeChecks(program: Program): boolean {
  const calls = new CallGraph(program);
  return rewriteProgramBodies(program, (body) =>
    mapStatements(body, (statement, index) => {
      const fault = faultOf(statement);
      if (!fault || statement.kind !== "if") return statement;
      const later = laterBounds(body.slice(index + 1, index + 1 + MOST_DISTANCE), fault, calls);
      const condition = later.length > 0 ? stricter(statement.condition, later) : statement.condition;
      return condition === statement.condition ? statement : { ...statement, condition };
    }),
  );
}

function faultOf(statement: Statement): FaultKind | undefined {
  const first = statement.kind === "if" && statement.no.length === 0 ? statement.yes[0] : undefined;
  return first?.kind === "fault" ? first.fault : undefined;
}

/** The conditions, in terms of what holds before the statements, under which they fault with nothing shown. */
function laterBounds(body: Body, fault: FaultKind, calls: CallGraph): Bound[] {
  const bounds: Bound[] = [];
  const sums = new Map<Cell, Expr>();
  let { writes } = calls.effectsOfBody([]);
  const isSteady = (expr: Expr): boolean => !mentions(expr, (variable) => writes.has(variable));
  for (const statement of body) {
    if (statement.kind === "if" && faultOf(statement) === fault) {
      const found = partsOf(statement.condition).flatMap((part) => boundOf(part, sums) ?? []);
      bounds.push(...found.filter(({ high, low }) => isSteady(high) && isSteady(low)));
      continue;
    }
    if (statement.kind !== "set" && statement.kind !== "store" && statement.kind !== "push") break;
    if (statement.kind === "set") sums.delete(statement.cell);
    if (statement.kind === "set" && isSteady(statement.value)) sums.set(statement.cell, statement.value);
    writes = writes.union(calls.effectsOfBody([statement]).assigns);
  }
  return bounds;
}

function partsOf(condition: Expr): Expr[] {
  return isLogic(condition) && condition.op === "or"
    ? [condition.left, condition.right].flatMap(partsOf)
    : [condition];
}

function boundOf(condition: Expr, sums?: ReadonlyMap<Cell, Expr>): Bound | undefined {
  if (condition.kind !== "binary" || !isComparison(condition.op) || condition.op === "ne") return undefined;
  const [a, b] = [condition.left, condition.right].map((side) => {
    const expr = (side.kind === "cell" && sums?.get(side.cell)) || side;
    return expr.kind === "const" ? { base: toExpr(0), offset: expr.value } : splitOffset(expr);
  });
  if (![a, b].every(({ base }) => ["const", "cell", "length"].includes(base.kind))) return undefined;
  // A length is never below 0.
  const isEmpty =
    condition.op === "eq" && condition.left.kind === "length" && sameExpr(condition.right, toExpr(0));
  if (condition.op === "eq" && !isEmpty) return undefined;
  const [high, low] = condition.op === "gt" || condition.op === "ge" ? [a, b] : [b, a];
  const margin = low.offset - high.offset + (condition.op === "gt" || condition.op === "lt" ? 1 : 0);
  return { high: withoutRange(high.base), low: withoutRange(low.base), margin };
}

function stricter(condition: Expr, later: readonly Bound[]): Expr {
  if (isLogic(condition) && condition.op === "or") {
    const [left, right] = [stricter(condition.left, later), stricter(condition.right, later)];
    return left === condition.left && right === condition.right ? condition : { ...condition, left, right };
  }
  const own = boundOf(condition);
  if (!own) return condition;
  const alike = later.filter(({ high, low }) => sameExpr(high, own.high) && sameExpr(low, own.low));
  const margin = Math.min(...alike.map((bound) => bound.margin));
  if (
    margin >= own.margin ||
    !contains(INT, margin) ||
    !fitsInt(rangeOf(exact(binary("add", own.low, margin))))
  )
    return condition;
  return combine("ge", own.high, combine("add", own.low, margin));
}
