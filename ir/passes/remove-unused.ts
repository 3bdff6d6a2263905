/**
 * Removes the cells, arrays, parameters and results that nothing observable depends on, even those that feed
 * only themselves.
 */
import { CallGraph } from "../analysis/call-graph.ts";
import { forEachOperand, type Variable } from "../analysis/variables.ts";
import { binary, exact } from "../expr.ts";
import { obtain } from "../obtain.ts";
import type { Body, Expr, Func, Program, Statement } from "../program.ts";
import { fitsInt } from "../range.ts";
import type { TargetTraits } from "../target-traits.ts";
import { exprsOf, walkBody } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { rewriteProgram } from "./rewrite.ts";

/** A function stands for its result. */
type Value = Variable | Func;

export function removeUnused(program: Program, { target }: PassOptions): boolean {
  const calls = new CallGraph(program);
  const needed = neededValues(calls.functions);
  const isNeeded = (value: Value): boolean => needed.has(value);
  const changed = rewriteProgram(program, (statement, func) => {
    if (statement.kind === "return" && statement.value && !needed.has(func))
      return { kind: "return", at: statement.at };
    if (statement.kind !== "call") return withoutDeadWrites(statement, isNeeded, target);
    const { callee } = statement;
    if (callee.body.length === 0) return [];
    const args = statement.args.filter((_, index) => needed.has(callee.params[index]));
    return withoutDeadWrites(
      args.length < statement.args.length ? { ...statement, args } : statement,
      isNeeded,
      target,
    );
  });
  for (const func of calls.functions) {
    func.params = func.params.filter(isNeeded);
    if (!needed.has(func)) delete func.result;
  }
  return changed;
}

/** What is left of a statement when only some of what it writes is ever read. */
export function withoutDeadWrites(
  statement: Statement,
  isLive: (variable: Variable) => boolean,
  { native }: TargetTraits,
): Statement | Body {
  const { at } = statement;
  switch (statement.kind) {
    case "set":
      return isLive(statement.cell) ? statement : [];
    case "divmod": {
      const { quotient, remainder, left, right } = statement;
      if (isLive(quotient) === isLive(remainder)) return isLive(quotient) ? statement : [];
      const [cell, op] = isLive(quotient) ? ([quotient, "div"] as const) : ([remainder, "rem"] as const);
      const pairsOnly = native.has("divmod") && !native.has(op);
      const value = binary(op, left, right);
      return pairsOnly
        ? statement
        : { kind: "set", cell, value: fitsInt(quotient.range) ? value : exact(value), at };
    }
    case "store":
    case "push":
    case "push_int":
    case "extend":
    case "clear":
      return isLive(statement.array) ? statement : [];
    case "pop":
    case "call": {
      if (statement.cell && isLive(statement.cell)) return statement;
      if (statement.kind === "pop" && !isLive(statement.array)) return [];
      const { cell, ...rest } = statement;
      return cell ? rest : statement;
    }
    case "each":
      return statement.body.length > 0 || isLive(statement.cell) ? statement : [];
    default:
      return statement;
  }
}

function neededValues(functions: readonly Func[]): Set<Value> {
  const needed = new Set<Value>();
  const sources = new Map<Value, Value[]>();
  const feeds = (source: Value, value: Value | undefined): void => {
    if (value) obtain(sources, value, () => []).push(source);
    else needed.add(source);
  };
  const flows = (expr: Expr, value: Value | undefined): void =>
    forEachOperand(expr, (source) => feeds(source, value));
  for (const func of functions) {
    walkBody(func.body, (statement) => {
      const into = (value: Value | undefined): void => {
        for (const expr of exprsOf(statement)) flows(expr, value);
      };
      switch (statement.kind) {
        case "set":
          return into(statement.cell);
        case "divmod":
          into(statement.quotient);
          return into(statement.remainder);
        case "store":
        case "push":
        case "push_int":
          return into(statement.array);
        case "pop":
          return statement.cell && feeds(statement.array, statement.cell);
        case "each":
          return feeds(statement.array, undefined);
        case "return":
          return into(func);
        case "call":
          for (const [index, arg] of statement.args.entries()) flows(arg, statement.callee.params[index]);
          return statement.cell && feeds(statement.callee, statement.cell);
        default:
          return into(undefined);
      }
    });
  }
  for (const value of needed) for (const source of sources.get(value) ?? []) needed.add(source);
  return needed;
}
