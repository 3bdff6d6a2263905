/** Reports the statements of other languages that parse as Eso, and whose mends depend on names or types. */
import { behind, isRepeatable, mend, replacing, textBefore } from "../edits.ts";
import { type Span, textOf } from "../source.ts";
import type * as Ast from "../syntax/ast.ts";
import { checkValue } from "./expressions.ts";
import { callOnModule } from "./foreign-calls.ts";
import type { Scope } from "./scope.ts";
import type { Expr } from "./tree.ts";
import { BOOL, CHAR, INT, libraryName, STRING, type Type } from "./types.ts";

const ZEROS = new Map([
  [INT, "0"],
  [CHAR, "'\\0'"],
  [BOOL, "false"],
  [STRING, '""'],
]);
const READERS = new Map([
  [INT, "read_int()"],
  [STRING, "read_word()"],
]);

export function reportNoValue(scope: Scope, span: Span, type: Type): void {
  const zero =
    ZEROS.get(type) ?? (type.kind === "array" ? "[]" : libraryName(type) === "Option" ? "None" : undefined);
  const hint = mend(
    `write \`= ${zero ?? 0}\`, or another value, before the \`;\``,
    zero ? behind(span, ` = ${zero}`) : undefined,
  );
  scope.report(span, "a variable needs a first value", hint);
}

/** Reports C++'s `cout << a;` and `cin >> a;`, unless the program has a variable of that name. */
export function reportStream(scope: Scope, written: Ast.Expression): boolean {
  const found = streamOf(written);
  if (!found) return false;
  const { stream, values } = found;
  if (
    scope.find(stream.text) ||
    scope.declarations.namespace.find("variable", stream.text, stream.span.file)[0]
  )
    return false;
  const read = (value: Ast.Expression): string | undefined => {
    const reader = READERS.get(checkValue(scope, value).type);
    return reader && `${textOf(value.span)} = ${reader}`;
  };
  const parts = values.map(
    stream.text === "cin" ? read : ({ span }) => textOf(span).replace(/^(?:std::)?endl$/, "'\\n'"),
  );
  const text = stream.text === "cin" ? parts.join("; ") : `print(${parts.join(", ")})`;
  const hint = mend(
    "use `print(...)` and `read_int()`",
    replacing(written.span, parts.includes(undefined) ? undefined : text),
  );
  scope.report(stream.span, `Eso has no \`${stream.text}\``, hint);
  return true;
}

/** Rust's `while let Some(x) = items.pop()`. */
export function reportPop(scope: Scope, { pattern, condition, body }: Ast.Branch, value: Expr): boolean {
  if (pattern?.kind !== "variant" || pattern.name.text !== "Some" || pattern.items?.length !== 1)
    return false;
  if (condition.kind !== "call" || !/^pop(?:_front|_back)?$/.test(condition.name.text)) return false;
  if (libraryName(value.type) === "Option" || condition.args.length !== 1) return false;
  const items = textOf(condition.args[0].span);
  const start = pattern.span.start - (/let\s+$/.exec(textBefore(pattern.span))?.[0].length ?? 0);
  const head = `!${items}.is_empty() { let ${textOf(pattern.items[0].span)} = ${textOf(condition.span)};`;
  const change = replacing(
    { ...body.span, start, end: body.span.start + 1 },
    isRepeatable(items) ? head : undefined,
  );
  scope.report(
    pattern.span,
    `\`${condition.name.text}\` gives the item itself, and no \`Option\``,
    mend("test `!items.is_empty()` first", change),
  );
  return true;
}

/** Python's `a, b = line.split()`. */
export function reportUnpackedArray(
  scope: Scope,
  pattern: Ast.Pattern,
  { type }: Expr,
  written: Span,
): boolean {
  if (pattern.kind !== "tuple" || type.kind !== "array") return false;
  const parts = pattern.items.map((_, index) => `items[${index}]`).join(", ");
  const isFixed = pattern.items.every(({ kind }) => kind !== "rest");
  scope.report(
    written,
    "an array is not taken apart",
    mend(
      `write \`(${parts})\``,
      replacing(written, isFixed ? `{ let items = ${textOf(written)}; (${parts}) }` : undefined),
    ),
  );
  return true;
}

/** Reports `Math.max(a, b)` and the like, unless the program has a variable of that name. */
export function reportModule(scope: Scope, call: Ast.ExpressionOf<"call">): boolean {
  const [first] = call.args;
  const root = call.isMethod && first.kind === "field" ? first.record : first;
  if (!call.isMethod || root.kind !== "name" || scope.find(root.name.text)) return false;
  const advice =
    scope.declarations.namespace.find("variable", root.name.text, root.span.file).length === 0 &&
    callOnModule(call);
  if (advice) scope.report(root.span, `unknown variable \`${root.name.text}\``, advice);
  return Boolean(advice);
}

/** The stream and the values of C++'s `cout << a << b` or `cin >> a`. */
function streamOf(written: Ast.Expression): { stream: Ast.Name; values: Ast.Expression[] } | undefined {
  const values: Ast.Expression[] = [];
  let left = written;
  for (; left.kind === "binary" && /^(?:<<|>>)$/.test(left.operator.text); left = left.left)
    values.push(left.right);
  const isStream =
    (left.kind === "name" || left.kind === "path") && /^(?:std::)?(?:cout|cin)$/.test(textOf(left.span));
  return isStream && "name" in left ? { stream: left.name, values: values.reverse() } : undefined;
}
