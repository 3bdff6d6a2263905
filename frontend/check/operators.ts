import { BINARY, type BinaryOp, type Comparison, isComparison } from "../../ir/ops.ts";
import { INT_MAX } from "../../ir/range.ts";
import { asOperand, mend, replacing, rewrite } from "../edits.ts";
import { type Advice, type Span, textOf } from "../source.ts";
import type { Name } from "../syntax/ast.ts";
import { fromPercents } from "../syntax/placeholders.ts";
import { after, binary, byValue, constant, held, not, tagOf } from "./build.ts";
import { callLibrary } from "./calls.ts";
import { conversionHint, conversionMend, converted, expect, fits, settled } from "./conversions.ts";
import { isCharacterSum } from "./print-warnings.ts";
import type { Scope } from "./scope.ts";
import { type Expr, errorAt, type Statement } from "./tree.ts";
import {
  BOOL,
  CHAR,
  commonType,
  ERROR,
  holds,
  INT,
  isCollection,
  isNumeric,
  isOrdered,
  isScalar,
  libraryName,
  OPEN,
  STRING,
  shown,
  type Type,
  typeName,
} from "./types.ts";
import { warnOfArithmetic, warnOfImpossibleCharacter } from "./warnings.ts";

const BY_SYMBOL = new Map(Object.entries(BINARY).map(([op, { symbol }]) => [symbol, op as BinaryOp]));

const BIG_OPERATIONS: readonly BinaryOp[] = ["add", "sub", "mul", "div", "rem"];

export function isBig(type: Type): boolean {
  return libraryName(type) === "BigInt";
}

export function checkWrittenBinary(scope: Scope, operator: Name, left: Expr, right: Expr, span: Span): Expr {
  const result = checkBinary(scope, operator, left, right, span);
  if (result.kind === "binary" && !span.file.isLibrary) warnOfArithmetic(scope, result);
  return result;
}

export function checkBinary(scope: Scope, operator: Name, first: Expr, second: Expr, span: Span): Expr {
  // In a trial, what is not known yet is taken to be like the other side.
  const left = first.type === OPEN ? { ...first, type: second.type } : first;
  const right = second.type === OPEN ? { ...second, type: first.type } : second;
  const op = BY_SYMBOL.get(operator.text === ">>>" ? ">>" : operator.text);
  if (!op || left.type === ERROR || right.type === ERROR) return errorAt(span);
  const scalar = (type: Type): Expr => ({ kind: "binary", op, left, right, mark: operator.span, type, span });
  const both = (test: (type: Type) => boolean): boolean => test(left.type) && test(right.type);

  if (op === "and" || op === "or") {
    const sides = [expect(scope, left, BOOL), expect(scope, right, BOOL)];
    return sides.some(({ type }) => type === ERROR) ? errorAt(span) : scalar(BOOL);
  }
  if (op === "eq" || op === "ne") {
    warnOfImpossibleCharacter(scope, left, right);
    warnOfImpossibleCharacter(scope, right, left);
  }
  if (
    !both(isNumeric) &&
    both((type) => isBig(type) || isNumeric(type)) &&
    (isComparison(op) || BIG_OPERATIONS.includes(op))
  ) {
    return onBigIntegers(scope, op, left, right, span);
  }
  if (isComparison(op)) {
    const result = both(isNumeric) ? scalar(BOOL) : comparison(scope, op, left, right, span);
    if (result) return result;
  } else if (both(isNumeric)) {
    return operator.text === ">>>" ? { ...shiftedWithZeros(left, right, operator.span), span } : scalar(INT);
  } else if (op.startsWith("bit_") && both((type) => type === BOOL)) {
    return scalar(BOOL);
  } else if (op === "add" && both((type) => type === STRING || type === CHAR)) {
    const items = [left, right].flatMap((side) => (side.kind === "join" ? side.items : [side]));
    return { kind: "join", items, type: STRING, span };
  } else if (op === "add") {
    const type = commonType(left.type, right.type);
    if (type?.kind === "array" && fits(scope, left, type) && fits(scope, right, type)) {
      const sides = [expect(scope, left, type), expect(scope, right, type)];
      return settled(scope, {
        kind: "join",
        items: sides.flatMap((side) => (side.kind === "join" ? side.items : [side])),
        type,
        span,
      });
    }
  }
  const operands =
    left.type === right.type ? shown(left.type) : `${shown(left.type)} and ${shown(right.type)}`;
  scope.report(
    operator.span,
    `\`${operator.text}\` does not work on ${operands}`,
    mendFor(op, left, right, span) ?? hintFor(op, left.type, right.type),
  );
  return errorAt(span);
}

function comparison(scope: Scope, op: Comparison, first: Expr, second: Expr, span: Span): Expr | undefined {
  const type = commonType(first.type, second.type);
  const [left, right] = type ? [converted(first, type), converted(second, type)] : [];
  const isEquality = op === "eq" || op === "ne";
  if (!type || !left || !right || !(isEquality || isOrdered(type))) return undefined;
  if (isScalar(type)) return { ...binary(op, left, right), span };
  if (settled(scope, left).type === ERROR) return errorAt(span);
  if (libraryName(type) === "Map" || libraryName(type) === "Set") {
    const same = callLibrary(scope, "_equal", [byValue(left), right], span);
    return op === "eq" ? same : not(same);
  }
  // Two collections with the same items need not hold them in the same way.
  if (holds(type, isCollection)) return undefined;
  if (isEquality && right.kind === "variant" && right.items.length === 0) {
    return { ...binary(op, tagOf(left), constant(right.variant, tagOf(left).type, right.span)), span };
  }
  return { kind: "compare", op, left, right, type: BOOL, span };
}

