/** A global that one function alone names becomes its local, unless it carries a value from one call to another. */
import { Liveness } from "../analysis/liveness.ts";
import type { Cell, Func, Program } from "../program.ts";
import { renameBody } from "../rename.ts";
import { cellsIn, functionsOf, walkBody } from "../walk.ts";

export function localizeGlobals(program: Program): boolean {
  const functions = functionsOf(program);
  const owners = new Map<Cell, Func | undefined>();
  for (const func of functions) {
    for (const cell of cellsIn(func.body))
      if (cell.global) owners.set(cell, owners.has(cell) ? undefined : func);
  }
  const locals = new Map<Cell, Cell>();
  const changed = new Set<Func>();
  for (const [cell, owner] of owners) {
    if (!owner) continue;
    locals.set(cell, { ...cell, global: false });
    changed.add(owner);
  }
  for (const func of changed) func.body = renameBody(func.body, { cell: (cell) => locals.get(cell) ?? cell });
  changed.delete(program.main);
  if (changed.size === 0) return locals.size > 0;

  const liveness = new Liveness(program);
  const globals = new Map([...locals].map(([global, local]) => [local, global]));
  for (const func of changed) {
    const carried = new Set(liveness.atEntry(func).keys());
    walkBody(func.body, (statement) => {
      if (statement.kind === "call")
        for (const cell of liveness.savedAcross(func, statement)) carried.add(cell);
    });
    func.body = renameBody(func.body, { cell: (cell) => (carried.has(cell) && globals.get(cell)) || cell });
    for (const cell of carried) globals.delete(cell as Cell);
  }
  return globals.size > 0;
}
