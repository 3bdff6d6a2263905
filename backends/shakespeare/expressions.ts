/** From the IR's expressions to values and conditions. Loads and truth values need lines of their own. */
import { rangeOf } from "../../ir/expr.ts";
import { obtain } from "../../ir/obtain.ts";
import { type BinaryOp, type Comparison, isComparison } from "../../ir/ops.ts";
import type { Expr, ExprOf } from "../../ir/program.ts";
import { operandsOf } from "../../ir/walk.ts";
import { isLastIndex } from "./cursors.ts";
import { type Formula, formula, leavesOf, newRole, type Test, type Value } from "./script.ts";
import type { Storage } from "./storage.ts";
import type { Condition, Writer } from "./writer.ts";

/** The most leaves and levels in one value. With its constants spelt out, it stays within `PORTABLE_NESTING`. */
const MOST_LEAVES = 12;

const OPERATORS: Partial<Record<BinaryOp, Formula["operator"]>> = {
  add: "sum",
  sub: "difference",
  mul: "product",
  div: "quotient",
  rem: "remainder",
};

export class Expressions {
  private readonly sizes = new Map<Expr, number>();

  constructor(
    private readonly w: Writer,
    private readonly storage: Storage,
  ) {}

  value(expr: Expr): Value {
    switch (expr.kind) {
      case "const":
        return expr.value;
      case "cell":
        return this.storage.get(expr.cell);
      case "length":
        return this.storage.tape(expr.array).length;
      case "load":
        if (isLastIndex(expr.array, expr.index)) return this.storage.parked(expr.array).exchangeLast();
        return this.w.copy(this.storage.element(expr.array, this.value(expr.index)));
      case "unary": {
        const operand = this.value(expr.operand);
        return this.bounded(
          expr.op === "not" ? formula("difference", 1, operand) : formula("product", -1, operand),
        );
      }
      case "binary": {
        const operator = OPERATORS[expr.op];
        return operator
          ? this.bounded({ operator, operands: this.operands(expr), at: expr.at })
          : this.truth(expr);
      }
    }
  }

  condition(expr: Expr): Condition {
    return (yes, no, chance) => this.w.branch(this.decision(expr), yes, no, chance);
  }

  private decision(expr: Expr): Condition {
    if (expr.kind === "unary" && expr.op === "not") return this.w.not(this.condition(expr.operand));
    if (expr.kind === "binary" && isComparison(expr.op)) return this.comparison(expr.op, expr);
    if (expr.kind !== "binary" || (expr.op !== "and" && expr.op !== "or")) {
      return { op: "gt", left: this.value(expr), right: 0, always: "ge" };
    }
    const sides = [this.condition(expr.left), this.skippable(expr.right)];
    return expr.op === "and" ? this.w.all(...sides) : this.w.any(...sides);
  }

  /** What it does to the cursors may or may not have happened afterwards. */
  private skippable(expr: Expr): Condition {
    return (yes, no, chance) => {
      const unparked = [...this.storage.unparked];
      this.w.branch(this.decision(expr), yes, no, chance);
      for (const array of unparked) this.storage.unparked.add(array);
      this.storage.forgetCursors();
    };
  }

  private comparison(op: Comparison, expr: ExprOf<"binary">): Test {
    const [left, right] = this.operands(expr);
    const [a, b] = [rangeOf(expr.left), rangeOf(expr.right)];
    return { op, left, right, always: a.min >= b.max ? "ge" : a.max <= b.min ? "le" : undefined };
  }

  private truth(expr: ExprOf<"binary">): Value {
    if (!isComparison(expr.op) && expr.op !== "and" && expr.op !== "or") {
      throw new Error(`a play has no \`${expr.op}\``);
    }
    const { w } = this;
    const role = newRole();
    w.if(
      this.condition(expr),
      () => w.assign(role, 1),
      () => w.assign(role, 0),
    );
    return role;
  }

  /** The larger side goes first, so that few results wait at once, however the expression nests. */
  private operands({ left, right }: ExprOf<"binary">): [Value, Value] {
    if (this.sizeOf(right) <= Math.max(MOST_LEAVES, this.sizeOf(left)))
      return [this.value(left), this.value(right)];
    const second = this.value(right);
    return [this.value(left), second];
  }

  private sizeOf(expr: Expr): number {
    return obtain(this.sizes, expr, () =>
      operandsOf(expr).reduce((sum, inner) => sum + this.sizeOf(inner), 1),
    );
  }

  private bounded(value: Formula): Value {
    return leavesOf(value).length > MOST_LEAVES ? this.w.copy(value) : value;
  }
}
