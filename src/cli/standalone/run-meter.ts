/** Tells a session's grader of the runs that a kit's library or compiler is about to make. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { UsageError } from "../../support/errors.ts";
import { ancestors } from "../../support/files/paths.ts";
import { inSession } from "./kit.ts";

/** `p.run` is not asynchronous, so `./harness` makes the request on a thread, while this one waits. */
export interface MeterLink {
  /** Takes a number of runs, and gives back the reason for a refusal, or null. */
  readonly port: MessagePort;
  /** Is set to 1 once the answer is there. */
  readonly answered: Int32Array;
}

const PATIENCE_SECONDS = 300;
let link: MeterLink | undefined;

/** Throws `UsageError` if the runs are refused, or cannot be counted. */
export function countRuns(runs: number): void {
  if (!inSession) return;
  link ??= connect();
  const { port, answered } = link;
  Atomics.store(answered, 0, 0);
  port.postMessage(runs);
  if (Atomics.wait(answered, 0, 0, PATIENCE_SECONDS * 1000) === "timed-out") {
    link = undefined;
    throw new UsageError("the harness, which counts every run, does not answer");
  }
  const refusal = receiveMessageOnPort(port)?.message;
  if (refusal) throw new UsageError(refusal);
}

function connect(): MeterLink {
  // The library may have been copied to another folder.
  const starts = [dirname(fileURLToPath(import.meta.url)), ".", process.env.ESOC_WORKSPACE ?? "."];
  const harness = starts
    .flatMap(ancestors)
    .map((folder) => join(folder, "harness.mjs"))
    .find(existsSync);
  if (!harness) throw new UsageError("the harness counts every run, so run this inside the workspace");
  const { port1, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  new Worker(harness, { workerData: { port: port2, answered }, transferList: [port2], execArgv: [] }).unref();
  return { port: port1, answered };
}
