/** Calls of functions, of parameters that are functions, and of the library on behalf of an operator. */
import { type Span, textOf } from "../source.ts";
import {
  type Expression,
  type ExpressionOf,
  type FunctionItem,
  type Name,
  ungrouped,
} from "../syntax/ast.ts";
import { assignment, evaluation, held, reference } from "./build.ts";
import { BUILT_INS } from "./built-ins.ts";
import { cheaperCall } from "./cheaper-calls.ts";
import { checkFunctionArgument } from "./closures.ts";
import { refound } from "./collections.ts";
import { expect, fits, settled } from "./conversions.ts";
import type { Origin } from "./declarations.ts";
import { checkValue } from "./expressions.ts";
import { foreignCall, reversedMap } from "./foreign-calls.ts";
import { reportModule } from "./foreign-statements.ts";
import { type Candidate, choose, hidesLibrary, reportNoMatch, wrongCount } from "./overloads.ts";
import { checkBareVariant } from "./records.ts";
import { checkSafe } from "./safe.ts";
import type { Scope } from "./scope.ts";
import { type Expr, errorAt, type Overlap, type Routine, type Statement, variableOf } from "./tree.ts";
import { TypeBindings } from "./type-bindings.ts";
import {
  ERROR,
  FUNCTION,
  isCollection,
  isOpen,
  isScalar,
  NONE,
  shown,
  type Type,
  typeName,
} from "./types.ts";
import { warnOfCall } from "./warnings.ts";

type Call = ExpressionOf<"call">;

export function checkCall(scope: Scope, call: Call): Expr {
  const { name, span } = call;
  const { namespace, brokenFunctions } = scope.declarations;
  if (name.text === "_safe" && span.file.isLibrary) return checkSafe(scope, call.args[0]);
  const local = scope.find(name.text);
  if (local?.kind === "function") return callParameter(scope, call, local.routine);
  const own = namespace.findOwn("function", name.text, span.file);
  const items = own ?? libraryFunctions(scope, name);
  if (reportModule(scope, call)) return errorAt(span);
  const reversed = !own && !scope.find("int") && !scope.find("str") && reversedMap(call);
  if (reversed) {
    scope.report(name.span, "`map` takes the items first", reversed);
    return errorAt(span);
  }
  // A closure is checked once the other arguments have given the types of its parameters.
  const args = call.args.map((arg, i): Expr => {
    if (isFunctionArgument(scope, arg, i, items)) return { kind: "error", type: FUNCTION, span: arg.span };
    const isForeign = (items.length === 0 && !BUILT_INS.has(name.text)) || (!own && name.text === "sort");
    return isForeign && arg.kind === "closure" ? errorAt(arg.span) : checkValue(scope, arg);
  });
  if (span.file.isLibrary) return callWith(scope, call, args, items, Boolean(own));
  if (brokenFunctions.has(name.text)) return errorAt(span);
  const types = args.map(({ type }, i) => (call.args[i].kind === "closure" ? "fn" : typeName(type)));
  const foreign = own ? undefined : foreignCall(call, types);
  if (!foreign) return callWith(scope, call, args, items, Boolean(own));
  const message = isFunction(scope, name)
    ? `\`${name.text}\` does not take \`(${types.join(", ")})\``
    : `unknown function \`${name.text}\``;
  scope.report(name.span, message, foreign.advice);
  if (!foreign.instead || !scope.isTrial) return errorAt(span);
  // The call may be the use that gives `[]` its type.
  const other = { ...name, text: foreign.instead };
  return callWith(scope, { ...call, name: other }, args, libraryFunctions(scope, other), false);
}

function libraryFunctions({ declarations }: Scope, { text, span }: Name): readonly FunctionItem[] {
  return BUILT_INS.has(text) ? [] : declarations.namespace.find("function", text, span.file);
}

function callWith(
  scope: Scope,
  call: Call,
  args: readonly Expr[],
  items: readonly FunctionItem[],
  own: boolean,
): Expr {
  const { name, span } = call;
  const { namespace } = scope.declarations;
  if (!own) warnOfCall(scope, call, args);
  const cheaper = !own && cheaperCall(scope, name.text, args, span);
  if (cheaper) return cheaper;
  if (items.length > 0) return callOneOf(scope, items, call, args, call.args);
  const overloads =
    args[0] && isCollection(args[0].type) ? namespace.find("function", name.text, span.file) : [];
  if (overloads.length > 0) return callOneOf(scope, overloads, call, args);
  return checkBareVariant(scope, name, args, span) ?? checkBuiltIn(scope, call, args);
}

