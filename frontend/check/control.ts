/** Blocks, `if`, `match` and `loop`, which may give a value or stand as statements. */

import type * as Ast from "../syntax/ast.ts";
import { after, asBlock, assignment, constant, define, joined, local, reference, zero } from "./build.ts";
import { literalValue } from "./constants.ts";
import { expect, settled, unified } from "./conversions.ts";
import { checkCoverage } from "./coverage.ts";
import { checkAs, checkValue } from "./expressions.ts";
import { reportPop } from "./foreign-statements.ts";
import { checkPattern, declareBindings, type Match, subjectOf } from "./patterns.ts";
import type { Loop, Scope, Wanted } from "./scope.ts";
import { checkStatement } from "./statements.ts";
import { type Block, type Case, type Expr, errorAt, type Statement } from "./tree.ts";
import { BOOL, ERROR, isOpen, NEVER, NONE, shown } from "./types.ts";
import { warnOfFloorDivision } from "./warnings.ts";

export const NOTHING: Wanted = { type: NONE };

type Compound = Ast.ExpressionOf<"block" | "loop" | "if" | "match">;

export function isCompound(syntax: Ast.Expression): syntax is Compound {
  return syntax.kind === "block" || syntax.kind === "loop" || syntax.kind === "if" || syntax.kind === "match";
}

export function checkCompound(scope: Scope, syntax: Compound, wanted: Wanted): Expr {
  if (syntax.kind === "block") return checkBlock(scope, syntax.body, wanted);
  if (syntax.kind === "loop") return checkLoop(scope, syntax, wanted);
  return syntax.kind === "if" ? checkIf(scope, syntax, wanted) : checkMatch(scope, syntax, wanted);
}

export function checkBlock(
  scope: Scope,
  block: Ast.Block,
  wanted: Wanted,
  first: readonly Statement[] = [],
): Expr {
  const { span } = block;
  const tail = wanted.type === NONE ? undefined : tailOf(block);
  return scope.inBlock(() => {
    const statements = [...first];
    for (const each of tail ? block.statements.slice(0, -1) : block.statements)
      checkStatement(scope, each, statements);
    if (!tail) return withoutValue(scope, statements, span, wanted);
    return { ...after(statements, checkResult(scope, tail, wanted)), span };
  });
}

/** The body of an arm or a closure. */
export function checkClause(
  scope: Scope,
  clause: Ast.Statement,
  wanted: Wanted,
  first: readonly Statement[] = [],
): Expr {
  const statements = [...first];
  if (clause.kind === "expression" && wanted.type !== NONE)
    return after(statements, checkResult(scope, clause.value, wanted));
  checkStatement(scope, clause, statements);
  return withoutValue(scope, statements, clause.span, wanted);
}

/** An `if` with no `else` gives no value, but where its branch ends in one, that is the mistake to name. */
function tailOf({ statements, hasTail }: Ast.Block): Ast.Expression | undefined {
  const last = statements.at(-1);
  if (!hasTail || last?.kind !== "expression") return undefined;
  const { value } = last;
  return value.kind === "if" && !value.otherwise && !tailOf(value.branches[0].body) ? undefined : value;
}

function checkResult(scope: Scope, syntax: Ast.Expression, wanted: Wanted): Expr {
  const value = isCompound(syntax) ? checkCompound(scope, syntax, wanted) : checkValue(scope, syntax);
  warnOfFloorDivision(scope, value);
  return isOpen(wanted.type) ? value : expect(scope, value, wanted.type);
}

function withoutValue(
  scope: Scope,
  statements: Statement[],
  span: Ast.Block["span"],
  { type, owner }: Wanted,
): Expr {
  if (type === NONE || !scope.flow.isReachable)
    return { kind: "block", statements, type: type === NONE ? NONE : NEVER, span };
  if (type !== ERROR) {
    const what = isOpen(type) ? "a value" : shown(type);
    scope.report(
      { ...span, start: span.end - 1 },
      owner ? `${owner} can end here without returning ${what}` : "this can end here without giving a value",
      owner
        ? "end every path with `return value;`, or with a value and no `;`"
        : "end it with a value and no `;`",
    );
  }
  return errorAt(span);
}

/** Gathers the branches of an `if` or a `match`. Control goes on after it if it does after any of them. */
class Choice {
  readonly cases: Case[] = [];
  private isLeft = false;

  constructor(private readonly scope: Scope) {}

  branch(check: () => Expr): Expr {
    const { flow } = this.scope;
    const before = flow.isReachable;
    const value = check();
    this.isLeft ||= flow.isReachable;
    flow.isReachable = before;
    return value;
  }

  finish(otherwise: Expr | undefined, wanted: Wanted, span: Expr["span"]): Expr {
    const { scope, cases } = this;
    if (otherwise) scope.flow.isReachable = this.isLeft;
    if (wanted.type === NONE) return { kind: "choice", branches: cases, otherwise, type: NONE, span };
    const { type, values } = unified(scope, [...cases.map(({ value }) => value), otherwise as Expr]);
    const branches = cases.map(({ condition }, i) => ({ condition, value: values[i] }));
    return { kind: "choice", branches, otherwise: values.at(-1), type, span };
  }
}

