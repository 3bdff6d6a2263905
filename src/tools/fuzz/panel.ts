import type { OutsideCommand } from "./outside-command.ts";
import { OutsideJudge } from "./outside-judge.ts";
import { OwnJudge } from "./own-judge.ts";
import type { Judge, Judgement, Series, Trial } from "./trial.ts";

export interface PanelOptions {
  readonly size: number;
  /** The outside interpreter, if it is one that is on trial. */
  readonly command?: OutsideCommand;
  readonly timeout?: number;
  /** Ends the judges' threads. */
  readonly signal: AbortSignal;
}

export type Ask = (trial: Trial, hasty?: boolean) => Promise<Judgement>;
export type AskAll = (all: readonly Series[]) => Promise<Judgement[][]>;

/** A judge for each core, lent out in the order in which they are asked for. */
export class Panel {
  readonly size: number;
  private readonly idle: Judge[];
  private readonly waiting: ((judge: Judge) => void)[] = [];
  readonly signal: AbortSignal;

  constructor({ size, command, timeout, signal }: PanelOptions) {
    const judges = Array.from({ length: size }, () =>
      command ? new OutsideJudge(command) : new OwnJudge(timeout),
    );
    [this.size, this.idle, this.signal] = [size, [...judges], signal];
    signal.addEventListener("abort", () => void Promise.all(judges.map((judge) => judge.close())));
  }

  /** Asking throws the signal's reason once it is aborted, since a run that was cut short proves nothing. */
  async withJudge<Result>(use: (ask: Ask, askAll: AskAll) => Promise<Result>): Promise<Result> {
    const judge = this.idle.pop() ?? (await new Promise<Judge>((resolve) => this.waiting.push(resolve)));
    try {
      this.signal.throwIfAborted();
      const check = (): void => this.signal.throwIfAborted();
      return await use(
        (trial, hasty) => judge.judge(trial, hasty).finally(check),
        (all) => judge.judgeAll(all).finally(check),
      );
    } finally {
      const next = this.waiting.shift();
      if (next) next(judge);
      else this.idle.push(judge);
    }
  }

  judge(trial: Trial, hasty?: boolean): Promise<Judgement> {
    return this.withJudge((ask) => ask(trial, hasty));
  }
}
