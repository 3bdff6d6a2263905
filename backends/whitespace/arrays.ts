/** Turns arrays into addresses in the one heap, and a cell each that says where the array ends. */
import type { Builder } from "../../ir/builder.ts";
import { binary, load, rangeOf, splitOffset, toExpr } from "../../ir/expr.ts";
import { isComparison } from "../../ir/ops.ts";
import { withRange } from "../../ir/passes/rewrite.ts";
import { add, div, ge, mul, sub } from "../../ir/primitives/definitions.ts";
import type { ArrayVar, Body, Cell, Expr, Program } from "../../ir/program.ts";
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
import { type ArrayAction, lowerWithAppends, setAtStart } from "../graph/storage.ts";

/** Stands for the whole heap, so its index is an address. */
export const HEAP: ArrayVar = { name: "heap", range: UNBOUNDED, sparse: true };

/** A constant up to this size can be scaled into an address with no risk of overflow. */
const SMALL = 4096;
const LOOP_FACTOR = 4;
/** An array that is never longer than this has its elements side by side. */
const LONGEST_CONTIGUOUS = 1024;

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
    const preference = preferenceForAddresses(program);
    const lengthOf = ({ maxLength = Infinity }: ArrayVar): number => maxLength;
    const arrays = arraysOf(program).sort((a, b) => lengthOf(a) - lengthOf(b) || 0);
    // The longest can always grow at the end.
    const interleaved = new Set(
      arrays.filter((array, index) => lengthOf(array) > LONGEST_CONTIGUOUS || index === arrays.length - 1),
    );
    let start = firstAddress;
    for (const array of arrays) {
      const isInterleaved = interleaved.has(array);
      const byAddress = (preference.get(array) ?? 0) > 0;
      const range = byAddress ? { min: start, max: INT_MAX } : NATURAL;
      const end = { name: `${array.name}.${byAddress ? "end" : "length"}`, global: true, range };
      this.lanes.set(array, { start, stride: isInterleaved ? interleaved.size : 1, end, byAddress });
      start += isInterleaved ? 1 : lengthOf(array);
    }
  }

  lane(array: ArrayVar): Lane {
    return this.lanes.get(array) as Lane;
  }

  /** Leaves no array but `HEAP`. */
  lower(program: Program): void {
    lowerWithAppends(program, (b, action) => this.statement(b, action));
    const lanes = [...this.lanes.values()];
    setAtStart(program, new Map(lanes.map(({ start, end, byAddress }) => [end, byAddress ? start : 0])));
  }

  private statement(b: Builder, statement: ArrayAction): void {
    if (!("array" in statement)) {
      b.append([mapExprs(statement, (expr) => this.expr(expr))]);
      return;
    }
    const { array } = statement;
    const lane = this.lane(array);
    const unit = lane.byAddress ? lane.stride : 1;
    if (statement.kind === "store") {
      b.store(HEAP, this.address(array, statement.index), this.expr(statement.value));
    } else if (statement.kind === "append") {
      const { values, replaces } = statement;
      const [address, end] = replaces
        ? [lane.start, lane.byAddress ? lane.start : 0]
        : [endAddress(lane), lane.end];
      for (const [index, value] of values.entries())
        b.store(HEAP, add(address, index * lane.stride), this.expr(value));
      b.set(lane.end, add(end, values.length * unit));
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
    }
  }

  private expr(expr: Expr): Expr {
    if (expr.kind === "load") {
      return {
        ...withRange(element(expr.array, this.address(expr.array, expr.index)), rangeOf(expr)),
        at: expr.at,
      };
    }
    if (expr.kind === "length") {
      const { start, stride, end, byAddress } = this.lane(expr.array);
      return withRange(byAddress ? div(sub(end, start), stride) : toExpr(end), rangeOf(expr));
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
    const [term, offset] = splitIndex(index);
    if (isLengthOf(array, term)) return add(endAddress(lane), offset * stride);
    return add(mul(this.expr(term), stride), start + offset * stride);
  }
}

function endAddress({ start, stride, end, byAddress }: Lane): Expr {
  return byAddress ? toExpr(end) : add(mul(end, stride), start);
}

function element(array: ArrayVar, address: Expr): Expr {
  return withRange(load(HEAP, address), array.range);
}

function isSmall(expr: Expr): expr is Expr & { kind: "const" } {
  return expr.kind === "const" && Math.abs(expr.value) <= SMALL;
}

/** As `splitOffset`, but a large constant stays where it is. */
function splitIndex(index: Expr): [Expr, number] {
  const { base, offset } = splitOffset(index);
  return Math.abs(offset) <= SMALL ? [base, offset] : [index, 0];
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
function preferenceForAddresses(program: Program): Map<ArrayVar, number> {
  const preference = new Map<ArrayVar, number>();
  const note = (array: ArrayVar, weight: number): void => {
    preference.set(array, (preference.get(array) ?? 0) + weight);
  };
  const visitExpr = (expr: Expr, weight: number): void => {
    if (expr.kind === "length") note(expr.array, -weight);
    else if (expr.kind === "load" && isLengthOf(expr.array, splitIndex(expr.index)[0]))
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
  return preference;
}
