/** Makes one walk of two walks over the same array. With one walk left, the array may not be needed at all. */
import { CallGraph } from "../analysis/call-graph.ts";
import { escapes } from "../analysis/counted-loop.ts";
import { alsoSetting, commute } from "../analysis/effects.ts";
import { toExpr } from "../expr.ts";
import type { Body, Program, Statement, StatementOf } from "../program.ts";
import { rewriteProgramBodies } from "./rewrite.ts";

/** The most statements between the two. */
const MOST_DISTANCE = 8;

export function fuseScans(program: Program): boolean {
  const calls = new CallGraph(program);
  const fused = (
    first: StatementOf<"each">,
    between: Body,
    second: StatementOf<"each">,
  ): Body | undefined => {
    const earlier = calls.effectsOfBody([first]);
    const later = alsoSetting(calls.effectsOfBody([...between, ...second.body]), second.cell);
    if (earlier.writes.has(first.array) || !commute(earlier, later)) return undefined;
    if ([first.body, between, second.body].some(escapes)) return undefined;
    if (calls.effectsOfBody(first.body).writes.has(first.cell)) return undefined;
    const item: Statement = { kind: "set", cell: second.cell, value: toExpr(first.cell), at: second.at };
    return [...between, { ...first, body: [...first.body, item, ...second.body] }];
  };
  return rewriteProgramBodies(program, (body) => {
    const done: Statement[] = [];
    for (const statement of body) {
      const recent = statement.kind === "each" ? done.slice(-1 - MOST_DISTANCE) : [];
      const index = recent.findLastIndex(
        (other) => other.kind === "each" && "array" in statement && other.array === statement.array,
      );
      const first = recent[index];
      const both =
        first?.kind === "each" &&
        statement.kind === "each" &&
        fused(first, recent.slice(index + 1), statement);
      if (both) done.splice(index - recent.length, recent.length, ...both);
      else done.push(statement);
    }
    return done.length === body.length ? body : done;
  });
}
