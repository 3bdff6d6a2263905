/** The harness's API. The grader's side loads on first use, since its validator is slow to import. */

import type { HarnessOptions } from "./init.ts";
import type { SessionPlace } from "./locate.ts";
import type { ResultRow } from "./results.ts";
import type { ServedGrader, ServeOptions } from "./serve.ts";

export { HarnessClient } from "./client.ts";
export type { HarnessOptions };

/** Writes a workspace and its state, and gives their folders. It starts no grader. */
export async function initHarness(options: HarnessOptions): Promise<Required<SessionPlace>> {
  return (await import("./init.ts")).initHarness(options);
}

/** Runs a session's grader in this process, in place of any other. */
export async function serveHarness(options?: ServeOptions): Promise<ServedGrader> {
  return (await import("./serve.ts")).serveHarness(options);
}

export async function exportHarness(place?: SessionPlace): Promise<ResultRow[]> {
  return (await import("./serve.ts")).exportHarness(place);
}
