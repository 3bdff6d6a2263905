/** docs/performance.md. Each benchmark rewrites the part between its own two marks. */
import { availableParallelism, cpus } from "node:os";
import { packagePath } from "../src/support/files/package.ts";
import { readText } from "../src/support/files/read.ts";
import { writeAtomically } from "../src/support/files/write.ts";

const PAGE = packagePath("docs/performance.md");

export type Rows = readonly (readonly string[])[];

/** `alignment` is as for the command line's tables: an `l` or `r` a column, and the last serves the rest. */
export function markdownTable([heading, ...rows]: Rows, alignment: string): string {
  // Padded as the formatter pads, so that the page passes the linter as it is written.
  const widths = heading.map((title, column) =>
    Math.max(3, title.length, ...rows.map((row) => row[column].length)),
  );
  const isRight = (column: number): boolean => (alignment[column] ?? alignment.at(-1)) === "r";
  const padded = (row: readonly string[]): string[] =>
    row.map((cell, column) =>
      isRight(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column]),
    );
  const rule = widths.map((width, column) => (isRight(column) ? ":" : "").padStart(width, "-"));
  return [padded(heading), rule, ...rows.map(padded)].map((row) => `| ${row.join(" | ")} |\n`).join("");
}

export function rewritePart(name: string, content: string, path: string = PAGE): void {
  const page = readText(path);
  const [open, close] = [`<!-- ${name} -->\n`, `<!-- end ${name} -->`];
  const [start, end] = [page.indexOf(open), page.indexOf(close)];
  if (start < 0 || end < start) throw new Error(`${path} has no part named "${name}"`);
  writeAtomically(path, `${page.slice(0, start)}${open}\n${content}\n${page.slice(end)}`);
}

export function hardware(): string {
  return `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, Node ${process.versions.node}`;
}
