/** Operators on integers, with a guard only where a fault is expected without one. */
import { BINARY, type BinaryOp } from "../../../../ir/ops.ts";
import { BYTE, INT, isWithin, type Range, spanning } from "../../../../ir/range.ts";
import { cast, code, featuring, infix, LEVEL, type Operator, operand } from "./code.ts";
import { fixed, scalar, typed } from "./literals.ts";
import type { Scope } from "./scope.ts";
import { ASCII, charShape, intShape, outcome, type Scalar, type Value } from "./shapes.ts";

/** An `int` or a `char`. */
export type Numeric = Value<Scalar>;

// biome-ignore format: a table
const WEIGHTS: readonly (readonly [number, BinaryOp])[] = [
  [6, "add"], [6, "sub"], [3, "mul"], [2.5, "div"], [2.5, "rem"],
  [2, "bit_and"], [2, "bit_or"], [2, "bit_xor"], [2, "shl"], [2, "shr"],
];

/** The remainders of some, with their sign or without it, just fill a digit or a byte, or just overflow it. */
export const MODULI = [2, 3, 10, 11, 16, 100, 101, 128, 129, 129, 255, 256, 257, 1000, 32769, 40000];

export function symbolOf(op: BinaryOp): Operator {
  return BINARY[op].symbol as Operator;
}

export function someOperator(scope: Scope): BinaryOp {
  const allowed = WEIGHTS.filter(([, op]) => scope.writer.allows(symbolOf(op)));
  return allowed.length > 0 ? scope.dice.weighted(allowed) : "add";
}

export function applied(left: Numeric, op: BinaryOp, right: Numeric): Numeric {
  const ranges = [left.shape.range, right.shape.range] as const;
  const range = outcome(op, ...ranges) ?? BINARY[op].range(...ranges);
  return typed(infix(left.code, symbolOf(op), right.code), intShape(range));
}

function withConstant(left: Numeric, op: BinaryOp, value: number): Numeric {
  return applied(left, op, scalar("int", value));
}

/** `right`, or something in its place, so that `left OP right` is not expected to fault. */
export function safeRight(scope: Scope, left: Range, op: BinaryOp, right: Numeric): Numeric | undefined {
  const { dice, writer } = scope;
  if (outcome(op, left, right.shape.range) || writer.reckless()) return right;
  const shifts = op === "shl" || op === "shr";
  const constant = (): number => (shifts ? dice.int(0, 31) : dice.pick([1, -1, 2, 3, 7, 10, -10, 100, 256]));
  const safe = (value: Numeric): Numeric | undefined => outcome(op, left, value.shape.range) && value;
  return writer.choose([
    [shifts ? 6 : 1, () => safe(withConstant(right, "bit_and", dice.pick([7, 31]))), "&"],
    [2, () => safe(narrowed(scope, right)), "%"],
    [2, () => safe(withConstant(withConstant(right, "rem", 7), dice.pick(["add", "sub"]), 8)), "%"],
    [2, () => safe(scalar("int", constant()))],
  ]);
}

export function operation(scope: Scope, left: Numeric, right: Numeric): Numeric | undefined {
  const op = someOperator(scope);
  const attempt = (first: Numeric): Numeric | undefined => {
    const second = safeRight(scope, first.shape.range, op, right);
    return second && applied(first, op, second);
  };
  return attempt(left) ?? attempt(narrowed(scope, left));
}

/** The value, brought into a range that the compiler can see too. */
export function narrowed(scope: Scope, value: Numeric): Numeric {
  return withConstant(value, "rem", scope.dice.pick(MODULI));
}

export function negated(scope: Scope, value: Numeric): Numeric | undefined {
  const { min, max } = value.shape.range;
  if (min === INT.min && !scope.writer.reckless()) return undefined;
  const node = { ...featuring(code`-${operand(value.code)}`, "negation"), level: LEVEL.prefix };
  return typed(node, intShape(spanning(Math.min(-min, INT.max), Math.min(-max, INT.max))));
}

/** Where all text must stay ASCII, the guard is part of the cast, and shrinking cannot take it out. */
export function toChar(scope: Scope, value: Numeric): Numeric {
  const { dice, writer } = scope;
  const bytes = writer.allows("high bytes");
  if (bytes && (isWithin(value.shape.range, BYTE) || writer.reckless())) {
    const range = isWithin(value.shape.range, BYTE) ? value.shape.range : BYTE;
    return typed(featuring(cast(value.code, "char"), "high bytes"), charShape(range));
  }
  const half = bytes ? 128 : 64;
  const guarded =
    writer.allows("&") && dice.chance(0.5)
      ? infix(value.code, "&", fixed("int", 2 * half - 1))
      : infix(infix(value.code, "%", fixed("int", half)), "+", fixed("int", half));
  const node = cast(guarded, "char");
  return typed(bytes ? featuring(node, "high bytes") : node, charShape(bytes ? BYTE : ASCII));
}
