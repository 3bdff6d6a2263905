/** A function that calls itself last thing loops instead. */

import { isCellExpr } from "../expr.ts";
import type { Body, Cell, Func, Label, Program, Statement, StatementOf } from "../program.ts";
import { calleesIn, functionsOf, mapBodies, mapStatements } from "../walk.ts";
import { changeBodies, inPlaceOf } from "./rewrite.ts";

export function loopTailCalls(program: Program): boolean {
  return changeBodies(functionsOf(program), (func) =>
    calleesIn(func.body).includes(func) ? converted(func) : func.body,
  );
}

function converted(func: Func): Body {
  const again: Label = { name: "again" };
  /** `after` is what runs next when the body ends, if that is known. */
  const visit = (body: Body, after: Statement | undefined): Body =>
    mapStatements(body, (statement, index) => {
      const next = body[index + 1] ?? after;
      if (statement.kind === "call" && statement.callee === func && returnsAtOnce(statement.cell, next)) {
        return restart(statement, again);
      }
      const repeats = statement.kind === "loop" || statement.kind === "each";
      return mapBodies(statement, (inner) => visit(inner, repeats ? undefined : next));
    });
  const { at } = func.body[0];
  const end: Statement = func.result ? { kind: "halt", at } : { kind: "return", at };
  const body = visit(func.body, end);
  if (body === func.body) return body;
  const iteration: Statement = { kind: "block", label: again, body: [...body, end], at };
  return [{ kind: "loop", label: { name: func.name }, body: [iteration], at }];
}

function returnsAtOnce(result: Cell | undefined, next: Statement | undefined): boolean {
  if (next?.kind !== "return" || result?.global) return false;
  return next.value ? result !== undefined && isCellExpr(next.value, result) : true;
}

function restart(call: StatementOf<"call">, again: Label): Body {
  const { params } = call.callee;
  return inPlaceOf(call, (b) => {
    const values = params.map((param, index) => b.let(param.name, call.args[index], param.range));
    for (const [index, param] of params.entries()) b.set(param, values[index]);
    b.exit(again);
  });
}
