/**
 * Leaves no shift, and `&`, `|` and `^` only on natural numbers. A negative number is worked on as its complement,
 * -1 - x, which is natural. Shifts and masks become arithmetic by powers of two.
 */
import type { Builder } from "../../../ir/builder.ts";
import { binary, exact, type Operand, rangeOf, toExpr, unary } from "../../../ir/expr.ts";
import { isBitOp, SHIFTS } from "../../../ir/ops.ts";
import { inPlaceOf, lowerExprs, rewriteProgram, withRange } from "../../../ir/passes/rewrite.ts";
import {
  add,
  type Definition,
  Definitions,
  div,
  ge,
  gt,
  le,
  lt,
  mul,
  named,
  rem,
  sub,
} from "../../../ir/primitives/definitions.ts";
import type { Cell, Expr, ExprOf, Program } from "../../../ir/program.ts";
import { BOOL, fitsInt, INT, INT_MAX, INT_MIN, isWithin, NATURAL, type Range } from "../../../ir/range.ts";
import { isPowerOfTwo } from "./costs.ts";

/** Up to this power of two, decimal digits divide and multiply quickly enough. */
const DECIMAL_POWER = 16;

/** Gives the radix that suits the program: 16 if it does more with bits than to shift or mask a few. */
export function lowerBits(program: Program): number {
  const lowering = new BitLowering();
  rewriteProgram(program, (statement) =>
    inPlaceOf(statement, (b) =>
      b.add(
        lowerExprs(b, statement, (_, expr) =>
          expr.kind === "binary" && isBitOp(expr.op) ? lowering.lower(b, expr) : expr,
        ),
      ),
    ),
  );
  return lowering.radix;
}

class BitLowering {
  radix = 10;
  private readonly definitions = new Definitions();

  lower(b: Builder, expr: ExprOf<"binary">): Operand {
    const { op, left, right } = expr;
    if (op === "shl" || op === "shr") return this.shift(b, expr);
    if (isWithin(rangeOf(left), BOOL) && isWithin(rangeOf(right), BOOL))
      return binary(
        op === "bit_and" ? "and" : op === "bit_or" ? "or" : "ne",
        named(b, left),
        named(b, right),
      );
    if (op === "bit_xor" && right.kind === "const" && right.value === -1) return complement(left);
    if (op === "bit_and" && right.kind === "const" && isPowerOfTwo(right.value + 1) && right.value < INT_MAX)
      return this.mask(b, left, right.value + 1);
    this.radix = 16;
    if (rangeOf(left).min >= 0 && rangeOf(right).min >= 0) return expr;
    if (op === "bit_or")
      return complement(this.definitions.value(b, AND, complement(left), complement(right)));
    return this.definitions.value(b, op === "bit_and" ? AND : XOR, left, right);
  }

  private mask(b: Builder, value: Expr, modulus: number): Operand {
    if (modulus > DECIMAL_POWER) this.radix = 16;
    if (rangeOf(value).min >= 0) return rem(value, modulus);
    const low = b.let("low bits", rem(value, modulus), { min: 1 - modulus, max: modulus - 1 });
    b.if(lt(low, 0), () =>
      b.set(low, sub(modulus, unary("neg", within(low, { min: 1 - modulus, max: -1 })))),
    );
    return low;
  }

  private shift(b: Builder, { op, left, right }: ExprOf<"binary">): Operand {
    const power =
      right.kind === "const" && right.value >= 0 && right.value < 31 ? 2 ** right.value : undefined;
    if (!power || power > DECIMAL_POWER) this.radix = 16;
    const { min, max } = rangeOf(left);
    if (op === "shr") {
      if (power && min >= 0) return div(left, power);
      if (!power || power > DECIMAL_POWER) return this.definitions.value(b, SHIFT_RIGHT, left, right);
      const value = b.let("bits", left);
      shiftRight(b, value, () => b.set(value, div(within(value, NATURAL), power)));
      return value;
    }
    const factor = 2 ** Math.min(rangeOf(right).max, SHIFTS.max);
    const fits = fitsInt({ min: min * factor, max: max * factor });
    if (power && fits) return mul(left, power);
    this.radix = 16;
    return this.definitions.value(b, fits ? DOUBLE : SHIFT_LEFT, left, right);
  }
}

function within(value: Operand, range: Range): Expr {
  return withRange(toExpr(value), range);
}

const NEGATIVE: Range = { min: INT_MIN, max: -1 };

