import { CompileError, UsageError } from "../support/errors.ts";
import { isIr, type SourceInput, sourceFileOf } from "./source.ts";

/** The source in Eso's one layout. Throws `CompileError` if it has a syntax error. */
export async function format(source: SourceInput): Promise<string> {
  const { text, path = "main.eso" } = sourceFileOf(source);
  if (isIr(text)) throw new UsageError(`${path} is IR, and only Eso can be formatted`);
  const { formatSource } = await import("../../frontend/pretty/index.ts");
  const formatted = formatSource({ path, text });
  if (formatted.text === undefined) throw new CompileError(formatted.diagnostics);
  return formatted.text;
}
