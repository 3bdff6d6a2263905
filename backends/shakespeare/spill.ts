/** For a program that needs more characters than there are: its least used storage is put together. */
import { isCell } from "../../ir/analysis/variables.ts";
import { usageWeights } from "../../ir/analysis/weights.ts";
import type { Builder } from "../../ir/builder.ts";
import { lengthOf, load, type Operand, toExpr } from "../../ir/expr.ts";
import { inPlaceOf, rewriteProgram } from "../../ir/passes/rewrite.ts";
import { add, Definitions, le, mul, sub } from "../../ir/primitives/definitions.ts";
import type { ArrayVar, Cell, Expr, Program, Statement } from "../../ir/program.ts";
import { NATURAL, UNBOUNDED } from "../../ir/range.ts";
import { mapExprs, rewriteExpr } from "../../ir/walk.ts";

function mostUsedFirst(program: Program): (Cell | ArrayVar)[] {
  return [...usageWeights(program)].sort((a, b) => b[1] - a[1]).map(([variable]) => variable);
}

/** All but the `kept` most used cells. */
export function cellsToSpill(program: Program, kept: number): Cell[] {
  return mostUsedFirst(program).filter(isCell).slice(kept);
}

/** Interleaves all but the `kept` most used arrays in one. */
export function interleaveArrays(program: Program, kept: number): void {
  const arrays = mostUsedFirst(program).filter((variable) => !isCell(variable));
  if (arrays.length <= kept + 1) return;
  const store = new SharedStore(arrays.slice(kept));
  rewriteProgram(program, (statement) =>
    store.statement(mapExprs(statement, (expr) => rewriteExpr(expr, (inner) => store.expr(inner)))),
  );
}

/** Element i of the k-th of n arrays is at i × n + k. */
class SharedStore {
  private readonly store: ArrayVar = { name: "the other arrays", range: UNBOUNDED };
  private readonly lanes: ReadonlyMap<ArrayVar, { readonly offset: number; readonly length: Cell }>;
  private readonly definitions = new Definitions();

  constructor(arrays: readonly ArrayVar[]) {
    const lengthCell = ({ name }: ArrayVar): Cell => ({
      name: `the length of ${name}`,
      global: true,
      range: NATURAL,
    });
    this.lanes = new Map(arrays.map((array, offset) => [array, { offset, length: lengthCell(array) }]));
  }

  expr(expr: Expr): Expr {
    const lane = "array" in expr && this.lanes.get(expr.array);
    if (!lane) return expr;
    if (expr.kind !== "load") return toExpr(lane.length);
    return {
      ...load(this.store, this.address(lane.offset, expr.index)),
      range: expr.range ?? expr.array.range,
    };
  }

  statement(statement: Statement): Statement | readonly Statement[] {
    const lane = "array" in statement && this.lanes.get(statement.array);
    if (!lane) return statement;
    const { offset, length } = lane;
    return inPlaceOf(statement, (b) => {
      const push = (value: Operand): void => {
        this.put(b, this.address(offset, length), value);
        b.set(length, add(length, 1));
      };
      if (statement.kind === "store")
        b.store(this.store, this.address(offset, statement.index), statement.value);
      else if (statement.kind === "push") push(statement.value);
      else if (statement.kind === "extend") statement.values.forEach(push);
      else if (statement.kind === "pop") {
        b.set(length, sub(length, 1));
        if (statement.cell) b.set(statement.cell, load(this.store, this.address(offset, length)));
      } else b.set(length, 0);
    });
  }

  private address(offset: number, index: Operand): Expr {
    return add(mul(index, this.lanes.size), offset);
  }

  /** Stores the value, and first makes room for it. */
  private put(b: Builder, address: Expr, value: Operand): void {
    const build = (inner: Builder, [place, element]: readonly Cell[]): void => {
      inner.while(le(lengthOf(this.store), place), () => inner.push(this.store, 0));
      inner.store(this.store, place, element);
    };
    this.definitions.call(
      b,
      { name: "push", params: { place: NATURAL, element: UNBOUNDED }, build },
      address,
      value,
    );
  }
}