/** The program's own functions do not hide these. */
export function callLibrary(scope: Scope, text: string, args: readonly Expr[], span: Span): Expr {
  const items = scope.declarations.namespace.findInLibrary("function", text);
  return callOneOf(scope, items, { name: { text, span }, span }, args);
}

function isFunctionArgument(
  scope: Scope,
  written: Expression,
  i: number,
  items: readonly FunctionItem[],
): boolean {
  const takesFunction = ({ params }: FunctionItem): boolean => params[i]?.type.kind === "function";
  if (!items.some(takesFunction)) return false;
  const arg = ungrouped(written);
  if (arg.kind === "path") return !arg.args && !arg.fields && items.every(takesFunction);
  if (arg.kind !== "name") return arg.kind === "closure";
  const { text, span } = arg.name;
  const { namespace } = scope.declarations;
  const local = scope.find(text);
  const isVariable = local
    ? local.kind !== "function"
    : namespace.find("variable", text, span.file).length > 0;
  return !isVariable || (items.every(takesFunction) && isFunction(scope, arg.name));
}

export function isFunction({ declarations }: Scope, { text, span }: Name): boolean {
  return BUILT_INS.has(text) || declarations.namespace.find("function", text, span.file).length > 0;
}

function callParameter(scope: Scope, { name, args: written, span }: Call, callee: Routine): Expr {
  const args = written.map((arg) => checkValue(scope, arg));
  if (args.length === callee.params.length) return callOf(scope, callee, args, span);
  scope.report(name.span, wrongCount(name.text, [callee.params.length], args.length));
  return errorAt(span);
}

function callOf(scope: Scope, callee: Routine, args: readonly Expr[], span: Span): Expr {
  const items = args.map((arg, i) => expect(scope, arg, callee.params[i].type));
  const statements: Statement[] = [];
  const [first, ...rest] = items;
  const mayWriteBack =
    first && !isScalar(first.type) && !scope.isTrial && !callee.functions && callee.name !== "_slot";
  const entry = mayWriteBack ? refound(first, rest, statements) : undefined;
  if (entry) items[0] = entry.old;
  const call: Expr = { kind: "call", callee, items, overlaps: overlapsIn(items), type: callee.result, span };
  if (!entry) return call;
  const value = call.type === NONE ? undefined : held(statements, call);
  if (!value) statements.push(evaluation(call));
  statements.push(assignment(entry.place, { ...entry.old }));
  return { kind: "block", statements, value, type: call.type, span };
}

function callOneOf(
  scope: Scope,
  items: readonly FunctionItem[],
  { name, span }: Pick<Call, "name" | "span">,
  args: readonly Expr[],
  written: readonly Expression[] = [],
): Expr {
  const { declarations } = scope;
  const chosen = choose(scope, name, args, items);
  if (chosen) declarations.listener?.called(name, chosen.item);
  if (!chosen || chosen.bindings.list.includes(ERROR)) return errorAt(span);
  const { item, bindings, params } = chosen;
  if (args.some((arg, i) => !fits(scope, arg, params[i]))) {
    if (hidesLibrary(scope, item) || params.some(isOpen)) reportNoMatch(scope, name, args, items);
    else for (const [i, arg] of args.entries()) expect(scope, arg, params[i]);
    return errorAt(span);
  }
  const functions = checkFunctionArguments(scope, chosen, args, written);
  if (!functions || bindings.list.includes(ERROR)) return errorAt(span);
  const values = args.filter((_, i) => params[i] !== FUNCTION);
  const finish = (types: readonly Type[]): Expr => {
    if (!scope.isTrial) {
      return callOf(
        scope,
        declarations.instance(item, types, functions, originOf(scope, name, item, types)),
        values,
        span,
      );
    }
    return callOf(scope, declarations.signature(item, types, functions), values, span);
  };
  const result = declarations.types.result(item.result, bindings.types);
  if (chosen.isGuess) return { kind: "error", type: result, span };
  if (!bindings.list.some(isOpen)) return finish(bindings.list);
  if (scope.isTrial) finish(bindings.list);
  if (item.result && isOpen(result)) {
    const { result: syntax } = item;
    const settle = (type: Type): Expr | undefined => {
      const completed = new TypeBindings(item.typeParams, bindings.list);
      completed.match(syntax, type, "fill");
      return completed.list.some(isOpen) ? undefined : finish(completed.list);
    };
    return { kind: "deferred", settle, type: result, span };
  }
  const empty = args.find(({ type }) => isOpen(type));
  if (empty) settled(scope, empty);
  else reportNoMatch(scope, name, args, items);
  return scope.isTrial ? { kind: "error", type: result, span } : errorAt(span);
}

