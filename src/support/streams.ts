/** The standard streams, read and written without waiting on the event loop: interpreters never yield. */
import { readSync, writeSync } from "node:fs";
import { Stop } from "../../runtime/stop.ts";
import { bytesOf } from "./compare.ts";
import { whenReady } from "./files/blocking.ts";
import { attempt, codeOf } from "./files/system-error.ts";

const CHUNK_BYTES = 1 << 16;

function writeAll(stream: number, data: string | Uint8Array): void {
  const bytes = bytesOf(data);
  for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(stream, bytes, done));
}

/** Writes to standard output. If its reader has gone, the command ends quietly. */
export function print(data: string | Uint8Array): void {
  attempt("write", "standard output", () => {
    try {
      writeAll(1, data);
    } catch (thrown) {
      if (codeOf(thrown) === "EPIPE" || codeOf(thrown) === "ECONNRESET") process.exit();
      throw thrown;
    }
  });
}

export function printError(text: string): void {
  try {
    writeAll(2, text);
  } catch {
    // There is nowhere left to say so.
  }
}

/** Standard input, a piece at a time. With a limit, a wait for input that never comes ends too. */
export function streamedInput(seconds?: number): () => Uint8Array {
  const deadline = performance.now() + (seconds ?? Number.POSITIVE_INFINITY) * 1000;
  const checkTime = (): void => {
    if (performance.now() <= deadline) return;
    const message = `passed the limit of ${seconds} seconds while waiting for input`;
    throw new Stop("timeout_error", message, undefined, "seconds");
  };
  return () => {
    // Opening the stream object makes a pipe or terminal non-blocking, so that time can be watched.
    const stream = seconds === undefined ? 0 : process.stdin.fd;
    const buffer = new Uint8Array(CHUNK_BYTES);
    try {
      return buffer.subarray(
        0,
        whenReady(() => readSync(stream, buffer), checkTime),
      );
    } catch (thrown) {
      if (thrown instanceof Stop) throw thrown;
      if (codeOf(thrown) === "EOF" || codeOf(thrown) === "EBADF") return buffer.subarray(0, 0);
      throw new Stop("runtime_error", `cannot read standard input (${codeOf(thrown)})`);
    }
  };
}
