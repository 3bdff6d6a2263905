/** Removes writes that nothing reads afterwards, and counted loops that are left with nothing to do. */
import { countedLoop, exitCondition } from "../analysis/counted-loop.ts";
import { Liveness } from "../analysis/liveness.ts";
import type { Body, Program, Statement } from "../program.ts";
import { mapBodies, mapStatements } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { withoutDeadWrites } from "./remove-unused.ts";
import { changeBodies } from "./rewrite.ts";

export function removeDeadStores(program: Program, { target }: PassOptions): boolean {
  const liveness = new Liveness(program, undefined, true);
  const visit = (body: Body): Body => mapStatements(body, one);
  const one = (original: Statement): Statement | Body => {
    const live = liveness.after(original);
    const statement = mapBodies(original, visit);
    if (
      statement.kind === "loop" &&
      statement.body.length === 2 &&
      exitCondition(statement.body[0], statement.label)
    ) {
      const counted = countedLoop(statement, liveness.calls);
      if (counted && !live.has(counted.counter)) return [];
    }
    return withoutDeadWrites(statement, (variable) => live.has(variable), target);
  };
  return changeBodies(liveness.calls.functions, ({ body }) => visit(body));
}
