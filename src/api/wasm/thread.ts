import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import { type Request, WORKER_SOURCE } from "./worker-source.ts";

const STACK_MEGABYTES = 128;
const READ_BYTES = 1 << 16;

/**
 * A thread that runs modules while its owner waits. Unlike the main thread, it can be stopped inside an
 * endless loop, has a stack for deep recursion, and keeps node:wasi's experimental warning to itself.
 */
export class Thread {
  private readonly channel = new MessageChannel();
  private readonly signal = new Int32Array(new SharedArrayBuffer(12));
  private readonly shared = new Uint8Array(new SharedArrayBuffer(READ_BYTES));
  private received = 0;
  private readonly worker = new Worker(WORKER_SOURCE, {
    eval: true,
    execArgv: ["--no-warnings"],
    env: {},
    resourceLimits: { stackSizeMb: STACK_MEGABYTES },
    workerData: { port: this.channel.port2, signal: this.signal, shared: this.shared },
    transferList: [this.channel.port2],
  });

  constructor() {
    this.worker.unref();
  }

  start(module: WebAssembly.Module): void {
    this.channel.port1.postMessage({ module });
  }

  /** The next request, if one comes in time. */
  next(milliseconds: number): Request | undefined {
    Atomics.wait(this.signal, 0, this.received, milliseconds);
    if (Atomics.load(this.signal, 0) === this.received) return undefined;
    this.received = (this.received + 1) | 0;
    return receiveMessageOnPort(this.channel.port1)?.message as Request;
  }

  /** Ends a read, with its bytes, or a write. */
  answer(bytes: ArrayLike<number> = []): void {
    this.shared.set(bytes);
    this.signal[2] = bytes.length;
    Atomics.store(this.signal, 1, 1);
    Atomics.notify(this.signal, 1);
  }

  stop(): void {
    void this.worker.terminate();
  }
}
