/** Each variable has one place on the tape, so a recursive call keeps its caller's on a stack. */
import { Liveness } from "../../../ir/analysis/liveness.ts";
import { toExpr } from "../../../ir/expr.ts";
import { obtain } from "../../../ir/obtain.ts";
import { inPlaceOf, rewriteProgram } from "../../../ir/passes/rewrite.ts";
import type { ArrayVar, Cell, Program } from "../../../ir/program.ts";
import { union } from "../../../ir/range.ts";
import { functionsOf, walkBody } from "../../../ir/walk.ts";
import { addLinks, type Links } from "./calls.ts";
import { type Passing, passingOf } from "./passing.ts";

/**
 * Pushes the caller's live locals and its link before each recursive call, and pops them after it. A later rewrite
 * may not make a local that lives across such a call: `assertLocalsSaved` holds it to that.
 */
export function saveLocals(program: Program, links: Links): void {
  if (functionsOf(program).length === 1) return;
  addLinks(program, links, (func, calls) => calls.isRecursive(func));
  const liveness = new Liveness(program);
  const stacks = new Map<Passing["kind"], ArrayVar>();
  rewriteProgram(program, (statement, func) => {
    if (statement.kind !== "call" || !liveness.calls.isRecursiveCall(func, statement.callee))
      return statement;
    const saved = [...liveness.localsAcross(statement), ...(links.get(func) as Cell[])].map((cell) => {
      const passing = passingOf(cell.range);
      const stack = obtain(stacks, passing.kind, () => ({
        name: `stack of ${passing.kind}s`,
        range: passing.range,
      }));
      stack.range = union(stack.range, passing.range);
      return { cell, passing, stack };
    });
    return inPlaceOf(statement, (b) => {
      for (const { cell, passing, stack } of saved) b.push(stack, passing.encode(toExpr(cell)));
      b.append([statement]);
      for (const { cell, passing, stack } of saved.toReversed()) {
        const popped = passing.kind === "count" ? b.cell(cell.name, passing.range) : cell;
        b.pop(stack, popped);
        if (popped !== cell) b.set(cell, passing.decode(toExpr(popped)));
      }
    });
  });
}

export function assertLocalsSaved(liveness: Liveness): void {
  for (const func of liveness.calls.functions) {
    walkBody(func.body, (statement) => {
      const [lost] = statement.kind === "call" ? liveness.savedAcross(func, statement) : [];
      if (lost) throw new Error(`${lost.name} is not saved across a recursive call in ${func.name}`);
    });
  }
}
