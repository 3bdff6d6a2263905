/** Making structs, tuples and variants, and finding their fields. */
import { mend, replacing } from "../edits.ts";
import type { Advice, Span } from "../source.ts";
import type * as Ast from "../syntax/ast.ts";
import { constant, tupleOf } from "./build.ts";
import { callLibrary, isFunction } from "./calls.ts";
import { expect, settled } from "./conversions.ts";
import { checkValue } from "./expressions.ts";
import { foreignPath } from "./foreign-names.ts";
import type { Scope } from "./scope.ts";
import { suggest } from "./suggest.ts";
import { type Expr, errorAt } from "./tree.ts";
import { TypeBindings } from "./type-bindings.ts";
import {
  ERROR,
  type Field,
  isCollection,
  isOpen,
  isTuple,
  libraryName,
  shown,
  type Type,
  variantsOf,
} from "./types.ts";

export function checkTuple(scope: Scope, { items: written, span }: Ast.ExpressionOf<"tuple">): Expr {
  const items = written.map((item) => checkValue(scope, item));
  if (items.length > 0)
    return tupleOf(
      items,
      scope.declarations.types.tuple(
        items.map(({ type }) => type),
        span,
      ),
      span,
    );
  scope.report(span, "`()` is no value");
  return errorAt(span);
}

export function checkRecord(scope: Scope, { name, fields: written, span }: Ast.ExpressionOf<"record">): Expr {
  const open = scope.openType({ kind: "named", name, args: [], span: name.span });
  const values = written.map(({ value }) => checkValue(scope, value));
  const item = open.kind === "struct" ? open.template.item : undefined;
  if (open.kind !== "struct" || item?.kind !== "struct" || (isCollection(open) && !span.file.isLibrary)) {
    const hint = isCollection(open) ? `write \`${name.text}::new()\`` : undefined;
    if (open !== ERROR) scope.report(name.span, `\`${name.text}\` is not a struct`, hint);
    return errorAt(span);
  }
  const fields = fieldOrder(scope, name, open.fields, written);
  if (!fields) return { kind: "error", type: isOpen(open) ? ERROR : open, span };
  const type = inferred(
    scope,
    open,
    fields.map((field) => item.fields[field].type),
    values,
    span,
  );
  if (type.kind !== "struct") return errorAt(span);
  const items = values.map((value, i) => expect(scope, value, type.fields[fields[i]].type));
  return { kind: "record", items, fields, type, span };
}

/** Which field each value is for. */
function fieldOrder(
  scope: Scope,
  name: Ast.Name,
  wanted: readonly Field[],
  written: readonly Ast.FieldValue[],
): number[] | undefined {
  const owner = `\`${name.text}\``;
  const fields = written.map((field) => fieldIndex(scope, owner, wanted, field.name));
  if (fields.includes(-1)) return undefined;
  const repeated = written.find((_, i) => fields.indexOf(fields[i]) < i);
  const missing = wanted.filter((_, i) => !fields.includes(i)).map((field) => `\`${field.name}\``);
  if (repeated) scope.report(repeated.name.span, `the field \`${repeated.name.text}\` is given twice`);
  else if (missing.length > 0) scope.report(name.span, `${owner} needs a value for ${missing.join(", ")}`);
  else return fields;
  return undefined;
}

/** The generic type, with the arguments that its fields' values give it. */
function inferred(
  scope: Scope,
  open: Type,
  written: readonly Ast.TypeSyntax[],
  values: readonly Expr[],
  span: Span,
): Type {
  if (open.kind !== "struct" || !open.isOpen) return open;
  const bindings = new TypeBindings(open.template.item?.typeParams ?? [], open.args);
  for (const [i, value] of values.entries()) bindings.matchValue(written[i], value);
  return scope.declarations.types.limited(open.template.instantiate(bindings.list), span);
}

export function checkPath(scope: Scope, syntax: Ast.ExpressionOf<"path">): Expr {
  const { owner, name, args, fields, span } = syntax;
  const { declarations } = scope;
  const isKnown = declarations.namespace.find("type", owner.name.text, span.file).length > 0;
  const foreign = !isKnown && foreignPath(syntax);
  if (foreign) {
    scope.report(span, `Eso has no \`${owner.name.text}::${name.text}\``, foreign);
    return errorAt(span);
  }
  const type = scope.openType(owner);
  const values = (args ?? fields?.map(({ value }) => value))?.map((value) => checkValue(scope, value));
  if (type === ERROR) return errorAt(span);
  if (variantsOf(type)) return variantOf(scope, type, name, values, fields, span);
  if (isCollection(type) && name.text === "new" && args?.length === 0) {
    const made = callLibrary(scope, `_new_${libraryName(type)}`, [], span);
    return isOpen(type) ? made : expect(scope, made, type);
  }
  const isOwn = args && declarations.namespace.findOwn("function", name.text, span.file);
  const hint = isCollection(type)
    ? `write \`${owner.name.text}::new()\``
    : mend(
        "call functions by their plain names",
        replacing({ ...span, end: name.span.start }, isOwn ? "" : undefined),
      );
  scope.report(name.span, `\`${owner.name.text}\` has no \`${name.text}${args ? "(...)" : ""}\``, hint);
  return errorAt(span);
}

