/**
 * Text that is only read in and written out is kept byte for byte. A cursor loop that pushes or pops it holds its
 * character in the row's own first zero, called the port, and never has to count it out.
 */
import { arrayUses } from "../../ir/analysis/array-uses.ts";
import type { Liveness } from "../../ir/analysis/liveness.ts";
import type { VariableSet } from "../../ir/analysis/variables.ts";
import type { ArrayVar, Cell, Label, Statement } from "../../ir/program.ts";
import { BYTE, isWithin } from "../../ir/range.ts";
import { cellsIn, walkBody } from "../../ir/walk.ts";
import type { Storage } from "./flow/storage.ts";
import type { CursorLoops, Loop } from "./lowering/cursor-loops.ts";
import { wholeRowOperation } from "./lowering/each.ts";

export interface Verbatim {
  readonly arrays: ReadonlySet<ArrayVar>;
  /** For each cursor loop along such an array, the variables that live in the port. */
  readonly ported: ReadonlyMap<Label, readonly Cell[]>;
}

export function findVerbatim(liveness: Liveness, cursorLoops: CursorLoops, storage: Storage): Verbatim {
  const ported = new Map<Label, readonly Cell[]>();
  const served = new Set<Statement>();
  const { functions } = liveness.calls;
  for (const { body } of functions) {
    walkBody(body, (statement) => {
      if (
        statement.kind === "clear" ||
        (statement.kind === "each" && wholeRowOperation(statement) === "print")
      )
        served.add(statement);
      if (statement.kind !== "loop" || !cursorLoops.has(statement.label)) return;
      const cells = passingThrough(statement, liveness, storage);
      if (!cells || cells.some((cell) => storage.slotOf(cell).kind !== "cell")) return;
      ported.set(statement.label, cells);
      walkBody(statement.body, (inner) => inner.kind !== "store" && served.add(inner));
    });
  }
  const arrays = new Set<ArrayVar>();
  for (const [array, { statements, loads }] of arrayUses(functions)) {
    const isText = isWithin(array.range, { min: 1, max: BYTE.max });
    if (isText && loads === 0 && statements.every((each) => served.has(each))) arrays.add(array);
  }
  for (const [label, array] of cursorLoops) if (!arrays.has(array)) ported.delete(label);
  return { arrays, ported };
}

/** The variables that share a slot with all that is pushed and popped, if none holds a value when the loop moves. */
function passingThrough(loop: Loop, liveness: Liveness, storage: Storage): Cell[] | undefined {
  const moving: VariableSet[] = [liveness.atHead(loop), liveness.after(loop)];
  const passed: (Cell | undefined)[] = [];
  walkBody(loop.body, (statement) => {
    if (statement.kind === "push") {
      passed.push(statement.value.kind === "cell" ? statement.value.cell : undefined);
      moving.push(liveness.after(statement));
    } else if (statement.kind === "pop") {
      if (statement.cell) passed.push(statement.cell);
      moving.push(liveness.before(statement));
    }
  });
  const slots = new Set(passed.map((cell) => cell && storage.slotOf(cell)));
  if (slots.size > 1 || slots.has(undefined)) return undefined;
  const cells = [...cellsIn([loop])].filter((cell) => slots.has(storage.slotOf(cell)));
  return cells.some((cell) => moving.some((live) => live.has(cell))) ? undefined : cells;
}
