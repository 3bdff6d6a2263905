/** Tries saved findings again. */

import { UsageError } from "../../support/errors.ts";
import { jobsFor } from "../../support/threads/pool.ts";
import { describe } from "./finding.ts";
import { checkBounds, type FuzzOptions } from "./options.ts";
import { OutsideCommand } from "./outside-command.ts";
import { Panel } from "./panel.ts";
import { greet } from "./probes/greet.ts";
import { findSaved, type Saved } from "./saved.ts";
import { Stopper } from "./stopper.ts";
import { isDifference } from "./trial.ts";

export type ReplayOptions = Pick<FuzzOptions, "against" | "timeout" | "jobs">;

export interface Replayed {
  readonly file: string;
  readonly passed: boolean;
  /** Why it failed. */
  readonly message?: string;
}

export async function replaySaved(paths: readonly string[], options: ReplayOptions): Promise<Replayed[]> {
  checkBounds(options);
  const { against, timeout } = options;
  const saved = findSaved(paths);
  const stopper = new Stopper(undefined, undefined);
  const { signal } = stopper;
  let results: Replayed[] = [];
  await stopper.during(async () => {
    const command = await commandFor(saved, against, timeout, signal);
    const panel = new Panel({ size: jobsFor(options.jobs, saved.length), command, timeout, signal });
    const replays = saved.map(async ({ file, trial }): Promise<Replayed> => {
      const judgement = await panel.judge(trial);
      if (judgement === "agreed") return { file, passed: true };
      const message = isDifference(judgement) ? describe(judgement) : "the program has no one right output";
      return { file, passed: false, message };
    });
    results = await Promise.all(replays);
  });
  return results;
}

/** A finding holds no command, so that replaying one from a stranger runs nothing of theirs. */
async function commandFor(
  saved: readonly Saved[],
  against: string | undefined,
  timeout: number | undefined,
  signal: AbortSignal,
): Promise<OutsideCommand | undefined> {
  if (against === undefined) {
    const theirs = saved.find(({ subject }) => subject === "interpreter");
    if (!theirs) return undefined;
    throw new UsageError(
      `${theirs.file} is a fault of an outside interpreter; name its command with --against`,
    );
  }
  const { target, dialect } = saved[0].trial;
  const other = saved.find(({ trial }) => trial.target !== target);
  if (other) {
    throw new UsageError(
      `one interpreter cannot run both ${saved[0].file} and ${other.file}: their targets differ`,
    );
  }
  const command = new OutsideCommand(against, target, timeout, signal);
  await greet(command, target, dialect);
  return command;
}
