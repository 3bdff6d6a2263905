/** Works out expressions. Each result is a constant, a variable as it stands, or a temporary. */
import { binary, rangeOf, splitOffset } from "../../ir/expr.ts";
import { type BinaryOp, isBitOp } from "../../ir/ops.ts";
import type { ArrayVar, Cell, Expr, ExprOf } from "../../ir/program.ts";
import { clamp, isWithin, type Range } from "../../ir/range.ts";
import type { Arrays, Index } from "./arrays/access.ts";
import { indexEnd } from "./arrays/ends.ts";
import { condition } from "./conditions.ts";
import type { BitwiseOp } from "./digits/bits.ts";
import { shortLimit } from "./digits/products.ts";
import { isKnown, isSmall } from "./flow/contents.ts";
import { isWide, type Machine, rangeOfValue, type Stored, type Value } from "./flow/machine.ts";
import type { Positions } from "./lowering/sites.ts";
import { bitwise, difference, negate, product, sum, withDigit } from "./numbers/arithmetic.ts";
import { division, narrowRemainder, type Parts, type Wanted } from "./numbers/division.ts";
import { addInto, divideNarrow, ownNarrow, setNarrow, shiftNarrow } from "./numbers/narrow.ts";
import { isShortDivisor, type Representation } from "./numbers/representation.ts";
import { moveWide, toNarrow, toWide } from "./numbers/wide.ts";
import type { Slot } from "./tape/code.ts";

/** What a profile calls each operator, other than those that give a truth value. */
const OPERATIONS: Partial<Record<BinaryOp, string>> = {
  add: "add",
  sub: "add",
  mul: "multiply",
  div: "divide",
  rem: "divide",
  bit_and: "bits",
  bit_or: "bits",
  bit_xor: "bits",
};

interface Term {
  readonly expr: Expr;
  readonly factor: number;
}

export class Expressions {
  constructor(
    readonly m: Machine,
    readonly representation: Representation,
    readonly arrays: Arrays,
    readonly positions: Positions = new Map(),
  ) {}

  /** `hint` is the destination hint: the slot that the result should go to, if it is free. */
  value(expr: Expr, hint?: Slot): Value {
    const range = rangeOf(expr);
    if (isKnown(range)) return range.min;
    const { writer } = this.m;
    const { at } = writer;
    writer.at = expr.at ?? at;
    const value = this.compute(expr, range, hint);
    writer.at = at;
    if (typeof value === "number") return value;
    const held = { ...value, range: clamp(value.range, range) };
    this.m.assume(held);
    return held;
  }

  index(array: ArrayVar, index: Expr): Index {
    if (index.kind === "cell" && this.positions.has(index.cell)) return {};
    const end = indexEnd(array, index);
    return end ? { end } : { value: this.value(index) };
  }

  /** The expression's value is known to lie in `range`, which fits a cell. */
  narrow(expr: Expr, range: Range, hint?: Slot): Value {
    return toNarrow(this.m, this.value(expr, hint), range, hint);
  }

  divide(left: Expr, right: Expr, wanted: Parts<Wanted>): Parts<Stored> {
    const { m } = this;
    const dividend = this.value(left, wanted.quotient?.hint);
    const divisor = this.value(right);
    const isShort = typeof divisor === "number" && isShortDivisor(right);
    if (!isShort || typeof dividend === "number" || isWide(dividend))
      return division(m, dividend, divisor, wanted);
    if (dividend.range.min < 0 && wanted.quotient) return division(m, dividend, divisor, wanted);
    if (dividend.range.min < 0)
      return { remainder: narrowRemainder(m, dividend, divisor, wanted.remainder as Wanted) };
    const parts = divideNarrow(m, dividend, divisor);
    if (!wanted.quotient) m.drop(parts.quotient);
    if (!wanted.remainder) m.drop(parts.remainder);
    return { quotient: wanted.quotient && parts.quotient, remainder: wanted.remainder && parts.remainder };
  }

  /** Puts the value in the variable's slot, and ends its use. No other value may be there. */
  assign(cell: Cell, value: Value): void {
    const { m } = this;
    const slot = m.storage.slotOf(cell);
    const range = clamp(rangeOfValue(value), cell.range);
    if (typeof value === "number" && slot.kind === "cell")
      setNarrow(m, slot, toNarrow(m, value, cell.range) as number);
    else if (slot.kind === "cell") this.moveTo(slot, toNarrow(m, value, range, slot) as Stored);
    else this.moveTo(slot, toWide(m, value, slot));
    m.storage.claim(slot);
    m.assume({ slot: slot, range });
  }

  /** Moves the value to a slot of its own kind. */
  moveTo(slot: Slot, value: Stored): void {
    const { m } = this;
    if (value.slot === slot) return;
    m.clear(slot);
    if (slot.kind === "lane") moveWide(m, value, slot);
    else addInto(m, value, slot);
  }

