import { isatty } from "node:tty";
import { printable } from "../support/format.ts";
import { printError } from "../support/streams.ts";

/** Rewrites one line on standard error, if that is a terminal. An empty text clears it. */
export function showProgress(text: string): void {
  if (!isatty(2) || process.env.TERM === "dumb") return;
  const width = (process.stderr.columns || 80) - 1;
  printError(`\r\x1b[K${printable(text).slice(0, width)}`);
}
