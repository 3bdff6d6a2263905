import { type BrainfuckMachine, machineOf } from "./brainfuck-machine.ts";
import { Stop } from "./stop.ts";
import type { Dialect, Input, Limits, RunOptions } from "./types.ts";

/** Low enough that a process at the limit stays under 1 GB while a store is being doubled. */
export const DEFAULT_MEMORY_BYTES = 256 * 1024 * 1024;

const STEPS_BETWEEN_CHECKPOINTS = 1 << 20;
const STREAM_BUFFER_BYTES = 1 << 16;
const NOTHING: Uint8Array = new Uint8Array(0);

/** What earlier runs of one program, in one dialect and mode, have worked out from its text. */
export type Groundwork = Map<string, unknown>;

/** What a running program sees of the world: its input, its output and its limits. */
export class Session {
  readonly dialect: Dialect;
  readonly machine: BrainfuckMachine;
  readonly strict: boolean;
  readonly plain: boolean;
  readonly maxSteps: number;
  readonly maxMemoryBytes: number;
  /** Steps by byte offset in the program, for the interpreter to add to when it is present. */
  readonly profile: Float64Array | undefined;
  /** The interpreter keeps this exact whenever it returns or throws. */
  steps = 0;
  exitCode = 0;
  groundwork: Groundwork | undefined;

  private readonly limits: Limits;
  private readonly deadline: number;
  private readonly maxOutputBytes: number;
  private readonly onOutput: RunOptions["onOutput"];
  private nextInput: (() => Uint8Array) | undefined;
  private input: Uint8Array;
  private inputAt = 0;
  private buffer = new Uint8Array(256);
  private outputFailure?: { readonly thrown: unknown };
  private buffered = 0;
  private written = 0;

  constructor(options: RunOptions, programBytes: number, dialectStepCap = Number.POSITIVE_INFINITY) {
    this.dialect = options.dialect ?? "standard";
    this.machine = machineOf(options);
    this.strict = options.strict ?? false;
    this.plain = options.plain ?? false;
    this.profile = options.profile ? new Float64Array(programBytes) : undefined;
    this.limits = options.limits ?? {};
    this.maxSteps = this.limits.steps ?? dialectStepCap;
    this.maxMemoryBytes = this.limits.memoryBytes ?? DEFAULT_MEMORY_BYTES;
    this.deadline = performance.now() + (this.limits.seconds ?? Number.POSITIVE_INFINITY) * 1000;
    this.onOutput = options.onOutput;
    // Output that is collected takes memory, so it is bounded even when no limit is given.
    this.maxOutputBytes =
      this.limits.outputBytes ?? (this.onOutput ? Number.POSITIVE_INFINITY : DEFAULT_MEMORY_BYTES);
    this.nextInput = typeof options.input === "function" ? options.input : undefined;
    this.input = wholeInput(options.input);
  }

  /** For work that depends only on the program and on `key`, and whose result no run changes. */
  once<Result>(key: string, work: () => Result): Result {
    const result = (this.groundwork?.get(key) as Result | undefined) ?? work();
    this.groundwork?.set(key, result);
    return result;
  }

  /** The next byte without taking it, or -1 at the end of input. */
  peekByte(): number {
    if (this.inputAt === this.input.length) {
      if (!this.nextInput) return -1;
      this.flush();
      this.input = this.nextInput();
      this.inputAt = 0;
      if (this.input.length === 0) {
        this.nextInput = undefined;
        return -1;
      }
    }
    return this.input[this.inputAt];
  }

  /** The next byte, or -1 at the end of input. */
  readByte(): number {
    const byte = this.peekByte();
    if (byte >= 0) this.inputAt++;
    return byte;
  }

  writeByte(byte: number): void {
    if (this.written >= this.maxOutputBytes) {
      const message = `output passed the limit of ${this.maxOutputBytes} bytes`;
      throw new Stop("runtime_error", message, undefined, "outputBytes");
    }
    if (this.buffered === this.buffer.length) this.makeRoom();
    this.buffer[this.buffered++] = byte;
    this.written++;
  }

  /** Writes text as UTF-8. */
  writeText(text: string): void {
    for (const byte of new TextEncoder().encode(text)) this.writeByte(byte);
  }

  /**
   * Call before running step number `steps + 1`, at the start and whenever the count reaches the value
   * last returned. Stops the run if that step is past the limit or time is up.
   */
  checkpoint(steps: number): number {
    this.steps = steps;
    if (steps >= this.maxSteps) {
      throw new Stop("timeout_error", `passed the limit of ${this.maxSteps} steps`, undefined, "steps");
    }
    this.checkTime();
    return Math.min(this.maxSteps, steps + STEPS_BETWEEN_CHECKPOINTS);
  }

  /** For single steps that can take long, such as arithmetic on huge integers. */
  checkTime(): void {
    this.flush();
    if (performance.now() > this.deadline) {
      const message = `passed the limit of ${this.limits.seconds} seconds`;
      throw new Stop("timeout_error", message, undefined, "seconds");
    }
  }

  /** Call before the program's stores grow to `bytes` in all. */
  checkMemory(bytes: number): void {
    if (bytes > this.maxMemoryBytes) {
      const message = `out of memory: the limit is ${this.maxMemoryBytes} bytes`;
      throw new Stop("runtime_error", message, undefined, "memoryBytes");
    }
  }

  flush(): void {
    if (!this.onOutput || this.buffered === 0) return;
    const bytes = this.buffer.slice(0, this.buffered);
    this.buffered = 0;
    try {
      this.onOutput(bytes);
    } catch (thrown) {
      if (!(thrown instanceof Stop)) this.outputFailure = { thrown };
      throw thrown;
    }
  }

  /** All output so far, or none if it was streamed. Throws what `onOutput` threw, which is no verdict on the program. */
  output(): Uint8Array {
    if (this.outputFailure) throw this.outputFailure.thrown;
    this.flush();
    return this.buffer.subarray(0, this.buffered);
  }

  private makeRoom(): void {
    if (this.onOutput && this.buffer.length >= STREAM_BUFFER_BYTES) {
      this.flush();
      return;
    }
    const larger = new Uint8Array(this.buffer.length * 2);
    larger.set(this.buffer);
    this.buffer = larger;
  }
}

function wholeInput(input: Input | undefined): Uint8Array {
  if (typeof input === "string") return new TextEncoder().encode(input);
  return input instanceof Uint8Array ? input : NOTHING;
}
