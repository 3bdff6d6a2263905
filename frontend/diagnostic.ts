/** A message about a place in the source, as plain JSON data. */
export interface Diagnostic {
  readonly severity: "error" | "warning";
  readonly message: string;
  readonly file: string;
  /** Lines and columns count from 1. Columns and lengths are in UTF-16 units. */
  readonly line: number;
  readonly column: number;
  readonly length: number;
  /** The text of the line, without its line break. */
  readonly sourceLine: string;
  readonly hint?: string;
  /** Present where the mistake has one mend. They are all in `file`, do not overlap, and are made together. */
  readonly edits?: readonly Edit[];
}

/** Replaces the text from `line` and `column` up to, but not including, `endLine` and `endColumn`. */
export interface Edit {
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  /** Its line breaks are LF. */
  readonly text: string;
}

const EXCERPT_WIDTH = 120;

/** The place and message, the source line, a caret and the hint, with no final line break. */
export function renderDiagnostic(diagnostic: Diagnostic): string {
  const { severity, message, file, line, column, length, sourceLine, hint } = diagnostic;
  const from = sourceLine.length > EXCERPT_WIDTH ? Math.max(0, column - 1 - EXCERPT_WIDTH / 2) : 0;
  const to = from + EXCERPT_WIDTH;
  const before = (from > 0 ? "..." : "") + sourceLine.slice(from, column - 1);
  const rest = sourceLine.slice(column - 1, to);
  const indent = before.replace(/[^\t]/gu, " ");
  const carets = "^".repeat(Math.max(1, [...rest.slice(0, length)].length));
  const margin = " ".repeat(String(line).length);
  const lines = [
    `${file}:${line}:${column}: ${severity}: ${message}`,
    ` ${line} | ${before}${rest}${sourceLine.length > to ? "..." : ""}`.trimEnd(),
    ` ${margin} | ${indent}${carets}`,
    ...(hint ? [` ${margin} = hint: ${hint}`] : []),
  ];
  // A terminal would obey the control characters of the source.
  return lines.map((text) => text.replace(/[^\P{Cc}\t]|\p{Bidi_Control}/gu, "\ufffd")).join("\n");
}
