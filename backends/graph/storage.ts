/** Rewrites of the IR for a machine whose memory is plain words: no array knows its length, and none starts at 0. */
import { CallGraph } from "../../ir/analysis/call-graph.ts";
import { Liveness } from "../../ir/analysis/liveness.ts";
import { mentions, NO_VARIABLES } from "../../ir/analysis/variables.ts";
import { Builder } from "../../ir/builder.ts";
import { toExpr } from "../../ir/expr.ts";
import { rewriteProgramBodies } from "../../ir/passes/rewrite.ts";
import type { ArrayVar, Cell, Expr, Position, Program, Statement } from "../../ir/program.ts";
import { exactly, union } from "../../ir/range.ts";
import { cellsIn, functionsOf, globalsOf } from "../../ir/walk.ts";

/** A run of `clear`, `push` and `extend` on one array, which needs its length to be set only once. */
export interface Append {
  readonly kind: "append";
  readonly array: ArrayVar;
  /** None but the first depends on the array. */
  readonly values: Expr[];
  /** The values go in from index 0, whatever the array held. */
  readonly replaces: boolean;
  readonly at: Position;
}

export type ArrayAction = Append | Exclude<Statement, { kind: "clear" | "push" | "extend" }>;

/** Replaces every statement, inner ones first, with what `lower` writes for it. */
export function lowerWithAppends(program: Program, lower: (b: Builder, action: ArrayAction) => void): void {
  const calls = new CallGraph(program);
  const firstWrites = new Set<Statement>();
  let written = NO_VARIABLES;
  for (const statement of program.main.body) {
    if ("array" in statement && !written.has(statement.array)) firstWrites.add(statement);
    written = written.union(calls.effectsOfBody([statement]).writes);
  }
  rewriteProgramBodies(program, (body) => {
    const actions: ArrayAction[] = [];
    for (const statement of body) {
      if (statement.kind !== "clear" && statement.kind !== "push" && statement.kind !== "extend") {
        actions.push(statement);
        continue;
      }
      const { kind, array, at } = statement;
      const values =
        kind === "push" ? [statement.value] : kind === "extend" ? statement.values.map(toExpr) : [];
      const last = actions.at(-1);
      const isAlone = kind === "clear" || values.some((value) => mentions(value, (other) => other === array));
      if (!isAlone && last?.kind === "append" && last.array === array && last.at.line === at.line) {
        for (const value of values) last.values.push(value);
      } else
        actions.push({
          kind: "append",
          array,
          values,
          replaces: kind === "clear" || firstWrites.has(statement),
          at,
        });
    }
    const b = new Builder();
    return b.capture(() => {
      for (const action of actions) {
        b.at = action.at;
        lower(b, action);
      }
    });
  });
}

/** Gives these globals their first values, where those can be read. */
export function setAtStart(program: Program, values: ReadonlyMap<Cell, number>): void {
  const { main } = program;
  const live = new Liveness(program).atEntry(main);
  const b = new Builder(main.body[0]?.at);
  const opening = b.capture(() => {
    for (const [cell, value] of values) {
      if (!live.has(cell)) continue;
      cell.range = union(cell.range, exactly(value));
      b.set(cell, value);
    }
  });
  main.body = [...opening, ...main.body];
}

/** Sets each global that may be read before it is written. One that only `main` names becomes its local. */
export function initializeGlobals(program: Program): void {
  const { main } = program;
  const globals = globalsOf(program);
  setAtStart(program, new Map(globals.map((cell) => [cell, 0])));
  const shared = cellsIn(functionsOf(program).flatMap((func) => (func === main ? [] : func.body)));
  for (const cell of globals) if (!shared.has(cell)) Object.assign(cell, { global: false });
}
