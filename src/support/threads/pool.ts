/** Runs the tasks of `tasks.ts` on worker threads. */
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { UsageError } from "../errors.ts";
import { errorOf, type Reply } from "./messages.ts";
import { type ArgumentOf, type ResultOf, runTask, type TaskName } from "./tasks.ts";

/** A thread has to load and warm up the compiler afresh, which a few small jobs do not repay. */
const TASKS_TO_A_THREAD = 4;

/** How many things to do at once: as asked, or as suits the machine and the number of tasks. */
export function jobsFor(asked: number | undefined, tasks = Number.POSITIVE_INFINITY): number {
  if (asked === undefined)
    return Math.max(1, Math.min(availableParallelism(), Math.floor(tasks / TASKS_TO_A_THREAD)));
  if (!Number.isInteger(asked) || asked < 1) throw new UsageError(`jobs must be 1 or more, not ${asked}`);
  return asked;
}

export class Pool {
  private readonly idle: Worker[] = [];
  private readonly all = new Set<Worker>();
  private readonly waiting: (() => void)[] = [];
  private running = 0;
  private closed = false;

  /** With a size of 1, tasks run on the calling thread, unless they are `isolated` so that `close` can stop them. */
  constructor(
    readonly size: number,
    private readonly mode?: "isolated",
  ) {}

  async run<Name extends TaskName>(name: Name, argument: ArgumentOf<Name>): Promise<ResultOf<Name>> {
    if (this.running < this.size) this.running++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      if (this.closed) throw new Error("the pool is closed");
      if (this.size === 1 && !this.mode) return await runTask(name, argument);
      return (await this.onWorker(name, argument)) as ResultOf<Name>;
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.all].map((worker) => worker.terminate()));
  }

  private async onWorker(name: TaskName, argument: unknown): Promise<unknown> {
    const worker = this.idle.pop() ?? startWorker();
    this.all.add(worker);
    const reply = await new Promise<Reply>((resolve, reject) => {
      for (const event of ["message", "error", "exit"]) worker.removeAllListeners(event);
      worker.on("message", resolve).on("error", reject);
      worker.on("exit", () => reject(new Error("a worker thread stopped")));
      worker.postMessage({ name, argument });
    });
    this.idle.push(worker);
    if ("failure" in reply) throw errorOf(reply.failure);
    return reply.result;
  }
}

/** Lends `use` a pool, and ends its threads afterwards. */
export async function withPool<Result>(size: number, use: (pool: Pool) => Promise<Result>): Promise<Result> {
  const pool = new Pool(size);
  try {
    return await use(pool);
  } finally {
    await pool.close();
  }
}

function startWorker(): Worker {
  // The host's own flags, such as `--input-type`, may not suit a worker.
  const execArgv: string[] = [];
  if (!import.meta.url.endsWith(".ts"))
    return new Worker(new URL("./worker.js", import.meta.url), { execArgv });
  // Run from the sources, a thread needs a TypeScript loader of its own.
  const loader = pathToFileURL(createRequire(import.meta.url).resolve("tsx/esm/api"));
  const [api, entry] = [loader, new URL("./worker.ts", import.meta.url)].map((url) =>
    JSON.stringify(url.href.replace(/\.cjs$/, ".mjs")),
  );
  return new Worker(`import(${api}).then(({ register }) => (register(), import(${entry})))`, {
    eval: true,
    execArgv,
  });
}
