/** What is known of cells' ranges at one place, and the expressions that this makes simpler. */
import { toExpr } from "../../ir/expr.ts";
import { BINARY } from "../../ir/ops.ts";
import { add, sub } from "../../ir/primitives/definitions.ts";
import type { Cell, Expr, ExprOf } from "../../ir/program.ts";
import {
  clamp,
  contains,
  exactly,
  fitsInt,
  INT,
  INT_MAX,
  INT_MIN,
  isWithin,
  type Range,
  UNBOUNDED,
  union,
} from "../../ir/range.ts";
import { cellsSetBy, mapOperands } from "../../ir/walk.ts";
import type { Linkage, Operation, Test } from "./routine.ts";

/** Keeps the work on a block bounded, however many cells are live. */
const MOST_FACTS = 48;

export class Facts {
  private readonly ranges: Map<Cell, Range>;

  constructor(ranges: Iterable<readonly [Cell, Range]> = []) {
    this.ranges = new Map(ranges);
  }

  copy(keep: (cell: Cell) => boolean = () => true): Facts {
    return new Facts([...this.ranges].filter(([cell]) => keep(cell)));
  }

  /** Joins in the facts of another predecessor, and says whether that changed anything. */
  join(other: Facts, widen: boolean): boolean {
    let changed = false;
    for (const [cell, range] of this.ranges) {
      const arriving = other.ranges.get(cell) ?? cell.range;
      if (isWithin(arriving, range)) continue;
      changed = true;
      this.learn(cell, widen ? widened(range, arriving) : union(range, arriving));
    }
    return changed;
  }

  pass(operation: Operation, linkage: Linkage): void {
    if (operation.kind === "set") {
      this.learn(operation.cell, this.rangeOf(operation.value));
      return;
    }
    for (const cell of cellsSetBy(operation)) this.ranges.delete(cell);
    if (operation.kind !== "call") return;
    for (const cell of this.ranges.keys())
      if (linkage.writes(operation.callee, cell)) this.ranges.delete(cell);
  }

  /** Whether the branch is taken, if that is known. */
  outcome({ op: test, value }: Test): boolean | undefined {
    const { min, max } = this.rangeOf(value);
    if (test === "jn") return min >= 0 ? false : max < 0 ? true : undefined;
    return min > 0 || max < 0 ? false : min === max ? true : undefined;
  }

  /** What is known once the branch has gone this way. */
  given({ op: test, value }: Test, taken: boolean): Facts {
    const facts = new Facts(this.ranges);
    const { min, max } = this.rangeOf(value);
    if (test === "jz" && taken) facts.narrow(value, exactly(0));
    else if (test === "jn" ? taken : max === 0) facts.narrow(value, { min: -Infinity, max: -1 });
    else if (test === "jn" || min === 0) facts.narrow(value, { min: test === "jn" ? 0 : 1, max: Infinity });
    return facts;
  }

  rangeOf(expr: Expr): Range {
    let range = UNBOUNDED;
    if (expr.kind === "const") return exactly(expr.value);
    if (expr.kind === "cell") range = this.ranges.get(expr.cell) ?? expr.cell.range;
    if (expr.kind === "binary")
      range = BINARY[expr.op].range(this.rangeOf(expr.left), this.rangeOf(expr.right), expr.exact);
    return expr.range ? clamp(range, expr.range) : range;
  }

  /** The expression with constants folded, and a constant that is added as its last operand. */
  simplified(expr: Expr): Expr {
    const inner = mapOperands(expr, (operand) => this.simplified(operand));
    const foldable = inner.kind !== "binary" || (inner.left.kind === "const" && inner.right.kind === "const");
    const range = foldable ? this.rangeOf(inner) : INT;
    if (range.min === range.max && fitsInt(range)) return toExpr(range.min);
    if (inner.kind !== "binary") return inner;
    const plain = fold(inner);
    // A sum that lost `exact` would be taken to stay within 32 bits.
    const folded =
      plain.kind === "binary" ? { ...plain, exact: inner.exact || plain.exact, at: inner.at } : plain;
    return inner.range ? { ...folded, range: inner.range } : folded;
  }

  private narrow(expr: Expr, { min, max }: Range): void {
    if (expr.kind === "cell") this.learn(expr.cell, clamp({ min, max }, this.rangeOf(expr)));
    if (expr.kind !== "binary" || (expr.op !== "add" && expr.op !== "sub")) return;
    const [left, right] = [this.rangeOf(expr.left), this.rangeOf(expr.right)];
    if (expr.op === "add") {
      this.narrow(expr.left, { min: min - right.max, max: max - right.min });
      this.narrow(expr.right, { min: min - left.max, max: max - left.min });
    } else {
      this.narrow(expr.left, { min: min + right.min, max: max + right.max });
      this.narrow(expr.right, { min: left.min - max, max: left.max - min });
    }
  }

  private learn(cell: Cell, range: Range): void {
    if (isWithin(cell.range, range)) {
      this.ranges.delete(cell);
      return;
    }
    this.ranges.set(cell, clamp(range, cell.range));
    if (this.ranges.size > MOST_FACTS) this.ranges.delete(this.ranges.keys().next().value as Cell);
  }
}

/** A bound that moves goes on to the next that tells signs apart, so that a loop's facts settle. */
function widened(old: Range, { min, max }: Range): Range {
  return {
    min: min >= old.min ? old.min : min >= 0 ? Math.min(min, 1) : min >= INT_MIN ? INT_MIN : -Infinity,
    max: max <= old.max ? old.max : max <= 1 ? Math.max(max, -1) : max <= INT_MAX ? INT_MAX : Infinity,
  };
}

function fold(expr: ExprOf<"binary">): Expr {
  const { op, left, right } = expr;
  if (left.kind === "const" && (op === "add" || op === "mul")) return withConstant(op, right, left.value);
  if (right.kind === "const") {
    if (op === "add" || op === "mul") return withConstant(op, left, right.value);
    if (op === "sub" && right.value > INT_MIN) return withConstant("add", left, -right.value);
    if (op === "div" && right.value === 1) return left;
  }
  if (op === "sub" && left.kind === "const" && right.kind === "binary" && right.right.kind === "const") {
    const constant = left.value - right.right.value;
    if (right.op === "add" && contains(INT, constant)) return sub(constant, right.left);
  }
  return expr;
}

function withConstant(op: "add" | "mul", operand: Expr, constant: number): Expr {
  if (constant === (op === "add" ? 0 : 1)) return operand;
  if (op === "add" && operand.kind === "binary") {
    const { left, right } = operand;
    if (operand.op === "add" && right.kind === "const" && contains(INT, right.value + constant)) {
      return withConstant(op, left, right.value + constant);
    }
    if (operand.op === "sub" && left.kind === "const" && contains(INT, left.value + constant)) {
      return sub(left.value + constant, right);
    }
  }
  return op === "add"
    ? add(operand, constant)
    : { kind: "binary", op, left: operand, right: toExpr(constant) };
}
