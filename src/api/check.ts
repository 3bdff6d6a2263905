import type { Diagnostic } from "../../frontend/diagnostic.ts";
import { CompileError } from "../support/errors.ts";
import { lower, type SourceInput } from "./source.ts";

/** The errors and warnings of a program. It compiles if none has the severity `error`. */
export async function check(source: SourceInput): Promise<Diagnostic[]> {
  try {
    return [...(await lower(source)).warnings];
  } catch (thrown) {
    if (thrown instanceof CompileError) return [...thrown.diagnostics];
    throw thrown;
  }
}
