import { compileSource } from "../../../../frontend/index.ts";
import { type Evaluation, evaluate } from "../../../../ir/evaluate.ts";
import { STANDARD_LIBRARY } from "../../../../stdlib/sources.generated.ts";

export type Rehearsal = (input: Uint8Array, maxSteps: number) => Evaluation;

/**
 * Runs edited text on the reference evaluator, to see whether it is worth a trial. Gives the first error if it
 * does not compile. Whatever either step throws is a fault of the compiler.
 */
export function rehearsalOf(text: string): Rehearsal | string {
  const { program, diagnostics } = compileSource({ path: "main.eso", text }, { library: STANDARD_LIBRARY });
  if (program) return (input, maxSteps) => evaluate(program, { input, maxSteps });
  return diagnostics.find(({ severity }) => severity === "error")?.message ?? "it does not compile";
}
