/** What is kept of a run as it goes: the agent's output as it came, and a trajectory with the harness's side. */
import { appendFileSync, statSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { tryParse } from "../../support/json.ts";
import type { RunPaths } from "./folder.ts";

const MAX_FILE_BYTES = 256 * 1024 * 1024;
const MAX_LINE_LENGTH = 16 * 1024 * 1024;
const MAX_FIELD_BYTES = 1 << 16;
const BASE64_FIELDS = ["program", "input", "output"];

export class Trajectory {
  readonly log: (chunk: Buffer) => void;
  private readonly write: (text: string) => void;
  private readonly decoder = new StringDecoder();
  private partial = "";

  /** `onEvent` gets each line of the agent's output that is a JSON object. */
  constructor(
    paths: RunPaths,
    private readonly onEvent: (event: object) => void,
  ) {
    this.log = cappedWriter(paths.log, "\n[the log is full]\n");
    this.write = cappedWriter(paths.trajectory, this.line({ type: "full" }));
  }

  add(entry: { type: string } & Record<string, unknown>): void {
    this.write(this.line(entry));
  }

  /** A request to the harness, and its reply. */
  readonly answer = (command: string, request: unknown, reply: object): void => {
    this.add({ type: "harness", command, request: readable(request), reply: readable(reply) });
  };

  /** A piece of the agent's standard output. */
  readonly output = (chunk: Buffer): void => {
    this.log(chunk);
    const lines = this.decoder.write(chunk).split("\n");
    lines[0] = this.partial + lines[0];
    this.partial = lines.pop() ?? "";
    this.addLines(lines);
    if (this.partial.length > MAX_LINE_LENGTH) this.flush();
  };

  /** Takes a last line that has no line feed. */
  flush(): void {
    this.addLines([this.partial]);
    this.partial = "";
  }

  private addLines(lines: readonly string[]): void {
    const entries = lines
      .filter((text) => text.trim() !== "")
      .map((text) => {
        const event = text.startsWith("{") ? (tryParse(text) as object | undefined) : undefined;
        if (!event) return this.line({ type: "agent", text });
        this.onEvent(event);
        // As it came: JSON.stringify cannot go as deep as JSON.parse.
        return this.line({ type: "agent" }).replace(/}\n$/, () => `,"event":${text.replaceAll("\r", "")}}\n`);
      });
    if (entries.length > 0) this.write(entries.join(""));
  }

  private line(entry: object): string {
    return `${JSON.stringify({ time: new Date().toISOString(), ...entry })}\n`;
  }
}

/** With programs, input and output as text. */
function readable(message: unknown): object {
  const entries = Object.entries(message ?? {}).map(([name, value]) => {
    if (!BASE64_FIELDS.includes(name) || typeof value !== "string") return [name, value];
    const bytes = Buffer.from(value, "base64");
    const rest = bytes.length - MAX_FIELD_BYTES;
    return [name, bytes.toString("utf8", 0, MAX_FIELD_BYTES) + (rest > 0 ? `\n[${rest} more bytes]` : "")];
  });
  return Object.fromEntries(entries);
}

function cappedWriter(path: string, whenFull: string): (data: Buffer | string) => void {
  let room = MAX_FILE_BYTES - (statSync(path, { throwIfNoEntry: false })?.size ?? 0);
  return (data) => {
    if (room <= 0) return;
    room -= Buffer.byteLength(data);
    try {
      appendFileSync(path, room > 0 ? data : whenFull);
    } catch {
      // A log that cannot be written is no reason to stop a run that is being paid for.
      room = 0;
    }
  };
}
