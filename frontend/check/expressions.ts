import { contains, INT as INT_RANGE } from "../../ir/range.ts";
import { mend, replacing, rewrite, textAfter, textBefore } from "../edits.ts";
import { type Advice, type Span, textOf } from "../source.ts";
import type * as Ast from "../syntax/ast.ts";
import { ungrouped } from "../syntax/ast.ts";
import { binary, constant } from "./build.ts";
import { callLibrary, checkCall, isFunction } from "./calls.ts";
import { entryOf } from "./collections.ts";
import { checkCompound, isCompound } from "./control.ts";
import { expect, itemsHint, settled, unified } from "./conversions.ts";
import { foreignConstant } from "./foreign-names.ts";
import { checkCast, checkWrittenBinary, isBig } from "./operators.ts";
import { checkBareVariant, checkField, checkPath, checkRecord, checkTuple } from "./records.ts";
import type { Scope } from "./scope.ts";
import { checkFormat } from "./text.ts";
import { type Expr, errorAt } from "./tree.ts";
import {
  arrayOf,
  BOOL,
  CHAR,
  ERROR,
  INT,
  isTuple,
  libraryName,
  NEVER,
  NONE,
  OPEN,
  STRING,
  shown,
  type Type,
} from "./types.ts";
import { warnOfEmptyRange, warnOfNegativeIndex } from "./warnings.ts";

const ONLY_AN_ARGUMENT =
  "write it at the top level as `fn name(x: int) -> int { ... }`, or in the call that takes it";

/** An expression that must give a value. */
export function checkValue(scope: Scope, syntax: Ast.Expression, isLeftSide = false): Expr {
  scope.enterExpression(syntax.span, isLeftSide);
  const expr = checkExpression(scope, syntax);
  scope.leaveExpression(isLeftSide);
  scope.declarations.listener?.typed(syntax.span, expr.type);
  const written = ungrouped(syntax);
  if (expr.type === NONE && written.kind === "call")
    scope.report(
      written.name.span,
      `\`${written.name.text}\` gives no value`,
      changedCopyOf(written) ?? "call it in a statement of its own",
    );
  else if (expr.type === NEVER)
    scope.report(syntax.span, "this never gives a value", "write it as a statement");
  else return expr;
  return errorAt(syntax.span);
}

/** JavaScript's `sort` and `reverse` give their array. Of a variable they also change it, which a copy would not, unless it takes the variable's place. */
function changedCopyOf({ name, args, span }: Ast.ExpressionOf<"call">): Advice | undefined {
  const other = name.text === "sort" ? "sorted" : name.text === "reverse" && "reversed";
  if (!other || args.length !== 1) return undefined;
  const [items] = args;
  const target = /(?:^|[\s;{}])(\w+) *= *$/.exec(textBefore(span))?.[1];
  const isReplaced = items.kind === "name" && items.name.text === target && /^ *;/.test(textAfter(span));
  return mend(
    `\`${other}\` gives a copy`,
    replacing(name.span, items.kind === "call" || isReplaced ? other : undefined),
  );
}

export function checkAs(scope: Scope, syntax: Ast.Expression, type: Type): Expr {
  const isOpenToAny = type === ERROR || !isCompound(syntax);
  return expect(
    scope,
    isOpenToAny ? checkValue(scope, syntax) : checkCompound(scope, syntax, { type }),
    type,
  );
}

export function checkExpression(scope: Scope, syntax: Ast.Expression): Expr {
  const { span } = syntax;
  switch (syntax.kind) {
    case "number":
      return checkNumber(scope, syntax, 1, span);
    case "char":
      return { kind: "constant", value: syntax.value, type: CHAR, span };
    case "bool":
      return { kind: "constant", value: syntax.value, type: BOOL, span };
    case "string":
      return { kind: "constant", value: syntax.bytes, type: STRING, span };
    case "missing":
      scope.report(span, "a variable needs a first value", "write `let n = 0;`");
      return errorAt(span);
    case "name":
      return checkName(scope, syntax.name, span);
    case "list":
      return checkList(scope, syntax);
    case "repeat":
      return checkRepeat(scope, syntax);
    case "record":
      return checkRecord(scope, syntax);
    case "index":
      return checkIndex(scope, syntax, checkValue(scope, syntax.array));
    case "field":
      return checkField(scope, syntax);
    case "call":
      return checkCall(scope, syntax);
    case "group":
      return { ...checkExpression(scope, syntax.inner), span };
    case "format":
      return checkFormat(
        scope,
        syntax.parts.map((part) => checkValue(scope, part)),
        span,
      );
    case "tuple":
      return checkTuple(scope, syntax);
    case "path":
      return checkPath(scope, syntax);
    case "range":
      return checkRange(scope, syntax);
    case "closure":
      scope.report(span, "a closure cannot be stored or returned", ONLY_AN_ARGUMENT);
      return errorAt(span);
    case "block":
    case "loop":
    case "if":
    case "match":
      return checkCompound(scope, syntax, { type: OPEN });
    case "cast":
      return checkCast(scope, checkValue(scope, syntax.operand), scope.type(syntax.type), span);
    case "unary":
      return checkUnary(scope, syntax);
    case "binary":
      return checkWrittenBinary(
        scope,
        syntax.operator,
        checkValue(scope, syntax.left, true),
        checkValue(scope, syntax.right),
        span,
      );
  }
}

