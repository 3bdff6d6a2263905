/** How often each statement is estimated to run in the whole program, from the loops and branches round it. */
import { CallGraph } from "../../../ir/analysis/call-graph.ts";
import type { Body, Func, Program, Statement } from "../../../ir/program.ts";

export type Frequencies = ReadonlyMap<Statement, number>;

/** A recursive function counts as a loop too. */
const ITERATIONS = 6;

/** Past this, estimates for deep nests of loops would drown all others. */
const MOST = 1e9;

export function estimateFrequencies(program: Program, calls = new CallGraph(program)): Frequencies {
  const frequencies = new Map<Statement, number>();
  const entries = new Map<Func, number>([[program.main, 1]]);
  const visit = (body: Body, frequency: number): void => {
    for (const statement of body) {
      frequencies.set(statement, frequency);
      if (statement.kind === "call")
        entries.set(statement.callee, (entries.get(statement.callee) ?? 0) + frequency);
      else if (statement.kind === "block") visit(statement.body, frequency);
      else if ("body" in statement) visit(statement.body, Math.min(MOST, frequency * ITERATIONS));
      else if (statement.kind === "if") {
        const chance = statement.condition.chance ?? 0.5;
        visit(statement.yes, frequency * chance);
        visit(statement.no, frequency * (1 - chance));
      }
    }
  };
  for (const group of calls.groups.toReversed()) {
    const entered = group.reduce((sum, func) => sum + (entries.get(func) ?? 0), 0);
    for (const func of group)
      visit(func.body, Math.min(MOST, entered * (calls.isRecursive(func) ? ITERATIONS : 1)));
  }
  return frequencies;
}
