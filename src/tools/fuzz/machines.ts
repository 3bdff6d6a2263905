/** The Brainfuck machines that a run's programs are tried on. */
import { type BrainfuckMachine, machineFlags, machineOf } from "../../../runtime/brainfuck-machine.ts";
import type { Settings } from "./options.ts";

/** One is picked for each program. `undefined` is the default machine. */
export type BrainfuckMachines = readonly (BrainfuckMachine | undefined)[];

const OTHERS: BrainfuckMachines = [
  { eof: -1 },
  { eof: "unchanged", tape: 65_536 },
  { cellBits: 16, tape: "both" },
  { cellBits: 32, eof: -1, tape: "both" },
  { cellBits: 32, eof: "unchanged", tape: 4000 },
];

export function brainfuckMachinesFor(settings: Settings): BrainfuckMachines {
  if (machineFlags(settings).length > 0) return [machineOf(settings)];
  // A kept program does not say its machine, and an outside interpreter has only one.
  if (settings.keep !== undefined || settings.against !== undefined) return [undefined];
  return OTHERS.flatMap((other) => [undefined, other]);
}
