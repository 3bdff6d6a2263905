/** A run that is moved a step at a time. */
import type { Arrival } from "../debug/source-run.ts";
import type { Frame } from "../protocol.ts";

const PRINTED_CHARACTERS = 2000;

export interface Walk {
  readonly ending?: Frame["ending"];
  /** The lines that it can stop at, in order. With none given, it can stop at any. */
  readonly lines?: readonly number[];
  step(): Arrival | undefined;
  /** The same run, one step earlier. Every run is the same, so the way there is from the start. */
  back(): Walk;
  frame(): Promise<Frame>;
}

/** The end of the output so far. */
export class Printed {
  text = "";
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  add(bytes: Uint8Array): void {
    this.text = (this.text + this.decoder.decode(bytes, { stream: true })).slice(-PRINTED_CHARACTERS);
  }
}
