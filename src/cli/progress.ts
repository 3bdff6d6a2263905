import { isatty } from "node:tty";
import { printError } from "../support/streams.ts";

/** Rewrites one line on standard error, if that is a terminal. An empty text clears it. */
export function showProgress(text: string): void {
  if (!isatty(2) || process.env.TERM === "dumb") return;
  const width = (process.stderr.columns || 80) - 1;
  printError(`\r\x1b[K${text.replace(/\p{Cc}/gu, " ").slice(0, width)}`);
}
