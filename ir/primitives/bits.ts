/** Two's complement by arithmetic. Only numbers that are not negative are divided. */
import type { Builder } from "../builder.ts";
import { likely, type Operand, rangeOf, toExpr } from "../expr.ts";
import { type BitOp, SHIFTS } from "../ops.ts";
import type { Cell, Expr } from "../program.ts";
import { INT, INT_MAX, INT_MIN, isWithin, NATURAL, type Range } from "../range.ts";
import {
  add,
  all,
  any,
  type Definition,
  type Definitions,
  div,
  eq,
  ge,
  gt,
  lt,
  mul,
  named,
  ne,
  rem,
  sub,
} from "./definitions.ts";

const TOP_BIT = 2 ** 30;
const POWER: Range = { min: 1, max: TOP_BIT };

export class BitOperations {
  /** For the result of a shift to the left: how many of its low bits are 0. */
  private readonly shifted = new Map<Cell, number>();

  /** With `byWords`, to multiply or divide takes the machine one step, so several bits move at once. */
  constructor(
    private readonly definitions: Definitions,
    private readonly byWords: boolean,
  ) {}

  apply(b: Builder, op: BitOp, left: Expr, right: Expr): Operand {
    if (op === "shl") return this.shiftLeft(b, left, right);
    if (op === "shr") return this.shiftRight(b, left, right);
    if (this.liesBelow(left, right) || this.liesBelow(right, left))
      return op === "bit_and" ? 0 : add(left, right);
    const [x, y] = [named(b, left), named(b, right)];
    const both =
      this.lowBits(b, x, y) ?? this.lowBits(b, y, x) ?? this.definitions.value(b, bitAnd(this.byWords), x, y);
    if (op === "bit_and") return both;
    const common = named(b, toExpr(both));
    // The terms have no bit in common, so their sum cannot overflow.
    return add(op === "bit_or" ? x : sub(x, common), sub(y, common));
  }

  /** Whether all the bits of `low` are below those of `high`, as in a rotation. */
  private liesBelow(low: Expr, high: Expr): boolean {
    return isWithin(rangeOf(low), { min: 0, max: 2 ** this.trailingZeros(high) - 1 });
  }

  private trailingZeros(expr: Expr): number {
    if (expr.kind === "const") return expr.value === 0 ? 31 : 31 - Math.clz32(expr.value & -expr.value);
    if (expr.kind === "cell") return this.shifted.get(expr.cell) ?? 0;
    if (expr.kind !== "binary" || (expr.op !== "add" && expr.op !== "mul")) return 0;
    const [left, right] = [this.trailingZeros(expr.left), this.trailingZeros(expr.right)];
    return expr.op === "add" ? Math.min(left, right) : Math.min(31, left + right);
  }

  /** A mask of adjacent ones is a remainder. */
  private lowBits(b: Builder, value: Expr, mask: Expr): Operand | undefined {
    if (mask.kind !== "const" || mask.value <= 0) return undefined;
    const lowest = mask.value & -mask.value;
    const above = mask.value + lowest;
    if ((above & mask.value) !== 0) return undefined;
    let bits: Operand = value;
    if (rangeOf(value).min < 0)
      bits = this.byWords ? this.definitions.value(b, CLEAR_SIGN, value) : withoutSignBit(b, value);
    if (lowest > 1) return mul(rem(div(bits, lowest), above / lowest), lowest);
    return above > INT_MAX ? bits : rem(bits, above);
  }

  private shiftLeft(b: Builder, value: Expr, count: Expr): Operand {
    const { min, max } = rangeOf(value);
    const factor = 2 ** Math.min(rangeOf(count).max, SHIFTS.max);
    const fits = min * factor >= INT_MIN && max * factor <= INT_MAX;
    const isKnown = count.kind === "const" && count.value >= 0 && count.value <= SHIFTS.max;
    if (fits && isKnown && factor <= TOP_BIT) return mul(value, factor);
    const result =
      this.byWords && isKnown
        ? this.definitions.value(b, SHIFT_OUT, value, -INT_MIN / factor)
        : this.definitions.value(b, doubling(fits), value, count);
    if (isKnown) this.shifted.set(result, count.value);
    return result;
  }

