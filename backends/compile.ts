import type { FaultOptions } from "../ir/passes/options.ts";
import { prepare } from "../ir/passes/pipeline.ts";
import type { Program } from "../ir/program.ts";
import type { Backend, EmitOptions, Emitted } from "./backend.ts";

export interface CompileOptions extends EmitOptions, FaultOptions {
  /** Verify the program after every pass. */
  readonly verify?: boolean;
}

/** The program as the back end will get it. The one given is left as it is. */
export function prepareFor(program: Program, backend: Backend, options: CompileOptions): Program {
  const { optimize: level, checked, unchecked, verify } = options;
  return prepare(program, { level, checked, unchecked, verify, target: backend.traits(options) });
}

/** From IR to a target's program: the passes, then the back end. */
export function compileIr(program: Program, backend: Backend, options: CompileOptions): Emitted {
  return backend.emit(prepareFor(program, backend, options), options);
}
