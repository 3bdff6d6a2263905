/** `for i in 0..a.len() { ... a[i] ... }` becomes an `each`, which walks the array once. The index stays if it is used. */
import { CallGraph } from "../analysis/call-graph.ts";
import { countedLoop, valueBefore } from "../analysis/counted-loop.ts";
import { isCellExpr, isConstant, rangeOf, toExpr } from "../expr.ts";
import type { Body, Expr, Program, Statement, StatementOf } from "../program.ts";
import { cellsIn, mapExprs, mapStatements, rewriteBody, rewriteExpr } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { rewriteProgramBodies, withRange } from "./rewrite.ts";

export function indexLoopsToEach(program: Program, { target }: PassOptions): boolean {
  const calls = new CallGraph(program);
  const convert = (loop: StatementOf<"loop">, body: Body, index: number): Statement | undefined => {
    const counted = countedLoop(loop, calls);
    if (counted?.step !== 1 || counted.inclusive || !counted.stepsLast) return undefined;
    const { counter, limit } = counted;
    const start = valueBefore(body, index, counter);
    const length = limit.kind === "cell" ? valueBefore(body, index, limit.cell) : limit;
    if (!start || !isConstant(start, 0) || length?.kind !== "length") return undefined;
    const { array } = length;
    if (calls.effectsOfBody(counted.inner).writes.has(array)) return undefined;
    const cell = { name: "item", range: array.range, global: false };
    const element = (expr: Expr): Expr =>
      expr.kind === "load" && expr.array === array && isCellExpr(expr.index, counter)
        ? withRange(toExpr(cell), rangeOf(expr))
        : expr;
    const inner = rewriteBody(counted.inner, (statement) =>
      mapExprs(statement, (root) => rewriteExpr(root, element)),
    );
    if (inner === counted.inner || (!target.native.has("each") && cellsIn(inner).has(counter)))
      return undefined;
    return {
      kind: "each",
      label: loop.label,
      cell,
      array,
      body: [...inner, ...loop.body.slice(-1)],
      at: loop.at,
    };
  };
  return rewriteProgramBodies(program, (body) =>
    mapStatements(
      body,
      (statement, index) => (statement.kind === "loop" && convert(statement, body, index)) || statement,
    ),
  );
}
