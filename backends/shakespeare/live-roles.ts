/** Which roles hold a value that is still wanted. The IR's liveness cannot see cursors, input or returns. */
import { Liveness } from "../graph/dataflow.ts";
import { callsIn, routineLeftBy } from "./calls.ts";
import {
  type Block,
  isRole,
  type Line,
  leavesOf,
  type Role,
  roleSetBy,
  testedValues,
  type Value,
  valuesOf,
} from "./script.ts";

type Roles = ReadonlySet<Role>;

/** Copies can share a character, and some values are never used, so a little over the limit may yet fit. */
const MOST_EXCESS = 2;

/** More roles are wanted at once than there are characters. */
export class TooManyRoles extends Error {}

export function isDead(line: Line, live: Roles): boolean {
  return line.kind === "assign" && (!live.has(line.role) || line.value === line.role);
}

/** Changes what is live after the line into what is live before it. */
function stepBack(line: Line, live: Set<Role>): void {
  const set = roleSetBy(line);
  if (set) live.delete(set);
  addRoles(valuesOf(line), live);
}

function addRoles(values: readonly Value[], live: Set<Role>): void {
  for (const leaf of values.flatMap(leavesOf)) if (isRole(leaf)) live.add(leaf);
}

/** Throws `TooManyRoles` if far more than `most` roles are live at once. */
export function liveRoles(blocks: readonly Block[], most: number): Liveness<Block, Role> {
  const calls = callsIn(blocks);
  /** Without `own`, it finds what each routine itself may read, whatever its callers go on to do. */
  const solve = (own?: Liveness<Block, Role>): Liveness<Block, Role> =>
    new Liveness<Block, Role>(blocks, {
      item(line, live) {
        if (!own || !isDead(line, live)) stepBack(line, live);
        if (!own && live.size > most * MOST_EXCESS) throw new TooManyRoles();
      },
      end(block, live, before) {
        const { end } = block;
        addRoles(testedValues(block), live);
        if (end.kind === "call") {
          const { entry, result } = end.callee.routine;
          if (result) live.delete(result);
          // What only another caller wants back is not live here.
          for (const role of before(entry)) if (!own || own.before(entry).has(role)) live.add(role);
        }
        const routine = routineLeftBy(block);
        if (routine?.caller) live.add(routine.caller);
        for (const { to } of (own && routine && calls.get(routine)) ?? [])
          for (const role of before(to)) live.add(role);
      },
    });
  return solve(solve());
}