/** Neither form leaves 32 bits, and where the sign is known each takes one step of the magnitude. */
function complement(value: Operand): Expr {
  const expr = toExpr(value);
  return rangeOf(expr).min >= 0
    ? sub(unary("neg", expr), 1)
    : within(exact(unary("neg", exact(add(expr, 1)))), INT);
}

/** Makes the cell natural, by its complement if need be, and gives whether it was negative. */
function makeNatural(b: Builder, value: Cell): Cell {
  const negative = b.let("negative", 0, BOOL);
  b.if(lt(value, 0), () => {
    b.set(negative, 1);
    b.set(value, complement(within(value, NEGATIVE)));
  });
  return negative;
}

function complementIf(b: Builder, condition: Operand, value: Cell): void {
  b.if(condition, () => b.set(value, complement(within(value, NATURAL))));
}

function shiftRight(b: Builder, value: Cell, divide: () => void): void {
  const negative = makeNatural(b, value);
  divide();
  complementIf(b, negative, value);
}

/** Runs `step` with the factors 16 and then 2, until they make up two to the power `count`. */
function byFactors(b: Builder, count: Cell, step: (factor: number) => void): void {
  for (const bits of [4, 1]) {
    b.while(ge(count, bits), () => {
      b.set(count, sub(within(count, { min: bits, max: SHIFTS.max }), bits));
      step(2 ** bits);
    });
  }
}

const SHIFT_RIGHT: Definition = {
  name: "shift_right",
  params: { value: INT, count: SHIFTS },
  result: INT,
  build(b, [value, count]) {
    shiftRight(b, value, () =>
      byFactors(b, count, (factor) => b.set(value, div(within(value, NATURAL), factor))),
    );
    b.return(value);
  },
};

/** For a shift that loses no bit. */
const DOUBLE: Definition = {
  name: "double",
  params: { value: INT, count: SHIFTS },
  result: INT,
  build(b, [value, count]) {
    byFactors(b, count, (factor) => b.set(value, mul(value, factor)));
    b.return(value);
  },
};

/** The value needs only to be right modulo 2^32 until the end, so it keeps its sign. */
const SHIFT_LEFT: Definition = {
  name: "shift_left",
  params: { value: { min: -(2 ** 35), max: 2 ** 35 }, count: SHIFTS },
  result: INT,
  build(b, [value, count]) {
    const near = (expr: Expr): Expr => withRange(exact(expr), value.range);
    byFactors(b, count, (factor) =>
      b.set(value, near(mul(factor === 2 ? value : exact(rem(value, 2 ** 28)), factor))),
    );
    // Moving by 2^31 twice is moving by 2^32. The magnitude shrinks, or changes its sign once.
    const wrap = (beyond: Expr, op: typeof add, side: Range): void =>
      b.while(beyond, () =>
        b.set(value, near(op(within(exact(op(within(value, side), INT_MIN)), side), INT_MIN))),
      );
    wrap(le(value, INT_MIN), sub, { ...value.range, max: 0 });
    wrap(gt(value, INT_MAX), add, { ...value.range, min: 0 });
    b.return(within(value, INT));
  },
};

function natural(op: "bit_and" | "bit_or" | "bit_xor", left: Operand, right: Operand): Expr {
  return binary(op, within(left, NATURAL), within(right, NATURAL));
}

const XOR: Definition = {
  name: "bit_xor",
  params: { left: INT, right: INT },
  result: INT,
  build(b, [left, right]) {
    const signs = [makeNatural(b, left), makeNatural(b, right)];
    b.set(left, natural("bit_xor", left, right));
    complementIf(b, binary("ne", signs[0], signs[1]), left);
    b.return(left);
  },
};

/** With x and y natural, `x & ~y` is `(x | y) ^ y`, or `x - (x & y)`; and `~x & ~y` is `~(x | y)`. */
const AND: Definition = {
  name: "bit_and",
  params: { left: INT, right: INT },
  result: INT,
  build(b, [left, right]) {
    const [leftSign, rightSign] = [makeNatural(b, left), makeNatural(b, right)];
    b.if(binary("and", leftSign, rightSign), () => b.return(complement(natural("bit_or", left, right))));
    const whole = b.let("whole", 0, NATURAL);
    b.if(leftSign, () => b.set(whole, within(right, NATURAL)));
    b.if(rightSign, () => b.set(whole, within(left, NATURAL)));
    b.set(left, natural("bit_and", left, right));
    b.if(binary("or", leftSign, rightSign), () =>
      b.set(left, within(sub(whole, within(left, NATURAL)), NATURAL)),
    );
    b.return(left);
  },
};
