/**
 * Keeps a counter beside each array whose length is needed as a number. A length stays in the program only where
 * the row's end will do: as an index, or in a comparison whose scan costs no more than the code round it.
 */
import { lengthRange, rangeOf, toExpr } from "../../../ir/expr.ts";
import { obtain } from "../../../ir/obtain.ts";
import { inPlaceOf, withRange } from "../../../ir/passes/rewrite.ts";
import { add, sub } from "../../../ir/primitives/definitions.ts";
import type { ArrayVar, Body, Cell, Expr, Program, Statement } from "../../../ir/program.ts";
import {
  functionsOf,
  mapBodies,
  mapExprs,
  mapOperands,
  mapStatements,
  someStatement,
  walkExprs,
} from "../../../ir/walk.ts";
import { indexEnd, lengthTests } from "../arrays/ends.ts";
import { copiesIn, copyTarget } from "./each.ts";

export function countLengths(program: Program): void {
  const counters = new Map<ArrayVar, Cell>();
  const counterOf = (array: ArrayVar): Cell =>
    obtain(counters, array, () => ({
      name: `length of ${array.name}`,
      global: true,
      range: lengthRange(array),
    }));
  const replace = (body: Body, mayScan: boolean): Body => {
    const indexOf = (array: ArrayVar, index: Expr): Expr => (indexEnd(array, index) ? index : rewrite(index));
    const rewrite = (expr: Expr): Expr => {
      if (expr.kind === "length") return withRange(toExpr(counterOf(expr.array)), rangeOf(expr));
      if (expr.kind === "load") return { ...expr, index: indexOf(expr.array, expr.index) };
      const isCheap = lengthTests(expr)?.tests.every(
        ({ array, than }) => mayScan || !array || !than.array || isUnary(than.array) || isUnary(array),
      );
      return isCheap ? expr : mapOperands(expr, rewrite);
    };
    return mapStatements(body, (statement) => {
      if (statement.kind === "store")
        return {
          ...statement,
          index: indexOf(statement.array, statement.index),
          value: rewrite(statement.value),
        };
      const inner =
        statement.kind === "loop" || statement.kind === "each" ? visitsElements(statement.body) : mayScan;
      return mapBodies(mapExprs(statement, rewrite), (each) => replace(each, inner));
    });
  };
  const functions = functionsOf(program);
  for (const func of functions)
    func.body = replace(func.body, func === program.main || visitsElements(func.body));

  const copies = copiesIn(program);
  for (const array of counters.keys()) for (const { from, to } of copies) if (to === array) counterOf(from);
  const count = (statement: Statement): Statement | Body => {
    const to = copyTarget(statement);
    const counter = "array" in statement && counters.get(to ?? statement.array);
    const length = counter && (to ? toExpr(counterOf(statement.array)) : lengthAfter(statement, counter));
    if (!length) return to ? statement : mapBodies(statement, (body) => mapStatements(body, count));
    return [statement, ...inPlaceOf(statement, (b) => b.set(counter, withRange(length, counter.range)))];
  };
  for (const func of functions) func.body = mapStatements(func.body, count);
}

export function isUnary({ range }: ArrayVar): boolean {
  return range.min === range.max;
}

function visitsElements(body: Body): boolean {
  let loads = false;
  walkExprs(body, ({ kind }) => {
    loads ||= kind === "load";
  });
  return loads || someStatement(body, (statement) => "array" in statement);
}

function lengthAfter(statement: Statement, before: Cell): Expr | undefined {
  switch (statement.kind) {
    case "push":
      return add(before, 1);
    case "extend":
      return add(before, statement.values.length);
    case "pop":
      return sub(before, 1);
    case "clear":
      return toExpr(0);
    default:
      return undefined;
  }
}
