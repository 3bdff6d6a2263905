/** Runs a module that esoc built, on the WASI calls that it imports. The page ends one that runs on. */
import { endingOf } from "../../../../runtime/run.ts";
import { Session } from "../../../../runtime/session.ts";
import { Stop } from "../../../../runtime/stop.ts";
import type { RunOptions } from "../../../../runtime/types.ts";
import { limitMemory } from "../../../api/wasm/memory-limit.ts";
import type { Result } from "../protocol.ts";

/** A module would flush each line to a terminal. */
const REGULAR_FILE = 4;

class Exit {}

export async function runWasm(code: Uint8Array, options: RunOptions): Promise<Result> {
  const session = new Session(options, 0);
  let errors = "";
  /** The modules move one piece of memory at a time. */
  const transfer = (piece: number, result: number, move: (bytes: Uint8Array) => number): number => {
    const view = new DataView(memory.buffer);
    const bytes = new Uint8Array(view.buffer, view.getUint32(piece, true), view.getUint32(piece + 4, true));
    view.setUint32(result, move(bytes), true);
    return 0;
  };
  const calls = {
    fd_read: (_fd: number, piece: number, _count: number, result: number) =>
      transfer(piece, result, (bytes) => {
        let count = 0;
        while (count < bytes.length && session.peekByte() >= 0) bytes[count++] = session.readByte();
        return count;
      }),
    fd_write: (fd: number, piece: number, _count: number, result: number) =>
      transfer(piece, result, (bytes) => {
        if (fd === 1) for (const byte of bytes) session.writeByte(byte);
        else errors += new TextDecoder().decode(bytes);
        session.flush();
        return bytes.length;
      }),
    fd_fdstat_get(_fd: number, result: number) {
      new Uint8Array(memory.buffer)[result] = REGULAR_FILE;
      return 0;
    },
    // Its streams are always ready.
    poll_oneoff: () => 0,
    proc_exit(status: number) {
      if (errors) throw new Stop("runtime_error", errors.replace(/^error: /, "").trim());
      session.exitCode = status;
      throw new Exit();
    },
  };
  const limited = limitMemory(code, session.maxMemoryBytes).code as BufferSource;
  const { exports } = (await WebAssembly.instantiate(limited, { wasi_snapshot_preview1: calls })).instance;
  const memory = exports.memory as WebAssembly.Memory;
  try {
    (exports._start as () => void)();
  } catch (thrown) {
    if (!(thrown instanceof Exit)) return { ...endingOf(stopFor(thrown), code), steps: 0, exitCode: 0 };
  } finally {
    session.flush();
  }
  return { verdict: "ok", steps: 0, exitCode: session.exitCode };
}

function stopFor(thrown: unknown): unknown {
  if (thrown instanceof WebAssembly.RuntimeError) return new Stop("runtime_error", thrown.message);
  const overflowed = thrown instanceof Error && /call stack|recursion/.test(thrown.message);
  return overflowed ? new Stop("runtime_error", "calls nest too deeply for this browser") : thrown;
}