/** A hexadecimal or binary number of up to 32 bits is that pattern of bits. */
function checkNumber(scope: Scope, number: Ast.ExpressionOf<"number">, sign: 1 | -1, span: Span): Expr {
  const isPattern = number.value < 2 ** 32 && /^0[xb]/i.test(textOf(number.span));
  const value = isPattern ? (sign * number.value) | 0 : sign * number.value + 0;
  if (/^0[1-7][0-7]+$/.test(textOf(number.span)))
    scope.warn(span, "a leading 0 does not mean octal", "leave it out, or write `0o` for octal");
  if (contains(INT_RANGE, value)) return constant(value, INT, span);
  const hint = `an \`int\` is from ${INT_RANGE.min} to ${INT_RANGE.max}; \`big("...")\` makes an integer of any length`;
  scope.report(span, "this number does not fit in an `int`", hint);
  return errorAt(span);
}

function checkUnary(scope: Scope, { operator, operand: written, span }: Ast.ExpressionOf<"unary">): Expr {
  const isMinus = operator.text === "-";
  const inner = ungrouped(written);
  if (isMinus && inner.kind === "number") return checkNumber(scope, inner, -1, span);
  const found = checkValue(scope, written);
  if (isMinus && isBig(found.type)) return callLibrary(scope, "neg", [found], span);
  const type = operator.text === "!" ? BOOL : INT;
  if (type === BOOL && found.type === INT) {
    // C's `!` tests for zero, and Rust's flips every bit, which is never a condition.
    const test = /(?:\bif|\bwhile|&&|\|\|)[ (]*$/.test(textBefore(span))
      ? `${textOf(found.span)} == 0`
      : undefined;
    scope.report(
      found.span,
      "expected `bool`, found `int`",
      rewrite(span, test, "write `n == 0`, or `~n` to flip every bit"),
    );
    return errorAt(span);
  }
  const operand = expect(scope, found, type);
  if (operand.type === ERROR) return errorAt(span);
  if (operator.text === "~") return { ...binary("bit_xor", operand, -1), span };
  return { kind: "unary", op: isMinus ? "neg" : "not", operand, type, span };
}

/** `otherwise` is the hint for an unknown name that is like no other. */
export function checkName(scope: Scope, name: Ast.Name, span: Span, otherwise?: Advice): Expr {
  const local = scope.find(name.text);
  if (local?.kind === "function") {
    scope.report(
      span,
      `\`${name.text}\` is a function, so it cannot be stored or returned`,
      "call it, or pass it on",
    );
    return errorAt(span);
  }
  if (local) return { ...local, span };
  const { declarations } = scope;
  const [item] = declarations.namespace.find("variable", name.text, span.file);
  if (item) return { ...(declarations.value(item, name) ?? errorAt(span)), span };
  const variant = checkBareVariant(scope, name, undefined, span);
  if (variant) return variant;
  let hint = foreignConstant(name);
  if (scope.hasEnded(name.text)) hint = "a variable lasts only to the end of the block that declares it";
  else if (isFunction(scope, name)) {
    hint = `it is a function: call it with \`${name.text}(...)\``;
  }
  declarations.unknown("variable", name, scope.names(), hint, otherwise);
  scope.declare(name.text, errorAt(span));
  return errorAt(span);
}

function checkList(scope: Scope, { items: written, span }: Ast.ExpressionOf<"list">): Expr {
  const { type, values: items } = unified(
    scope,
    written.map((item) => checkValue(scope, item)),
  );
  return type === ERROR
    ? errorAt(span)
    : { kind: "list", items, type: scope.declarations.types.limited(arrayOf(type), span), span };
}

function checkRepeat(scope: Scope, syntax: Ast.ExpressionOf<"repeat">): Expr {
  const { span } = syntax;
  const item = checkValue(scope, syntax.item);
  const count = checkAs(scope, syntax.count, INT);
  return {
    kind: "repeat",
    item,
    count,
    type: scope.declarations.types.limited(arrayOf(item.type), span),
    span,
  };
}

/** Outside a slice, the parser has seen to it that both ends are there. */
function checkRange(scope: Scope, syntax: Ast.ExpressionOf<"range">): Expr {
  const { inclusive, span } = syntax;
  const bounds = [syntax.start, syntax.end].map((bound) =>
    bound ? checkValue(scope, bound) : errorAt(span),
  );
  const [start, end] = bounds.map((bound) => expect(scope, bound, INT));
  if (start.type === ERROR || end.type === ERROR) return errorAt(span);
  warnOfEmptyRange(scope, start, end);
  return {
    kind: "range",
    start,
    end,
    inclusive,
    type: arrayOf(bounds.every(({ type }) => type === CHAR) ? CHAR : INT),
    span,
  };
}

export function checkIndex(
  scope: Scope,
  { index: written, span }: Ast.ExpressionOf<"index">,
  container: Expr,
): Expr {
  const array = settled(scope, container);
  const { type } = array;
  if (libraryName(type) === "Map" && written.kind !== "range")
    return entryOf(scope, array, checkValue(scope, written), span);
  if (type.kind !== "array" && type !== ERROR) {
    const field = written.kind === "number" ? `.${written.value}` : undefined;
    const hint = isTuple(type)
      ? mend(
          "the items of a tuple are `.0`, `.1` and so on",
          replacing({ ...span, start: array.span.end }, field),
        )
      : itemsHint(type);
    scope.report(array.span, `${shown(type)} is not an array, so it has no elements`, hint);
  }
  const position = (syntax: Ast.Expression): Expr => {
    const index = type.kind === "array" ? checkAs(scope, syntax, INT) : checkValue(scope, syntax);
    warnOfNegativeIndex(scope, index, array);
    return index;
  };
  if (written.kind !== "range") {
    const index = position(written);
    return type.kind === "array" ? { kind: "index", array, index, type: type.element, span } : errorAt(span);
  }
  const start = written.start ? position(written.start) : constant(0, INT, span);
  const last = written.end && position(written.end);
  const end = last && written.inclusive ? binary("add", last, 1) : last;
  return type.kind === "array" ? { kind: "slice", array, start, end, type, span } : errorAt(span);
}
