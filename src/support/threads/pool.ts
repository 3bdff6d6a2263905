/** Runs the functions of one module on worker threads. */
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import { UsageError } from "../errors.ts";
import { errorOf, type Reply, type Request } from "./messages.ts";
import { entryName, type Tasks } from "./tasks.ts";

type ArgumentOf<Task> = Task extends (argument: infer Argument) => unknown ? Argument : never;
type ResultOf<Task> = Task extends (argument: never) => infer Result ? Awaited<Result> : never;

const IS_BUNDLED = !import.meta.url.endsWith(".ts");

/** A thread has to load and warm up the compiler afresh, which a few small jobs do not repay. */
const TASKS_TO_A_THREAD = 4;

/** How many things to do at once: as asked, or as suits the machine and the number of tasks. */
export function jobsFor(asked: number | undefined, tasks = Number.POSITIVE_INFINITY): number {
  if (asked === undefined)
    return Math.max(1, Math.min(availableParallelism(), Math.floor(tasks / TASKS_TO_A_THREAD)));
  if (!Number.isInteger(asked) || asked < 1) throw new UsageError(`jobs must be 1 or more, not ${asked}`);
  return asked;
}

export class Pool<Module> {
  private threads?: Piscina<Request, Reply>;
  private module?: Promise<Module>;
  private closed = false;

  /** With a size of 1, tasks run on the calling thread, unless they are `isolated` so that `close` can stop them. */
  constructor(
    private readonly tasks: Tasks<Module>,
    readonly size: number,
    private readonly mode?: "isolated",
  ) {}

  /** `signal` ends the thread that runs the task, if it is not the calling one. */
  async run<Name extends keyof Module & string>(
    name: Name,
    argument: ArgumentOf<Module[Name]>,
    signal?: AbortSignal,
  ): Promise<ResultOf<Module[Name]>> {
    if (this.closed) throw new Error("the pool is closed");
    if (this.size === 1 && !this.mode) {
      this.module ??= this.tasks.load();
      return ((await this.module)[name] as CallableFunction)(argument);
    }
    this.threads ??= startThreads(this.size);
    const reply = await this.threads.run({ module: urlOf(this.tasks.path), name, argument }, { signal });
    if ("failure" in reply) throw errorOf(reply.failure);
    return reply.result as ResultOf<Module[Name]>;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.threads?.destroy();
  }
}

export type PoolOf<Named> = Named extends Tasks<infer Module> ? Pool<Module> : never;

/** Lends `use` a pool, and ends its threads afterwards. */
export async function withPool<Module, Result>(
  tasks: Tasks<Module>,
  size: number,
  use: (pool: Pool<Module>) => Promise<Result>,
): Promise<Result> {
  const pool = new Pool(tasks, size);
  try {
    return await use(pool);
  } finally {
    await pool.close();
  }
}

function urlOf(path: string): string {
  return new URL(IS_BUNDLED ? `./${entryName(path)}.js` : `../../${path}.ts`, import.meta.url).href;
}

function startThreads(size: number): Piscina<Request, Reply> {
  const library: typeof import("piscina") = createRequire(import.meta.url)("piscina");
  return new library.Piscina({
    filename: IS_BUNDLED
      ? urlOf("support/threads/worker")
      : new URL("./from-source.js", import.meta.url).href,
    minThreads: 0,
    maxThreads: size,
    idleTimeout: Number.POSITIVE_INFINITY,
    recordTiming: false,
    // The host's own flags, such as `--input-type`, may not suit a worker.
    execArgv: [],
  });
}
