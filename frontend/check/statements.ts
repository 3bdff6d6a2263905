import { before, mend, replacing, rewrite, textAfter } from "../edits.ts";
import { type Report, textOf } from "../source.ts";
import type * as Ast from "../syntax/ast.ts";
import { ungrouped } from "../syntax/ast.ts";
import { floorDivisionAfter } from "../syntax/floor-division.ts";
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
import { reportNoValue, reportStream, reportUnpackedArray } from "./foreign-statements.ts";
import { bindPattern, checkPattern, declareBindings, subjectOf } from "./patterns.ts";
import { isCharacterSum } from "./print-warnings.ts";
import type { Scope } from "./scope.ts";
import { type Expr, errorAt, type Statement, type Variable } from "./tree.ts";
import { ERROR, INT, isOpen, libraryName, NONE, OPEN, shown, typeName } from "./types.ts";
import { warnOfFloorDivision, warnOfLostResult } from "./warnings.ts";

/** What the name will mean, and for a variable the statement that sets it. */
export function checkDefinition(
  scope: Scope,
  { kind, name, type: declared, value: written, span }: Ast.Definition,
  role: Variable["role"],
): { meaning: Expr; statement?: Statement } {
  const wanted = declared && scope.type(declared);
  const isBraces = written.kind === "block" && written.body.statements.length === 0;
  if (isBraces) {
    const other = wanted?.kind === "array" ? "[]" : `${(wanted && libraryName(wanted)) ?? "Map"}::new()`;
    scope.report(written.span, "braces do not make a collection", rewrite(written.span, other));
  }
  if (isBraces || (written.kind === "missing" && role === "local" && kind === "let")) {
    const variable = scope.variable(
      { name: name.text, type: wanted ?? (isBraces ? ERROR : OPEN), role, span: name.span },
      span,
    );
    if (!isBraces) reportNoValue(scope, written.span, variable.type);
    return { meaning: reference(variable) };
  }
  const found = wanted ? checkAs(scope, written, wanted) : checkValue(scope, written);
  if (kind === "let") {
    const variable = scope.variable(
      { name: name.text, type: wanted ?? found.type, role, span: name.span },
      found.span,
    );
    const value = expect(scope, found, variable.type);
    if (!wanted && isCharacterSum(value)) variable.holdsCode = true;
    return { meaning: reference(variable), statement: { kind: "let", variable, value, span } };
  }
  // JavaScript's `const` is a variable that is not assigned again.
  const keyword = replacing({ ...span, end: span.start + kind.length }, "let");
  const report: Report = (place, message, hint) =>
    scope.report(
      place,
      message,
      typeof hint === "string" && hint.includes("`let`") ? mend(hint, keyword) : hint,
    );
  const isUnknown = isOpen(found.type) && role === "local";
  if (isUnknown) report(found.span, "the type of this constant is not known", "declare it with `let`");
  const value = isUnknown ? errorAt(span) : settled(scope, found);
  const type = wanted ?? value.type;
  const result = type === ERROR ? undefined : scope.declarations.constants.value(value, report);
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
  const found = type ? checkAs(scope, written, scope.type(type)) : checkValue(scope, written);
  const value = reportUnpackedArray(scope, pattern, found, written.span) ? errorAt(found.span) : found;
  if (!otherwise) return bindPattern(scope, pattern, value, statements);
  const { flow } = scope;
  const match = checkPattern(scope, pattern, subjectOf(scope, value, statements));
  const wasReachable = flow.isReachable;
  statements.push(
    when(not(testOf(match.tests, pattern.span)), asBlock(checkBlock(scope, otherwise, NOTHING)).statements),
  );
  if (flow.isReachable)
    scope.report(
      otherwise.span,
      "this block must not go on to the next statement",
      "end it with `return`, `break` or `continue`",
    );
  flow.isReachable = wasReachable;
  statements.push(...declareBindings(scope, match));
}

function checkEvaluation(scope: Scope, syntax: Ast.StatementOf<"expression">, statements: Statement[]): void {
  const written = ungrouped(syntax.value);
  if (written.kind === "tuple" && written.items.length === 0) return;
  if (reportStream(scope, written)) return;
  const division = written.kind !== "call" && !isCompound(written) && floorDivisionAfter(written.span);
  if (division) return scope.report(division.span, division.message, division.hint);
  if (written.kind === "unary" && /^--\w/.test(textOf(written.span))) {
    const text = `${textOf(written.span).slice(2)} -= 1`;
    return scope.report(
      written.span,
      "Eso has no prefix `--`",
      mend(`write \`${text};\``, replacing(written.span, text)),
    );
  }
  const value = isCompound(written)
    ? checkCompound(scope, written, NOTHING)
    : checkExpression(scope, written);
  if (written.kind === "call") warnOfLostResult(scope, settled(scope, value), written.name.span);
  else if (value.type !== ERROR && !isCompound(written)) {
    const isResult = value.type === scope.flow.result;
    const isLast = /^;\s*\}/.test(textAfter(written.span)) && !scope.flow.loops.length;
    const isEquality = written.kind === "binary" && written.operator.text === "==";
    const hint = isResult
      ? mend(
          "to give it as the result, write `return` before it",
          isLast ? before(written.span, "return ") : undefined,
        )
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
  if (result !== NONE) {
    const value = isOpen(result) ? checkValue(scope, written) : checkAs(scope, written, result);
    warnOfFloorDivision(scope, value);
    return flow.returning(value, span);
  }
  const value = checkValue(scope, written);
  if (value.type !== ERROR) {
    const isFixed = flow.isClosure || scope.instance?.routine.name === "main";
    const [body, type] = [
      scope.instance?.item.typeParams.length ? undefined : scope.instance?.item.body,
      typeName(value.type),
    ];
    const isSuccess = !flow.isClosure && textOf(written.span) === "0";
    const hint = isFixed
      ? mend(
          "write `return;`",
          replacing({ ...span, end: written.span.end }, isSuccess ? "return" : undefined),
        )
      : mend(
          `declare one: write \`-> ${type}\` after its parameters`,
          body && !isOpen(value.type) ? before(body.span, `-> ${type} `) : undefined,
        );
    scope.report(value.span, "this function has no result", hint);
  }
  return { kind: "return", span };
}
