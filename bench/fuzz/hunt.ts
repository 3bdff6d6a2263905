/** Runs the instrumented fuzzer. Time is CPU time throughout, so that a busy machine gives the same score. */
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { messageOf, UsageError } from "../../src/support/errors.ts";
import type { Job, Message, Recording, Tried } from "./subject.ts";

/** As `esoc fuzz --timeout 10`. */
export const HANG_SECONDS = 10;
const POLL_MILLISECONDS = 250;

export interface Subject {
  readonly script: string;
  readonly flags: number;
}

/** How far the hunt for one mutant has got. */
export interface Hunt {
  /** How many of the programs that reach it have agreed. */
  readonly passed: number;
  /** When the fuzzer would have found it, and how. */
  readonly found?: { readonly seconds: number; readonly how: string };
}

function start({ script, flags }: Subject, job: Job, mutant = -1): Worker {
  const workerData = { job, mutant, flags: new Uint8Array(flags) };
  return new Worker(script, { workerData, execArgv: [], resourceLimits: { maxOldGenerationSizeMb: 1024 } });
}

export async function record(subject: Subject, job: Extract<Job, { seed: number }>): Promise<Recording> {
  const worker = start(subject, job);
  const since = process.cpuUsage();
  const poll = setInterval(() => {
    if (process.cpuUsage(since).user / 1e6 < job.seconds + 3 * HANG_SECONDS) return;
    worker.emit(
      "error",
      new UsageError(`\`esoc fuzz --target ${job.target} --seed ${job.seed}\` hangs with no mutant`),
    );
  }, POLL_MILLISECONDS);
  try {
    return (await once(worker, "message"))[0];
  } finally {
    clearInterval(poll);
    await worker.terminate();
  }
}

/** Goes on from an earlier hunt, through the programs that reach the mutant, up to its first finding. */
export async function hunt(
  subject: Subject,
  mutant: number,
  programs: readonly Tried[],
  from: Hunt,
): Promise<Hunt> {
  if (from.found || from.passed >= programs.length) return from;
  const worker = start(subject, { programs: programs.slice(from.passed) }, mutant);
  // The first message only says that the code is loaded.
  let [passed, since] = [from.passed - 1, process.cpuUsage()];
  let poll: NodeJS.Timeout | undefined;
  const found = await new Promise<Hunt["found"]>((resolve) => {
    const find = (how: string, wait = 0): void => {
      resolve({ seconds: programs[Math.max(from.passed, passed)].seconds + wait, how });
    };
    worker.on("message", (message: Message) => {
      if (typeof message === "string") return find(message);
      since = process.cpuUsage();
      if (++passed === programs.length) resolve(undefined);
    });
    worker.on("error", (thrown) => find(`crash: ${messageOf(thrown)}`));
    poll = setInterval(() => {
      // Loading Binaryen takes about as long as a hang.
      const allowed = HANG_SECONDS * (passed > from.passed ? 1 : 3);
      if (process.cpuUsage(since).user / 1e6 > allowed) find("hang", HANG_SECONDS);
    }, POLL_MILLISECONDS);
  });
  clearInterval(poll);
  await worker.terminate();
  return { passed: Math.max(from.passed, passed), found };
}
