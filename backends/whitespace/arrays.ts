/** Turns arrays into addresses in the one heap, and a cell each that says where the array ends. */
import type { Builder } from "../../ir/builder.ts";
import { binary, load, rangeOf, toExpr } from "../../ir/expr.ts";
import { isComparison } from "../../ir/ops.ts";
import { inPlaceOf, promised, rewriteProgram } from "../../ir/passes/rewrite.ts";
import { add, div, ge, mul, sub } from "../../ir/primitives/definitions.ts";
import type { ArrayVar, Body, Cell, Expr, Program, Statement } from "../../ir/program.ts";
import { INT_MAX, NATURAL, UNBOUNDED } from "../../ir/range.ts";
import {
  arraysOf,
  bodiesOf,
  exprsOf,
  functionsOf,
  mapExprs,
  mapOperands,
  operandsOf,
} from "../../ir/walk.ts";

/** Stands for the whole heap, so its index is an address. */
export const HEAP: ArrayVar = { name: "heap", range: UNBOUNDED };

/** A constant up to this size can be scaled into an address with no risk of overflow. */
const SMALL = 4096;
const LOOP_FACTOR = 4;

export interface Lane {
  /** Element `i` is at `start + i * stride`. */
  readonly start: number;
  readonly stride: number;
  /** The address after the last element if `byAddress`, and otherwise the length. */
  readonly end: Cell;
  readonly byAddress: boolean;
}

export class Arrays {
  readonly lanes = new Map<ArrayVar, Lane>();

  constructor(program: Program, firstAddress: number) {
    const arrays = arraysOf(program);
    const leaning = leaningToAddresses(program);
    for (const [index, array] of arrays.entries()) {
      const start = firstAddress + index;
      const byAddress = (leaning.get(array) ?? 0) >= 0;
      const range = byAddress ? { min: start, max: INT_MAX } : NATURAL;
      const end = { name: `${array.name}.${byAddress ? "end" : "length"}`, global: true, range };
      this.lanes.set(array, { start, stride: arrays.length, end, byAddress });
    }
  }

  lane(array: ArrayVar): Lane {
    return this.lanes.get(array) as Lane;
  }

  /** Leaves no array but `HEAP`. */
  lower(program: Program): void {
    rewriteProgram(program, (statement) => inPlaceOf(statement, (b) => this.statement(b, statement)));
    const { main } = program;
    const emptied = (b: Builder): void => {
      for (const lane of this.lanes.values()) clear(b, lane);
    };
    if (main.body.length > 0) main.body = [...inPlaceOf(main.body[0], emptied), ...main.body];
  }

  private statement(b: Builder, statement: Statement): void {
    if (!("array" in statement)) {
      b.append([mapExprs(statement, (expr) => this.expr(expr))]);
      return;
    }
    const { array } = statement;
    const lane = this.lane(array);
    const unit = lane.byAddress ? lane.stride : 1;
    if (statement.kind === "store") {
      b.store(HEAP, this.address(array, statement.index), this.expr(statement.value));
    } else if (statement.kind === "push") {
      b.store(HEAP, endAddress(lane), this.expr(statement.value));
      b.set(lane.end, add(lane.end, unit));
    } else if (statement.kind === "pop") {
      b.set(lane.end, sub(lane.end, unit));
      if (statement.cell) b.set(statement.cell, element(array, endAddress(lane)));
    } else if (statement.kind === "each") {
      const stop = b.let("stop", endAddress(lane), NATURAL);
      const cursor = b.let("cursor", lane.start, NATURAL);
      const body = b.capture(() => {
        b.exitIf(ge(cursor, stop), statement.label);
        b.set(statement.cell, element(array, toExpr(cursor)));
        b.append(statement.body);
        b.set(cursor, add(cursor, lane.stride));
      });
      b.add({ kind: "loop", label: statement.label, body });
    } else {
      clear(b, lane);
    }
  }

  private expr(expr: Expr): Expr {
    if (expr.kind === "load") {
      return promised(element(expr.array, this.address(expr.array, expr.index)), rangeOf(expr));
    }
    if (expr.kind === "length") {
      const { start, stride, end, byAddress } = this.lane(expr.array);
      return promised(byAddress ? div(sub(end, start), stride) : toExpr(end), rangeOf(expr));
    }
    const measured = measuredArray(expr);
    if (measured && expr.kind === "binary" && this.lane(measured).byAddress) {
      return binary(expr.op, this.lane(measured).end, this.address(measured, expr.right));
    }
    return mapOperands(expr, (operand) => this.expr(operand));
  }

  private address(array: ArrayVar, index: Expr): Expr {
    const lane = this.lane(array);
    const { start, stride } = lane;
    if (index.kind === "const") return toExpr((start + index.value * stride) | 0);
    const [term, offset] = splitOffset(index);
    if (isLengthOf(array, term)) return add(endAddress(lane), offset * stride);
    return add(mul(this.expr(term), stride), start + offset * stride);
  }
}

function clear(b: Builder, { start, end, byAddress }: Lane): void {
  b.set(end, byAddress ? start : 0);
}

function endAddress({ start, stride, end, byAddress }: Lane): Expr {
  return byAddress ? toExpr(end) : add(mul(end, stride), start);
}

function element(array: ArrayVar, address: Expr): Expr {
  return promised(load(HEAP, address), array.range);
}

function isSmall(expr: Expr): expr is Expr & { kind: "const" } {
  return expr.kind === "const" && Math.abs(expr.value) <= SMALL;
}

function splitOffset(index: Expr): [Expr, number] {
  if (index.kind !== "binary" || !isSmall(index.right)) return [index, 0];
  if (index.op === "add") return [index.left, index.right.value];
  return index.op === "sub" ? [index.left, -index.right.value] : [index, 0];
}

function isLengthOf(array: ArrayVar, expr: Expr): boolean {
  return expr.kind === "length" && expr.array === array;
}

/** The array whose length this compares with a constant, which is as cheap by address. */
function measuredArray(expr: Expr): ArrayVar | undefined {
  if (expr.kind !== "binary" || !isComparison(expr.op) || !isSmall(expr.right)) return undefined;
  return expr.left.kind === "length" ? expr.left.array : undefined;
}

/** By how much each array's end is wanted as an address more than as a length. */
function leaningToAddresses(program: Program): Map<ArrayVar, number> {
  const leaning = new Map<ArrayVar, number>();
  const note = (array: ArrayVar, weight: number): void => {
    leaning.set(array, (leaning.get(array) ?? 0) + weight);
  };
  const visitExpr = (expr: Expr, weight: number): void => {
    if (expr.kind === "length") note(expr.array, -weight);
    else if (expr.kind === "load" && isLengthOf(expr.array, splitOffset(expr.index)[0]))
      note(expr.array, weight);
    else if (!measuredArray(expr)) for (const operand of operandsOf(expr)) visitExpr(operand, weight);
  };
  const visit = (body: Body, weight: number): void => {
    for (const statement of body) {
      const { kind } = statement;
      if ("array" in statement && kind !== "store" && kind !== "clear") note(statement.array, weight);
      for (const expr of exprsOf(statement)) visitExpr(expr, weight);
      const repeats = kind === "loop" || kind === "each";
      for (const inner of bodiesOf(statement)) visit(inner, repeats ? weight * LOOP_FACTOR : weight);
    }
  };
  for (const func of functionsOf(program)) visit(func.body, 1);
  return leaning;
}
