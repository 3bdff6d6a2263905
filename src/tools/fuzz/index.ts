/** Differential testing. The generators are loaded only when a run starts, since they are large. */
import type { FuzzOptions } from "./options.ts";
import type { Replayed, ReplayOptions } from "./replay.ts";
import type { FuzzReport } from "./run.ts";

export type { Finding } from "./finding.ts";
export type { FuzzOptions, FuzzReport, Replayed, ReplayOptions };

/** Tries generated programs until a bound is reached. Throws `UsageError`. */
export async function fuzz(options: FuzzOptions = {}): Promise<FuzzReport> {
  return (await import("./run.ts")).runFuzzer(options);
}

/** Tries saved findings again: any of their files, or folders of them. Throws `UsageError`. */
export async function replayFindings(
  paths: readonly string[],
  options: ReplayOptions = {},
): Promise<Replayed[]> {
  return (await import("./replay.ts")).replaySaved(paths, options);
}
