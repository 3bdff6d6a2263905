/**
 * Puts two kinds of value back in the place of a variable that only holds one: a length, which a copy would need
 * as a number, and an index such as `i + 1`, which would need a unary row of its own.
 */
import { Liveness } from "../../../ir/analysis/liveness.ts";
import { isCell, readCounts, setCounts, type Variable } from "../../../ir/analysis/variables.ts";
import { rangeOf, splitOffset } from "../../../ir/expr.ts";
import { rewriteProgram, withRange } from "../../../ir/passes/rewrite.ts";
import type { Cell, Expr, Func, Program, Statement } from "../../../ir/program.ts";
import { cellsSetBy, exprsOf, mapExprs, rewriteExpr, walkBody, walkExpr } from "../../../ir/walk.ts";
import { hasFixedFormat } from "../arrays/rows.ts";

interface Copy {
  readonly value: Expr;
  /** What the value depends on. */
  readonly source: Variable;
}

export function propagateIndexes(program: Program): void {
  const liveness = new Liveness(program);
  const byFunction = new Map(liveness.calls.functions.map((func) => [func, copiesIn(func)]));
  const copies = new Map([...byFunction.values()].flatMap((own) => [...own]));
  for (const [cell, { source }] of copies) if (isCell(source) && copies.has(source)) copies.delete(cell);
  if (copies.size === 0) return;
  const changes = (statement: Statement, source: Variable): boolean => {
    if (isCell(source)) return cellsSetBy(statement).includes(source);
    if (statement.kind === "call") return liveness.calls.effectsOf(statement.callee).writes.has(source);
    return (
      "array" in statement &&
      statement.array === source &&
      statement.kind !== "store" &&
      statement.kind !== "each"
    );
  };
  for (const [func, own] of byFunction) {
    walkBody(own.size > 0 ? func.body : [], (statement) => {
      const live =
        statement.kind === "each"
          ? liveness.atHead(statement).union(liveness.after(statement))
          : liveness.after(statement);
      for (const [cell, { source }] of own)
        if (changes(statement, source) && live.has(cell)) copies.delete(cell);
    });
  }
  const replace = (expr: Expr): Expr => {
    const copy = expr.kind === "cell" && copies.get(expr.cell);
    return copy ? withRange(copy.value, rangeOf(expr)) : expr;
  };
  rewriteProgram(program, (statement) =>
    statement.kind === "set" && copies.has(statement.cell)
      ? []
      : mapExprs(statement, (root) => rewriteExpr(root, replace)),
  );
}

/** The locals that are set once, to such a value. */
function copiesIn(func: Func): Map<Cell, Copy> {
  const [sets, otherReads] = [setCounts(func), readCounts(func.body)];
  const noteIndex = (node: Expr | Statement): void => {
    const isIndex = "index" in node && hasFixedFormat(node.array);
    const index = isIndex
      ? node.index
      : node.kind === "binary" && node.right.kind === "length"
        ? node.left
        : undefined;
    if (index?.kind === "cell") otherReads.set(index.cell, (otherReads.get(index.cell) ?? 0) - 1);
  };
  walkBody(func.body, (statement) => {
    noteIndex(statement);
    for (const root of exprsOf(statement)) walkExpr(root, noteIndex);
  });
  const copies = new Map<Cell, Copy>();
  walkBody(func.body, (statement) => {
    if (statement.kind !== "set" || statement.cell.global || sets.get(statement.cell) !== 1) return;
    const { cell, value } = statement;
    const { base, offset } = splitOffset(value);
    // Each use of a sum works it out again, which is free only in unary.
    if (base.kind === "length" && (offset === 0 || hasFixedFormat(base.array)))
      copies.set(cell, { value, source: base.array });
    else if (base.kind === "cell" && !base.cell.global && otherReads.get(cell) === 0)
      copies.set(cell, { value, source: base.cell });
  });
  return copies;
}
