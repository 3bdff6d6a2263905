/** Finds where an array's cursor may have left its end, so that elsewhere `push` and `pop` need no seek. */
import type { CallGraph } from "../../ir/analysis/call-graph.ts";
import { replacesArray } from "../../ir/analysis/variables.ts";
import type { ArrayVar, Expr, Func, Statement } from "../../ir/program.ts";
import { exprsOf, walkBody, walkExpr } from "../../ir/walk.ts";
import { successorsOf } from "../graph/block.ts";
import { flowForward } from "../graph/dataflow.ts";
import type { IrBlock } from "../graph/from-ir.ts";

/** `length - 1`, which is reached without moving the cursor from the end. */
export function isLastIndex(array: ArrayVar, index: Expr): boolean {
  if (index.kind !== "binary" || index.left.kind !== "length" || index.left.array !== array) return false;
  const { op, right } = index;
  return (
    right.kind === "const" && ((op === "sub" && right.value === 1) || (op === "add" && right.value === -1))
  );
}

function noteLoads(expr: Expr, unparked: Set<ArrayVar>): void {
  walkExpr(expr, (inner) => {
    if (inner.kind === "load" && !isLastIndex(inner.array, inner.index)) unparked.add(inner.array);
  });
}

function noteIndexing(statement: Statement, unparked: Set<ArrayVar>): void {
  for (const expr of exprsOf(statement)) noteLoads(expr, unparked);
  if (statement.kind === "store" && !isLastIndex(statement.array, statement.index))
    unparked.add(statement.array);
}

export class Cursors {
  private readonly indexed = new Set<ArrayVar>();

  constructor(private readonly calls: CallGraph) {
    for (const func of calls.functions)
      walkBody(func.body, (statement) => noteIndexing(statement, this.indexed));
  }

  /** For each block, the arrays that may not be parked when it starts. */
  unparkedIn(blocks: readonly IrBlock[], isMain: boolean): Map<IrBlock, Set<ArrayVar>> {
    return flowForward(blocks, new Set(isMain ? [] : this.indexed), {
      exits: (block, before) => {
        const unparked = new Set(before);
        for (const statement of block.items) this.pass(statement, unparked);
        if (block.end.kind === "branch") noteLoads(block.end.test, unparked);
        return successorsOf(block).map((next) => [next, unparked]);
      },
      enter: (unparked) => new Set(unparked),
      merge: (unparked, arriving) =>
        [...arriving].filter((array) => !unparked.has(array) && unparked.add(array)).length > 0,
    });
  }

  noteCall(callee: Func, unparked: Set<ArrayVar>): void {
    const { reads, writes } = this.calls.effectsOf(callee);
    for (const array of this.indexed) if (reads.has(array) || writes.has(array)) unparked.add(array);
  }

  private pass(statement: Statement, unparked: Set<ArrayVar>): void {
    noteIndexing(statement, unparked);
    if (statement.kind === "call") this.noteCall(statement.callee, unparked);
    const resizes = ["push", "pop", "extend"].includes(statement.kind) || replacesArray(statement);
    if (resizes && "array" in statement) unparked.delete(statement.array);
  }
}
