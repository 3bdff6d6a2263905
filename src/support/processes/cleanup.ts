import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { attempt } from "../files/system-error.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const pending = new Set<() => void>();

/** Gives a function that runs `action` once. If the process ends first, even by a signal, it is run then. */
export function untilExit(action: () => void): () => void {
  const once = (): void => {
    if (!pending.delete(once)) return;
    if (pending.size === 0) listen("off");
    action();
  };
  if (pending.size === 0) listen("on");
  pending.add(once);
  return once;
}

function listen(method: "on" | "off"): void {
  process[method]("exit", runPending);
  for (const signal of SIGNALS) process[method](signal, onSignal);
}

function runPending(): void {
  for (const action of [...pending].reverse()) action();
}

function onSignal(signal: NodeJS.Signals): void {
  runPending();
  // Listening took away the signal's usual effect. Give it back, unless someone else listens too.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

/** Lends `use` a new, empty folder, and removes it afterwards. */
export async function withTemporaryFolder<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = attempt("make a folder in", tmpdir(), () => mkdtempSync(join(tmpdir(), "esoc-")));
  const remove = untilExit(() => rmSync(folder, { recursive: true, force: true }));
  try {
    return await use(folder);
  } finally {
    remove();
  }
}