/** `Some` and `None` need no `Option::`. They are the library's, unless the program's own `Option` has them. */
export function checkBareVariant(
  scope: Scope,
  name: Ast.Name,
  values: readonly Expr[] | undefined,
  span: Span,
): Expr | undefined {
  if (name.text !== "Some" && name.text !== "None") return undefined;
  const { namespace, types } = scope.declarations;
  const [own] = namespace.find("type", "Option", span.file);
  const hasIt = own?.kind === "enum" && own.variants.some((variant) => variant.name.text === name.text);
  const item = hasIt ? own : namespace.findInLibrary("type", "Option")[0];
  return item && variantOf(scope, types.declared(item, name), name, values, undefined, span);
}

function variantOf(
  scope: Scope,
  open: Type,
  name: Ast.Name,
  values: readonly Expr[] | undefined,
  named: readonly Ast.FieldValue[] | undefined,
  span: Span,
): Expr {
  const variant = variantIndex(scope, open, name);
  const found = variant === undefined ? undefined : variantsOf(open)?.[variant];
  if (variant === undefined || !found) return errorAt(span);
  const { fields, hasBraces } = found;
  if (hasBraces !== Boolean(named) || (!named && (values?.length ?? 0) !== fields.length)) {
    const items = fields.map((field) => (hasBraces ? `${field.name}: ...` : "...")).join(", ");
    const usage = `${name.text}${hasBraces ? ` { ${items} }` : items && `(${items})`}`;
    const count = `${fields.length} ${hasBraces ? "named field" : "item"}${fields.length === 1 ? "" : "s"}`;
    scope.report(name.span, `\`${name.text}\` has ${count}`, `write \`${usage}\``);
    return errorAt(span);
  }
  if (open.kind !== "struct") return constant(variant, open, span);
  const order = named ? fieldOrder(scope, name, fields, named) : [...fields.keys()];
  if (!order) return errorAt(span);
  const { item } = open.template;
  const syntax =
    item?.kind === "enum" ? item.variants.find((each) => each.name.text === name.text) : undefined;
  const written = syntax?.fields?.map((field) => field.type) ?? syntax?.items ?? [];
  const type = inferred(
    scope,
    open,
    order.map((field) => written[field]),
    values ?? [],
    span,
  );
  const wanted = variantsOf(type)?.[variant].fields;
  if (!wanted) return errorAt(span);
  const items = (values ?? []).map((value, i) => expect(scope, value, wanted[order[i]].type));
  return { kind: "variant", variant, items, fields: order, type, span };
}

export function variantIndex(scope: Scope, type: Type, name: Ast.Name): number | undefined {
  const names = variantsOf(type)?.map((variant) => variant.name) ?? [];
  if (names.includes(name.text)) return names.indexOf(name.text);
  if (type !== ERROR)
    scope.report(
      name.span,
      `${shown(type)} has no variant \`${name.text}\``,
      suggest("variant", name.text, names),
    );
  return undefined;
}

export function checkField(scope: Scope, { record: inner, name, span }: Ast.ExpressionOf<"field">): Expr {
  const record = settled(scope, checkValue(scope, inner));
  const { type } = record;
  if (type === ERROR) return errorAt(span);
  const isHidden = (isCollection(type) || variantsOf(type)) && !span.file.isLibrary;
  const fields = type.kind === "struct" && !isHidden ? type.fields : [];
  const isLength = (type.kind === "array" || isCollection(type)) && /^(?:length|len|size)$/.test(name.text);
  const position = isTuple(type) ? ["first", "second"].indexOf(name.text) : -1;
  if (isLength || position >= 0) {
    const other = isLength ? "len()" : String(position);
    const advice: Advice = mend(`write \`.${other}\``, replacing(name.span, other));
    scope.report(name.span, `${shown(type)} has no field \`${name.text}\``, advice);
    return errorAt(span);
  }
  let hint = variantsOf(type) && "an enum is taken apart with `match` or `if let`";
  if (isTuple(type)) hint = `its items are \`.0\` to \`.${fields.length - 1}\``;
  const field = fieldIndex(scope, shown(type), fields, name, hint);
  return field < 0 ? errorAt(span) : { kind: "field", record, field, type: fields[field].type, span };
}

export function fieldIndex(
  scope: Scope,
  owner: string,
  fields: readonly Field[],
  name: Ast.Name,
  otherwise?: string,
): number {
  const names = fields.map((field) => field.name);
  const index = names.indexOf(name.text);
  if (index >= 0) return index;
  const hint =
    suggest("field", name.text, names) ??
    (isFunction(scope, name) ? `call it: \`.${name.text}()\`` : otherwise);
  scope.report(name.span, `${owner} has no field \`${name.text}\``, hint);
  return -1;
}
