import { setMaxListeners } from "node:events";

const LONGEST_TIMER = 2 ** 31 - 1;

/** A signal that is aborted at a time limit, by the caller's signal, or when the work is over. */
export class Stopper {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  cause: "time" | "signal" | undefined;
  private readonly timer: NodeJS.Timeout | undefined;
  private readonly onAbort = (): void => this.stop("signal");

  constructor(
    seconds: number | undefined,
    private readonly outer: AbortSignal | undefined,
  ) {
    // Every running command listens.
    setMaxListeners(0, this.signal);
    if (seconds !== undefined && seconds * 1000 <= LONGEST_TIMER) {
      this.timer = setTimeout(() => this.stop("time"), seconds * 1000);
    }
    if (outer?.aborted) this.onAbort();
    outer?.addEventListener("abort", this.onAbort);
  }

  /** Waits for `work`, which may end by throwing the signal's reason. Then stops whatever it left running. */
  async during(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (thrown) {
      if (!this.signal.aborted || thrown !== this.signal.reason) throw thrown;
    } finally {
      this.stop(undefined);
    }
  }

  private stop(cause: Stopper["cause"]): void {
    if (this.signal.aborted) return;
    this.cause = cause;
    clearTimeout(this.timer);
    this.outer?.removeEventListener("abort", this.onAbort);
    this.controller.abort();
  }
}
