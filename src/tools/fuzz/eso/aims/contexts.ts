/** A maker for each context of `reach/constructs.ts`. */
import { INT, spanning } from "../../../../../ir/range.ts";
import type { BlockContext, OperandContext } from "../../reach/constructs.ts";
import { type Code, code, featuring, infix, nameOf } from "../code.ts";
import { condition } from "../expressions.ts";
import { type Call, firstArguments, firstCall } from "../functions.ts";
import { fixed, someInt, typed } from "../literals.ts";
import { counted, dividing, forEach, fromValue, overPositions, whileLoop } from "../loops.ts";
import { printed } from "../output.ts";
import { elementOf } from "../places.ts";
import { inner, type Planted, type Scope, visible } from "../scope.ts";
import { type ArrayShape, intShape, isScalar, type Value } from "../shapes.ts";
import { body, declaration } from "../statements.ts";
import { type Form, form, type Site } from "./form.ts";
import { placeOf, type Stock, someValueOf, stocked } from "./stock.ts";

/** A condition that is likely to hold on some rounds of the loops and recursions round it, and not on all. */
export function sometimes(scope: Scope): Code {
  const { dice } = scope;
  const counters = visible(scope).filter(
    ({ name, shape }) => isScalar(shape) && shape.kind !== "bool" && /^(?:[ix]\d|depth)/.test(name),
  );
  if (counters.length === 0 || dice.chance(0.25)) return condition(scope, 1);
  const { name } = dice.chance(0.6) ? counters[counters.length - 1] : dice.pick(counters);
  const rest = infix(nameOf(name), "%", fixed("int", dice.pick([2, 2, 3])));
  return infix(rest, dice.pick(["==", "!="] as const), fixed("int", dice.int(0, 1)));
}

/** A statement that makes the call, and shows its result. */
export function showCall({ scope, lines }: Site, { code: node, result }: Call): void {
  if (!result) return void lines.push(code`${node};`);
  const name = scope.writer.fresh("v");
  lines.push(declaration(scope, typed(node, result), name));
  lines.push(...printed(scope, { code: nameOf(name), shape: result }));
}

type WriteBlock = (site: Site, planted: Planted) => void;

function loop(write: (scope: Scope, site: Site) => Code): WriteBlock {
  return (site, planted) => void site.lines.push(write({ ...site.scope, planted }, site));
}

function walk(stock: () => Stock): WriteBlock {
  return loop((scope, site) => {
    const array = stocked<ArrayShape>(site, stock());
    return forEach(scope, array, array.root);
  });
}

function branch(otherwise: boolean): WriteBlock {
  return ({ scope, lines }, planted) => {
    const test = sometimes(scope);
    const yes = body(inner(scope, otherwise ? {} : { planted }));
    const no = (otherwise || scope.dice.chance(0.3)) && body(inner(scope, otherwise ? { planted } : {}));
    lines.push(featuring(code`if ${test} {\n${yes}}${no ? code` else {\n${no}}` : ""}`, "if"));
  };
}

/** It mostly takes the newest arrays and structs, which are those that the forms inside it work on. */
function routine(recursive: boolean): WriteBlock {
  return (site, planted) => {
    const { scope } = site;
    const { dice } = scope;
    const newest = visible(scope).filter(
      (variable) => scope.locals.includes(variable) && variable.assignable && !isScalar(variable.shape),
    );
    const passed = newest.slice(-2).filter(() => dice.chance(0.75));
    const others = firstArguments(scope, 1).filter(({ shape }) => isScalar(shape));
    const like = dice.chance(0.7) ? intShape(INT) : undefined;
    showCall(site, firstCall(scope, { like, recursive, planted, args: [...passed.map(placeOf), ...others] }));
  };
}

export const LOOP_CONTEXTS = ["while", "for range", "for array", "for string", "for temporary"] as const;

export const BLOCK_FORMS: Record<Exclude<BlockContext, "nested loop">, Form<WriteBlock>> = {
  while: form(
    ["/"],
    loop((scope) => (scope.dice.chance(0.85) ? whileLoop(scope) : dividing(scope))),
  ),
  "for range": form(
    ["array"],
    loop((scope, site) => {
      const positions = (): Code | undefined => overPositions(scope, stocked<ArrayShape>(site, "array"));
      return scope.dice.pick([counted, counted, fromValue, positions, positions])(scope) ?? counted(scope);
    }),
  ),
  "for array": form(
    [],
    (site, planted) => {
      const isNested = site.scope.writer.allows("nested array", "string") && site.scope.dice.chance(0.3);
      walk(() => (isNested ? "rows" : "array"))(site, planted);
    },
    { stock: "array" },
  ),
  "for string": form(
    [],
    walk(() => "string"),
    { stock: "string" },
  ),
  "for temporary": form(
    ["array", "string"],
    loop((scope, site) =>
      forEach(
        scope,
        someValueOf(site.scope, scope.dice.pick(["array", "string"] as const)) as Value<ArrayShape>,
      ),
    ),
  ),
  if: form([], branch(false)),
  else: form([], branch(true)),
  function: form(["function"], routine(false)),
  "recursive function": form(["function", "recursion"], routine(true)),
};

/** `number` writes an `int` that is to stand in the context. */
type WriteOperand = (site: Site, number: () => Code) => void;

export const OPERAND_FORMS: Record<OperandContext, Form<WriteOperand>> = {
  "loop condition": form([], ({ scope, lines }, number) => {
    const test = infix(number(), "!=", fixed("int", someInt(scope.dice)));
    const planted = (): Code[] => [code`print('.');`];
    lines.push(whileLoop({ ...scope, planted }, () => test));
  }),
  "right of && or ||": form([], ({ scope, lines }, number) => {
    const { dice } = scope;
    const right = infix(number(), dice.pick(["<", ">="] as const), fixed("int", dice.int(0, 3)));
    const test = infix(sometimes(scope), dice.pick(["&&", "||"] as const), right);
    lines.push(dice.chance(0.5) ? code`println(${test});` : code`if ${test} { print('!'); }`);
  }),
  index: form(
    [],
    (site, number) => {
      const array = stocked<ArrayShape>(site, "array");
      const size = fixed("int", array.shape.least);
      const element = elementOf(array.code, infix(infix(infix(number(), "%", size), "+", size), "%", size));
      const isStore = array.shape.item.kind === "int" && site.scope.dice.chance(0.4);
      site.lines.push(isStore ? code`${element} /= 2;` : code`println(${element});`);
      if (isStore) site.lines.push(...printed(site.scope, array));
    },
    { stock: "array" },
  ),
  argument: form(["function"], (site, number) => {
    const { scope } = site;
    const argument = typed(infix(number(), "%", fixed("int", 100)), intShape(spanning(-99, 99)));
    const others = firstArguments(scope, 1).filter(({ shape }) => isScalar(shape));
    const args = scope.dice.shuffled([argument, ...others]);
    const planted: Planted = (inside) => inside.locals.flatMap((each) => printed(inside, placeOf(each)));
    showCall(site, firstCall(scope, { args, planted, recursive: false }));
  }),
};
