/** Errors and results as the commands show them, and the exit status that goes with each. */
import { type Diagnostic, renderDiagnostic } from "../../frontend/diagnostic.ts";
import type { Outcome } from "../api/interpret.ts";
import { CompileError, messageOf, UsageError } from "../support/errors.ts";
import { quote, utf8Of } from "../support/literal.ts";
import { print, printError } from "../support/streams.ts";

export const FAILURE_STATUS = 1;
export const USAGE_STATUS = 2;
/** A fault of esoc itself. */
export const INTERNAL_STATUS = 70;

/** Sets the exit status, unless a graver one is set already. */
export function failWith(status: number): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), status);
}

export function reportFailure(thrown: unknown): void {
  if (thrown instanceof CompileError) {
    reportDiagnostics(thrown.diagnostics);
  } else if (thrown instanceof UsageError) {
    printError(`error: ${thrown.message}\n`);
    failWith(USAGE_STATUS);
  } else if (process.env.ESOC_DEBUG && thrown instanceof Error) {
    printError(`${thrown.stack}\n`);
    failWith(INTERNAL_STATUS);
  } else {
    printError(
      `internal error: ${messageOf(thrown)}\nThis is a fault of esoc. Set ESOC_DEBUG=1 for details.\n`,
    );
    failWith(INTERNAL_STATUS);
  }
}

export function reportDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) printError(`${renderDiagnostic(diagnostic)}\n\n`);
  if (diagnostics.some(({ severity }) => severity === "error")) failWith(FAILURE_STATUS);
}

/** Says why a run failed, if it did. `program` names the esolang text that the error's own place is in. */
export function reportRunError({ verdict, error, diagnostic }: Outcome, program: string): void {
  if (!error) return;
  const place = error.line === undefined ? program : `${program}:${error.line}:${error.column}`;
  const kind = verdict.replace("_", " ");
  if (diagnostic) {
    const hint = error.offset === undefined ? diagnostic.hint : `the ${kind} is at ${place}`;
    printError(`${renderDiagnostic({ ...diagnostic, hint })}\n`);
  } else {
    printError(
      `${place}: ${kind}: ${error.message.replace(/\p{Cc}/gu, (control) => quote(control).slice(1, -1))}\n`,
    );
  }
}

export function statusOf({ verdict, exitCode }: Outcome): number {
  if (verdict === "ok") return exitCode & 0xff;
  return verdict === "internal_error" ? INTERNAL_STATUS : FAILURE_STATUS;
}

/** Prints a report with its version. Bytes become text; if they are not UTF-8, `NAMEBase64` has them too. */
export function printJson(report: object): void {
  const withText = (_key: string, value: unknown): unknown => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    const fields = Object.entries(value).flatMap(([name, field]): [string, unknown][] => {
      if (!(field instanceof Uint8Array)) return [[name, field]];
      const text = utf8Of(field);
      if (text !== undefined) return [[name, text]];
      const bytes = Buffer.from(field);
      return [
        [name, bytes.toString()],
        [`${name}Base64`, bytes.toString("base64")],
      ];
    });
    return Object.fromEntries(fields);
  };
  print(`${JSON.stringify({ version: 1, ...report }, withText, 2)}\n`);
}
