import { closeSync, openSync, readSync } from "node:fs";
import { UsageError } from "../errors.ts";
import { whenReady } from "./blocking.ts";
import { decodeText } from "./decode.ts";
import { attempt } from "./system-error.ts";

const MAX_FILE_BYTES = 256 * 1024 * 1024;
const CHUNK_BYTES = 1 << 16;

/** A whole file, pipe or device; `-` is standard input. Throws `UsageError`. */
export function readBytes(path: string, maxBytes = MAX_FILE_BYTES): Uint8Array {
  return attempt("read", path, () => {
    const file = path === "-" ? 0 : openSync(path, "r");
    try {
      const chunks: Uint8Array[] = [];
      const buffer = new Uint8Array(CHUNK_BYTES);
      for (let total = 0; total <= maxBytes; ) {
        const count = whenReady(() => readSync(file, buffer));
        if (count === 0) return new Uint8Array(Buffer.concat(chunks));
        chunks.push(buffer.slice(0, count));
        total += count;
      }
      throw new UsageError(`cannot read ${path}: it is larger than the limit of ${maxBytes} bytes`);
    } finally {
      if (file !== 0) closeSync(file);
    }
  });
}

/** A text file in UTF-8 or UTF-16, without its byte order mark. Line breaks are left as they are. */
export function readText(path: string, maxBytes?: number): string {
  return decodeText(readBytes(path, maxBytes), path);
}
