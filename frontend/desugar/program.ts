/** From the checked tree to the plain statements that a person would write by hand. docs/front-end.md gives the plan. */
import type { CheckedProgram, Routine } from "../check/tree.ts";
import { isExpr, walk } from "../check/walk.ts";
import { Fusion } from "./chains.ts";
import { passCaptures } from "./closures.ts";
import { ProgramEffects } from "./effects.ts";
import { flatten } from "./flatten.ts";

/** Rewrites the routines that the program reaches. Afterwards no node stands in two places. */
export function desugar({ main, globals }: CheckedProgram): void {
  const effects = new ProgramEffects();
  const fusion = new Fusion(effects);
  const routines = new Set<Routine>([main, ...globals.map(({ initializer }) => initializer)]);
  for (const routine of routines) {
    routine.body = flatten(fusion.bodyOf(routine), routine, effects);
    walk(routine.body, (node) => isExpr(node) && node.kind === "call" && routines.add(node.callee));
  }
  passCaptures([...routines]);
}
