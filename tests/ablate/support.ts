import { readFileSync } from "node:fs";
import { readLog } from "../../src/experiment/eval/log.ts";
import { parseResultRow } from "../../src/experiment/harness/results.ts";

/** Whether any process whose id is on a line of the file still runs. One that waits to be reaped does not. */
export function isRunning(path) {
  const pids = readFileSync(path, "utf8").trim().split("\n");
  return pids.some((pid) => {
    try {
      process.kill(Number(pid), 0);
      return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    } catch (thrown) {
      return thrown.code === "ENOENT" && process.platform !== "linux";
    }
  });
}

export const readResults = (path) =>
  Array.from(readLog(path), ({ value, place }) => parseResultRow(value, place));
