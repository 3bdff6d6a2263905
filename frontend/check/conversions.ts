/**
 * Where a value of one type may stand for another: a `char` for an `int`, also inside a literal, and a value whose
 * type is still open for any that completes it.
 */

import { asOperand, mend, rewriting } from "../edits.ts";
import { type Advice, type Span, textOf } from "../source.ts";
import { fieldsSetBy } from "./build.ts";
import type { Scope } from "./scope.ts";
import { type Expr, errorAt } from "./tree.ts";
import {
  BOOL,
  CHAR,
  commonType,
  ERROR,
  FUNCTION,
  INT,
  isLike,
  isNumeric,
  isOpen,
  libraryName,
  NEVER,
  OPEN,
  refined,
  STRING,
  shown,
  type Type,
  typeName,
} from "./types.ts";

export function converted(expr: Expr, type: Type): Expr | undefined {
  if (expr.type === type || expr.type === ERROR || type === ERROR) return expr;
  if ((expr.type === CHAR && type === INT) || expr.type === NEVER) return { ...expr, type };
  const element = type.kind === "array" ? type.element : undefined;
  switch (expr.kind) {
    case "deferred":
      if (refined(expr.type, type) !== type) return undefined;
      return isOpen(type) ? { ...expr, type } : expr.settle(type);
    case "range":
      return element === INT ? { ...expr, type } : undefined;
    case "repeat": {
      const item = element && converted(expr.item, element);
      return item && { ...expr, item, type };
    }
    case "list": {
      const items = element && allConverted(expr.items, () => element);
      return items && { ...expr, items, type };
    }
    case "record":
    case "variant": {
      if (!isLike(expr.type, type)) return undefined;
      const fields = fieldsSetBy(expr, type);
      const items = allConverted(expr.items, (i) => type.fields[fields[i]].type);
      return items && { ...expr, items, type };
    }
    case "block": {
      const value = expr.value && converted(expr.value, type);
      return value && { ...expr, value, type };
    }
    case "choice": {
      const otherwise = expr.otherwise && converted(expr.otherwise, type);
      const values = allConverted(
        expr.branches.map(({ value }) => value),
        () => type,
      );
      if (!otherwise || !values) return undefined;
      return {
        ...expr,
        branches: expr.branches.map((each, i) => ({ ...each, value: values[i] })),
        otherwise,
        type,
      };
    }
    default:
      return undefined;
  }
}

function allConverted(exprs: readonly Expr[], typeAt: (index: number) => Type): Expr[] | undefined {
  const results = exprs.map((expr, i) => converted(expr, typeAt(i)));
  return results.every((result) => result !== undefined) ? results : undefined;
}

/** Whether `expect` would take it. In a trial, an open type on either side may yet turn out right. */
export function fits(scope: Scope, expr: Expr, type: Type): boolean {
  if (converted(expr, type)) return true;
  return scope.isTrial && (isOpen(expr.type) || isOpen(type)) && commonType(expr.type, type) !== undefined;
}

/** The expression as a value of the type, or an error. */
export function expect(scope: Scope, expr: Expr, type: Type): Expr {
  scope.inference?.learn(expr, type);
  const result = converted(expr, type);
  if (result) return result;
  if (fits(scope, expr, type)) return { ...expr, type: refined(type, expr.type) };
  scope.report(
    expr.span,
    `expected ${shown(type)}, found ${shown(expr.type)}`,
    conversionMend(expr, type) ?? conversionHint(expr.type, type),
  );
  return errorAt(expr.span);
}

/** The values, converted to the one type that they can all take. */
export function unified(
  scope: Scope,
  values: readonly Expr[],
  none: Type = OPEN,
): { type: Type; values: Expr[] } {
  const type = values.reduce(
    (common, value) => commonType(common, value.type) ?? common,
    values[0]?.type ?? none,
  );
  const odd = values.find((value) => !fits(scope, value, type));
  if (!odd) return { type, values: values.map((value) => expect(scope, value, type)) };
  expect(scope, odd, type);
  return { type: ERROR, values: [...values] };
}

/** For a place that gives no type to a `[]` or a `None`. */
export function settled(scope: Scope, expr: Expr): Expr {
  if (!isOpen(expr.type) || scope.isTrial) return expr;
  reportOpen(scope, expr);
  return errorAt(expr.span);
}

export function reportOpen(scope: Scope, { type, span }: { type: Type; span: Span }): void {
  const isEmpty = type.kind === "array" && type.element === OPEN;
  scope.report(
    span,
    `the type of this ${isEmpty ? "empty array" : shown(type)} is not known`,
    `declare it, as in \`let ${isEmpty ? "items" : "name"}: ${typeName(type).replace(/\b_\b/g, "int")} = ...;\``,
  );
}

/** The conversion that other languages make by themselves, written out. */
export function conversionMend({ type: from, span }: Expr, to: Type): Advice | undefined {
  const text = convertedText(textOf(span), from, to);
  if (text === undefined || /^\s*$/.test(textOf(span))) return undefined;
  return mend(conversionHint(from, to) ?? `write \`${text}\``, rewriting(span, text));
}

function convertedText(text: string, from: Type, to: Type): string | undefined {
  const operand = asOperand(text);
  if (from === INT && to === CHAR) return /^\d+$/.test(text) ? undefined : `${operand} as char`;
  if (from === INT && to === BOOL) return `${operand} != 0`;
  if (from.kind === "array" && to === BOOL) return `!${operand}.is_empty()`;
  if (from === STRING && to === CHAR)
    return /^"(?:[ -&(-[\]-~]|\\.)"$/.test(text) ? `'${text.slice(1, -1)}'` : undefined;
  if (from === CHAR && to === STRING)
    return /^'[^"]*'$/.test(text) ? `"${text.slice(1, -1)}"` : `${operand}.to_string()`;
  return undefined;
}

export function conversionHint(from: Type, to: Type): string | undefined {
  if (from === INT && to === CHAR) return "convert it with `as char`, as in `(c + 1) as char`";
  if (isNumeric(from) && to === BOOL) return "compare it, as in `n != 0`";
  if ((from === BOOL || from.kind === "tag") && to === INT) return "convert it with `as int`";
  if (from === STRING && to === CHAR) return "a character is written in single quotes";
  if (from === STRING && to === INT) return "convert it with `parse_int(text)`";
  if (from === CHAR && to === STRING)
    return "a string is written in double quotes, or made with `to_string(c)`";
  if (from === INT && to === STRING) return "convert it with `to_string(n)`";
  if (to === FUNCTION) return "give a closure, as in `|x| x * 2`, or the name of a function";
  const [source, target] = [libraryName(from), libraryName(to)];
  if (source === target) return undefined;
  if (source === "Option") return "take out its value with `.unwrap()`, `.unwrap_or(other)` or `match`";
  if (target === "Option") return "write `Some(value)`";
  if (target === "BigInt") return "convert it with `big(n)`";
  if (source === "BigInt" && to === INT) return "convert it with `.to_int()`";
  return to.kind === "array" ? itemsHint(from) : undefined;
}

/** How to get an array from a collection. */
export function itemsHint(type: Type): string | undefined {
  const name = libraryName(type);
  if (name === "Map") return "`.keys()`, `.values()` and `.entries()` give arrays";
  return name === "Set" || name === "Deque" ? "`.values()` gives an array" : undefined;
}
