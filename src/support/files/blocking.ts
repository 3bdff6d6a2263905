import { codeOf } from "./system-error.ts";

const PAUSE_MILLISECONDS = 2;

/** Repeats a read or write until it goes through: another process may have made the stream non-blocking. */
export function whenReady<Result>(action: () => Result, whileWaiting?: () => void): Result {
  for (;;) {
    try {
      return action();
    } catch (thrown) {
      if (codeOf(thrown) !== "EAGAIN" && codeOf(thrown) !== "EINTR") throw thrown;
    }
    whileWaiting?.();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MILLISECONDS);
  }
}
