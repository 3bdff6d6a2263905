/**
 * After `t = read; x = t`, the temporary `t` takes the name of `x`. Copy propagation will keep the first of the
 * two, and a source map or a play's cast should show the name that the user gave.
 */
import { readCounts, setCounts } from "../analysis/variables.ts";
import type { Program, Statement } from "../program.ts";
import { functionsOf, walkBody } from "../walk.ts";

export function adoptNames(program: Program): boolean {
  for (const func of functionsOf(program)) {
    const [reads, sets] = [readCounts(func.body), setCounts(func)];
    let previous: Statement | undefined;
    walkBody(func.body, (statement) => {
      const source = previous && previous.kind !== "set" && "cell" in previous ? previous.cell : undefined;
      previous = statement;
      if (statement.kind !== "set" || statement.value.kind !== "cell") return;
      if (statement.value.cell !== source || source.global) return;
      if (reads.get(source) === 1 && sets.get(source) === 1)
        Object.assign(source, { name: statement.cell.name });
    });
  }
  return false;
}
