/** Folds every expression, and simplifies each statement alone and with the one before it. */
import { exprSize } from "../analysis/cost.ts";
import { mentions } from "../analysis/variables.ts";
import { constantsOf, sameStatement } from "../compare.ts";
import { isCellExpr, isConstant, rangeOf, sameExpr, withoutRange } from "../expr.ts";
import type { Body, Expr, Program, Statement, StatementOf } from "../program.ts";
import { BOOL, BYTE, contains, fitsInt, isWithin, union } from "../range.ts";
import { areSame, exprsOf, mapExprs, mapOperands, operandsOf } from "../walk.ts";
import { combine, fold, isTruthValue, opposite } from "./fold.ts";
import { rewriteProgramBodies, withRange } from "./rewrite.ts";

/** Conditions are joined only up to this size, so that no tree grows deep. */
const LARGEST_CONDITION = 80;

type If = StatementOf<"if">;

export function simplifyStatements(program: Program): boolean {
  return rewriteProgramBodies(program, (body) => {
    const done: Statement[] = [];
    for (const statement of body) add(done, mapExprs(statement, fold));
    joinConstants(done);
    return areSame(done, body) ? body : done;
  });
}

function add(done: Statement[], statement: Statement): void {
  const simpler = simplified(statement);
  if (simpler) {
    for (const part of simpler) add(done, part);
    return;
  }
  const last = done.at(-1);
  const both = last && statement.kind === "if" ? joined(last, statement) : undefined;
  if (!both) done.push(statement);
  else {
    done.pop();
    add(done, both);
  }
}

function simplified(statement: Statement): Body | undefined {
  const { at } = statement;
  switch (statement.kind) {
    case "set":
      return isCellExpr(statement.value, statement.cell) ? [] : undefined;
    case "store": {
      const { array, index, value } = statement;
      return value.kind === "load" && value.array === array && sameExpr(value.index, index) ? [] : undefined;
    }
    case "write_int":
      if (statement.value.kind !== "const") return undefined;
      return [{ kind: "write_text", bytes: [...`${statement.value.value}`].map((c) => c.charCodeAt(0)), at }];
    case "write_byte":
      if (statement.value.kind !== "const" || !contains(BYTE, statement.value.value)) return undefined;
      return [{ kind: "write_text", bytes: [statement.value.value], at }];
    case "write_text":
      return statement.bytes.length === 0 ? [] : undefined;
    case "divmod": {
      const { left, right, quotient, remainder } = statement;
      const rest = combine("rem", left, right);
      if (rest.kind !== "const" || !fitsInt(quotient.range)) return undefined;
      return [
        { kind: "set", cell: quotient, value: combine("div", left, right), at },
        { kind: "set", cell: remainder, value: rest, at },
      ];
    }
    case "if":
      return simplifiedIf(statement);
    default:
      return undefined;
  }
}

function simplifiedIf(statement: If): Body | undefined {
  const { condition, yes, no } = statement;
  if (condition.kind === "const") return condition.value ? yes : no;
  if (yes.length === 0)
    return no.length === 0 ? [] : [{ ...statement, condition: opposite(condition), yes: no, no: [] }];
  if (no.length === 0) {
    const [inner] = yes;
    if (yes.length > 1 || inner.kind !== "if" || inner.no.length > 0) return undefined;
    const both = logic("and", condition, inner.condition);
    return both && [{ ...statement, condition: both, yes: inner.yes }];
  }
  if (condition.kind === "unary" && condition.op === "not") {
    return [{ ...statement, condition: condition.operand, yes: no, no: yes }];
  }
  const tail: Statement[] = [];
  while (tail.length < Math.min(yes.length, no.length)) {
    const shared = unified(yes[yes.length - 1 - tail.length], no[no.length - 1 - tail.length]);
    if (!shared) break;
    tail.push(shared);
  }
  if (tail.length > 0) {
    return [
      { ...statement, yes: yes.slice(0, -tail.length), no: no.slice(0, -tail.length) },
      ...tail.reverse(),
    ];
  }
  if (yes.length > 1 || no.length > 1) return undefined;
  const [a, b] = [yes[0], no[0]];
  const oneCell = a.kind === "set" && b.kind === "set" && a.cell === b.cell;
  if (!oneCell && !(a.kind === "return" && b.kind === "return")) return undefined;
  const value = selection(condition, exprsOf(a)[0], exprsOf(b)[0]);
  return value && [mapExprs(a, () => value)];
}

