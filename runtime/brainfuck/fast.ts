/**
 * Runs folded operations. Steps are exact because anything unusual is left to the plain machine: a segment
 * that might leave the tape, and the last stretch before the limit on steps.
 */
import { type Folded, fold, longestSteadyLoop } from "./fold.ts";
import { HotLoops } from "./hot-loops.ts";
import type { Machine } from "./machine.ts";
import type { Kind } from "./op.ts";
import { MOST_TURNS } from "./width.ts";

/** As the offset of an `Enter`, it leaves the segment to the plain machine. */
export const OFF_THE_TAPE = -(2 ** 30);
/** Steps between looks at the clock. */
const SLICE = 1 << 22;
/** A loop is compiled once the interpreter has turned it this often. */
const HOT_TURNS = 5000;
/** Long loops can take the count so high that adding 1 would not change it. */
const HUGE_COUNT = 2 ** 52;

export function runFast(machine: Machine, hotTurns = HOT_TURNS): void {
  const { session } = machine;
  const { repeatCost, tape } = machine;
  const rules = { repeatCost, longestSteadyLoop: longestSteadyLoop(session.maxSteps), mask: tape.width.mask };
  const folded = session.once(`folded ${Object.values(rules)}`, () => fold(machine.commands, rules));
  runFolded(machine, folded, hotTurns);
}

/** `counts` takes, by the index of each operation, the runs of an `Enter` and the turns of a `Count` or a `Scan`. */
export function runFolded(machine: Machine, folded: Folded, hotTurns: number, counts?: Float64Array): void {
  const { session } = machine;
  const patience = new Int32Array(folded.ops.length).fill(hotTurns);
  let hotLoops: HotLoops | undefined;
  let earlierSteps = 0;
  try {
    while (!machine.ended) {
      machine.checkLimits();
      const fuel = Math.min(session.maxSteps - session.steps - folded.longestSegment, SLICE);
      if (fuel <= 0) {
        machine.run(Number.POSITIVE_INFINITY);
        return;
      }
      const before = session.steps;
      const enter = folded.ops[folded.entries[machine.next]];
      if (enter.offset !== OFF_THE_TAPE) machine.reserve(enter.offset, enter.value);
      const hot = runSlice(machine, folded, patience, fuel, counts);
      if (hot !== undefined && !counts) {
        hotLoops ??= new HotLoops(machine, folded, patience);
        patience[hot] = hotLoops.run(hot) ? 0 : hotTurns;
      }
      const stuck = session.steps === before || folded.entries[machine.next] < 0;
      if (session.steps > HUGE_COUNT && session.maxSteps === Number.POSITIVE_INFINITY)
        earlierSteps += machine.restartCount();
      if (stuck) machine.run(Number.POSITIVE_INFINITY, folded.entries);
    }
  } finally {
    session.steps += earlierSteps;
  }
}

/**
 * Runs from the start of a segment, and starts no segment once `granted` steps are spent. It also stops as a
 * hot loop begins another turn, and then gives the index of its `Open`.
 */
function runSlice(
  machine: Machine,
  folded: Folded,
  patience: Int32Array,
  granted: number,
  counts: Float64Array | undefined,
): number | undefined {
  const { session, repeatCost } = machine;
  const { ops } = folded;
  const { cells } = machine.tape;
  const { mask } = machine.tape.width;
  let stepsWhenSpent = session.steps + granted;
  let fuel = granted | 0;
  let pointer = machine.pointer;
  let turns = 0;
  let index = folded.entries[machine.next];
  let next: number;
  let hot: number | undefined;
  running: for (;;) {
    const op = ops[index++];
    // Literal cases make a jump table.
    switch (op.kind) {
      case 0 satisfies typeof Kind.Enter:
        if (fuel < 0 || pointer + op.offset < 0 || pointer + op.value >= cells.length) {
          next = op.command;
          break running;
        }
        fuel -= op.cost;
        if (counts) counts[index - 1]++;
        break;
      case 1 satisfies typeof Kind.Add:
        cells[pointer + op.offset] += op.value;
        break;
      case 2 satisfies typeof Kind.Count:
        turns = Math.imul(cells[pointer + op.offset], op.value) & mask;
        if (turns >>> 0 > MOST_TURNS) {
          const steps = (turns >>> 0) * op.cost - op.saving;
          if (stepsWhenSpent + folded.longestSegment + steps > session.maxSteps) {
            fuel += op.rest + 1;
            // If the limit falls inside the loop, only its place in a turn can be seen, so whole turns are skipped.
            const left = session.maxSteps - (stepsWhenSpent - fuel);
            if (steps > left) stepsWhenSpent += Math.max(0, Math.floor(left / op.cost) - 1) * op.cost;
            pointer += op.offset;
            next = op.command;
            break running;
          }
          stepsWhenSpent += steps;
        } else if (turns !== 0) fuel -= turns * op.cost - op.saving;
        cells[pointer + op.offset] = 0;
        if (counts) counts[index - 1] += turns >>> 0;
        break;
      case 3 satisfies typeof Kind.AddTurns:
        cells[pointer + op.offset] += Math.imul(turns, op.value);
        break;
      case 4 satisfies typeof Kind.Transfer:
        machine.pointer = pointer + op.offset;
        machine.next = op.command;
        session.steps = stepsWhenSpent - fuel - op.rest;
        machine.transfer();
        break;
      case 5 satisfies typeof Kind.Open:
        pointer += op.offset;
        if (cells[pointer] === 0) index = op.value + 1;
        break;
      case 6 satisfies typeof Kind.Close:
        pointer += op.offset;
        if (cells[pointer] !== 0) {
          fuel -= repeatCost;
          index = op.value + 1;
          if (--patience[op.value] < 0) {
            hot = op.value;
            next = ops[index].command;
            break running;
          }
        }
        break;
      case 7 satisfies typeof Kind.Scan: {
        pointer += op.offset;
        let found = pointer;
        let cost = 0;
        for (; found >= 0 && found < cells.length && cells[found] !== 0; found += op.value) cost += op.cost;
        if (found < 0 || found >= cells.length || cost > fuel) {
          // The plain machine takes the `[` again.
          fuel++;
          if (session.profile) session.profile[machine.commands.offsets[op.command]]--;
          next = op.command;
          break running;
        }
        if (counts) counts[index - 1] += cost / op.cost;
        if (cost !== 0) fuel -= cost - repeatCost;
        pointer = found;
        break;
      }
      case 8 satisfies typeof Kind.End:
        pointer += op.offset;
        next = op.command;
        break running;
    }
  }
  machine.pointer = pointer;
  machine.next = next;
  session.steps = stepsWhenSpent - fuel;
  return hot;
}
