import { type Backend, type Span, type Target, Unsupported } from "../../backends/backend.ts";
import { type CompileOptions, compileIr, prepareFor } from "../../backends/compile.ts";
import type { Diagnostic } from "../../frontend/diagnostic.ts";
import { ForeignIr } from "../../ir/passes/expand-primitives.ts";
import type { FaultOptions } from "../../ir/passes/options.ts";
import { prepare } from "../../ir/passes/pipeline.ts";
import { printProgram } from "../../ir/print.ts";
import type { Program } from "../../ir/program.ts";
import { OPTIMIZATION_LEVELS, type OptimizationLevel } from "../../ir/target-traits.ts";
import type { BrainfuckMachine } from "../../runtime/brainfuck-machine.ts";
import type { Dialect } from "../../runtime/types.ts";
import { CompileError, UsageError } from "../support/errors.ts";
import { chooseDialect, chooseMachine, chooseName, chooseTarget, stemOf } from "./names.ts";
import { loadBackend } from "./registry.ts";
import { diagnosticAt, type Lowered, lower, type SourceInput } from "./source.ts";
import { type SourceMap, sourceMapOf } from "./source-map.ts";

export interface BuildOptions extends FaultOptions, BrainfuckMachine {
  readonly target: Target;
  /** The default is `standard`. */
  readonly dialect?: Dialect;
  /** The default is `speed`. */
  readonly optimize?: OptimizationLevel;
  /** Room for arrays and recursion, where a dialect fixes it at build time. */
  readonly memory?: number;
  /** For Unlambda: compute with bytes above 127, at the price of a program that is not ASCII. */
  readonly highBytes?: boolean;
  /** Verify the IR after every pass. It is slower, and finds only faults of the compiler. */
  readonly verify?: boolean;
}

export interface Build {
  readonly target: Target;
  readonly dialect: Dialect;
  readonly code: Uint8Array;
  /** The code read as UTF-8. */
  readonly text: string;
  readonly sourceMap: SourceMap;
  /** In Befunge-93, the room of each array, if any needs a limit. */
  readonly memory?: number;
  readonly warnings: readonly Diagnostic[];
}

/** Compiles a program. Throws `CompileError`, or `UsageError` for wrong options. */
export async function build(source: SourceInput, options: BuildOptions): Promise<Build> {
  await chooseBackend(options);
  return buildLowered(await lower(source), options);
}

/** The IR as text: as the front end makes it, or, given a target, as that target's back end gets it. */
export async function buildIr(source: SourceInput, options: Partial<BuildOptions> = {}): Promise<string> {
  return irOf(await lower(source), options);
}

export async function irOf(lowered: Lowered, options: Partial<BuildOptions>): Promise<string> {
  const { target } = options;
  if (target === undefined) return printProgram(lowered.program);
  const { backend, settings } = await chooseBackend({ ...options, target });
  return printProgram(refusing(lowered, () => prepareFor(lowered.program, backend, settings)));
}

/** The program with a `fault` statement, at its own line, for each fault that a build for the target reports. */
export async function withTargetFaults(lowered: Lowered, options: BuildOptions): Promise<Program> {
  const { backend, settings } = await chooseBackend(options);
  const traits = backend.traits(settings);
  return prepare(lowered.program, {
    level: "none",
    target: { ...traits, native: new Set([...traits.native, "fault"]) },
  });
}

export async function buildLowered(lowered: Lowered, options: BuildOptions, effort?: number): Promise<Build> {
  return (await emitLowered(lowered, options, effort)).built;
}

/** The build, with the spans as the back end gave them, which know more than a source map holds. */
export async function emitLowered(
  lowered: Lowered,
  options: BuildOptions,
  effort?: number,
): Promise<{ built: Build; spans: readonly Span[] }> {
  const { backend, settings } = await chooseBackend(options);
  const title = stemOf(lowered.path);
  const emitted = refusing(lowered, () =>
    compileIr(lowered.program, backend, { ...settings, title, effort }),
  );
  let sourceMap: SourceMap | undefined;
  const built: Build = {
    target: backend.target,
    dialect: settings.dialect,
    code: emitted.code,
    ...(emitted.memory !== undefined && { memory: emitted.memory }),
    warnings: lowered.warnings,
    get text() {
      return new TextDecoder().decode(emitted.code);
    },
    get sourceMap() {
      sourceMap ??= sourceMapOf(emitted, backend.target, settings.dialect);
      return sourceMap;
    },
  };
  return { built, spans: emitted.spans };
}

/** Throws `UsageError` if no program can be built with these options. */
export async function chooseBackend(
  options: BuildOptions,
): Promise<{ backend: Backend; settings: CompileOptions }> {
  const target = chooseTarget(options?.target);
  const { checked, unchecked, memory, highBytes, verify } = options;
  if (checked && unchecked) throw new UsageError("a build cannot be both checked and unchecked");
  if (memory !== undefined && !(Number.isSafeInteger(memory) && memory >= 0)) {
    throw new UsageError(`memory must be a whole number, not ${memory}`);
  }
  const dialect = chooseDialect(options.dialect, target);
  const optimize = chooseName("optimization level", OPTIMIZATION_LEVELS, options.optimize ?? "speed");
  const settings = {
    dialect,
    optimize,
    checked,
    unchecked,
    memory,
    highBytes,
    verify,
    ...chooseMachine(options),
  };
  const backend = await loadBackend(target);
  try {
    backend.traits(settings);
  } catch (thrown) {
    throw thrown instanceof Unsupported ? new UsageError(thrown.message) : thrown;
  }
  return { backend, settings };
}

function refusing<Result>(lowered: Lowered, action: () => Result): Result {
  try {
    return action();
  } catch (thrown) {
    if (!(thrown instanceof Unsupported || thrown instanceof ForeignIr)) throw thrown;
    throw new CompileError([diagnosticAt(lowered, thrown.at, thrown.message)]);
  }
}
