/** Statements that do not loop. */
import { contains, INT, isWithin, spanning } from "../../../../ir/range.ts";
import { applied, type Numeric, safeRight, someOperator, symbolOf } from "./arithmetic.ts";
import { block, type Code, code, featuring, infix, LOOP } from "./code.ts";
import { charValue, condition, fitting, numeric, value } from "./expressions.ts";
import { callStatement, returned } from "./functions.ts";
import { idioms, sweep } from "./idioms.ts";
import { libraryStatement } from "./library.ts";
import { fixed, someType } from "./literals.ts";
import { someLoop } from "./loops.ts";
import { printStatement, shown } from "./output.ts";
import { heldIn, lengthOf, type Place, someArray, somePlace } from "./places.ts";
import { inner, type Scope, visible } from "./scope.ts";
import {
  type ArrayShape,
  admit,
  featuresOfType,
  isScalar,
  isString,
  type Scalar,
  type Shape,
  typeOf,
  type Value,
} from "./shapes.ts";

const MOST_NESTING = 4;

/** The scope must be a new one. What is planted in it takes the place of one of the statements. */
export function statements(scope: Scope, count: number): Code[] {
  const { dice, planted } = scope;
  scope.planted = undefined;
  const place = planted ? dice.int(0, Math.max(0, count - 1)) : -1;
  const written = dice.list(Math.max(count, place + 1), (i) =>
    planted && i === place ? planted(scope) : (statement(scope) ?? []),
  );
  return written.flat();
}

/** The body of a branch or a loop. It may show its own variables, which nothing else will. */
export function body(
  scope: Scope,
  binds: readonly string[] = [],
  last: () => Code | undefined = () => undefined,
): Code {
  const outer = scope.locals.length;
  const count = scope.writer.budget > 0 || scope.planted ? scope.dice.pick([1, 1, 2, 2, 3]) : 1;
  const written = statements(scope, count);
  return block([...written, ...shown(scope, scope.locals.slice(outer), 1), ...[last() ?? []].flat()], binds);
}

export function statement(scope: Scope): Code | undefined {
  const { writer } = scope;
  const nests = --writer.budget > 0 && scope.nesting < MOST_NESTING ? 1 : 0;
  return writer.choose([
    [scope.nesting === 0 ? 4 : 2, () => someDeclaration(scope)],
    [3.5, () => assignment(scope), "assignment"],
    [4, () => compoundAssignment(scope), "compound assignment"],
    [0.5, () => charStep(scope), "compound assignment"],
    [3, () => printStatement(scope)],
    [2.5, () => idioms(scope)],
    [scope.repeats === 1 ? 4 : 0, () => sweep(scope), "for range", "+"],
    [3, () => pushStatement(scope), "push"],
    [1.2, () => popStatement(scope), "pop"],
    [2, () => libraryStatement(scope)],
    [2.5, () => callStatement(scope), "function"],
    [0.1, () => featuring(code`skip_space();`, "skip_space")],
    [scope.inLoop || scope.within ? 2.5 : 0.15, () => guardedJump(scope), "if"],
    [3 * nests, () => ifStatement(scope), "if"],
    [scope.repeats <= 16 ? 4 * nests : 0, () => someLoop(scope)],
  ]);
}

export function declaration(scope: Scope, initial: Value, name = scope.writer.fresh("v")): Code {
  const annotation = scope.dice.chance(0.1) ? `: ${typeOf(initial.shape)}` : "";
  scope.locals.push({ name, shape: structuredClone(initial.shape), assignable: true, home: scope });
  return { ...code`let ${name}${annotation} = ${initial.code};`, declares: name };
}

function someDeclaration(scope: Scope): Code {
  const { dice, writer } = scope;
  // Hiding a variable of the same type keeps the program well typed if shrinking drops the `let`.
  const candidates = visible(scope).filter((variable) => variable.assignable);
  const hidden =
    candidates.length > 0 && writer.allows("shadowing") && dice.chance(0.12) && dice.pick(candidates);
  if (hidden) return featuring(declaration(scope, value(scope, hidden.shape, 2), hidden.name), "shadowing");
  const type = someType(writer);
  if (type.kind !== "array" || dice.chance(0.85))
    return declaration(scope, value(scope, type, dice.int(1, 2)));
  const name = writer.fresh("v");
  scope.locals.push({ name, shape: type, assignable: true, home: scope });
  return { ...featuring(code`let ${name}: ${typeOf(type)} = [];`, ...featuresOfType(type)), declares: name };
}

function isChangeable(scope: Scope, shape: Shape, root: Place["root"]): boolean {
  return root.assignable && (isScalar(shape) || !scope.walked.includes(root.name));
}

function store(scope: Scope, place: Place, stored: Shape): void {
  admit(place.shape, stored, place.root.home === scope && !place.shared);
}

/** Code that runs again has been written for the old shape, so there a new value mostly fits it. */
export function valueFor(scope: Scope, shape: Shape): Value {
  const careful = scope.repeats > 1 && scope.dice.chance(isScalar(shape) ? 0.7 : 1);
  return careful ? fitting(scope, shape, 2) : value(scope, shape, scope.dice.int(0, 2));
}

function assignment(scope: Scope): Code | undefined {
  const place = somePlace(scope, (shape, root) => isChangeable(scope, shape, root));
  return place && assignmentTo(scope, place);
}

