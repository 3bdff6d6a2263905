/** From Eso source to the IR: parse, check, desugar, lower. */

import type { Program } from "../ir/program.ts";
import type { Listener } from "./check/listener.ts";
import { checkProgram } from "./check/program.ts";
import { desugar } from "./desugar/program.ts";
import type { Diagnostic } from "./diagnostic.ts";
import { loadItems, type ReadImport } from "./imports.ts";
import { checkOrderOfGlobals, checkOverlaps, lowerProgram, warnOfChangedCopies } from "./lower/program.ts";
import { ProgramUsage } from "./lower/usage.ts";
import { Problems, Refusal, type Source, SourceFile, toDiagnostic } from "./source.ts";

export { type Diagnostic, renderDiagnostic } from "./diagnostic.ts";
export type { ReadImport } from "./imports.ts";
export type { Source } from "./source.ts";

export type Library = readonly Source[];

export interface FrontendOptions {
  readonly library: Library;
  readonly readImport?: ReadImport;
  /** With one, the program is only checked, and the result has no `program`. */
  readonly listener?: Listener;
}

export interface FrontendResult {
  /** Present if there is no error. */
  readonly program?: Program;
  readonly diagnostics: Diagnostic[];
}

export function compileSource(
  source: Source,
  { library, readImport, listener }: FrontendOptions,
): FrontendResult {
  const problems = new Problems();
  const { report } = problems;
  try {
    const entry = new SourceFile(source);
    const checked = checkProgram(loadItems(entry, readImport, report), entry, library, problems, listener);
    if (!checked || problems.count > 0) return { diagnostics: problems.diagnostics() };
    desugar(checked);
    const usage = new ProgramUsage(checked);
    checkOrderOfGlobals(checked, usage, report);
    checkOverlaps(usage, report);
    warnOfChangedCopies(usage, problems.warn);
    if (problems.count > 0 || listener) return { diagnostics: problems.diagnostics() };
    return { program: lowerProgram(checked, usage), diagnostics: problems.diagnostics() };
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return { diagnostics: [...problems.diagnostics(), toDiagnostic(thrown.problem)] };
  }
}