/** What each gives can settle a type parameter, as `U` in `map`. */
function checkFunctionArguments(
  scope: Scope,
  { item, bindings }: Candidate,
  args: readonly Expr[],
  written: readonly Expression[],
): Routine[] | undefined {
  const { types } = scope.declarations;
  const functions: Routine[] = [];
  for (const [i, { type: syntax }] of item.params.entries()) {
    if (syntax.kind !== "function") continue;
    const params = (): Type[] => syntax.params.map((param) => types.resolve(param, bindings.types));
    const wanted = { params: params(), result: types.result(syntax.result, bindings.types) };
    const routine = args[i].type === FUNCTION && checkFunctionArgument(scope, written[i], wanted);
    if (!routine) return undefined;
    if (scope.declarations.writersOf(routine).has(item)) {
      const message = `\`${item.name.text}\` is recursive, so it cannot be given a closure that it has written`;
      scope.report(
        written[i].span,
        message,
        "pass on the function that it was given, and what changes as a number",
      );
      return undefined;
    }
    if (syntax.result) bindings.match(syntax.result, routine.result, "fill");
    for (const [j, param] of syntax.params.entries()) bindings.match(param, routine.params[j].type, "fill");
    for (const [j, type] of params().entries()) scope.inference?.learn(reference(routine.params[j]), type);
    functions.push(routine);
  }
  return functions;
}

function checkBuiltIn(scope: Scope, { name, span, isMethod }: Call, args: readonly Expr[]): Expr {
  const builtIn = name.text.startsWith("_") && !span.file.isLibrary ? undefined : BUILT_INS.get(name.text);
  if (builtIn && (builtIn.arity ?? args.length) === args.length) return builtIn.check(scope, args, span);
  if (builtIn) {
    scope.report(
      name.span,
      wrongCount(name.text, [builtIn.arity ?? 0], args.length),
      `write \`${builtIn.usage}\``,
    );
  } else if (!(isMethod && args[0].type === ERROR) && scope.find(name.text)?.type !== ERROR) {
    const { declarations } = scope;
    const [type] = declarations.namespace.find("type", name.text, span.file);
    const isLibrary = type?.span.file.isLibrary;
    const hint =
      type?.kind === "struct" && !isLibrary
        ? `a struct is made with \`${name.text} { field: value }\``
        : undefined;
    declarations.unknown(
      "function",
      name,
      [...BUILT_INS.keys()].filter((known) => known[0] !== "_"),
      hint,
    );
  }
  return errorAt(span);
}

function originOf(scope: Scope, name: Name, item: FunctionItem, types: readonly Type[]): Origin | undefined {
  if (name.span.file.isLibrary) return scope.instance?.origin;
  if (types.length === 0) return undefined;
  const bindings = item.typeParams.map(({ text }, i) => `\`${text}\` as ${shown(types[i])}`);
  return { span: name.span, description: `\`${name.text}\` with ${bindings.join(" and ")}` };
}

function overlapsIn(args: readonly Expr[]): Overlap[] {
  const places = [...args.keys()].filter((i) => !isScalar(args[i].type) && variableOf(args[i]));
  return places.flatMap((part) =>
    places.filter((other) => mayContain(args[other], args[part])).map((container) => ({ part, container })),
  );
}

function mayContain(container: Expr, part: Expr): boolean {
  if (part.kind !== "index" && part.kind !== "field") return false;
  const parent = part.kind === "index" ? part.array : part.record;
  return isSamePlace(container, parent) || mayContain(container, parent);
}

/** Indices count as the same if they are written the same. Others may differ, and write-back defines the rest. */
function isSamePlace(a: Expr, b: Expr): boolean {
  if (a.kind === "field" && b.kind === "field") return a.field === b.field && isSamePlace(a.record, b.record);
  if (a.kind === "index" && b.kind === "index") {
    return textOf(a.index.span) === textOf(b.index.span) && isSamePlace(a.array, b.array);
  }
  return a.kind === "variable" && b.kind === "variable" && a.variable === b.variable;
}
