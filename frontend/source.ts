import { obtain } from "../ir/obtain.ts";
import type { Diagnostic, Edit } from "./diagnostic.ts";
import { LIMITS } from "./limits.ts";

export interface Source {
  readonly path: string;
  readonly text: string;
}

/** A source with its byte order mark dropped, and LF for every line break. */
export class SourceFile {
  readonly path: string;
  readonly text: string;
  private starts?: number[];

  constructor(
    source: Source,
    readonly isLibrary = false,
  ) {
    this.path = source.path;
    this.text = source.text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  }

  locate(offset: number): { line: number; column: number } {
    const line = countUpTo(this.lineStarts, offset);
    return { line, column: offset - this.lineStarts[line - 1] + 1 };
  }

  /** A place past the end of its line, or of the file, is at that end. */
  offsetOf(line: number, column: number): number {
    const [start = this.text.length, next = this.text.length + 1] = this.lineStarts.slice(line - 1, line + 1);
    return Math.min(start + column - 1, next - 1);
  }

  private get lineStarts(): number[] {
    this.starts ??= [0, ...Array.from(this.text.matchAll(/\n/g), (match) => match.index + 1)];
    return this.starts;
  }
}

/** How many of the ascending numbers are at most `limit`. */
export function countUpTo(ascending: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The text from `start` up to, but not including, `end`. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

export function joinSpans(first: Span, last: Span): Span {
  return { file: first.file, start: first.start, end: last.end };
}

export function textOf(span: Span): string {
  return span.file.text.slice(span.start, span.end);
}

export function placeOf(span: Span): string {
  return `${span.file.path}:${span.file.locate(span.start).line}`;
}

export interface Change {
  readonly span: Span;
  readonly text: string;
}

/** A hint, perhaps with the changes that follow it. */
export type Advice = string | { readonly hint?: string; readonly changes?: readonly Change[] };

export interface Problem {
  readonly span: Span;
  readonly message: string;
  readonly hint?: Advice;
  readonly isWarning?: boolean;
}

export type Report = (span: Span, message: string, hint?: Advice) => void;

/** Thrown where going on would be of no use, such as past a limit. */
export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

/** Gathers problems, one for each place, and gives up when there are too many errors. */
export class Problems {
  private readonly byFile = new Map<SourceFile, Map<number, Problem>>();
  /** The errors. */
  count = 0;
  private warnings = 0;

  readonly report: Report = (span, message, hint) => {
    const known = this.in(span.file).get(span.start);
    if (known && !known.isWarning) return;
    if (this.count === LIMITS.errors) {
      throw new Refusal({ span, message: `stopped after ${LIMITS.errors} errors` });
    }
    this.count++;
    this.in(span.file).set(span.start, { span, message, hint });
  };

  readonly warn: Report = (span, message, hint) => {
    if (span.file.isLibrary || this.in(span.file).has(span.start) || this.warnings++ >= LIMITS.errors) return;
    this.in(span.file).set(span.start, { span, message, hint, isWarning: true });
  };

  private in(file: SourceFile): Map<number, Problem> {
    return obtain(this.byFile, file, () => new Map());
  }

  diagnostics(): Diagnostic[] {
    return [...this.byFile.values()].flatMap((problems) =>
      [...problems.values()].sort((a, b) => a.span.start - b.span.start).map(toDiagnostic),
    );
  }
}

export function toDiagnostic({ span, message, hint: advice = {}, isWarning }: Problem): Diagnostic {
  const { hint, changes = [] } = typeof advice === "string" ? { hint: advice } : advice;
  const { file, start, end } = span;
  const { line, column } = file.locate(start);
  const lineBreak = file.text.indexOf("\n", start);
  const lineEnd = lineBreak < 0 ? file.text.length : lineBreak;
  return {
    severity: isWarning ? "warning" : "error",
    message,
    file: file.path,
    line,
    column,
    length: Math.max(1, Math.min(end, lineEnd) - start),
    sourceLine: file.text.slice(start - column + 1, lineEnd),
    ...(hint && { hint }),
    ...(changes.length > 0 && { edits: changes.map(toEdit) }),
  };
}

function toEdit({ span: { file, start, end }, text }: Change): Edit {
  const { line: endLine, column: endColumn } = file.locate(end);
  return { ...file.locate(start), endLine, endColumn, text };
}
