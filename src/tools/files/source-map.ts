import { existsSync } from "node:fs";
import type { Outcome } from "../../api/interpret.ts";
import { withEsoLine } from "../../api/run.ts";
import { checksumOf, type SourceMap } from "../../api/source-map.ts";
import { readText } from "../../support/files/read.ts";

/** Adds the Eso line of an error, if `PATH.map` is there and was written for this very program. */
export function withMappedLine(outcome: Outcome, path: string, program: Uint8Array): Outcome {
  try {
    const map: SourceMap = JSON.parse(readText(`${path}.map`));
    if (map.version !== 1 || map.checksum !== checksumOf(program)) return outcome;
    const files = [...new Set(map.places.map(({ file }) => file))].filter(
      (file) => file.endsWith(".eso") && existsSync(file),
    );
    return withEsoLine(outcome, map, { path, texts: new Map(files.map((file) => [file, readText(file)])) });
  } catch {
    // The error that the user needs to see is the program's, not the map's.
    return outcome;
  }
}
