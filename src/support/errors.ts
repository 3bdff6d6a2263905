import { type Diagnostic, renderDiagnostic } from "../../frontend/diagnostic.ts";

/** The request itself is wrong: a missing file, an unknown name, options that do not go together. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

/** The program cannot be compiled. The message is its diagnostics, rendered. */
export class CompileError extends Error {
  override readonly name = "CompileError";

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(renderDiagnostic).join("\n\n"));
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

export function checkCount(what: string, value: number, least: number, most = 1_000_000): void {
  if (!Number.isInteger(value) || value < least || value > most) {
    throw new UsageError(`${what} must be a whole number from ${least} to ${most}, not ${value}`);
  }
}