/** `condition ? yes : no` as a truth value. */
function selection(condition: Expr, yes: Expr, no: Expr): Expr | undefined {
  const isTruth = (expr: Expr): boolean =>
    expr.kind === "const" ? contains(BOOL, expr.value) : isTruthValue(expr);
  if (!isTruth(yes) || !isTruth(no)) return undefined;
  if (isConstant(no, 0)) return logic("and", condition, yes);
  if (isConstant(yes, 1)) return logic("or", condition, no);
  if (isConstant(yes, 0)) return logic("and", opposite(condition), no);
  return isConstant(no, 1) ? logic("or", opposite(condition), yes) : undefined;
}

function logic(op: "and" | "or", left: Expr, right: Expr): Expr | undefined {
  return exprSize(left) + exprSize(right) <= LARGEST_CONDITION ? combine(op, left, right) : undefined;
}

function joined(first: Statement, second: If): Statement | undefined {
  if (second.no.length > 0 || second.yes.length > 1) return undefined;
  const [action] = second.yes;
  if (first.kind === "if" && first.no.length === 0 && first.yes.length === 1 && isJump(action)) {
    const jump = unified(first.yes[0], action);
    const condition = jump && logic("or", first.condition, second.condition);
    return condition && { ...first, condition, yes: [jump] };
  }
  // `flag = a; if flag { flag = b }` is how `a && b` looks when `b` once needed statements.
  if (first.kind !== "set" || action.kind !== "set" || action.cell !== first.cell) return undefined;
  const { cell } = first;
  const reads = (expr: Expr): boolean => mentions(expr, (variable) => variable === cell);
  if (!isWithin(cell.range, BOOL) || reads(action.value)) return undefined;
  let value: Expr | undefined;
  if (isCellExpr(second.condition, cell))
    value = logic("and", withRange(first.value, BOOL), withRange(action.value, BOOL));
  else if (isCellExpr(opposite(second.condition), cell)) {
    value = logic("or", withRange(first.value, BOOL), withRange(action.value, BOOL));
  } else if (first.value.kind === "const" && !reads(second.condition)) {
    value = selection(second.condition, action.value, first.value);
  }
  return value && { ...first, value };
}

export function isJump({ kind }: Statement): boolean {
  return kind === "exit" || kind === "return" || kind === "halt" || kind === "fault";
}

/** One statement that can stand for both, if they are simple and do the same. */
function unified(a: Statement, b: Statement): Statement | undefined {
  if (a.kind === "if" || "body" in a || !sameStatement(a, b)) return undefined;
  const others = exprsOf(b);
  let next = 0;
  return mapExprs(a, (expr) => withSharedRanges(expr, others[next++]));
}

function withSharedRanges(a: Expr, b: Expr): Expr {
  const others = operandsOf(b);
  let next = 0;
  const bare = mapOperands(withoutRange(a), (operand) => withSharedRanges(operand, others[next++]));
  return withRange(bare, union(rangeOf(a), rangeOf(b)));
}

/** Makes one statement of each run of texts, and of each run of constants pushed on one array. */
function joinConstants(body: Statement[]): void {
  const valuesOf = (statement: Statement): readonly number[] =>
    statement.kind === "push" && statement.value.kind === "const"
      ? [statement.value.value]
      : constantsOf(statement);
  const sink = (statement: Statement): unknown => ("array" in statement ? statement.array : "output");
  let kept = 0;
  for (let start = 0, end = 1; start < body.length; start = end++) {
    const first = body[start];
    const continues = (next: Statement): boolean => valuesOf(next).length > 0 && sink(next) === sink(first);
    if (valuesOf(first).length > 0) while (end < body.length && continues(body[end])) end++;
    if (end - start === 1) {
      body[kept++] = first;
      continue;
    }
    const values = body.slice(start, end).flatMap(valuesOf);
    const { at } = first;
    body[kept++] =
      "array" in first
        ? { kind: "extend", array: first.array, values, at }
        : { kind: "write_text", bytes: values, at };
  }
  body.length = kept;
}
