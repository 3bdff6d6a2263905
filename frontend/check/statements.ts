import type * as Ast from "../syntax/ast.ts";
import { ungrouped } from "../syntax/ast.ts";
import { checkAssignment } from "./assignments.ts";
import { asBlock, asStatement, local, not, reference, when } from "./build.ts";
import { iterationOf } from "./collections.ts";
import {
  checkBlock,
  checkCompound,
  checkCondition,
  checkLoopBody,
  isCompound,
  NOTHING,
  testOf,
} from "./control.ts";
import { expect, settled } from "./conversions.ts";
import { checkAs, checkExpression, checkValue } from "./expressions.ts";
import { bindPattern, checkPattern, declareBindings, subjectOf } from "./patterns.ts";
import type { Scope } from "./scope.ts";
import { type Expr, errorAt, type Statement, type Variable } from "./tree.ts";
import { ERROR, INT, isOpen, libraryName, NONE, shown } from "./types.ts";
import { warnOfLostResult } from "./warnings.ts";

/** What the name will mean, and for a variable the statement that sets it. */
export function checkDefinition(
  scope: Scope,
  { kind, name, type: declared, value: written, span }: Ast.Definition,
  role: Variable["role"],
): { meaning: Expr; statement?: Statement } {
  const wanted = declared && scope.type(declared);
  const found = wanted ? checkAs(scope, written, wanted) : checkValue(scope, written);
  if (kind === "let") {
    const variable = scope.variable(
      { name: name.text, type: wanted ?? found.type, role, span: name.span },
      found.span,
    );
    const value = expect(scope, found, variable.type);
    return { meaning: reference(variable), statement: { kind: "let", variable, value, span } };
  }
  const value = settled(scope, found);
  const type = wanted ?? value.type;
  const result = type === ERROR ? undefined : scope.declarations.constants.value(value, scope.report);
  return {
    meaning:
      result === undefined ? errorAt(span) : { kind: "constant", value: result, name: name.text, type, span },
  };
}

/** Adds what the statement means to `statements`. */
export function checkStatement(scope: Scope, syntax: Ast.Statement, statements: Statement[]): void {
  const { span } = syntax;
  switch (syntax.kind) {
    case "let":
    case "const": {
      const { meaning, statement } = checkDefinition(scope, syntax, "local");
      scope.declare(syntax.name.text, meaning);
      if (statement) statements.push(statement);
      return;
    }
    case "broken":
      for (const name of syntax.names) {
        if (name === syntax.declared || !scope.find(name)) scope.declare(name, errorAt(span));
      }
      if (syntax.declared) scope.declarations.doubtful.add(syntax.declared);
      scope.flow.isReachable = false;
      return;
    case "unpack":
      return checkUnpack(scope, syntax, statements);
    case "expression":
      return checkEvaluation(scope, syntax, statements);
    case "assign":
      return checkAssignment(scope, syntax, statements);
    case "while":
      return scope.inBlock(() => checkWhile(scope, syntax, statements));
    case "for":
      return scope.inBlock(() => checkFor(scope, syntax, statements));
    case "break":
    case "continue":
      statements.push(checkJump(scope, syntax));
      break;
    case "return":
      statements.push(checkReturn(scope, syntax));
  }
  scope.flow.isReachable = false;
}

function checkUnpack(
  scope: Scope,
  { pattern, type, value: written, otherwise }: Ast.StatementOf<"unpack">,
  statements: Statement[],
): void {
  const value = type ? checkAs(scope, written, scope.type(type)) : checkValue(scope, written);
  if (!otherwise) return bindPattern(scope, pattern, value, statements);
  const { flow } = scope;
  const match = checkPattern(scope, pattern, subjectOf(scope, value, statements));
  const before = flow.isReachable;
  statements.push(
    when(not(testOf(match.tests, pattern.span)), asBlock(checkBlock(scope, otherwise, NOTHING)).statements),
  );
  if (flow.isReachable)
    scope.report(
      otherwise.span,
      "this block must not go on to the next statement",
      "end it with `return`, `break` or `continue`",
    );
  flow.isReachable = before;
  statements.push(...declareBindings(scope, match));
}

