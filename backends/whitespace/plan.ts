/** What is worked out once for a routine, so that many placements of its cells can be tried. */
import { toExpr } from "../../ir/expr.ts";
import type { Cell, Expr, Func } from "../../ir/program.ts";
import { cellsSetBy, exprsOf } from "../../ir/walk.ts";
import { reversePostorder } from "../graph/block.ts";
import type { Liveness } from "../graph/dataflow.ts";
import { Loops } from "../graph/loops.ts";
import {
  forEachCell,
  type Linkage,
  liveCells,
  type Operation,
  type OperationBlock,
  type Routine,
  valuesOf,
} from "./routine.ts";

export interface OperationPlan {
  readonly operation: Operation;
  /** The cells that it reads for the last time, each once for every mention. */
  readonly dying: readonly Cell[];
  /** Whether the cell that it sets is read. */
  readonly used: boolean;
  /** The cells that a recursive call would overwrite in the heap. */
  readonly clobbered: readonly Cell[];
}

export interface BlockPlan {
  readonly block: OperationBlock;
  readonly operations: readonly OperationPlan[];
  readonly dyingAtEnd: readonly Cell[];
  readonly liveBefore: ReadonlySet<Cell>;
  readonly liveAfter: ReadonlySet<Cell>;
  /** For the head of a loop, the cells that the loop sets. */
  readonly changing?: ReadonlySet<Cell>;
  /** Whether what it leaves on the stack has to be removed some time. */
  readonly cleansUp: boolean;
}

export class Plan {
  readonly func: Func;
  readonly blocks: readonly BlockPlan[];
  readonly live: Liveness<OperationBlock, Cell>;
  readonly loops: Loops<OperationBlock>;
  readonly isMain: boolean;
  /** The cells that may live on the stack, and how often each is named. */
  readonly uses = new Map<Cell, number>();

  constructor(
    { func, entry }: Routine,
    readonly linkage: Linkage,
  ) {
    const blocks = reversePostorder(entry);
    const calls = entry.frequency;
    this.func = func;
    this.isMain = func === linkage.main;
    // A cell that is set only on the paths that read it still needs a value wherever it is moved.
    for (const cell of liveCells(blocks, linkage).before(entry)) {
      if (cell.global || func.params.includes(cell)) continue;
      entry.items.unshift({ kind: "set", cell, value: toExpr(0), at: entry.end.at });
    }
    this.live = liveCells(blocks, linkage);
    this.loops = new Loops(blocks);
    this.loops.estimateFrequencies(calls);
    for (const param of func.params) this.uses.set(param, calls);
    this.blocks = blocks.map((block) => this.planBlock(block));
  }

  private planBlock(block: OperationBlock): BlockPlan {
    const { live, linkage } = this;
    const note = (cell: Cell): void => {
      if (!cell.global) this.uses.set(cell, (this.uses.get(cell) ?? 0) + block.frequency);
    };
    const dyingIn = (exprs: readonly Expr[], isNeeded: (cell: Cell) => boolean): Cell[] => {
      const dying: Cell[] = [];
      forEachCell(exprs, (cell) => {
        note(cell);
        if (!isNeeded(cell)) dying.push(cell);
      });
      return dying;
    };
    const liveAfter = live.after(block);
    const operations: OperationPlan[] = [];
    live.sweep(block, (operation, needed) => {
      const [target] = cellsSetBy(operation);
      if (target) note(target);
      const outlasts = (cell: Cell): boolean => cell !== target && needed.has(cell);
      const recurses = operation.kind === "call" && linkage.reenters(this.func, operation.callee);
      const clobbered = recurses ? [...needed].filter((cell) => outlasts(cell) && !cell.global) : [];
      operations.push({
        operation,
        dying: dyingIn(exprsOf(operation), outlasts),
        used: needed.has(target),
        clobbered,
      });
      return true;
    });
    const body = this.loops.bodies.get(block);
    return {
      block,
      operations: operations.reverse(),
      dyingAtEnd: dyingIn(valuesOf(block), (cell) => liveAfter.has(cell)),
      liveBefore: live.before(block),
      liveAfter,
      changing: body && new Set([...body].flatMap(({ items }) => items.flatMap(cellsSetBy))),
      cleansUp: block.end.kind !== "halt" && (!this.isMain || this.loops.together(block, block)),
    };
  }
}
