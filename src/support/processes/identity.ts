import { readFileSync } from "node:fs";
import { codeOf } from "../files/system-error.ts";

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

/** Whether the process that had this identity is still running. */
export function isRunning(identity: string): boolean {
  const pid = Number.parseInt(identity, 10);
  return pid > 0 && identityOf(pid) === identity;
}
