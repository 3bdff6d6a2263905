import type { Diagnostic } from "../../../frontend/diagnostic.ts";
import { fix } from "../../api/fix.ts";
import { readSource, rewriteSource } from "./source.ts";

/** Mends the file in place, in the encoding that it has, and gives what was mended. Throws `UsageError`. */
export async function fixFile(path: string): Promise<readonly Diagnostic[]> {
  const { text, fixed } = await fix(readSource(path));
  if (fixed.length > 0) rewriteSource(path, text);
  return fixed;
}
