/** Faults as users see them: the message that a build prints, and the line that it came from. */
import type { Diagnostic } from "../../frontend/diagnostic.ts";
import type { Fault } from "../../ir/evaluate.ts";
import { FAULT_PREFIX, type FaultKind } from "../../ir/ops.ts";
import type { Input } from "../../runtime/types.ts";
import type { IoOptions, Outcome } from "./interpret.ts";
import { diagnosticAt, type Lowered } from "./source.ts";

/** A fault's kind is one word or two, so that a build stays small. */
const FAULT_HINTS: Partial<Record<FaultKind, string>> = {
  overflow: "an `int` is from -2147483648 to 2147483647; `big(n)` makes an integer of any length",
  shift: "the count of a shift is from 0 to 31",
  index: "a position is from 0 to `len() - 1`, and a length is not negative",
  empty: "there is nothing to pop",
  char: "a `char` is from 0 to 255",
  "no number": "digits were wanted, but something else or nothing came",
  text: "a play can read and print only whole characters of UTF-8",
  "out of memory": "an array has outgrown its room; `--memory` gives it more",
};

const LONGEST_MESSAGE = 64;
/** A run that reads more is not repeated to find the line of its fault. */
const MOST_RECORDED_BYTES = 2 ** 24;

export type Failure = Pick<Outcome, "verdict" | "error" | "fault" | "diagnostic">;

export function failureAt(lowered: Lowered, { kind, at }: Fault): Failure {
  const hint = FAULT_HINTS[kind];
  const diagnostic: Diagnostic = { ...diagnosticAt(lowered, at, kind), ...(hint && { hint }) };
  const { message, line, column } = diagnostic;
  return { verdict: "runtime_error", error: { message, line, column }, fault: kind, diagnostic };
}

/** Keeps a run's input and the end of its output, even where they are streamed. */
export class Recording {
  readonly io: Pick<IoOptions, "input" | "onOutput">;
  private readonly chunks: Uint8Array[] = [];
  private size = 0;
  private tail = "";

  constructor({ input, onOutput }: IoOptions) {
    const read = (next: () => Uint8Array): Uint8Array => {
      const chunk = next();
      this.size += chunk.length;
      if (this.size <= MOST_RECORDED_BYTES && chunk.length > 0) this.chunks.push(Uint8Array.from(chunk));
      return chunk;
    };
    const write = (bytes: Uint8Array): void => {
      this.note(bytes);
      onOutput?.(bytes);
    };
    this.io = { input: typeof input === "function" ? () => read(input) : input, onOutput: onOutput && write };
  }

  /** What follows `error: ` on the last line of the output. */
  lastError(unstreamed: Uint8Array): string | undefined {
    this.note(unstreamed);
    return new RegExp(`${FAULT_PREFIX}(.+)\n$`).exec(this.tail)?.[1];
  }

  /** The same input again, unless it was too long to keep. */
  replay(): { input: Input | undefined } | undefined {
    if (typeof this.io.input !== "function") return { input: this.io.input };
    if (this.size > MOST_RECORDED_BYTES) return undefined;
    let next = 0;
    return { input: () => this.chunks[next++] ?? new Uint8Array(0) };
  }

  private note(bytes: Uint8Array): void {
    this.tail = (this.tail + String.fromCharCode(...bytes.subarray(-LONGEST_MESSAGE))).slice(
      -LONGEST_MESSAGE,
    );
  }
}