  private compute(expr: Expr, range: Range, hint?: Slot): Value {
    const { m } = this;
    switch (expr.kind) {
      case "const":
        return expr.value;
      case "cell":
        return m.read(expr.cell, range);
      case "length":
        throw new Error("a length was left in the program");
      case "load":
        return m.writer.doing("load", () =>
          this.arrays.load(expr.array, this.index(expr.array, expr.index), hint),
        );
      case "unary":
        if (expr.op === "not") return this.truth(expr, hint);
        if (this.representation.isNarrow(expr)) return this.narrowSum(expr, range, hint);
        return negate(m, this.value(expr.operand, hint), range, hint);
      case "binary":
        return m.writer.doing(OPERATIONS[expr.op] ?? "compare", () => this.operate(expr, range, hint));
    }
  }

  private operate(expr: ExprOf<"binary">, range: Range, hint?: Slot): Value {
    const { op, left, right } = expr;
    if (op === "div") return this.divide(left, right, { quotient: { range, hint } }).quotient as Stored;
    if (op === "rem") return this.divide(left, right, { remainder: { range, hint } }).remainder as Stored;
    if (isBitOp(op))
      return bitwise(this.m, op as BitwiseOp, this.value(left), this.value(right), range, hint);
    if (op !== "add" && op !== "sub" && op !== "mul") return this.truth(expr, hint);
    if (this.representation.isNarrow(expr)) return this.narrowSum(expr, range, hint);
    if (op === "mul") return product(this.m, this.value(left), this.value(right), range, hint);
    return this.wideSum(this.regrouped(expr), range, hint);
  }

  /** `n + c - '0'` is cheaper as `n + (c - '0')`. */
  private regrouped(expr: ExprOf<"binary">): ExprOf<"binary"> {
    const { base, offset } = splitOffset(expr);
    if (offset === 0 || base.kind !== "binary" || (base.op !== "add" && base.op !== "sub")) return expr;
    const right = binary("add", base.right, base.op === "add" ? offset : -offset);
    const isNarrow = this.representation.isNarrow(base.right) && this.representation.isNarrow(right);
    return isNarrow ? { ...base, right } : expr;
  }

  private wideSum({ op, left, right }: ExprOf<"binary">, range: Range, hint?: Slot): Value {
    const { m } = this;
    if (left.kind === "binary" && left.op === "mul" && left.right.kind === "const") {
      const base = left.right.value;
      const digits = { min: 0, max: base - 1 };
      const { min, max } = rangeOf(left.left);
      if (
        base > 1 &&
        base <= shortLimit(m.radix) &&
        isWithin(rangeOf(right), digits) &&
        (op === "add" ? min >= 0 : max <= 0)
      )
        return withDigit(m, this.value(left.left, hint), base, this.narrow(right, digits), range, hint);
    }
    const a = this.value(left, hint);
    return (op === "add" ? sum : difference)(m, a, this.value(right), range, hint);
  }

  private narrowSum(expr: Expr, range: Range, hint?: Slot): Stored {
    const { m } = this;
    const terms: Term[] = [];
    let constant = this.gather(expr, 1, terms);
    const fitness = ({ expr: term, factor }: Term): number => {
      const isFree = term.kind !== "cell" || m.owns(m.read(term.cell, rangeOf(term)));
      return factor !== 1 ? 0 : !isFree ? 1 : !isSmall(rangeOf(term)) ? 4 : term.kind === "cell" ? 3 : 2;
    };
    let total: Slot | undefined;
    for (const { expr: term, factor } of terms.sort((a, b) => fitness(b) - fitness(a))) {
      const value = this.narrow(term, rangeOf(term), total ? undefined : hint);
      if (typeof value === "number") constant += value * factor;
      else if (!total && factor === 1) total = ownNarrow(m, value, hint).slot;
      else {
        total ??= m.temporary("cell", hint);
        addInto(m, value, total, factor);
      }
    }
    const slot = total ?? m.temporary("cell", hint);
    shiftNarrow(m, slot, constant, range);
    return { slot, range };
  }

  /** Lists the terms of a sum, and gives its constant. */
  private gather(expr: Expr, factor: number, terms: Term[]): number {
    const range = rangeOf(expr);
    if (isKnown(range)) return range.min * factor;
    if (expr.kind === "unary" && expr.op === "neg") return this.gather(expr.operand, -factor, terms);
    if (expr.kind === "binary" && this.representation.isNarrowSum(expr)) {
      const { op, left, right } = expr;
      if (op === "mul") return this.gather(left, factor * rangeOf(right).min, terms);
      return this.gather(left, factor, terms) + this.gather(right, op === "add" ? factor : -factor, terms);
    }
    terms.push({ expr, factor });
    return 0;
  }

  private truth(expr: Expr, hint?: Slot): Stored {
    const { m } = this;
    const found = condition(this, expr);
    const slot = m.storage.take("cell", () => 0, hint);
    m.flow.branch(
      found,
      () => setNarrow(m, slot, 1),
      () => setNarrow(m, slot, 0),
    );
    return { slot, range: { min: 0, max: 1 } };
  }
}