export function assignmentTo(scope: Scope, place: Place, stored = valueFor(scope, place.shape)): Code {
  store(scope, place, stored.shape);
  return featuring(code`${place.code} = ${stored.code};`, "assignment");
}

function compoundAssignment(scope: Scope): Code | undefined {
  const place = somePlace(
    scope,
    (shape, root) => root.assignable && (shape.kind === "int" || isString(shape)),
  );
  return place && updateOf(scope, place);
}

/** The place holds an `int` or a string. */
export function updateOf(scope: Scope, place: Place): Code | undefined {
  if (place.shape.kind === "array") {
    const more: Value =
      scope.repeats > 1 || scope.dice.chance(0.5) ? charValue(scope, 1) : value(scope, place.shape, 1);
    admit(place.shape.item, more.shape.kind === "array" ? more.shape.item : more.shape);
    return featuring(code`${place.code} += ${more.code};`, "compound assignment", "concatenation");
  }
  const op = someOperator(scope);
  let result = heldIn(place) as Numeric;
  const right = safeRight(scope, result.shape.range, op, numeric(scope, 2));
  if (!right) return undefined;
  for (let left = place.root.home === scope ? 1 : Math.min(scope.repeats, 8); left > 0; left--) {
    result = applied(result, op, right);
  }
  const { range } = result.shape;
  const saturated = [INT.min, INT.max].some((end) => contains(range, end));
  if (scope.repeats > 1 && saturated && ["add", "sub", "mul"].includes(op) && !scope.writer.reckless())
    return undefined;
  store(scope, place, result.shape);
  return featuring(code`${place.code} ${symbolOf(op)}= ${right.code};`, "compound assignment", symbolOf(op));
}

/** `c += n` on a `char`. Without high bytes it is always guarded, so that the result stays ASCII. */
function charStep(scope: Scope): Code | undefined {
  const { dice, writer } = scope;
  const variables = visible(scope).filter(({ shape, assignable }) => assignable && shape.kind === "char");
  const place = somePlace<Scalar>(scope, (shape, root) => shape === root.shape && variables.includes(root));
  if (!place) return undefined;
  const step = dice.pick([1, 1, 3, 32, 100]);
  const up = dice.chance(0.5);
  const change = featuring(code`${place.code} ${up ? "+" : "-"}= ${step};`, "compound assignment");
  const allowed = up ? spanning(0, writer.chars.max - step) : spanning(step, writer.chars.max);
  const safe = scope.repeats === 1 && isWithin(place.shape.range, allowed);
  place.shape.range = writer.chars;
  if (writer.allows("high bytes") && (safe || writer.reckless())) return featuring(change, "high bytes");
  const test = infix(place.code, up ? "<=" : ">=", fixed("int", up ? allowed.max : allowed.min));
  return featuring(code`if ${test} { ${change} }`, "if");
}

function pushStatement(scope: Scope): Code | undefined {
  const array = someArray(scope, true);
  return array && pushTo(scope, array);
}

export function pushTo(scope: Scope, array: Place<ArrayShape>): Code {
  const item = valueFor(scope, array.shape.item);
  admit(array.shape.item, item.shape);
  if (array.root.home === scope && !array.shared) array.shape.least++;
  const node = scope.dice.chance(0.8)
    ? code`${array.code}.push(${item.code});`
    : code`push(${array.code}, ${item.code});`;
  return featuring(node, "push");
}

/** It leaves the array as long as other code expects it to be. */
function popStatement(scope: Scope): Code | undefined {
  const array = someArray(scope, true);
  if (!array || !isChangeable(scope, array.shape, array.root)) return undefined;
  const popped = featuring(code`${array.code}.pop()`, "pop");
  const action = array.shape.item.kind === "int" ? code`println(${popped});` : code`${popped};`;
  if (scope.writer.reckless()) return action;
  const test = infix(lengthOf(array.code), ">", fixed("int", array.shape.least));
  return featuring(code`if ${test} { ${action} }`, "if");
}

export function leaving(word: "break" | "continue"): Code {
  return { parts: [`${word};`], uses: LOOP, features: [word] };
}

export function returning(scope: Scope): Code {
  const result = scope.within?.result;
  return featuring(result ? code`return ${returned(scope, result, 1)};` : code`return;`, "return");
}

function jump(scope: Scope): Code | undefined {
  return scope.writer.choose([
    [scope.inLoop ? 3 : 0, () => leaving("break")],
    [scope.inLoop ? 3 : 0, () => leaving("continue")],
    [scope.within ? 3 : 0.5, () => returning(scope)],
  ]);
}

function guardedJump(scope: Scope): Code | undefined {
  const test = condition(scope, scope.dice.int(1, 2));
  const leave = jump(inner(scope));
  return leave && featuring(code`if ${test} {\n${block([leave])}}`, "if");
}

function ifStatement(scope: Scope): Code {
  const { dice } = scope;
  const branch = (): Code => {
    const within = inner(scope);
    const jumps = (scope.inLoop || scope.within) && dice.chance(0.25);
    return body(within, [], () => (jumps ? jump(within) : undefined));
  };
  let node = code`if ${condition(scope, dice.int(1, 2))} {\n${branch()}}`;
  if (dice.chance(0.15)) node = code`${node} else if ${condition(scope, 1)} {\n${branch()}}`;
  if (dice.chance(0.5)) node = code`${node} else {\n${branch()}}`;
  return featuring(node, "if");
}
