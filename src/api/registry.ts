/** Back ends and interpreters, each loaded on first use so that a command pays only for its own. */
import type { Backend, Target } from "../../backends/backend.ts";
import { obtain } from "../../ir/obtain.ts";
import type { Interpreter } from "../../runtime/interpreter.ts";
import { runWith } from "../../runtime/run.ts";
import type { Groundwork } from "../../runtime/session.ts";
import type { Dialect, Language, RunOptions, RunResult } from "../../runtime/types.ts";
import { UsageError } from "../support/errors.ts";

const INTERPRETERS: Record<Language, () => Promise<Interpreter>> = {
  brainfuck: async () => (await import("../../runtime/brainfuck/index.ts")).brainfuck,
  befunge98: async () => (await import("../../runtime/befunge98/index.ts")).befunge98,
  whitespace: async () => (await import("../../runtime/whitespace/index.ts")).whitespace,
  shakespeare: async () => (await import("../../runtime/shakespeare/index.ts")).shakespeare,
  unlambda: async () => (await import("../../runtime/unlambda/index.ts")).unlambda,
};

// Even of a module that is loaded, `import()` takes longer than a short run.
const backends = new Map<Target, Promise<Backend>>();
const interpreters = new Map<Language, Promise<Interpreter>>();
let wasm: Promise<typeof import("./wasm/index.ts")> | undefined;

export function loadBackend(target: Target): Promise<Backend> {
  return obtain(backends, target, async () => (await import(`../../backends/${target}/index.ts`)).backend);
}

export function loadInterpreter(language: Language): Promise<Interpreter> {
  return obtain(interpreters, language, INTERPRETERS[language]);
}

/** Runs of one program go faster if they are given the same `groundwork`. */
export type Runner = (
  program: string | Uint8Array,
  options: RunOptions,
  groundwork?: Groundwork,
) => RunResult | Promise<RunResult>;

/** What runs a target's programs. Throws `UsageError` if the dialect lacks the language. */
export async function loadRunner(target: Target, dialect: Dialect): Promise<Runner> {
  if (target === "wasm") {
    wasm ??= import("./wasm/index.ts");
    const { runWasm } = await wasm;
    return (program, options, groundwork) =>
      runWasm(typeof program === "string" ? new TextEncoder().encode(program) : program, options, groundwork);
  }
  const interpreter = await loadInterpreter(target);
  if (!interpreter.dialects[dialect]) throw new UsageError(`the ${dialect} dialect has no ${target}`);
  return (program, options, groundwork) => runWith(interpreter, program, { ...options, dialect }, groundwork);
}
