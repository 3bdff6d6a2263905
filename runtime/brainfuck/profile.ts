/** Counts each command's steps at the speed of folded operations, by counting those and spreading the counts. */
import { OFF_THE_TAPE, runFolded } from "./fast.ts";
import { fold } from "./fold.ts";
import type { Machine } from "./machine.ts";
import { Kind, type Op } from "./op.ts";

const NEVER_HOT = 2 ** 31 - 1;

export function runProfiling(machine: Machine, profile: Float64Array): void {
  // Where `[` counts again, its steps do not follow from the turns. That dialect's runs are short.
  // And a long loop that meets the limit on steps would end the run in the middle of a segment.
  const { width } = machine.tape;
  if (machine.repeatCost > 0 || (width.bytes > 1 && Number.isFinite(machine.session.maxSteps))) {
    machine.run(Number.POSITIVE_INFINITY);
    return;
  }
  const folded = fold(machine.commands, { repeatCost: 0, longestSteadyLoop: 0, mask: width.mask });
  leaveTransfersToPlainMachine(folded.ops);
  const counts = new Float64Array(folded.ops.length);
  try {
    runFolded(machine, folded, NEVER_HOT, counts);
  } finally {
    spread(machine, folded.ops, counts, profile);
  }
}

/** A `.` or `,` can end the run in the middle of a segment. */
function leaveTransfersToPlainMachine(ops: readonly Op[]): void {
  let enter = ops[0];
  for (const op of ops) {
    if (op.kind === Kind.Enter) enter = op;
    if (op.kind === Kind.Transfer) enter.offset = OFF_THE_TAPE;
  }
}

function spread(
  { commands }: Machine,
  ops: readonly Op[],
  counts: Float64Array,
  profile: Float64Array,
): void {
  const { offsets, partners } = commands;
  let next = 0;
  let runs = 0;
  const addUpTo = (last: number, count: number): void => {
    for (; next <= last && next < offsets.length; next++) profile[offsets[next]] += count;
  };
  for (const [index, { kind, command }] of ops.entries()) {
    if (kind === Kind.Enter) runs = counts[index];
    else addUpTo(command, runs);
    if (kind === Kind.Count || kind === Kind.Scan) addUpTo(partners[command], counts[index]);
  }
}
