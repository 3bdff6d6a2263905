/** What the page asks of its workers. All of it is plain data. */
import type { Target } from "../../../backends/backend.ts";
import type { Diagnostic } from "../../../frontend/diagnostic.ts";
import type { OptimizationLevel } from "../../../ir/target-traits.ts";
import type { Dialect, Language, RunError, Verdict } from "../../../runtime/types.ts";

export type Tab = Target | "ir";

/** All that decides what the right side of the page shows. */
export interface Recipe {
  readonly source: string;
  /** What the source is written in. An esolang is shown and run as it is. */
  readonly language: "eso" | Language;
  readonly tab: Tab;
  /** The target whose passes the IR has been through. */
  readonly passes: Target | "none";
  readonly dialect: Dialect;
  readonly optimize: OptimizationLevel;
  readonly checked: boolean;
  readonly unchecked: boolean;
}

/** A program for people to read. */
export interface Listing {
  readonly text: string;
  /** Where each byte of the program is in the text, and then where the text ends. */
  readonly positions: Int32Array;
}

/** Where a program's bytes came from. */
export interface Origins {
  /** For each byte: a line of the source, 0 for none, or `~index` in `shared`. */
  readonly lines: Int32Array;
  /** The library's functions that no one line owns. */
  readonly shared: readonly string[];
}

export interface Product extends Listing, Origins {
  readonly tab: Tab;
  readonly dialect: Dialect;
  readonly code: Uint8Array;
  /** What to run in its place: for the IR the Eso source, and for WebAssembly a build that holds no output back. */
  readonly runnable?: Uint8Array;
  /** Variables by the target's own address. */
  readonly names: Readonly<Record<string, string>>;
}

export interface Translation {
  readonly diagnostics: readonly Diagnostic[];
  readonly product?: Product;
  /** Why no program can be built with these options. */
  readonly refusal?: string;
}

export interface Job extends Pick<Product, "tab" | "dialect" | "code"> {
  readonly input: string;
  /** The Eso that `code` was built from, in which to find the line of a fault. */
  readonly source?: string;
}

export interface Result {
  readonly verdict: Verdict;
  readonly error?: RunError;
  readonly steps: number;
  readonly exitCode: number;
}

/** How far to move a machine. It may stop short of `steps`, so that the page is drawn often. */
export type Move = { readonly steps: number } | "back" | "line";

/** A machine between two steps. */
export interface Frame {
  readonly steps: number;
  /** Of the next instruction, or of the one that failed. */
  readonly offset?: number;
  /** The interpreter's own `View`. */
  readonly view: unknown;
  /** The end of the output so far. */
  readonly printed: string;
  readonly ending?: Pick<Result, "verdict" | "error">;
  /** For Befunge: what the named cells hold. */
  readonly values?: Readonly<Record<string, string>>;
}

export interface Tasks {
  /** `binaryen` is that library's code, which only WebAssembly needs. */
  translate(request: Recipe & { readonly binaryen?: Blob }): Promise<Translation>;
  /** Reports "" as the program starts, and then its output. */
  run(job: Job, report: (text: string) => void): Promise<Result>;
  /** Steps by byte, unless counting them takes too long. */
  profile(job: Job): Promise<Float64Array | undefined>;
  load(job: Job & Pick<Product, "lines" | "names">): Promise<Frame>;
  move(move: Move): Promise<Frame>;
}

export interface Request {
  readonly task: keyof Tasks;
  readonly argument: unknown;
}

export type Reply = { readonly report: string } | { readonly value: unknown } | { readonly failure: string };
