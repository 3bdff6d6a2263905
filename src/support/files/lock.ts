/** Keeps two runs from paying for the same problems. A lock whose process has gone is taken over. */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../errors.ts";
import { attempt, codeOf } from "./system-error.ts";

/** Gives the function that releases it. `guarded` names what the lock is for. Throws `UsageError`. */
export function takeLock(path: string, guarded: string): () => void {
  const release = (): void => rmSync(path, { force: true });
  attempt("write", guarded, () => {
    mkdirSync(dirname(path), { recursive: true });
    for (;;) {
      try {
        return writeFileSync(path, `${identityOf(process.pid)}`, { flag: "wx" });
      } catch (thrown) {
        if (codeOf(thrown) !== "EEXIST") throw thrown;
      }
      const holder = readFileSync(path, "utf8");
      const pid = Number.parseInt(holder, 10);
      if (pid > 0 && identityOf(pid) === holder) {
        throw new UsageError(`process ${pid} is writing ${guarded}; wait for it to end`);
      }
      release();
    }
  });
  return release;
}

/** Ids are used again, so where the system tells a process's start, that is part of its identity. */
export function identityOf(pid: number): string | undefined {
  try {
    process.kill(pid, 0);
  } catch (thrown) {
    if (codeOf(thrown) !== "EPERM") return undefined;
  }
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    const [state, started] = [fields[0], fields[19]];
    return state === "Z" ? undefined : `${pid} ${started}`;
  } catch {
    return `${pid}`;
  }
}
