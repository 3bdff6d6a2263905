import { forEachOperand } from "../../ir/analysis/variables.ts";
import type { Cell, Expr, Func, StatementOf } from "../../ir/program.ts";
import { cellsSetBy, exprsOf } from "../../ir/walk.ts";
import type { Block } from "../graph/block.ts";
import { Liveness } from "../graph/dataflow.ts";

/**
 * A statement that Whitespace can do as it stands. Its expressions hold only loads from the heap and the
 * five arithmetic instructions.
 */
export type Operation = StatementOf<
  "set" | "store" | "read" | "write_byte" | "write_int" | "write_text" | "call"
>;

/** Holds if the value is zero (`jz`), or negative (`jn`). */
export interface Test {
  readonly op: "jz" | "jn";
  readonly value: Expr;
}

export type OperationBlock = Block<Operation, Test>;

export interface Routine {
  readonly func: Func;
  /** No edge comes here, and its frequency is that of the routine's calls. */
  readonly entry: OperationBlock;
}

/** What routines know of each other. Only a global can be shared, and it must be in the heap. */
export interface Linkage {
  readonly main: Func;
  reads(callee: Func, cell: Cell): boolean;
  writes(callee: Func, cell: Cell): boolean;
  /** Whether the call can enter the caller again. */
  reenters(caller: Func, callee: Func): boolean;
}

/** The value that the block's end takes, if any. */
export function valuesOf({ end }: OperationBlock): Expr[] {
  if (end.kind === "branch") return [end.test.value];
  return end.kind === "return" && end.value ? [end.value] : [];
}

export function forEachCell(exprs: readonly Expr[], visit: (cell: Cell) => void): void {
  for (const expr of exprs) forEachOperand(expr, (variable) => "global" in variable && visit(variable));
}

/** Which cells hold something that the routine, or another, may still read. */
export function liveCells(
  blocks: readonly OperationBlock[],
  linkage: Linkage,
): Liveness<OperationBlock, Cell> {
  // Of the globals, only those that the routine sets matter here.
  const globals = new Set(
    blocks.flatMap(({ items }) => items.flatMap(cellsSetBy)).filter((cell) => cell.global),
  );
  return new Liveness<OperationBlock, Cell>(blocks, {
    item(operation, live) {
      for (const cell of cellsSetBy(operation)) live.delete(cell);
      forEachCell(exprsOf(operation), (cell) => live.add(cell));
      if (operation.kind === "call")
        for (const cell of globals) if (linkage.reads(operation.callee, cell)) live.add(cell);
    },
    end(block, live) {
      forEachCell(valuesOf(block), (cell) => live.add(cell));
      if (block.end.kind === "return") for (const cell of globals) live.add(cell);
    },
  });
}
