/** `print` and `f"…"`, which take the same values and write them in the same way. */
import type { Span } from "../source.ts";
import { constant } from "./build.ts";
import { callLibrary } from "./calls.ts";
import { isBig } from "./operators.ts";
import { warnOfFormat, warnOfNoSpace, warnOfPrintedCode } from "./print-warnings.ts";
import type { Scope } from "./scope.ts";
import { type Expr, errorAt } from "./tree.ts";
import {
  BOOL,
  CHAR,
  ERROR,
  isNumeric,
  libraryName,
  NONE,
  STRING,
  shown,
  type Type,
  variantsOf,
} from "./types.ts";

export function checkPrint(scope: Scope, args: readonly Expr[], span: Span): Expr {
  // The line feed that `println` adds stands at the closing bracket.
  const written = args.filter((item) => item.span.end < span.end);
  if (!span.file.isLibrary) {
    warnOfFormat(scope, written);
    warnOfNoSpace(scope, written, written.length < args.length);
  }
  const items = args.flatMap((arg) =>
    arg.kind === "join" && arg.isFormat ? arg.items.map(unconverted) : printable(scope, arg),
  );
  return { kind: "print", items, type: NONE, span };
}

export function checkFormat(scope: Scope, parts: readonly Expr[], span: Span): Expr {
  const items = parts.flatMap((part) => {
    const item = printable(scope, part);
    if (item.kind === "join") return item.items;
    return item.type === STRING || item.type === CHAR
      ? item
      : callLibrary(scope, "to_string", [item], item.span);
  });
  return items.length > 0
    ? { kind: "join", items, isFormat: true, type: STRING, span }
    : constant([], STRING, span);
}

/** A number in an `f"…"` that is printed needs no string. */
function unconverted(item: Expr): Expr {
  const isConversion = item.kind === "call" && item.callee.isLibrary && item.callee.name === "to_string";
  return isConversion && item.items.length === 1 && isPrintedScalar(item.items[0].type)
    ? item.items[0]
    : item;
}

function isPrintedScalar(type: Type): boolean {
  return isNumeric(type) || type === BOOL;
}

function printable(scope: Scope, item: Expr): Expr {
  const { type, span } = item;
  warnOfPrintedCode(scope, item);
  if (isPrintedScalar(type) || type === STRING || type === ERROR) return item;
  if (isBig(type)) return callLibrary(scope, "to_string", [item], span);
  scope.report(span, `cannot print ${shown(type)}`, printHint(type));
  return errorAt(span);
}

function printHint(type: Type): string {
  if (type.kind === "array") return 'print the elements one by one, or `items.join(" ")`';
  if (libraryName(type) === "Option")
    return "take out its value with `.unwrap()`, `.unwrap_or(other)` or `match`";
  if (libraryName(type)) return "print its items one by one";
  return variantsOf(type) ? "give each variant its text with `match`" : "print the fields one by one";
}
