/** A maker for each expression of `reach/constructs.ts`. Each gives a value, of any type. */
import type { BinaryOp } from "../../../../../ir/ops.ts";
import { INT } from "../../../../../ir/range.ts";
import type { ExpressionConstruct } from "../../reach/constructs.ts";
import { applied, narrowed, safeRight } from "../arithmetic.ts";
import { type Code, cast, code, featuring, infix, operand } from "../code.ts";
import { condition, fitting, intValue, joined, numeric } from "../expressions.ts";
import { type Argument, type Call, firstCall, laterCall } from "../functions.ts";
import { looseRead } from "../input.ts";
import { libraryCall } from "../library.ts";
import { typed } from "../literals.ts";
import { printed } from "../output.ts";
import { heldIn, lengthOf, type Place } from "../places.ts";
import type { Planted, Scope } from "../scope.ts";
import {
  type ArrayShape,
  arrayShape,
  boolShape,
  charShape,
  fieldName,
  intShape,
  isScalar,
  type Shape,
  type Value,
} from "../shapes.ts";
import { assignmentTo, pushTo } from "../statements.ts";
import { showCall, sometimes } from "./contexts.ts";
import { type Form, form, type Site } from "./form.ts";
import { partOf, placeOf, type Stock, stocked } from "./stock.ts";

type Write = (site: Site) => Value;

/** An `int` that depends on the value. */
export function asNumber({ code: node, shape }: Value): Code {
  if (isScalar(shape)) return shape.kind === "int" ? node : cast(node, "int");
  if (shape.kind === "array") return lengthOf(node);
  return asNumber({ code: code`${operand(node)}.${fieldName(0)}`, shape: shape.fields[0] });
}

/** A call that gives nothing is made as a statement. */
function resultOf(site: Site, call: Call): Value {
  if (call.result) return typed(call.code, structuredClone(call.result));
  showCall(site, call);
  return intValue(site.scope, 0);
}

/** The body of a function that changes some of its parameters, and shows others. */
const usingParameters: Planted = (scope) =>
  scope.locals
    .filter(({ assignable }) => assignable)
    .flatMap((variable) => {
      const whole = placeOf(variable);
      const use = scope.dice.pick(["store", "push", "show"]);
      if (use === "show") return printed(scope, whole);
      if (use === "push" && whole.shape.kind === "array") return pushTo(scope, whole as Place<ArrayShape>);
      return assignmentTo(scope, partOf(scope, whole, isScalar));
    });

function callWith(stock: Stock, argsOf: (scope: Scope, whole: Place) => Argument[]): Form<Write> {
  const write: Write = (site) => {
    const args = argsOf(site.scope, stocked(site, stock));
    return resultOf(site, firstCall(site.scope, { like: intShape(INT), args, planted: usingParameters }));
  };
  return form(["function"], write, { stock });
}

function partIn(stock: Stock, wanted: (shape: Shape) => boolean): Form<Write> {
  return form([], (site) => heldIn(partOf(site.scope, stocked(site, stock), wanted)), { stock });
}

function operator(...ops: BinaryOp[]): Write {
  return ({ scope }) => {
    const op = scope.dice.pick(ops);
    const left = op === "mul" ? narrowed(scope, numeric(scope, 1)) : numeric(scope, 1);
    const right = safeRight(scope, left.shape.range, op, numeric(scope, 1));
    return right ? applied(left, op, right) : left;
  };
}

function reading(...types: string[]): Write {
  return ({ scope }) => looseRead(scope, scope.dice.pick(types)) ?? (looseRead(scope, "char") as Value);
}

const rowOf = (scope: Scope, rows: Place): Place => partOf(scope, rows, ({ kind }) => kind === "array");
const RECURSING = { within: ["recursive function"] } as const;

export const EXPRESSION_FORMS: Record<ExpressionConstruct, Form<Write>> = {
  call: form(["function"], (site) => resultOf(site, firstCall(site.scope, { like: intShape(INT) }))),
  "recursive call": form(
    [],
    (site) => {
      const { scope } = site;
      const callee = scope.recursion?.callees[0];
      return callee ? resultOf(site, laterCall(scope, callee, 1, true)) : intValue(scope, 1);
    },
    RECURSING,
  ),
  "mutually recursive call": form(
    [],
    (site) => {
      const deeper = site.scope.recursion !== undefined;
      return resultOf(site, firstCall(site.scope, { like: intShape(INT), deeper }));
    },
    RECURSING,
  ),
  "call with an array": callWith("array", (_, array) => [array]),
  "call with a row": callWith("rows", (scope, rows) => [rowOf(scope, rows)]),
  "call with aliases": callWith("rows", (scope, rows) =>
    scope.dice.chance(0.5) ? [rows, rows] : [rowOf(scope, rows), rowOf(scope, rows)],
  ),
  "call that gives an array": form(["function", "array", "string"], (site) => {
    const { dice, writer } = site.scope;
    const like = arrayShape(dice.pick([intShape(INT), charShape(writer.chars)]));
    return resultOf(site, firstCall(site.scope, { like }));
  }),
  "library call": form(["library", "string", "array"], ({ scope }) => {
    const like = scope.dice.pick([intShape(INT), boolShape(), arrayShape(charShape(scope.writer.chars))]);
    return libraryCall(scope, like, 0) ?? intValue(scope, 1);
  }),
  element: partIn("array", isScalar),
  "element of a row": partIn("rows", isScalar),
  field: partIn("struct", ({ kind }) => kind !== "struct"),
  pop: form(
    [],
    (site) => {
      const array = stocked<ArrayShape>(site, "array");
      const { least } = array.shape;
      // Enough for a loop's condition, which pops on every round.
      site.lines.push(...site.scope.dice.list(site.scope.dice.int(1, 4), () => pushTo(site.scope, array)));
      array.shape.least = least;
      return heldIn({ code: featuring(code`${array.code}.pop()`, "pop"), shape: array.shape.item });
    },
    { stock: "array" },
  ),
  concatenation: form([], (site) => joined(site.scope, stocked<ArrayShape>(site, "string").shape, 0), {
    stock: "string",
  }),
  "deep comparison": form(
    ["string", "nested array"],
    (site) => {
      const { scope } = site;
      const left = stocked(site, scope.dice.pick(["array", "string", "rows"] as const));
      const test = infix(
        left.code,
        scope.dice.pick(["==", "!="] as const),
        fitting(scope, left.shape, 1).code,
      );
      return typed(featuring(test, "deep comparison"), boolShape());
    },
    { stock: "array" },
  ),
  product: form(["*"], operator("mul")),
  division: form(["/"], operator("div", "rem")),
  "bit operator": form(["&", "|", "^", "<<", ">>"], operator("bit_and", "bit_or", "bit_xor", "shl", "shr")),
  "&& or ||": form([], ({ scope }) =>
    typed(infix(sometimes(scope), scope.dice.pick(["&&", "||"] as const), condition(scope, 1)), boolShape()),
  ),
  read: form([], reading("int", "char")),
  read_line: form(["string"], reading("string")),
};
