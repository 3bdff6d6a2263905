/** Checks a function's body, for one list of types and functions. */
import type { TypeOf } from "../syntax/ast.ts";
import { evaluation, held, reference } from "./build.ts";
import { checkBlock } from "./control.ts";
import { reportOpen } from "./conversions.ts";
import type { Declarations, Instance } from "./declarations.ts";
import { Inference } from "./inference.ts";
import { Flow, Scope } from "./scope.ts";
import type { Expr, Routine, Statement, Variable } from "./tree.ts";
import { FUNCTION, isTuple, NONE, variantsOf } from "./types.ts";

export function checkFunction(declarations: Declarations, instance: Instance): void {
  const { item, routine } = instance;
  const { body } = item;
  if (!body) return;
  const inference = new Inference(declarations.types);
  const { errors } = declarations;
  inference.run(() => {
    const scope = new Scope(declarations, instance, inference);
    const copies = declareParameters(scope, instance);
    const flow = new Flow(routine.result, `\`${routine.name}\``);
    const statements = scope.inFlow(flow, () =>
      returning(scope, checkBlock(scope, body, flow.wanted, copies)),
    );
    routine.body = { statements, span: body.span };
    // Another error may be why no use gave the type.
    if (declarations.errors === errors && inference.unknown.length > 0)
      reportOpen(scope, inference.unknown[0]);
  });
}

/** The statements that run a body, and return its value. */
export function returning(scope: Scope, body: Expr): Statement[] {
  const statements = body.kind === "block" ? [...body.statements] : [];
  const value = body.kind === "block" ? body.value : body;
  if (value)
    statements.push(scope.flow.result === NONE ? evaluation(value) : scope.flow.returning(value, value.span));
  return statements;
}

/** Gives the statements that copy each tuple or enum marked `mut`, which is then the function's own, as in Rust. */
function declareParameters(scope: Scope, { item, routine }: Instance): Statement[] {
  const copies: Statement[] = [];
  const [variables, functions] = [routine.params.values(), (routine.functions ?? []).values()];
  for (const { name, type, isMut } of item.params) {
    if (scope.find(name.text) && name.text !== "_") {
      scope.report(name.span, `there are two parameters named \`${name.text}\``);
    }
    if (type.kind === "function") {
      const given = functions.next().value ?? stubOf(scope, type);
      scope.declare(name.text, { kind: "function", routine: given, type: FUNCTION, span: name.span });
      continue;
    }
    const param = reference(variables.next().value as Variable);
    const isCopied = isMut && param.type.kind === "struct" && (isTuple(param.type) || variantsOf(param.type));
    scope.declare(name.text, isCopied ? held(copies, param, name.text) : param);
  }
  return copies;
}

/** Stands for the argument while a function is checked in case nothing calls it. */
function stubOf(scope: Scope, { params, result, span }: TypeOf<"function">): Routine {
  return {
    name: "stub",
    params: params.map((param) => ({ name: "_", type: scope.type(param), role: "parameter", span })),
    result: scope.declarations.types.result(result, scope.typeArguments),
    body: { statements: [], span },
  };
}
