/** Loops. Each ends after a few rounds, whatever its body does and whatever shrinking does to it. */
import { INT, spanning, union } from "../../../../ir/range.ts";
import { type Code, code, featuring, infix, LEVEL, LOOP, nameOf, operand } from "./code.ts";
import { intValue, rounds, value } from "./expressions.ts";
import { looseRead } from "./input.ts";
import { fixed, someChar, someInt, someType } from "./literals.ts";
import { lengthOf, someArray, somePlace } from "./places.ts";
import { inner, type Scope, type Variable, visible } from "./scope.ts";
import {
  type ArrayShape,
  boolShape,
  charShape,
  intShape,
  type Scalar,
  SHORT,
  type Shape,
  type Value,
} from "./shapes.ts";
import { body } from "./statements.ts";

const ROUNDS = 4;

export function someLoop(scope: Scope): Code | undefined {
  // Room for what the body will store.
  for (const { shape, assignable } of visible(scope)) {
    if (assignable && shape.kind === "int" && scope.dice.chance(0.3)) {
      shape.range = union(shape.range, spanning(-300, 300));
    }
  }
  // An array's length sets the rounds of these, and an inner one could make it grow without measure.
  const walks = scope.repeats <= ROUNDS ? 1 : 0;
  return scope.writer.choose([
    [4, () => counted(scope), "for range"],
    [1.5, () => fromValue(scope), "for range"],
    [1, () => betweenValues(scope), "for range", "if", "break"],
    [4 * walks, () => overItems(scope), "for each"],
    [3 * walks, () => overPositions(scope), "for range", "len"],
    [3, () => whileLoop(scope), "while"],
    [1, () => dividing(scope), "while", "/"],
    [0.4, () => untilEnd(scope), "while", "eof", "read_char"],
  ]);
}

function loopBody(scope: Scope, variables: readonly Variable[], walked: readonly string[] = []): Code {
  const within = inner(scope, {
    locals: [...scope.locals, ...variables],
    repeats: scope.repeats * ROUNDS,
    inLoop: true,
    walked: [...scope.walked, ...walked],
  });
  return body(within, [LOOP, ...variables.map((variable) => variable.name)]);
}

function counter(scope: Scope, shape: Shape, indexes?: Shape): Variable {
  return { name: scope.writer.fresh("i"), shape, assignable: false, indexes };
}

function forRange(variable: Variable, from: Code, dots: string, to: Code, inside: Code): Code {
  const [start, end] = [from, to].map((bound) => operand(bound, LEVEL["+"]));
  return featuring(code`for ${variable.name} in ${start}${dots}${end} {\n${inside}}`, "for range");
}

/** From a constant, which may be just short of a threshold or of the end of the type. */
export function counted(scope: Scope): Code {
  const { dice, writer } = scope;
  const dots = dice.pick(["..", "..="]);
  if (dice.chance(0.6)) {
    const variable = counter(scope, intShape(spanning(0, ROUNDS)));
    const end = rounds(scope, dots === ".." ? ROUNDS + 1 : ROUNDS);
    return forRange(variable, fixed("int", dice.pick([0, 0, 1])), dots, end, loopBody(scope, [variable]));
  }
  const kind = dice.chance(0.3) ? "char" : "int";
  const end = kind === "char" ? someChar(dice, writer.chars) : someInt(dice);
  const start = Math.max(kind === "char" ? 0 : INT.min, end - dice.int(scope.planted ? 2 : 0, ROUNDS - 1));
  const variable = counter(scope, { kind, range: spanning(start, end) });
  return forRange(variable, fixed(kind, start), dots, fixed(kind, end), loopBody(scope, [variable]));
}

/** Up to a variable, which the body is free to change. */
export function fromValue(scope: Scope): Code | undefined {
  const { dice } = scope;
  const end = somePlace<Scalar>(
    scope,
    (shape, root) => shape === root.shape && shape.kind === "int" && shape.range.min > INT.min + ROUNDS,
  );
  if (!end) return undefined;
  const span = dice.int(1, ROUNDS - 1);
  const variable = counter(scope, intShape(spanning(end.shape.range.min - span, end.shape.range.max)));
  const start = infix(end.code, "-", fixed("int", span));
  return forRange(variable, start, dice.pick(["..", "..="]), end.code, loopBody(scope, [variable]));
}

