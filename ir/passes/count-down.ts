/** A loop that counts only to repeat counts down to a constant instead, with one cell in place of two. */
import { CallGraph } from "../analysis/call-graph.ts";
import { countedLoop, valueBefore } from "../analysis/counted-loop.ts";
import { readCounts } from "../analysis/variables.ts";
import { rangeOf, toExpr } from "../expr.ts";
import type { Body, Program, StatementOf } from "../program.ts";
import { INT, isWithin } from "../range.ts";
import { mapStatements, rewriteBodies } from "../walk.ts";
import { combine } from "./fold.ts";
import { changeBodies, inPlaceOf } from "./rewrite.ts";

/** The test and the step. */
const OWN_READS = 2;

export function countDown(program: Program): boolean {
  const calls = new CallGraph(program);
  return changeBodies(calls.functions, (func) => {
    const reads = readCounts(func.body);
    const convert = (loop: StatementOf<"loop">, body: Body, index: number): Body | undefined => {
      const counted = countedLoop(loop, calls);
      if (counted?.step !== 1 || reads.get(counted.counter) !== OWN_READS) return undefined;
      const start = valueBefore(body, index, counted.counter);
      if (start?.kind !== "const" || start.value <= INT.min) return undefined;
      const last = start.value - (counted.inclusive ? 1 : 0);
      const { min, max } = rangeOf(counted.limit);
      const shift = isWithin({ min: min - last, max: max - last }, INT) ? last : 0;
      const end = last - shift;
      return inPlaceOf(loop, (b) => {
        const range = { min: Math.min(min - shift, end), max: Math.max(max - shift, end) };
        const left = b.let("left", combine("sub", counted.limit, shift), range);
        const iteration = b.capture(() => {
          b.exitIf(combine("le", toExpr(left), end), loop.label);
          b.set(left, combine("sub", toExpr(left), 1));
          b.append(counted.inner);
        });
        b.add({ kind: "loop", label: loop.label, body: iteration });
      });
    };
    return rewriteBodies(func.body, (body) =>
      mapStatements(
        body,
        (statement, index) => (statement.kind === "loop" && convert(statement, body, index)) || statement,
      ),
    );
  });
}
