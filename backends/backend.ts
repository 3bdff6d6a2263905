import type { Position, Program } from "../ir/program.ts";
import type { OptimizationLevel, TargetTraits } from "../ir/target-traits.ts";
import type { BrainfuckMachine } from "../runtime/brainfuck-machine.ts";
import { type Dialect, LANGUAGES } from "../runtime/types.ts";

export { ALL_DIALECTS } from "../runtime/types.ts";

export const TARGETS = [...LANGUAGES, "wasm"] as const;
export type Target = (typeof TARGETS)[number];

/** What follows `error: ` where an Unlambda program, built without `highBytes`, would need them. */
export const NEEDS_HIGH_BYTES = "build with --high-bytes";

export interface EmitOptions extends BrainfuckMachine {
  readonly dialect: Dialect;
  readonly optimize: OptimizationLevel;
  /** Room for arrays and recursion, for a target whose memory is fixed when it is built. */
  readonly memory?: number;
  /** What to call the program, for a target that shows a title. Any text may come here. */
  readonly title?: string;
  /** Make every use of a byte above 127 work, for a target where that costs portability. */
  readonly highBytes?: boolean;
  /** For WebAssembly: output leaves its buffer soon, even if the program then runs on for ever. */
  readonly flushesOften?: boolean;
  /** The share of its usual search that a back end makes, up to 1. Less is quicker, longer and as correct. */
  readonly effort?: number;
  /** Is shown the program after each of the back end's own rewrites of the IR, and must not change it. */
  afterRewrite?(name: string, program: Program): void;
}

/** The output's bytes from `start` up to `end` came from this place in the source. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly at: Position;
  /** The kind of operation, such as `load` or `divide`, where a back end tells them apart. */
  readonly operation?: string;
}

export interface Emitted {
  readonly code: Uint8Array;
  /** In order, and not overlapping. Bytes that belong to no statement are left out. */
  readonly spans: readonly Span[];
  /** Names for a debugger to show, by the target's own address: a tape cell, a heap address, "x,y". */
  readonly names?: Readonly<Record<string, string>>;
  /** The room of each array, where the back end has chosen it. */
  readonly memory?: number;
}

export interface Backend {
  readonly target: Target;
  /** Throws `Unsupported` for a dialect in which no program can work. */
  traits(options: EmitOptions): TargetTraits;
  /**
   * Takes a verified program that it may change. No `to_char` or `overflows` is left in it, and no
   * primitive but the native ones. It may assume that nothing faults but a `fault` and a `read exact_int`.
   * Throws `Unsupported`.
   */
  emit(program: Program, options: EmitOptions): Emitted;
  /**
   * For a dialect so small that a build must try several options: the whole build, with `prepare` for the passes.
   * Gives nothing in the other dialects.
   */
  fit?(prepare: (options: EmitOptions) => Program, options: EmitOptions): Emitted | undefined;
}

/** The target or dialect cannot do what is asked. The message says why. */
export class Unsupported extends Error {
  constructor(
    message: string,
    readonly at?: Position,
  ) {
    super(message);
  }
}
