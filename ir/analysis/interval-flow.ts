/** The expression half of range analysis: what a value can be, and what a test or an annotation says of a cell. */
import { isLogic, lengthRange, sameExpr, splitOffset, toExpr, withoutRange } from "../expr.ts";
import { obtain } from "../obtain.ts";
import { BINARY, type Comparison, isComparison, MIRRORED, NEGATED, SHIFTS, UNARY } from "../ops.ts";
import type { ArrayVar, Expr, ExprOf } from "../program.ts";
import {
  exactly,
  fitsInt,
  INT,
  intersection,
  isWithin,
  type Range,
  SQUARABLE,
  sameRange,
  union,
} from "../range.ts";
import { mapOperands } from "../walk.ts";
import { type Branch, ForwardFlow } from "./forward-flow.ts";
import type { PersistentMap } from "./persistent-map.ts";
import { isCell, type Variable } from "./variables.ts";

/** The values of cells and the lengths of arrays. */
export type Bounds = PersistentMap<Variable, Range>;

const MOST_LIMITS = 12;

export abstract class IntervalFlow extends ForwardFlow<Bounds> {
  /** Whether expressions are rebuilt with what is found. Otherwise they come back as they are. */
  protected recording = false;
  /** The range of the expression that `value` last gave. */
  protected range: Range = INT;
  /** What each variable has been compared with: where it is likely to stop growing. */
  protected readonly limits = new Map<Variable, Set<number>>();

  /** What holds where the state says nothing. `undefined` if nothing is ever stored. */
  protected abstract anywhere(variable: Variable): Range | undefined;
  protected abstract elements(array: ArrayVar): Range | undefined;

  protected merge(a: Bounds, b: Bounds): Bounds {
    return a.intersection(b, union);
  }

  protected boundsOf(variable: Variable): Range {
    return this.reached(this.state?.get(variable) ?? this.anywhere(variable));
  }

  /** There is no fault, so a value with an empty range is never computed. */
  protected reached(range: Range | undefined): Range {
    if (!range) this.state = undefined;
    return range ?? INT;
  }

  /** Evaluates the expression, whose value must lie in `required`, and leaves its range in `range`. */
  protected value(expr: Expr, required?: Range): Expr {
    let visible = INT;
    let range = INT;
    let rebuilt = expr;
    if (expr.kind === "const") {
      this.range = this.reached(intersection(exactly(expr.value), required ?? INT));
      return expr;
    }
    if (expr.kind === "cell" || expr.kind === "length") {
      visible = expr.kind === "cell" ? expr.cell.range : lengthRange(expr.array);
      range = this.boundsOf(expr.kind === "cell" ? expr.cell : expr.array);
    } else if (expr.kind === "load") {
      rebuilt = mapOperands(expr, (index) => this.index(expr.array, index));
      visible = expr.array.range;
      range = this.reached(this.elements(expr.array));
    } else if (expr.kind === "unary") {
      rebuilt = mapOperands(expr, (operand) => this.value(operand));
      range = visible = UNARY[expr.op].range(this.range, expr.exact);
    } else if (isLogic(expr)) {
      const { condition, yes, no } = this.branch(expr);
      this.state = this.join(yes, no);
      rebuilt = condition;
      visible = BINARY.and.range(INT, INT);
      range = yes && no ? visible : exactly(yes ? 1 : 0);
    } else {
      const left = this.value(expr.left);
      const leftRange = this.range;
      const right = this.value(expr.right, expr.op === "shl" || expr.op === "shr" ? SHIFTS : undefined);
      visible = BINARY[expr.op].range(leftRange, this.range, expr.exact);
      range = operatorRange(expr, leftRange, this.range, visible);
      if (left !== expr.left || right !== expr.right) rebuilt = { ...expr, left, right };
    }
    const found = range;
    if (expr.range) range = this.reached(intersection(range, expr.range));
    if (required) range = this.reached(intersection(range, required));
    if (range !== found) this.narrow(expr, range);
    this.range = range;
    return this.recording ? annotated(rebuilt, range, visible) : expr;
  }

  protected index(array: ArrayVar, index: Expr): Expr {
    const length = this.boundsOf(array);
    const result = this.value(index, { min: 0, max: length.max - 1 });
    if (this.range.min >= length.min) this.restrict(array, { min: this.range.min + 1, max: INT.max });
    return result;
  }

