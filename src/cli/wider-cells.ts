/**
 * Brainfuck that was written for wide cells prints something wrong with 8 bits, and ends well. So a short run is
 * repeated with 32, to see whether that prints the same. A program that relies on wrapping at 256 would count
 * round 2^32 there, and so meets the limit on steps before it can differ.
 */
import type { BrainfuckMachine } from "../../runtime/brainfuck-machine.ts";
import { Stop } from "../../runtime/stop.ts";
import { type IoOptions, interpret, type Outcome } from "../api/interpret.ts";

/** A longer run, program, input or output is not worth repeating. */
const MOST_STEPS = 200_000_000;
const MOST_BYTES = 100_000;
/** Counts that no longer wrap at 256 take longer. The total stays well below 2^32. */
const SLOWDOWN = 300;
const WIDE_LIMITS = { leastSteps: 1_000_000, mostSteps: 2_000_000_000, seconds: 0.4 };

export const WIDER_CELLS_NOTE =
  "prints something else with --cell-bits 32, and may be written for that; --cell-bits 8 hides this note";

/** Watches a run's input and output. */
export class WidthCheck {
  readonly io: IoOptions;
  private readonly reads: Uint8Array[] = [];
  private readonly writes: Uint8Array[] = [];
  private kept = 0;

  constructor(io: IoOptions) {
    const { input, onOutput } = io;
    this.io = {
      ...io,
      input: typeof input === "function" ? () => this.keep(input(), this.reads) : input,
      onOutput: onOutput && ((bytes) => onOutput(this.keep(bytes, this.writes))),
    };
  }

  async differsWhenWide(program: Uint8Array, narrow: Outcome, machine: BrainfuckMachine): Promise<boolean> {
    const bytes = Math.max(program.length, this.kept + narrow.output.length);
    if (narrow.verdict !== "ok" || narrow.steps > MOST_STEPS || bytes > MOST_BYTES) return false;
    const printed = Buffer.concat([...this.writes, narrow.output]);
    let [matched, differs] = [0, false];
    const compare = (more: Uint8Array): void => {
      differs = printed.subarray(matched, matched + more.length).compare(more) !== 0;
      if (differs) throw new Stop("runtime_error", "the outputs differ");
      matched += more.length;
    };
    const replay = (): Uint8Array => {
      const chunk = this.reads.shift();
      if (!chunk) throw new Stop("runtime_error", "the first run read no further");
      return chunk;
    };
    const { leastSteps, mostSteps, seconds } = WIDE_LIMITS;
    const limits = { steps: Math.min(leastSteps + SLOWDOWN * narrow.steps, mostSteps), seconds };
    const input = typeof this.io.input === "function" ? replay : this.io.input;
    const options = {
      ...machine,
      language: "brainfuck",
      cellBits: 32,
      input,
      limits,
      onOutput: compare,
    } as const;
    const wide = await interpret(program, options).catch((thrown) => {
      if (!(thrown instanceof Stop)) throw thrown;
    });
    return differs || (wide?.verdict === "ok" && matched < printed.length);
  }

  private keep(bytes: Uint8Array, chunks: Uint8Array[]): Uint8Array {
    this.kept += bytes.length;
    if (this.kept <= MOST_BYTES) chunks.push(Uint8Array.from(bytes));
    return bytes;
  }
}
