/** A function as the stack scheduler sees it: blocks of operations that know which locals they use and keep alive. */
import { forEachOperand, isLocal } from "../../ir/analysis/variables.ts";
import { toExpr } from "../../ir/expr.ts";
import type { Cell, Expr, Func, Position } from "../../ir/program.ts";
import { cellsSetBy, exprsOf } from "../../ir/walk.ts";
import { Liveness } from "../graph/dataflow.ts";
import type { FunctionGraph, IrBlock, Straight } from "../graph/from-ir.ts";

type Action = Straight | Exclude<IrBlock["end"], { kind: "call" }>;

export interface Operation {
  readonly action: Action;
  readonly at: Position;
  /** What it evaluates. A call's first operand, and a return's last, is the return address. */
  readonly operands: readonly Expr[];
  /** How many times it names each local. */
  readonly uses: ReadonlyMap<Cell, number>;
  /** The locals that it uses whose present values are not needed afterwards. */
  readonly dying: ReadonlySet<Cell>;
  readonly target?: Cell;
  readonly targetIsLive: boolean;
  /** The locals that must be on the stack, since the call may enter this function again. */
  readonly saved: readonly Cell[];
  /** It sets a constant in a cell that nothing can have written yet. */
  readonly isFirstWrite: boolean;
}

export interface Calls {
  /** The cell that says where to return to, unless there is only one place. */
  returnCellOf(func: Func): Cell | undefined;
  /** The value of that cell for a call. */
  returnAddress(call: Straight): Expr;
  isRecursiveCall(caller: Func, callee: Func): boolean;
}

export interface Routine extends FunctionGraph {
  /** The block's statements, and then its end. */
  operationsOf(block: IrBlock): readonly Operation[];
  readonly live: Liveness<IrBlock, Cell>;
  /** What a caller leaves on the stack, topmost last. */
  readonly inputs: readonly Cell[];
  readonly returnCell: Cell | undefined;
  readonly isMain: boolean;
}

export function routineOf(graph: FunctionGraph, calls: Calls, isMain: boolean): Routine {
  const { func, blocks } = graph;
  const firstWrites = isMain ? openingConstants(blocks[0]) : new Set();
  const returnCell = calls.returnCellOf(func);
  const operandsOf = (action: Action): readonly Expr[] => {
    if (action.kind === "branch") return [action.test];
    if (action.kind === "return") return [action.value ?? [], returnCell ? toExpr(returnCell) : []].flat();
    if (action.kind === "jump" || action.kind === "halt" || action.kind === "table") return [];
    if (action.kind !== "call" || !calls.returnCellOf(action.callee)) return exprsOf(action);
    return [calls.returnAddress(action), ...action.args];
  };
  const forEachUse = (action: Action, visit: (cell: Cell) => void): void => {
    for (const operand of operandsOf(action)) forEachOperand(operand, (cell) => isLocal(cell) && visit(cell));
  };
  const targetOf = (action: Action): Cell | undefined =>
    "cell" in action ? cellsSetBy(action)[0] : undefined;
  const passBack = (action: Action, live: Set<Cell>): void => {
    live.delete(targetOf(action) as Cell);
    forEachUse(action, (cell) => live.add(cell));
  };
  const operationFor = (action: Action, live: ReadonlySet<Cell>): Operation => {
    const target = targetOf(action);
    const outlasts = (cell: Cell): boolean => cell !== target && live.has(cell);
    const recurses = action.kind === "call" && calls.isRecursiveCall(func, action.callee);
    const uses = new Map<Cell, number>();
    forEachUse(action, (cell) => uses.set(cell, (uses.get(cell) ?? 0) + 1));
    return {
      action,
      at: action.at,
      operands: operandsOf(action),
      uses,
      dying: new Set([...uses.keys()].filter((cell) => !outlasts(cell))),
      target,
      targetIsLive: target !== undefined && (live.has(target) || target.global),
      saved: recurses ? [...live].filter(outlasts) : [],
      isFirstWrite: firstWrites.has(action),
    };
  };

  const live = new Liveness<IrBlock, Cell>(blocks, {
    item: passBack,
    end: ({ end }, cells) => passBack(end as Action, cells),
  });
  const operations = new Map<IrBlock, Operation[]>();
  for (const block of blocks) {
    const found = [operationFor(block.end as Action, live.after(block))];
    live.sweep(block, (statement, cells) => found.push(operationFor(statement, cells)) > 0);
    operations.set(block, found.reverse());
  }
  const inputs = returnCell ? [returnCell, ...func.params] : func.params;
  return {
    ...graph,
    operationsOf: (block) => operations.get(block) as Operation[],
    live,
    inputs,
    returnCell,
    isMain,
  };
}

function openingConstants({ items }: IrBlock): Set<Action> {
  const byCell = new Map<Cell, Straight>();
  for (const statement of items) {
    if (statement.kind !== "set" || statement.value.kind !== "const" || byCell.has(statement.cell)) break;
    byCell.set(statement.cell, statement);
  }
  return new Set(byCell.values());
}