function onBigIntegers(scope: Scope, op: BinaryOp, first: Expr, second: Expr, span: Span): Expr {
  const big = (side: Expr): Expr => (isBig(side.type) ? side : callLibrary(scope, "big", [side], side.span));
  const isPlain = second.kind === "variable" || second.kind === "constant";
  const [left, right] = [big(isPlain ? first : byValue(first)), big(second)];
  if (op === "eq" || op === "ne") return { kind: "compare", op, left, right, type: BOOL, span };
  if (isComparison(op)) return binary(op, callLibrary(scope, "compare", [left, right], span), 0);
  return callLibrary(scope, op, [left, right], span);
}

/** `x >>> n` is `x >> n` without the copies of the sign. */
function shiftedWithZeros(left: Expr, right: Expr, mark: Span): Expr {
  const shifted = (value: Expr, count: Expr): Expr => binary("shr", { ...value, span: mark }, count);
  if (right.kind === "constant")
    return binary("bit_and", shifted(left, right), (-1 >>> (right.value as number)) | 0);
  const statements: Statement[] = [];
  const [value, count] = [held(statements, left), held(statements, right)];
  const mask = binary("bit_or", binary("shl", shifted(constant(INT_MAX, INT, mark), count), 1), 1);
  return after(statements, binary("bit_and", shifted(value, count), mask));
}

function mendFor(op: BinaryOp, left: Expr, right: Expr, span: Span): Advice | undefined {
  const [first, second] = left.type.kind === "array" ? [left, right] : [right, left];
  const other = textOf(second.span);
  if (
    first.type === STRING &&
    op === "add" &&
    second.kind === "binary" &&
    (second.left.type === CHAR) !== (second.right.type === CHAR)
  ) {
    const text = isCharacterSum(second) ? `${asOperand(other)} as char` : undefined;
    return mend(
      "convert it with `as char` for a character, or `.to_string()` for a number",
      replacing(second.span, text),
    );
  }
  if (
    op === "add" &&
    (left.type === BOOL || right.type === BOOL) &&
    (left.type === INT || right.type === INT)
  ) {
    const { span: truth } = left.type === BOOL ? left : right;
    return mend(conversionHint(BOOL, INT), replacing(truth, `${asOperand(textOf(truth))} as int`));
  }
  if (first.type === STRING && (second.type === INT || second.type === BOOL) && op === "add")
    return mend(
      'convert it with `to_string(n)`, or write `f"n = {n}"`',
      replacing(second.span, `${asOperand(other)}.to_string()`),
    );
  if (first.type === STRING && second.type === CHAR && isComparison(op))
    return conversionMend(first, CHAR) ?? conversionMend(second, STRING);
  // The span of `*=` is its whole statement.
  if (span.end !== right.span.end) return undefined;
  if (first.type.kind === "array" && second.type === INT && op === "mul") {
    const isOne = first.kind === "list" && first.items.length === 1;
    return rewrite(
      span,
      isOne
        ? `[${textOf(first.items[0].span)}; ${other}]`
        : `${asOperand(textOf(first.span))}.repeat(${other})`,
    );
  }
  if (left.type === STRING && op === "rem" && textOf(left.span)[0] === '"') {
    const values = right.kind === "record" ? right.items : [right];
    const [texts, types] = [
      values.map((value) => textOf(value.span)),
      values.map(({ type }) => typeName(type)),
    ];
    return rewrite(span, fromPercents(textOf(left.span), texts, types), 'write `f"n = {n}"`');
  }
  return undefined;
}

function hintFor(op: BinaryOp, left: Type, right: Type): string | undefined {
  const has = (type: Type): boolean => left === type || right === type;
  const options = [left, right].filter((type) => libraryName(type) === "Option");
  if (options.length === 1) return conversionHint(options[0], INT);
  if (op === "add" && has(STRING) && has(INT)) return conversionHint(INT, STRING);
  if (op === "add" && left.kind === "array")
    return "`+` joins two arrays: write `items + [item]`, or `items.push(item);`";
  if (op === "mul" && left.kind === "array") return "write `[item; count]`, or `items.repeat(count)`";
  if (has(STRING) && has(CHAR)) return conversionHint(STRING, CHAR);
  if (has(BOOL) && has(INT)) return conversionHint(BOOL, INT);
  if (!isComparison(op) || left !== right) return undefined;
  if (holds(left, isCollection))
    return "only a `Map` or a `Set` by itself can be compared, and only with `==` and `!=`";
  return "a struct has no order: compare a tuple of its fields, or use `sort_by_key`";
}

export function checkCast(scope: Scope, operand: Expr, type: Type, span: Span): Expr {
  if (operand.type === ERROR || type === ERROR) return errorAt(span);
  if (type === INT && isScalar(operand.type)) return { ...operand, type, span };
  if (type === CHAR && operand.type === INT) return { kind: "unary", op: "to_char", operand, type, span };
  if (isScalar(type) && operand.type === type) return { ...operand, span };
  scope.report(
    span,
    `\`as\` cannot turn ${shown(operand.type)} into ${shown(type)}`,
    conversionHint(operand.type, type),
  );
  return errorAt(span);
}
