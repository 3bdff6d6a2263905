import type { Interpreter, Stepper } from "../interpreter.ts";
import type { Session } from "../session.ts";
import { runFast } from "./fast.ts";
import { Machine } from "./machine.ts";
import { parse } from "./parse.ts";
import { runProfiling } from "./profile.ts";

export interface BrainfuckView {
  /** Below 0 where the tape is open both ways. */
  pointer: number;
  /** The index on the tape of `cells[0]`. */
  firstCell: number;
  /** The stretch of tape that holds the pointer. */
  cells: number[];
}

const VIEW_CELLS = 256;

export const brainfuck: Interpreter<BrainfuckView> = {
  language: "brainfuck",
  dialects: { standard: {}, "esolang-bench": {}, "esolang-agentic": { stepCap: 10_000_000 } },

  execute(program: Uint8Array, session: Session): void {
    const machine = new Machine(
      session.once("commands", () => parse(program)),
      session,
    );
    machine.locating(() => {
      if (session.plain) machine.run(Number.POSITIVE_INFINITY);
      else if (session.profile) runProfiling(machine, session.profile);
      else runFast(machine);
    });
  },

  load(program: Uint8Array, session: Session): Stepper<BrainfuckView> {
    const machine = new Machine(parse(program), session);
    return {
      advance(count: number): boolean {
        machine.locating(() => machine.run(count));
        return machine.ended;
      },
      offset: (): number | undefined => machine.commands.offsets[machine.next],
      view(): BrainfuckView {
        const pointer = machine.tape.positionOf(machine.pointer);
        const firstCell = Math.floor(pointer / VIEW_CELLS) * VIEW_CELLS;
        return { pointer, firstCell, cells: machine.tape.stretch(firstCell, VIEW_CELLS) };
      },
    };
  },
};