function betweenValues(scope: Scope): Code {
  const [from, to] = [intValue(scope, 1), intValue(scope, 1)];
  const { min, max } = from.shape.range;
  const variable = counter(scope, intShape(spanning(min, Math.min(INT.max, max + ROUNDS))));
  const done = scope.writer.fresh("n");
  const inside = code`if ${done} == ${ROUNDS - 1} { break; }\n${done} += 1;\n${loopBody(scope, [variable])}`;
  const loop = forRange(variable, from.code, scope.dice.pick(["..", "..="]), to.code, inside);
  return featuring(code`let ${done} = 0;\n${loop}`, "break");
}

function overItems(scope: Scope): Code | undefined {
  const { dice, writer } = scope;
  const place = dice.chance(0.75) ? someArray(scope) : undefined;
  const temporary = (): Value | undefined => {
    const type = someType(writer);
    if (type.kind === "array") return value(scope, type, 1);
    return writer.allows("string") ? looseRead(scope, "string") : undefined;
  };
  const array = (place ?? temporary()) as Value<ArrayShape> | undefined;
  return array && forEach(scope, array, place?.root);
}

export function forEach(scope: Scope, array: Value<ArrayShape>, root?: Variable): Code {
  const { writer } = scope;
  const item = { name: writer.fresh("x"), shape: structuredClone(array.shape.item), assignable: true };
  const inside = loopBody(scope, [item], root && !writer.reckless() ? [root.name] : []);
  return featuring(code`for ${item.name} in ${operand(array.code, LEVEL["||"])} {\n${inside}}`, "for each");
}

export function overPositions(scope: Scope, array = someArray(scope)): Code | undefined {
  if (!array) return undefined;
  const variable = counter(scope, intShape(SHORT), array.shared ? undefined : array.shape);
  const inside = loopBody(scope, [variable], [array.root.name]);
  return forRange(variable, fixed("int", scope.dice.pick([0, 0, 1])), "..", lengthOf(array.code), inside);
}

/** The counter moves first, where a `continue` cannot skip it. `also` makes a second condition. */
export function whileLoop(scope: Scope, also?: (scope: Scope) => Code): Code {
  const { dice, writer } = scope;
  const variable = counter(scope, intShape(spanning(0, ROUNDS)));
  const name = nameOf(variable.name);
  const limit = rounds(scope, ROUNDS + 1);
  const zero = fixed("int", 0);
  const down = dice.chance(0.5);
  const going = down ? infix(name, ">", zero) : infix(name, "<", limit);
  const step = code`${name} ${down ? "-" : "+"}= 1;\n`;
  const repeated = { ...scope, repeats: scope.repeats * ROUNDS, planted: undefined };
  const both = (): Code => {
    const test = also?.(repeated) ?? value(repeated, boolShape(), 1).code;
    return dice.chance(0.5) ? infix(going, "&&", test) : infix(test, "&&", going);
  };
  const twofold = (): Code => code`while ${both()} {\n${step}`;
  const head =
    (also && twofold()) ??
    writer.choose([
      [scope.planted ? 0.3 : 2, twofold, "&&"],
      [1, () => featuring(code`while true {\nif !(${going}) { break; }\n${step}`, "break")],
      [2, () => code`while ${going} {\n${step}`],
    ]) ??
    code`while ${going} {\n${step}`;
  const loop = code`let ${name} = ${down ? limit : zero};\n${head}${loopBody(scope, [variable])}}`;
  return { ...featuring(loop, "while"), binds: [variable.name] };
}

/** Takes a number apart, as programs about digits do. */
export function dividing(scope: Scope): Code {
  const start = intValue(scope, 1);
  const variable = counter(scope, intShape(spanning(start.shape.range.min, start.shape.range.max, 0)));
  const { name } = variable;
  const test = scope.dice.pick(["!=", ">"]);
  const divisor = scope.dice.pick([10, 100, 256, 1000]);
  const inside = loopBody(scope, [variable]);
  const loop = code`let ${name} = ${start.code};\nwhile ${name} ${test} 0 {\n${name} /= ${divisor};\n${inside}}`;
  return featuring(loop, "while", "/");
}

/** Only where no number is expected after it. */
function untilEnd(scope: Scope): Code | undefined {
  const { writer } = scope;
  if (writer.tailNumbers) return undefined;
  writer.tailReads += 2;
  const taken = { name: writer.fresh("c"), shape: charShape(writer.chars), assignable: true };
  const loop = code`while !eof() {\nlet ${taken.name} = read_char();\n${loopBody(scope, [taken])}}`;
  return featuring(loop, "while", "eof", "read_char");
}
