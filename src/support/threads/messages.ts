/** What passes between threads. An error loses its class on the way, so it travels as data. */
import type { Diagnostic } from "../../../frontend/diagnostic.ts";
import { CompileError, messageOf, UsageError } from "../errors.ts";

export interface Request {
  /** The URL of the module that exports the task. */
  readonly module: string;
  readonly name: string;
  readonly argument: unknown;
}

export type Reply = { readonly result: unknown } | { readonly failure: Failure };

interface Failure {
  readonly message: string;
  readonly usage: boolean;
  readonly diagnostics?: readonly Diagnostic[];
  readonly stack?: string;
}

export function failureOf(thrown: unknown): Failure {
  const { diagnostics, stack } = Object(thrown) as Partial<CompileError>;
  return { message: messageOf(thrown), usage: thrown instanceof UsageError, diagnostics, stack };
}

export function errorOf({ message, usage, diagnostics, stack }: Failure): Error {
  if (diagnostics) return new CompileError(diagnostics);
  return Object.assign(usage ? new UsageError(message) : new Error(message), { stack });
}