function checkEvaluation(scope: Scope, syntax: Ast.StatementOf<"expression">, statements: Statement[]): void {
  const written = ungrouped(syntax.value);
  if (written.kind === "tuple" && written.items.length === 0) return;
  const value = isCompound(written)
    ? checkCompound(scope, written, NOTHING)
    : checkExpression(scope, written);
  if (written.kind === "call") warnOfLostResult(scope, settled(scope, value), written.name.span);
  else if (value.type !== ERROR && !isCompound(written)) {
    const isResult = value.type === scope.flow.result;
    const isEquality = written.kind === "binary" && written.operator.text === "==";
    const hint = isResult
      ? "to give it as the result, write `return` before it"
      : isEquality
        ? "`=` assigns"
        : undefined;
    scope.report(written.span, "this value is not used", hint);
    if (isResult) scope.flow.isReachable = false;
  }
  statements.push(isCompound(written) ? asStatement(value) : { kind: "evaluate", value, span: syntax.span });
}

function checkWhile(scope: Scope, syntax: Ast.StatementOf<"while">, statements: Statement[]): void {
  const { span } = syntax;
  // It would be unclear which loop a `break` in the condition leaves.
  const outer = scope.flow.loops.splice(0);
  const { condition, bindings } = checkCondition(scope, syntax);
  scope.flow.loops.push(...outer);
  const isEndless = condition.kind === "error" || (condition.kind === "constant" && condition.value === 1);
  const body = checkLoopBody(scope, syntax.body, { isLeft: !isEndless }, bindings);
  statements.push({ kind: "while", condition, body, span });
}

function checkFor(
  scope: Scope,
  { pattern, subject: written, body, span }: Ast.StatementOf<"for">,
  statements: Statement[],
): void {
  const subject = settled(scope, checkValue(scope, written));
  const { array, itemAt } = iterationOf(scope, subject, statements);
  const { type } = array;
  if (type.kind !== "array" && type !== ERROR) {
    const counting = `to count, write \`for ${pattern.kind === "name" ? pattern.name.text : "i"} in 0..n\``;
    const hint =
      type === INT ? counting : libraryName(type) === "Heap" ? "take its items with `pop`" : undefined;
    scope.report(array.span, `\`for\` takes a range, an array or a collection, not ${shown(type)}`, hint);
  }
  const name = pattern.kind === "name" && !pattern.inner && !itemAt ? pattern.name.text : undefined;
  const variable = local(name ?? "item", type.kind === "array" ? type.element : ERROR, pattern.span);
  const bindings: Statement[] = [];
  if (name) scope.declare(name, reference(variable));
  else bindPattern(scope, pattern, itemAt?.(reference(variable)) ?? reference(variable), bindings);
  const block = checkLoopBody(scope, body, { isLeft: true }, bindings);
  if (array.kind !== "range") statements.push({ kind: "each", variable, array, body: block, span });
  else {
    const { start, end, inclusive } = array;
    statements.push({ kind: "count", variable, start, end, inclusive, body: block, span });
  }
}

function checkJump(scope: Scope, syntax: Ast.StatementOf<"break" | "continue">): Statement {
  const { kind, span } = syntax;
  const { flow } = scope;
  const loop = flow.loops.at(-1);
  const written = kind === "break" ? syntax.value : undefined;
  const jump: Statement = { kind, span };
  if (!loop)
    scope.report(
      span,
      `\`${kind}\` is outside any loop`,
      flow.isClosure ? "a closure is left with `return`" : undefined,
    );
  if (!loop || kind === "continue") return jump;
  loop.isLeft ||= flow.isReachable;
  if (!loop.results) {
    if (written)
      scope.report(
        written.span,
        "this loop gives no value",
        "only a `loop` whose value is used gives one; Eso has no labels",
      );
    return jump;
  }
  if (!written) scope.report(span, "this `loop` must give a value", "write `break value;`");
  const statements = [jump];
  loop.results.push({ value: written ? checkValue(scope, written) : errorAt(span), statements });
  return { kind: "block", body: { statements, span }, span };
}

function checkReturn(scope: Scope, { value: written, span }: Ast.StatementOf<"return">): Statement {
  const { flow } = scope;
  const { result } = flow;
  if (!flow.owner) scope.report(span, "`return` is outside any function");
  if (!written) {
    if (result !== NONE && result !== ERROR)
      scope.report(span, `this function must return ${isOpen(result) ? "a value" : shown(result)}`);
    return { kind: "return", span };
  }
  if (result !== NONE)
    return flow.returning(
      isOpen(result) ? checkValue(scope, written) : checkAs(scope, written, result),
      span,
    );
  const value = checkValue(scope, written);
  if (value.type !== ERROR) {
    const isFixed = flow.isClosure || scope.instance?.routine.name === "main";
    const hint = isFixed
      ? "write `return;`"
      : `declare one: write \`-> ${shown(value.type).slice(1)} after its parameters`;
    scope.report(value.span, "this function has no result", hint);
  }
  return { kind: "return", span };
}