  private shiftRight(b: Builder, operand: Expr, count: Expr): Operand {
    const shifted = (bits: Operand): Operand => {
      if (count.kind !== "const") return this.definitions.value(b, HALVE, bits, count);
      return count.value >>> 0 < 31 ? div(bits, 2 ** count.value) : 0;
    };
    if (rangeOf(operand).min >= 0) return shifted(operand);
    if (this.byWords && count.kind === "const" && count.value >>> 0 < 31) {
      return this.definitions.value(b, DIVIDE_DOWN, operand, 2 ** count.value);
    }
    // A negative number shifts as its complement does.
    const value = named(b, operand);
    const bits = b.let("bits", value);
    b.if(lt(value, 0), () => b.set(bits, sub(-1, bits)));
    b.set(bits, shifted(b.let("bits", bits, NATURAL)));
    b.if(lt(value, 0), () => b.set(bits, sub(-1, bits)));
    return bits;
  }
}

function withoutSignBit(b: Builder, value: Operand): Cell {
  const bits = b.let("bits", value);
  b.if(lt(bits, 0), () => b.set(bits, sub(bits, INT_MIN)));
  return b.let("bits", bits, NATURAL);
}

const CLEAR_SIGN: Definition = {
  name: "clear_sign",
  params: { value: INT },
  result: NATURAL,
  build: (b, [value]) => b.return(withoutSignBit(b, value)),
};

/** The `&` of two numbers below 4 depends only on their product p, and is this % (p + 1) % 4. */
const AND_BY_PRODUCT = 177;

function bitAnd(byWords: boolean): Definition {
  const base = byWords ? 4 : 2;
  return {
    name: "bit_and",
    params: { left: INT, right: INT },
    result: INT,
    build(b, [left, right]) {
      const result = b.let("result", 0);
      b.if(all(lt(left, 0), lt(right, 0)), () => b.set(result, INT_MIN));
      const [x, y] = [withoutSignBit(b, left), withoutSignBit(b, right)];
      const place = b.let("place", 1, NATURAL);
      b.loop((digits) => {
        const [first, second] = [rem(x, base), rem(y, base)];
        if (byWords)
          b.set(result, add(result, mul(rem(rem(AND_BY_PRODUCT, add(mul(first, second), 1)), 4), place)));
        else b.if(all(ne(first, 0), ne(second, 0)), () => b.set(result, add(result, place)));
        b.set(x, div(x, base));
        b.set(y, div(y, base));
        b.exitIf(likely(any(eq(x, 0), eq(y, 0)), 0.1), digits);
        b.set(place, byWords ? mul(place, base) : add(place, place));
      });
      b.return(result);
    },
  };
}

/** A shift to the left that makes the bit worth `top` the sign bit, and drops those above it. */
const SHIFT_OUT: Definition = {
  name: "shift_out",
  params: { value: INT, top: POWER },
  result: INT,
  build(b, [value, top]) {
    const bits = withoutSignBit(b, value);
    b.return(add(mul(mul(rem(bits, top), div(TOP_BIT, top)), 2), mul(rem(div(bits, top), 2), INT_MIN)));
  },
};

const DIVIDE_DOWN: Definition = {
  name: "shift_right",
  params: { value: INT, power: POWER },
  result: INT,
  build(b, [value, power]) {
    b.if(lt(value, 0), () => b.return(sub(-1, div(b.let("complement", sub(-1, value), NATURAL), power))));
    b.return(div(b.let("bits", value, NATURAL), power));
  },
};

function doubling(fits: boolean): Definition {
  return {
    name: fits ? "double" : "shift_left",
    params: { value: INT, count: SHIFTS },
    result: INT,
    build(b, [value, count]) {
      repeat(b, count, () => {
        if (!fits) {
          // Moving by 2^31 changes only the bit that is about to drop.
          b.if(ge(value, TOP_BIT), () => b.set(value, add(value, INT_MIN)));
          b.if(lt(value, -TOP_BIT), () => b.set(value, sub(value, INT_MIN)));
        }
        b.set(value, add(value, value));
      });
      b.return(value);
    },
  };
}

const HALVE: Definition = {
  name: "halve",
  params: { value: NATURAL, count: SHIFTS },
  result: NATURAL,
  build(b, [value, count]) {
    repeat(b, count, () => b.set(value, div(value, 2)));
    b.return(value);
  },
};

function repeat(b: Builder, count: Cell, build: () => void): void {
  b.while(gt(count, 0), () => {
    b.set(count, sub(count, 1));
    build();
  });
}
