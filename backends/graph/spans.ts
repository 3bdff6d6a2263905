import type { Position } from "../../ir/program.ts";
import type { Emitted, Span } from "../backend.ts";

/** Gathers a program's text, and notes where in the source each piece came from. The text must be ASCII. */
export class SpanWriter {
  private readonly pieces: string[] = [];
  private readonly spans: Span[] = [];
  private length = 0;

  write(text: string, at?: Position): void {
    if (text === "") return;
    const last = this.spans.at(-1);
    const continues = last && last.at === at && last.end === this.length;
    const start = continues ? (this.spans.pop() as Span).start : this.length;
    this.pieces.push(text);
    this.length += text.length;
    if (at && at.line > 0) this.spans.push({ start, end: this.length, at });
  }

  finish(): Emitted {
    return { code: new TextEncoder().encode(this.pieces.join("")), spans: this.spans };
  }
}
