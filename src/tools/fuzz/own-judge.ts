import { Pool } from "../../support/threads/pool.ts";
import { tasksIn } from "../../support/threads/tasks.ts";
import type { Reference } from "./oracle.ts";
import {
  type Difference,
  type Judge,
  type Judgement,
  judgeInTurn,
  type Series,
  type Trial,
} from "./trial.ts";

/** Runs are bounded in steps, so only the compiler itself, or a broken interpreter, can take this long. */
export const OWN_SECONDS = 60;
const HASTY_SHARE = 1 / 12;
const ORACLE = tasksIn("tools/fuzz/oracle", () => import("./oracle.ts"));

/** Judges our own code, on a thread that is replaced if it hangs. */
export class OwnJudge implements Judge {
  private pool = new Pool(ORACLE, 1, "isolated");
  private readonly loaded = new Set<string>();

  constructor(private readonly seconds: number = OWN_SECONDS) {}

  async judge(trial: Trial, hasty = false): Promise<Judgement> {
    await this.load(trial);
    return this.watch(trial, this.pool.run("judgeOwn", trial), this.seconds * (hasty ? HASTY_SHARE : 1));
  }

  /** One message serves for all. If that hangs, they go one by one, to show which is at fault. */
  async judgeAll(all: readonly Series[]): Promise<Judgement[][]> {
    const trials = all.flat();
    if (trials.length > 1) {
      for (const [first] of all) await this.load(first);
      const judged = await this.watch(trials[0], this.pool.run("judgeAllOwn", all), this.seconds);
      if (Array.isArray(judged)) return judged;
    }
    return judgeInTurn(all, (trial) => this.judge(trial));
  }

  async reference(trial: Trial): Promise<Reference | Difference | "discarded"> {
    await this.load(trial);
    return this.watch(trial, this.pool.run("referenceFor", trial), this.seconds);
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private async load({ target, dialect, build }: Trial): Promise<void> {
    const key = `${target} ${build !== undefined}`;
    if (!this.loaded.has(key)) await this.pool.run("loadFor", { target, dialect, build });
    this.loaded.add(key);
  }

  private async watch<Result>(
    trial: Trial,
    work: Promise<Result>,
    seconds: number,
  ): Promise<Result | Difference> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), Math.min(seconds * 1000, 2 ** 31 - 1));
    });
    const subject = trial.build ? "compiler" : "fast path";
    const outputs = { expected: new Uint8Array(0), actual: new Uint8Array(0) };
    let failure: Difference = { subject, symptom: "hang", ...outputs, detail: `no answer in ${seconds} s` };
    try {
      const result = await Promise.race([work, late]);
      if (result !== undefined) return result;
    } catch (thrown) {
      if ((thrown as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw thrown;
      failure = { subject, symptom: "crash", ...outputs, detail: "out of memory" };
    } finally {
      clearTimeout(timer);
    }
    const stuck = this.pool;
    this.pool = new Pool(ORACLE, 1, "isolated");
    this.loaded.clear();
    void stuck.close();
    return failure;
  }
}
