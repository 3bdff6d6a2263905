/**
 * Globals start at 0 and arrays empty. While the passes run, `main` says so in statements, so that no pass
 * has to know it; at the end those statements go again.
 */

import { CallGraph } from "../analysis/call-graph.ts";
import { NO_VARIABLES } from "../analysis/variables.ts";
import { NOWHERE } from "../builder.ts";
import { isConstant, toExpr } from "../expr.ts";
import type { Body, Program, Statement } from "../program.ts";
import { contains } from "../range.ts";

import { arraysOf, globalsOf, mapBodies, mapStatements } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { changeBodies } from "./rewrite.ts";

export function stateStart(program: Program, { target }: PassOptions): boolean {
  const arrays = arraysOf(program);
  if (target.maxLength !== undefined) for (const array of arrays) array.maxLength ??= target.maxLength;
  const { main } = program;
  const at = main.body[0]?.at ?? NOWHERE;
  const zeroed = globalsOf(program).filter((cell) => contains(cell.range, 0));
  main.body = [
    ...zeroed.map((cell): Statement => ({ kind: "set", cell, value: toExpr(0), at })),
    ...arrays.map((array): Statement => ({ kind: "clear", array, at })),
    ...main.body,
  ];
  return zeroed.length + arrays.length > 0;
}

export function implyStart(program: Program): boolean {
  const calls = new CallGraph(program);
  let touched = NO_VARIABLES;
  const visit = (body: Body): Body =>
    mapStatements(body, (statement) => {
      if (statement.kind === "if" || statement.kind === "block") return mapBodies(statement, visit);
      if (statement.kind === "clear" && !touched.has(statement.array)) return [];
      if (statement.kind === "set" && statement.cell.global && isConstant(statement.value, 0)) {
        if (!touched.has(statement.cell)) return [];
      }
      touched = touched.union(calls.effectsOfBody([statement]).writes);
      return statement;
    });
  return changeBodies([program.main], ({ body }) => visit(body));
}
