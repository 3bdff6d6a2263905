import type { FaultOptions } from "../ir/passes/options.ts";
import { prepare } from "../ir/passes/pipeline.ts";
import type { Program } from "../ir/program.ts";
import { verify } from "../ir/verify.ts";
import { SOLE_LANGUAGES } from "../runtime/types.ts";
import { type Backend, type EmitOptions, type Emitted, Unsupported } from "./backend.ts";

export interface CompileOptions extends EmitOptions, FaultOptions {
  /** Verify the program after every pass. */
  readonly verify?: boolean;
}

/** The program as the back end will get it. The one given is left as it is. */
export function prepareFor(program: Program, backend: Backend, options: CompileOptions): Program {
  const { optimize: level, checked, unchecked, verify, dialect } = options;
  const { target } = backend;
  if (target !== "wasm" && target !== (SOLE_LANGUAGES[dialect] ?? target)) {
    throw new Unsupported(`the ${dialect} dialect has no ${target}`);
  }
  return prepare(program, { level, checked, unchecked, verify, target: backend.traits(options) });
}

/**
 * From IR to a target's program: the passes, then the back end. Each makes its choices by estimates, so `-O size`
 * also builds for speed, and keeps whichever is smaller.
 */
export function compileIr(program: Program, backend: Backend, options: CompileOptions): Emitted {
  const afterRewrite =
    options.afterRewrite ?? (options.verify ? (_: string, now: Program) => verify(now) : undefined);
  const prepareWith = (chosen: EmitOptions): Program =>
    prepareFor(program, backend, { ...options, ...chosen });
  const fitted = backend.fit?.(prepareWith, { ...options, afterRewrite });
  if (fitted) return fitted;
  const emitted = backend.emit(prepareFor(program, backend, options), { ...options, afterRewrite });
  if (options.optimize !== "size") return emitted;
  try {
    const quick = compileIr(program, backend, { ...options, optimize: "speed" });
    return quick.code.length < emitted.code.length ? quick : emitted;
  } catch (thrown) {
    if (thrown instanceof Unsupported) return emitted;
    throw thrown;
  }
}