  protected test(condition: Expr): Branch<Bounds> {
    if (condition.kind === "unary" && condition.op === "overflows") return this.testOverflow(condition);
    if (condition.kind !== "binary" || !isComparison(condition.op)) {
      const result = this.value(condition);
      const { range, state } = this;
      const yes = this.supposing(state, "ne", condition, range, ZERO, exactly(0));
      return { condition: result, yes, no: this.supposing(state, "eq", condition, range, ZERO, exactly(0)) };
    }
    const { op } = condition;
    const left = this.value(condition.left);
    const leftRange = this.range;
    const right = this.value(condition.right);
    const { range, state } = this;
    this.noteLimits(condition.left, range);
    this.noteLimits(condition.right, leftRange);
    return {
      condition:
        left === condition.left && right === condition.right ? condition : { ...condition, left, right },
      yes: this.supposing(state, op, condition.left, leftRange, condition.right, range),
      no: this.supposing(state, NEGATED[op], condition.left, leftRange, condition.right, range),
    };
  }

  protected restrict(variable: Variable, range: Range): void {
    const known = this.boundsOf(variable);
    const narrowed = this.reached(intersection(known, range));
    if (narrowed !== known) this.state = this.state?.with(variable, narrowed);
  }

  private testOverflow(condition: ExprOf<"unary">): Branch<Bounds> {
    const result = mapOperands(condition, (operand) => this.value(operand));
    const { range, state } = this;
    const { operand } = condition;
    this.narrow(operand, this.reached(intersection(range, INT)));
    if (isSquare(operand)) this.narrow(operand.left, SQUARABLE);
    return { condition: result, yes: fitsInt(range) ? undefined : state, no: this.state };
  }

  private supposing(
    state: Bounds | undefined,
    op: Comparison,
    left: Expr,
    leftRange: Range,
    right: Expr,
    rightRange: Range,
  ): Bounds | undefined {
    const newLeft = satisfying(op, leftRange, rightRange);
    const newRight = satisfying(MIRRORED[op], rightRange, leftRange);
    if (!newLeft || !newRight) return undefined;
    this.state = state;
    if (newLeft !== leftRange) this.narrow(left, newLeft);
    if (newRight !== rightRange) this.narrow(right, newRight);
    return this.state;
  }

  private narrow(expr: Expr, { min, max }: Range): void {
    const { base, offset } = splitOffset(expr);
    const range = { min: min - offset, max: max - offset };
    if (base.kind === "cell") this.restrict(base.cell, range);
    else if (base.kind === "length") this.restrict(base.array, range);
    else if (base.kind === "unary" && base.op === "neg") {
      this.narrow(base.operand, { min: 0 - range.max, max: 0 - range.min });
    }
  }

  private noteLimits(expr: Expr, other: Range): void {
    const { base, offset } = splitOffset(expr);
    if (base.kind !== "cell" && base.kind !== "length") return;
    const limits = obtain(this.limits, base.kind === "cell" ? base.cell : base.array, () => new Set());
    if (limits.size < MOST_LIMITS) limits.add(other.min - offset).add(other.max - offset);
  }
}

const ZERO = toExpr(0);

export function declaredRange(variable: Variable): Range {
  return isCell(variable) ? variable.range : lengthRange(variable);
}

/** The part of `range` that stands in this relation to some value of `other`. */
export function satisfying(op: Comparison, range: Range, other: Range): Range | undefined {
  switch (op) {
    case "eq":
      return intersection(range, other);
    case "lt":
    case "le":
      return intersection(range, { min: range.min, max: other.max - (op === "lt" ? 1 : 0) });
    case "gt":
    case "ge":
      return intersection(range, { min: other.min + (op === "gt" ? 1 : 0), max: range.max });
    case "ne":
      if (other.min !== other.max) return range;
      if (range.min === other.min) return satisfying("gt", range, other);
      return range.max === other.min ? satisfying("lt", range, other) : range;
  }
}

/** What the table of operators cannot see, since it has only the operands' ranges and rounds outward. */
function operatorRange(expr: ExprOf<"binary">, left: Range, right: Range, visible: Range): Range {
  const { op } = expr;
  if (isConstant(left) && isConstant(right)) {
    const result = BINARY[op].apply(left.min, right.min);
    if (typeof result === "number") return exactly(result);
  }
  if ((op === "eq" || op === "ne") && !intersection(left, right)) return exactly(op === "ne" ? 1 : 0);
  return isSquare(expr) ? { min: Math.max(0, visible.min), max: visible.max } : visible;
}

function isSquare(expr: Expr): expr is ExprOf<"binary"> & { op: "mul" } {
  return expr.kind === "binary" && expr.op === "mul" && sameExpr(expr.left, expr.right);
}

function isConstant(range: Range): boolean {
  return range.min === range.max && fitsInt(range);
}

function annotated(expr: Expr, range: Range, visible: Range): Expr {
  if (isConstant(range)) return toExpr(range.min);
  if (isWithin(visible, range)) return withoutRange(expr);
  return expr.range && sameRange(expr.range, range) ? expr : { ...expr, range };
}
