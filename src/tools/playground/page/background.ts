/** A worker that does one task at a time, and can be ended in the middle of one. */
import { loadCargo } from "../carrier.ts";
import type { Reply, Tasks } from "../protocol.ts";

export class Cancelled extends Error {}

let workerUrl: Promise<string> | undefined;

export class Background {
  private worker?: Worker;
  private abandon?: () => void;

  get busy(): boolean {
    return this.abandon !== undefined;
  }

  /** Cancels the task before it, if that is still going. Throws `Cancelled` if this one is cancelled. */
  call<Task extends keyof Tasks>(
    task: Task,
    argument: Parameters<Tasks[Task]>[0],
    onReport?: (text: string) => void,
  ): ReturnType<Tasks[Task]> {
    this.cancel();
    return new Promise<unknown>((resolve, reject) => {
      const abandon = (): void => reject(new Cancelled());
      const fail = (thrown: unknown): void => {
        reject(thrown);
        if (this.abandon === abandon) this.cancel();
      };
      const start = (url: string): void => {
        if (this.abandon !== abandon) return;
        this.worker ??= new Worker(url);
        this.worker.onerror = ({ message }) => fail(new Error(message ?? "the worker failed"));
        this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
          if (this.abandon !== abandon) return;
          if ("report" in data) return onReport?.(data.report);
          if ("failure" in data) return fail(new Error(data.failure));
          this.abandon = undefined;
          resolve(data.value);
        };
        this.worker.postMessage({ task, argument });
      };
      this.abandon = abandon;
      workerUrl ??= loadCargo("worker").then((code) => URL.createObjectURL(code));
      workerUrl.then(start).catch(fail);
    }) as ReturnType<Tasks[Task]>;
  }

  cancel(): void {
    if (!this.abandon) return;
    this.abandon();
    this.abandon = undefined;
    this.worker?.terminate();
    this.worker = undefined;
  }
}