function checkIf(scope: Scope, { branches, otherwise, span }: Ast.ExpressionOf<"if">, wanted: Wanted): Expr {
  const [{ condition: first, body }] = branches;
  if (otherwise && first.kind === "call" && first.name.text === "_has_rows" && span.file.isLibrary) {
    return checkBlock(scope, literalValue(checkValue(scope, first)) ? body : otherwise, wanted);
  }
  const choice = new Choice(scope);
  for (const branch of branches) {
    scope.inBlock(() => {
      const { condition, bindings } = checkCondition(scope, branch);
      choice.cases.push({
        condition,
        value: choice.branch(() => checkBlock(scope, branch.body, wanted, bindings)),
      });
    });
  }
  if (otherwise)
    return choice.finish(
      choice.branch(() => checkBlock(scope, otherwise, wanted)),
      wanted,
      span,
    );
  if (wanted.type === NONE) return choice.finish(undefined, wanted, span);
  if (!scope.flow.isReachable) return { kind: "block", statements: [], type: NEVER, span };
  scope.report({ ...span, end: span.start + 2 }, "this `if` needs an `else`, to give a value on every path");
  return errorAt(span);
}

/** The test of an `if` or a `while`, and the statements that give an `if let` its variables. */
export function checkCondition(scope: Scope, branch: Ast.Branch): { condition: Expr; bindings: Statement[] } {
  const { pattern, condition } = branch;
  if (!pattern) return { condition: checkAs(scope, condition, BOOL), bindings: [] };
  const statements: Statement[] = [];
  const value = checkValue(scope, condition);
  const subject = reportPop(scope, branch, value) ? errorAt(value.span) : value;
  const match = checkPattern(scope, pattern, subjectOf(scope, subject, statements));
  return {
    condition: after(statements, testOf(match.tests, condition.span)),
    bindings: declareBindings(scope, match),
  };
}

export function testOf(tests: readonly Expr[], span: Expr["span"]): Expr {
  return tests.length > 0 ? { ...joined("and", tests), span } : constant(1, BOOL, span);
}

function checkMatch(scope: Scope, syntax: Ast.ExpressionOf<"match">, wanted: Wanted): Expr {
  const { arms, span } = syntax;
  const statements: Statement[] = [];
  const subject = subjectOf(
    scope,
    checkValue(scope, syntax.subject),
    statements,
    arms.some(({ guard }) => guard),
  );
  const choice = new Choice(scope);
  const covering: Match["shape"][] = [];
  let isSound = subject.type !== ERROR;
  let catchAll: Ast.Pattern | undefined;
  for (const { pattern, guard, body } of arms) {
    scope.inBlock(() => {
      const { errors } = scope.declarations;
      const match = checkPattern(scope, pattern, subject);
      isSound &&= scope.declarations.errors === errors;
      if (catchAll) warnOfDeadArm(scope, pattern, catchAll);
      const tests = [...match.tests];
      if (guard) {
        // The variables are not set until the guard holds, so in it their names stand for the subject's parts.
        for (const [name, { value }] of match.bindings) scope.declare(name, value);
        tests.push(checkAs(scope, guard, BOOL));
      } else {
        covering.push(match.shape);
        if (match.shape.kind === "any" && isSound) catchAll = pattern;
      }
      const value = choice.branch(() => checkClause(scope, body, wanted, declareBindings(scope, match)));
      choice.cases.push({ condition: testOf(tests, pattern.span), value });
    });
  }
  if (isSound)
    checkCoverage(scope, covering, subject.type, { ...span, end: syntax.subject.span.end }, "match");
  // The arms cover every case, so the last needs no test.
  const last = choice.cases.pop();
  return last ? { ...after(statements, choice.finish(last.value, wanted, span)), span } : errorAt(span);
}

function warnOfDeadArm(scope: Scope, dead: Ast.Pattern, catchAll: Ast.Pattern): void {
  const name = catchAll.kind === "name" ? catchAll.name.text : "_";
  const hint = `\`${name}\` in a pattern is a new variable; to compare with one, write \`n if n == ${name}\``;
  scope.warn(
    dead.span,
    "an earlier arm matches every value, so this one is never taken",
    name === "_" ? undefined : hint,
  );
}

export function checkLoopBody(
  scope: Scope,
  body: Ast.Block,
  loop: Loop,
  first: readonly Statement[] = [],
): Block {
  const { flow } = scope;
  const before = flow.isReachable;
  flow.loops.push(loop);
  const block = checkBlock(scope, body, NOTHING, first);
  flow.loops.pop();
  flow.isReachable = before && loop.isLeft;
  return asBlock(block);
}

function checkLoop(scope: Scope, { body: written, span }: Ast.ExpressionOf<"loop">, wanted: Wanted): Expr {
  const loop: Loop = { isLeft: false, results: wanted.type === NONE ? undefined : [] };
  const body = checkLoopBody(scope, written, loop);
  const statement: Statement = { kind: "while", condition: constant(1, BOOL, span), body, span };
  const { results } = loop;
  if (!results?.length) return { kind: "block", statements: [statement], type: results ? NEVER : NONE, span };
  const found = results.map(({ value }) => (isOpen(wanted.type) ? value : expect(scope, value, wanted.type)));
  const { type, values } = unified(scope, found);
  const variable = local("result", settled(scope, { kind: "error", type, span }).type, span);
  for (const [i, { statements }] of results.entries())
    statements.unshift(assignment(reference(variable), values[i]));
  return after([define(variable, zero(variable.type, span)), statement], reference(variable));
}
