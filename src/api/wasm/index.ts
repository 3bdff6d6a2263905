/** Runs a WASI command module. It gets standard input and output, and no file, argument or variable. */
import { type Ending, endingOf } from "../../../runtime/run.ts";
import { type Groundwork, Session } from "../../../runtime/session.ts";
import { Stop } from "../../../runtime/stop.ts";
import type { Input, RunOptions, RunResult } from "../../../runtime/types.ts";
import { limitMemory } from "./memory-limit.ts";
import { Thread } from "./thread.ts";
import type { Request } from "./worker-source.ts";

const TIME_CHECK_MILLISECONDS = 20;
const KEPT_ERROR_CHARACTERS = 1000;

/** Kept between runs, since starting one takes longer than most programs. */
let idle: Thread | undefined;

/** As `runWith` does for an interpreter. WebAssembly has no steps, so they are 0 and have no limit. */
export function runWasm(code: Uint8Array, options: RunOptions = {}, groundwork?: Groundwork): RunResult {
  const session = new Session({ ...options, input: undefined, profile: false }, 0);
  session.groundwork = groundwork;
  let ending: Ending = { verdict: "ok" };
  try {
    const loaded = session.once(`module ${session.maxMemoryBytes}`, () => load(code, session));
    execute(loaded, session, reader(options.input));
  } catch (thrown) {
    ending = endingOf(thrown, code);
    // A module has offsets, but no lines.
    delete ending.error?.line;
    delete ending.error?.column;
  }
  return { ...ending, output: session.output(), steps: 0, exitCode: session.exitCode };
}

interface Loaded {
  readonly module: WebAssembly.Module;
  /** How far the limit on memory has moved the code along. */
  readonly shift: number;
}

function load(code: Uint8Array, session: Session): Loaded {
  const valid = WebAssembly.validate(code as BufferSource);
  const limited = valid ? limitMemory(code, session.maxMemoryBytes) : { code, initialBytes: 0 };
  session.checkMemory(limited.initialBytes);
  let module: WebAssembly.Module;
  try {
    module = new WebAssembly.Module(limited.code as BufferSource);
  } catch (thrown) {
    const cause = (thrown as Error).message.replace("WebAssembly.Module(): ", "");
    throw new Stop("compile_error", `not a WebAssembly module: ${cause}`);
  }
  const exported = WebAssembly.Module.exports(module).map(({ name }) => name);
  const missing = ["_start", "memory"].find((name) => !exported.includes(name));
  if (missing) throw new Stop("compile_error", `not a WASI command: it does not export \`${missing}\``);
  const foreign = WebAssembly.Module.imports(module).find((item) => item.module !== "wasi_snapshot_preview1");
  if (foreign) throw new Stop("compile_error", `not a WASI command: it imports from \`${foreign.module}\``);
  return { module, shift: limited.code.length - code.length };
}

function execute({ module, shift }: Loaded, session: Session, read: Reader): void {
  const thread = idle ?? new Thread();
  idle = undefined;
  let errors = "";
  let request: Request | undefined;
  try {
    thread.start(module);
    while (request?.kind !== "end") {
      if (request?.kind === "read") {
        thread.answer(read(request.most));
      } else if (request?.kind === "write") {
        if (request.fd === 1) for (const byte of request.bytes) session.writeByte(byte);
        else errors = (errors + new TextDecoder().decode(request.bytes)).slice(-KEPT_ERROR_CHARACTERS);
        thread.answer();
      }
      session.checkTime();
      request = thread.next(TIME_CHECK_MILLISECONDS);
    }
  } catch (thrown) {
    thread.stop();
    throw thrown;
  }
  idle = thread;
  const { failure, status = 0 } = request;
  if (failure?.name === "LinkError") throw new Stop("compile_error", failure.message);
  if (failure?.message.includes("call stack")) {
    throw new Stop("runtime_error", "out of memory: calls nest too deeply", undefined, "memoryBytes");
  }
  if (failure) {
    const trap = /wasm-function\[\d+\]:(0x[\da-f]+)/.exec(failure.stack ?? "");
    throw new Stop("runtime_error", failure.message, trap ? Number(trap[1]) - shift : undefined);
  }
  if (status !== 0 && errors === "error: out of memory\n") session.checkMemory(Number.POSITIVE_INFINITY);
  if (status !== 0 && errors !== "") throw new Stop("runtime_error", errors.trim());
  session.exitCode = status;
}

type Reader = (most: number) => Uint8Array;

/** Gives what has arrived, and waits only when that is nothing. */
function reader(input: Input = ""): Reader {
  let more = typeof input === "function" ? input : undefined;
  let rest: Uint8Array = typeof input === "function" ? new Uint8Array() : Buffer.from(input);
  return (most) => {
    if (rest.length === 0 && more) rest = more();
    if (rest.length === 0) more = undefined;
    const piece = rest.subarray(0, most);
    rest = rest.subarray(most);
    return piece;
  };
}
