/** A variable beside small constants: the shapes for which a back end has special cases. */
import type { BinaryOp } from "../../../../ir/ops.ts";
import { INT, isWithin, spanning } from "../../../../ir/range.ts";
import { applied, MODULI, type Numeric, safeRight, someOperator } from "./arithmetic.ts";
import { block, type Code, code, featuring, infix, nameOf } from "./code.ts";
import { ORDERINGS } from "./expressions.ts";
import { fixed, scalar, someInt, typed } from "./literals.ts";
import { heldIn, somePlace } from "./places.ts";
import type { Scope } from "./scope.ts";
import { boolShape, intShape, type Scalar } from "./shapes.ts";

const OPERANDS = [2, 2, 2, 2, 1, -1, -2, 3, 4, 5, 8, 10, 10, -10, 100, 255, 256];
const REACH = 2;

/** Prints a few of them, a line each. */
export function idioms(scope: Scope): Code | undefined {
  const place = somePlace<Scalar>(scope, ({ kind }) => kind === "int" || kind === "char");
  return place && code`{\n${block(printed(scope, heldIn(place) as Numeric))}}`;
}

/**
 * Takes a value across a constant, and compares the two at each step. The value starts from a variable that
 * the generator knows, and the compiler need not. Its remainders are stored, up to the end of their range.
 */
export function sweep(scope: Scope): Code | undefined {
  const { dice, writer } = scope;
  const isKnown = ({ min, max }: Scalar["range"]): boolean => min === max;
  const place = somePlace<Scalar>(scope, (shape) => shape.kind === "int" && isKnown(shape.range));
  if (!place) return undefined;
  const modulus = writer.allows("array", "push", "%", "for each") && dice.chance(0.6) && dice.pick(MODULI);
  const centre = modulus ? (modulus - 1) * dice.pick([1, -1]) : someBound(scope);
  const [range, offset] = [spanning(centre - REACH, centre + REACH), centre - place.shape.range.min];
  if (!isWithin(range, INT) || Math.abs(offset) > INT.max) return undefined;
  const [counter, name, array, item] = ["i", "v", "v", "x"].map((prefix) => writer.fresh(prefix));
  const swept = typed(nameOf(name), intShape(range));
  const start = infix(infix(place.code, "+", fixed("int", offset)), "+", nameOf(counter));
  const remainder = modulus && infix(swept.code, "%", fixed("int", modulus));
  const body = [
    { ...code`let ${name} = ${start};`, declares: name },
    ...printed(scope, swept, centre),
    ...(remainder ? [featuring(code`${nameOf(array)}.push(${remainder});`, "push")] : []),
  ];
  const loop = featuring(
    code`for ${counter} in ${-REACH}..=${REACH} {\n${block(body, [counter])}}`,
    "for range",
  );
  if (!modulus) return loop;
  const declaration = { ...featuring(code`let ${array}: [int] = [];`, "array"), declares: array };
  const shown = code`for ${item} in ${nameOf(array)} { println(${item}); }`;
  return code`{\n${block([declaration, loop, featuring(shown, "for each")])}}`;
}

function someBound({ dice }: Scope): number {
  return dice.chance(0.6) ? dice.int(-12, 12) : someInt(dice);
}

function printed(scope: Scope, variable: Numeric, bound?: number): Code[] {
  const lines = scope.dice.list(scope.dice.int(2, 4), () => idiom(scope, variable, bound) ?? []).flat();
  return lines.map((line) => code`println(${line});`);
}

function idiom(scope: Scope, variable: Numeric, bound = someBound(scope)): Code | undefined {
  const { dice, writer } = scope;
  const constant = (): Numeric => scalar("int", dice.pick(OPERANDS));
  const combined = (left: Numeric, op: BinaryOp, right: Numeric): Numeric => {
    const safe = safeRight(scope, left.shape.range, op, right);
    return safe ? applied(left, op, safe) : left;
  };
  const dividing = (): BinaryOp => dice.pick(["div", "rem", "rem"]);
  const compared = (left: Numeric, to: number, operator = dice.pick(ORDERINGS)): Code => {
    const sides = [left.code, scalar("int", to).code];
    if (dice.chance(0.2)) sides.reverse();
    return typed(infix(sides[0], operator, sides[1]), boolShape()).code;
  };
  const divisible = (): Code =>
    compared(
      combined(variable, "rem", constant()),
      dice.pick([0, 1, 1, -1]),
      dice.pick(["==", "!="] as const),
    );
  return writer.choose<Code>([
    [5, () => compared(variable, bound)],
    [3, divisible],
    [2, () => compared(combined(variable, someOperator(scope), constant()), dice.int(-2, 3))],
    [2, () => combined(variable, dividing(), constant()).code],
    [2, () => combined(variable, someOperator(scope), constant()).code],
    [1, () => combined(scalar("int", someInt(dice)), someOperator(scope), variable).code],
    [1.5, () => combined(scalar("int", dice.pick([1, 7, 100, 1000, -7])), dividing(), variable).code],
  ]);
}
