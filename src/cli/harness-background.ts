/** A grader that outlives the command that starts it. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { UsageError } from "../support/errors.ts";

const IDLE_SECONDS = 12 * 60 * 60;

/** Returns when the grader is listening. */
export async function serveInBackground(workspace: string, state: string): Promise<void> {
  const options = [
    `--workspace=${resolve(workspace)}`,
    `--state=${resolve(state)}`,
    `--idle=${IDLE_SECONDS}`,
  ];
  const child = spawn(
    process.execPath,
    [...process.execArgv, process.argv[1], "harness", "serve", ...options],
    {
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    },
  );
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors += chunk;
  });
  const listening = await Promise.race([
    once(child.stdout, "data").then(() => true),
    once(child, "close").then(() => false),
  ]);
  if (!listening) throw new UsageError(`the grader did not start: ${errors.replace(/^error: /, "").trim()}`);
  child.stdout.destroy();
  child.stderr.destroy();
  child.unref();
}
