/**
 * Finds loops such as `[>[-]+++[->++<]<-]`, whose inner counters are known once the body has run. From the
 * second turn on, such a loop only adds constants, at a fixed cost.
 */
import { Kind, type Op } from "./op.ts";
import { turnsOf } from "./width.ts";

export interface SteadyTurn {
  /** What a turn adds to each cell that it does not set, by offset. */
  readonly adds: ReadonlyMap<number, number>;
  /** The steps of the inner loops. */
  readonly innerCost: number;
}

/** `work` is a body with no jump, after its `Enter`. */
export function steadyTurn(work: readonly Op[], mask: number): SteadyTurn | undefined {
  if (work.some(({ kind }) => kind === Kind.Transfer)) return undefined;
  const known = new Map<number, number>();
  turn(work, known, mask);
  const before = new Map(known);
  const second = turn(work, known, mask);
  return [...before].every(([offset, value]) => known.get(offset) === value) ? second : undefined;
}

/** Updates the cells whose values are known. Gives nothing if an inner counter is not among them. */
function turn(work: readonly Op[], known: Map<number, number>, mask: number): SteadyTurn | undefined {
  const adds = new Map<number, number>();
  let innerCost: number | undefined = 0;
  let turns: number | undefined;
  for (const { kind, offset, value, cost, saving } of work) {
    const held = known.get(offset);
    if (kind === Kind.Count) {
      turns = held === undefined ? undefined : turnsOf(held, value, mask);
      if (turns === undefined) innerCost = undefined;
      else if (turns > 0 && innerCost !== undefined) innerCost += turns * cost - saving;
      known.set(offset, 0);
      continue;
    }
    const times = kind === Kind.Add ? 1 : turns;
    if (times === undefined) known.delete(offset);
    else if (held === undefined) adds.set(offset, ((adds.get(offset) ?? 0) + Math.imul(times, value)) & mask);
    else known.set(offset, (held + Math.imul(times, value)) & mask);
  }
  return innerCost === undefined ? undefined : { adds, innerCost };
}
