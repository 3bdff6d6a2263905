/** A number with its thousands marked, whatever the locale. */
export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Columns two spaces apart. `alignment` has an `l` or an `r` for each; the last letter serves the rest. */
export function table(rows: readonly (readonly string[])[], alignment: string): string {
  const shown = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of shown) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const padded = (cell: string, column: number): string =>
    (alignment[column] ?? alignment.at(-1)) === "r"
      ? cell.padStart(widths[column])
      : cell.padEnd(widths[column]);
  return shown.map((row) => `${row.map(padded).join("  ").trimEnd()}\n`).join("");
}

/** On one line, with nothing that acts on a terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

/** What a failing command said last. */
export function lastLine(text: string): string {
  return printable(text.trim().split("\n").at(-1) ?? "").slice(0, 200);
}

/** Takes `1000000`, `1_000_000`, `1,000,000` and `1e6`. */
export function wholeNumberIn(text: string): number | undefined {
  if (!/^(?:\d+(?:_\d+)*|\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?e\d+)$/i.test(text)) return undefined;
  const value = Number(text.replace(/[_,]/g, ""));
  return Number.isSafeInteger(value) ? value : undefined;
}
