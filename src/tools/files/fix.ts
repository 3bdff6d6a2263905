import type { Diagnostic } from "../../../frontend/diagnostic.ts";
import { fix } from "../../api/fix.ts";
import { readBytes } from "../../support/files/read.ts";
import { writeAtomically } from "../../support/files/write.ts";
import { readSource } from "./source.ts";

/** Mends the file in place, in the encoding that it has, and gives what was mended. Throws `UsageError`. */
export async function fixFile(path: string): Promise<readonly Diagnostic[]> {
  const { text, fixed } = await fix(readSource(path));
  if (fixed.length > 0) writeAtomically(path, encodedLike(readBytes(path), text));
  return fixed;
}

function encodedLike([first]: Uint8Array, text: string): Uint8Array {
  if (first < 0xfe) return Buffer.from(first === 0xef ? `\ufeff${text}` : text);
  const bytes = Buffer.from(`\ufeff${text}`, "utf16le");
  return first === 0xfe ? bytes.swap16() : bytes;
}
