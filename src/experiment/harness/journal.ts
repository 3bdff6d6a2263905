/** A session's events, as JSON Lines that are only ever appended to. */
import { closeSync, fdatasyncSync, fstatSync, openSync, readSync, writeFileSync } from "node:fs";
import { UsageError } from "../../support/errors.ts";
import { conform } from "../../support/files/stored.ts";
import { attempt } from "../../support/files/system-error.ts";
import { eventSchema, type SessionEvent } from "./progress.ts";

const LINE_FEED = 10;
const OPENING = '{"type":"';

export class Journal {
  private offset = 0;
  private line = 0;

  constructor(private readonly path: string) {}

  /** The event is on the disk when this returns. */
  append(event: SessionEvent): void {
    const { type, ...fields } = event;
    // The first line feed closes any line that a kill cut short.
    const text = `\n${JSON.stringify({ type, ...fields, time: new Date().toISOString() })}\n`;
    this.withFile("write", "a", (file) => {
      writeFileSync(file, text);
      fdatasyncSync(file);
    });
  }

  /** The events since the last call, whoever wrote them. */
  readNew(): SessionEvent[] {
    const bytes = this.withFile("read", "r", (file) => {
      const buffer = Buffer.alloc(Math.max(0, fstatSync(file).size - this.offset));
      return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, this.offset));
    });
    const events: SessionEvent[] = [];
    let [start, line] = [0, this.line];
    for (let end = bytes.indexOf(LINE_FEED); end >= 0; end = bytes.indexOf(LINE_FEED, start)) {
      const event = eventOf(bytes.toString("utf8", start, end).trim(), `${this.path}:${++line}`);
      if (event) events.push(event);
      start = end + 1;
    }
    this.offset += start;
    this.line = line;
    return events;
  }

  private withFile<Result>(verb: string, flags: string, use: (file: number) => Result): Result {
    return attempt(verb, this.path, () => {
      const file = openSync(this.path, flags);
      try {
        return use(file);
      } finally {
        closeSync(file);
      }
    });
  }
}

/** A line that was cut short is no event: its request got no reply. */
function eventOf(text: string, place: string): SessionEvent | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    if (OPENING.startsWith(text.slice(0, OPENING.length)) && !text.endsWith("}")) return undefined;
    throw new UsageError(`${place}: the journal is damaged; this line is not an event`);
  }
  return conform(value, eventSchema, place);
}
