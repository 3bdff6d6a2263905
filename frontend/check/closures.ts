/**
 * A function as an argument. A closure becomes a routine that names the variables round it as they are;
 * `desugar/closures.ts` passes them in. A function's name stands for the closure that calls it.
 */
import { textOf } from "../source.ts";
import { type Expression, type ExpressionOf, ungrouped } from "../syntax/ast.ts";
import { reference } from "./build.ts";
import { checkClause } from "./control.ts";
import { converted, settled, unified } from "./conversions.ts";
import { returning } from "./functions.ts";
import { bindPattern } from "./patterns.ts";
import { Flow, type Scope } from "./scope.ts";
import { errorAt, type Routine, type Statement, type Variable } from "./tree.ts";
import { ERROR, isOpen, NEVER, NONE, refined, shown, type Type } from "./types.ts";

/** What the callee asks for. Parts of it may be open. */
export interface Signature {
  readonly params: readonly Type[];
  readonly result: Type;
}

export function checkFunctionArgument(
  scope: Scope,
  written: Expression,
  wanted: Signature,
): Routine | undefined {
  const { declarations } = scope;
  const syntax = ungrouped(written);
  const ownClosure = (closure: ExpressionOf<"closure">): Routine | undefined => {
    const routine = checkClosure(scope, closure, wanted);
    if (routine && !scope.isTrial) declarations.addClosure(routine, scope.instance);
    return routine;
  };
  if (syntax.kind === "closure") return ownClosure(syntax);
  const calling = closureCalling(syntax as ExpressionOf<"name" | "path">, wanted.params.length);
  const local = syntax.kind === "name" ? scope.find(syntax.name.text) : undefined;
  if (local?.kind === "function")
    return hasSignature(local.routine, wanted) ? local.routine : ownClosure(calling);
  if (scope.isTrial) return checkClosure(scope, calling, wanted);
  // One routine for each name and signature, so that recursion can pass a name without making ever more copies.
  const key = `${textOf(syntax.span)} ${declarations.types.keyOf([syntax.span.file, wanted.result, ...wanted.params])}`;
  const routine = declarations.namedFunctions.get(key) ?? checkClosure(scope, calling, wanted);
  if (routine && !scope.isTrial && !wanted.params.some(isOpen)) declarations.namedFunctions.set(key, routine);
  return routine;
}

function hasSignature({ params, result }: Routine, wanted: Signature): boolean {
  return (
    refined(wanted.result, result) === result &&
    (result === NONE) === (wanted.result === NONE) &&
    params.length === wanted.params.length &&
    params.every(({ type }, i) => refined(wanted.params[i], type) === type)
  );
}

/** `|a, b| f(a, b)` for `f`. No program can write a name that starts with `.`, so these hide none of its own. */
function closureCalling(callee: ExpressionOf<"name" | "path">, count: number): ExpressionOf<"closure"> {
  const { span } = callee;
  const args = Array.from(
    { length: count },
    (_, i) => ({ kind: "name", name: { text: `.${i}`, span }, span }) as const,
  );
  const value: Expression =
    callee.kind === "path" ? { ...callee, args } : { ...callee, kind: "call", args, isMethod: false };
  const params = args.map((pattern) => ({ pattern, span }));
  return { kind: "closure", params, body: { kind: "expression", value, span }, span };
}

function checkClosure(scope: Scope, syntax: ExpressionOf<"closure">, wanted: Signature): Routine | undefined {
  const { span } = syntax;
  const count = wanted.params.length;
  if (syntax.params.length !== count) {
    const message = `this closure must take ${count} parameter${count === 1 ? "" : "s"}, not ${syntax.params.length}`;
    const isPair = count === 1 && wanted.params[0].kind === "struct";
    scope.report(span, message, isPair ? "a tuple is one parameter: write `|(a, b)|`" : undefined);
    return undefined;
  }
  let result = wanted.result;
  if (syntax.result) {
    const declared = scope.declarations.types.result(syntax.result, scope.typeArguments);
    result = refined(result, declared);
    if (result !== declared && declared !== ERROR && result !== ERROR) {
      scope.report(syntax.result.span, `this closure must give ${shown(result)}, not ${shown(declared)}`);
      return undefined;
    }
  }
  const flow = Flow.ofClosure(result);
  const statements: Statement[] = [];
  const params = scope.inFlow(flow, () => {
    const variables = syntax.params.map((param, i) =>
      checkParameter(scope, param, wanted.params[i], statements),
    );
    statements.push(...returning(scope, checkClause(scope, syntax.body, flow.wanted)));
    return variables;
  });
  if (isOpen(result)) {
    const { type, values } = unified(
      scope,
      flow.returns.map(({ value }) => value),
      NEVER,
    );
    result = type === NEVER ? result : refined(result, type);
    const found = settled(scope, { kind: "error", type: result, span: syntax.body.span });
    result = found.type;
    for (const [i, statement] of flow.returns.entries())
      statement.value = converted(values[i], result) ?? errorAt(span);
    if (
      result !== ERROR &&
      flow.returns.some(({ value }) => value.kind === "error" && value.type === ERROR)
    ) {
      scope.report(syntax.body.span, `this closure must give ${shown(result)}, not ${shown(type)}`);
    }
  }
  const name = scope.instance?.routine.name ?? "global";
  return { name: `${name}_closure`, params, result, functions: [], body: { statements, span } };
}

function checkParameter(
  scope: Scope,
  { pattern, type: written, span }: ExpressionOf<"closure">["params"][number],
  given: Type,
  statements: Statement[],
): Variable {
  const isName = pattern.kind === "name" && !pattern.inner;
  let type = written ? scope.type(written) : given;
  if (written && !converted({ kind: "error", type: refined(given, type), span }, type)) {
    scope.report(written.span, `this parameter is given ${shown(given)}, not ${shown(type)}`);
    type = ERROR;
  }
  const name = isName ? pattern.name.text.replace(".", "argument") : "argument";
  const variable = scope.variable({ name, type, role: "parameter", span }, span);
  if (isName) scope.declare(pattern.name.text, reference(variable));
  else bindPattern(scope, pattern, reference(variable), statements);
  return variable;
}
