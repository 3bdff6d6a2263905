import { isUnmarkedUtf16, placeOf, programBytes, UNMARKED_UTF_16 } from "../../../runtime/program-text.ts";
import { UsageError } from "../errors.ts";

/** Another encoding is refused, because a guess would change the text silently. */
export function decodeText(saved: Uint8Array, path: string): string {
  const bytes = programBytes(saved);
  refuseUnmarkedUtf16(bytes, path);
  const text = new TextDecoder().decode(bytes);
  const refuse = (offset: number, found: string): never => {
    const { line } = placeOf(bytes, offset);
    throw new UsageError(`cannot read ${path}: line ${line} ${found}; save the file as UTF-8 text`);
  };
  if (bytes.includes(0)) refuse(bytes.indexOf(0), "has a NUL byte, as UTF-16 with no byte order mark would");
  if (text.includes("\ufffd")) {
    const again = new TextEncoder().encode(text);
    const offset = again.findIndex((byte, at) => byte !== bytes[at]);
    if (offset >= 0) refuse(offset, "is not valid UTF-8");
  }
  return text;
}

export function refuseUnmarkedUtf16(bytes: Uint8Array, path: string): void {
  if (isUnmarkedUtf16(bytes)) throw new UsageError(`cannot read ${path}: ${UNMARKED_UTF_16}`);
}
