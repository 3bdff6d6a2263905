/** JSON Lines files that grow a row at a time, and so may end in a row that a kill cut short. */
import { appendFileSync, closeSync, fsyncSync, openSync } from "node:fs";
import { programBytes } from "../../../runtime/program-text.ts";
import { UsageError } from "../../support/errors.ts";
import { readBytes } from "../../support/files/read.ts";
import { attempt } from "../../support/files/system-error.ts";
import { utf8Of } from "../../support/literal.ts";

export interface Line {
  /** The file and the line's number. */
  readonly place: string;
  readonly text: string;
  /** Absent from a torn last line. */
  readonly value?: unknown;
}

/** Each line that is not blank. Throws `UsageError` at one that is not JSON, unless it is a torn last line. */
export function* readLog(path: string): Generator<Line> {
  // Latin-1 keeps a byte a character, so a cut in the middle of a character spoils only its own line.
  const content = Buffer.from(programBytes(readBytes(path))).toString("latin1");
  const rows = content.split(/\r\n?|\n/);
  // A crash of the machine can leave zeros, and DOS tools an end mark.
  // biome-ignore lint/suspicious/noControlCharactersInRegex: see above
  const isBlank = (row: string): boolean => !/[^\s\0\x1a]/.test(row);
  const last = rows.findLastIndex((row) => !isBlank(row));
  for (const [index, row] of rows.entries()) {
    if (isBlank(row)) continue;
    const place = `${path}:${index + 1}`;
    const bytes = Buffer.from(row, "latin1");
    const text = bytes.toString().trim();
    const value = parse(text);
    if (value !== undefined && utf8Of(bytes) === undefined) {
      throw new UsageError(`${place}: this line is not valid UTF-8; save the file as UTF-8 text`);
    }
    // A line that has both its last brace and its line feed was written whole, and spoilt later.
    const torn = index === last && text.startsWith("{") && !(text.endsWith("}") && index < rows.length - 1);
    if (value === undefined && !torn) {
      throw new UsageError(`${place}: this line is not a whole JSON object; the file should have one a line`);
    }
    yield { place, text, value };
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Returns once the line is on the disk. */
export function appendLine(path: string, text: string): void {
  attempt("write", path, () => {
    const file = openSync(path, "a");
    try {
      appendFileSync(file, `${text}\n`);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
  });
}
