/** What the page asks of its workers. All of it is plain data. */
import type { Target } from "../../../backends/backend.ts";
import type { Diagnostic } from "../../../frontend/diagnostic.ts";
import type { OptimizationLevel } from "../../../ir/target-traits.ts";
import type { Dialect, Language, RunError, Verdict } from "../../../runtime/types.ts";
import type { Completion } from "../language/complete.ts";
import type { Hover } from "../language/describe.ts";
import type { Snapshot } from "./debug/source-run.ts";
import type { Flags } from "./flags.ts";

export type Tab = Target | "ir";

/** All that decides what the right side of the page shows. */
export interface Recipe extends Flags {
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
  /** What to run in its place: for WebAssembly, a build that holds no output back. */
  readonly runnable?: Uint8Array;
  /** Of each array, where the build has chosen that itself. */
  readonly room?: number;
  /** Its source is Eso, and not IR or an esolang, so it can be built with stops. */
  readonly isDebuggable?: boolean;
  /** Variables by the target's own address. */
  readonly names: Readonly<Record<string, string>>;
}

export interface Translation {
  readonly diagnostics: readonly Diagnostic[];
  readonly product?: Product;
  /** Why no program can be built with these options. */
  readonly refusal?: string;
}

/** A product to run, with the recipe that made it. */
export interface Job extends Recipe, Pick<Product, "code" | "room"> {
  readonly input: string;
}

export interface Result {
  readonly verdict: Verdict;
  readonly error?: RunError;
  readonly steps: number;
  readonly exitCode: number;
  /** What a fault's kind means. */
  readonly hint?: string;
}

/** How far to move a machine. It may stop short, so that the page is drawn often. */
export interface Move {
  readonly steps: number;
  /** The lines at which to stop sooner. */
  readonly until: readonly number[] | "any line";
}

/** A machine between two steps. */
export interface Frame {
  readonly steps: number;
  /** Of the next instruction, or of the one that failed. */
  readonly offset?: number;
  /** The line of the source that is running or has failed, or 0 if that is not known. */
  readonly line: number;
  /** The move ended at a line that it was to stop at. */
  readonly hasArrived?: boolean;
  /** The interpreter's own `View`. */
  readonly view?: unknown;
  readonly snapshot?: Snapshot | "lost";
  /** The end of the output so far. */
  readonly printed: string;
  readonly ending?: Pick<Result, "verdict" | "error">;
  /** For Befunge: what the named cells hold. */
  readonly values?: Readonly<Record<string, string>>;
}

export interface DebugStart {
  /** What the machine runs. With none, the evaluator is stepped alone. */
  readonly build?: Product;
  /** Why there is no build, for a machine that could be stepped. */
  readonly refusal?: string;
}

export interface Cursor {
  readonly source: string;
  readonly offset: number;
}

export interface Tasks {
  /** `binaryen` is that library's code, which only WebAssembly needs. */
  translate(request: Recipe & { readonly binaryen?: Blob }): Promise<Translation>;
  /** Reports "" as the program starts, and then its output. */
  run(job: Job, report: (text: string) => void): Promise<Result>;
  /** Steps by byte, unless counting them takes too long. */
  profile(job: Job): Promise<Float64Array | undefined>;
  load(job: Job & Pick<Product, "lines" | "names">): Promise<Frame>;
  /** Loads the job's source with stops in it, in place of its code. */
  debug(job: Job): Promise<DebugStart>;
  move(move: Move | "back"): Promise<Frame>;
  hover(cursor: Cursor): Promise<Hover | undefined>;
  complete(cursor: Cursor): Promise<Completion[]>;
  /** These give nothing if the source cannot be rewritten. */
  format(source: string): Promise<string | undefined>;
  fix(source: string): Promise<string | undefined>;
}

export interface Request {
  readonly task: keyof Tasks;
  readonly argument: unknown;
}

export type Reply = { readonly report: string } | { readonly value: unknown } | { readonly failure: string };
