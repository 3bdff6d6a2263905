/** A session's events, as JSON Lines that are only ever appended to. */
import { fstatSync, openSync, readSync } from "node:fs";
import { conform } from "../../support/files/stored.ts";
import { attempt } from "../../support/files/system-error.ts";
import { appendLine, withOpenFile } from "../../support/files/write.ts";
import { jsonLines } from "../../support/json.ts";
import { eventSchema, type SessionEvent } from "./progress.ts";

const LINE_FEED = 10;
const OPENING = '{"type":"';

export class Journal {
  private offset = 0;
  private line = 1;

  constructor(private readonly path: string) {}

  /** The event is on the disk when this returns. */
  append({ type, ...fields }: SessionEvent): void {
    // The first line feed closes any line that a kill cut short.
    appendLine(this.path, `\n${JSON.stringify({ type, ...fields, time: new Date().toISOString() })}`);
  }

  /** The events since the last call, whoever wrote them. A torn line is none: its request got no reply. */
  readNew(): SessionEvent[] {
    const bytes = attempt("read", this.path, () =>
      withOpenFile(openSync(this.path, "r"), (file) => {
        const buffer = Buffer.alloc(Math.max(0, fstatSync(file).size - this.offset));
        readSync(file, buffer, 0, buffer.length, this.offset);
        return buffer.subarray(0, buffer.lastIndexOf(LINE_FEED) + 1);
      }),
    );
    const events = [...jsonLines(bytes, this.path, { firstLine: this.line, isTorn })].flatMap(
      ({ value, place }) => (value === undefined ? [] : conform(value, eventSchema, place)),
    );
    this.offset += bytes.length;
    for (const byte of bytes) if (byte === LINE_FEED) this.line++;
    return events;
  }
}

function isTorn(text: string): boolean {
  return OPENING.startsWith(text.slice(0, OPENING.length)) && !text.endsWith("}");
}
