/** Statements that fault, or only just do not. */
import { INT } from "../../../../ir/range.ts";
import { block, type Code, cast, code, featuring, infix, nameOf, type Operator } from "./code.ts";
import { knownInt } from "./input.ts";
import { fixed, someInt } from "./literals.ts";
import { elementOf, someArray } from "./places.ts";
import type { Scope } from "./scope.ts";

export interface Hazard {
  /** Reads for the start of `main`. */
  readonly opening: readonly Code[];
  readonly statement: Code;
}

/** Its numbers come from the input, or now and then are written out, for the optimiser to see. */
export function someHazard(scope: Scope): Hazard | undefined {
  const { dice, writer } = scope;
  const opening: Code[] = [];
  const number = (wanted: number): Code => {
    const value = Math.min(INT.max, Math.max(INT.min, wanted)) + 0;
    const name = writer.fresh("h");
    const initial = dice.chance(0.8) ? knownInt(value).code : fixed("int", value);
    opening.push({ ...code`let ${name} = ${initial};`, declares: name });
    return nameOf(name);
  };
  // How far past the limit to go.
  const over = dice.pick([0, 1, 1, 1, 2]);
  const sign = dice.pick([1, -1]);
  const past = sign > 0 ? INT.max + over : INT.min - over;
  const part = sign * dice.pick([2, 10, 46341, someInt(dice, { min: 2, max: INT.max })]);
  const evaluate = (left: number, operator: Operator, right: number): Code => {
    const [a, b] = [number(left), number(right)];
    return dice.weighted([
      [4, code`println(${infix(a, operator, b)});`],
      [2, featuring(code`${a} ${operator}= ${b};`, operator, "compound assignment")],
      [1, code`let ${writer.fresh("unused")} = ${infix(a, operator, b)};`],
    ]);
  };
  const onArray = (write: (array: Code, least: number) => Code) => (): Code | undefined => {
    const array = someArray(scope, true);
    return array && write(array.code, array.shape.least);
  };
  const outside = (least: number): Code =>
    number(dice.pick([-1, least, least, least + 1, 256, dice.corner()]));
  const badNumber = (text: string): Code => ({
    ...code`println(read_int());`,
    input: text,
    features: ["read_int"],
  });
  const statement = writer.choose([
    [1, () => evaluate(past - part, "+", part)],
    [1, () => evaluate(past - part, "-", -part)],
    [1, () => evaluate(Math.trunc(past / Math.abs(part)) + sign * over, "*", Math.abs(part))],
    [0.5, () => evaluate(INT.min, dice.pick(["/", "%"]), -over)],
    [0.5, () => featuring(code`println(-${number(INT.min + 1 - over)});`, "negation")],
    [2, () => evaluate(someInt(dice), dice.pick(["/", "%"]), over > 0 ? 0 : sign)],
    [6, () => evaluate(someInt(dice), dice.pick(["<<", ">>"]), dice.pick([31 + over, -over, 256])), "<<"],
    [2, onArray((array, least) => code`let ${writer.fresh("e")} = ${elementOf(array, outside(least))};`)],
    [
      2,
      onArray(
        (array, least) => code`${elementOf(array, outside(least))} = ${elementOf(array, fixed("int", 0))};`,
      ),
    ],
    [1, () => featuring(code`println([0; ${number(-over)} % 5].len());`, "array", "repeat literal", "%")],
    [
      4,
      onArray((array) =>
        featuring(code`for _ in 0..5 {\n${block([code`${array}.pop();`])}}`, "pop", "for range"),
      ),
    ],
    [2, () => code`println(${cast(cast(number(sign > 0 ? 255 + over : -over), "char"), "int")});`],
    [0.5, () => badNumber(`${dice.chance(0.7) ? past : past * 100} `)],
    [2, () => badNumber(dice.pick(["x ", "- ", "+\n", "--1 ", "/", ":"]))],
  ]);
  // A read of its own must come before any that takes from the tail.
  if (statement?.input) return { opening: [statement], statement: code`println();` };
  return statement && { opening, statement };
}
