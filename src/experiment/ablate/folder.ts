/** An ablation's folder. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../support/errors.ts";
import { readStored, storedText } from "../../support/files/stored.ts";
import { writeAtomically } from "../../support/files/write.ts";
import { isolationSchema } from "../isolation.ts";
import { PROTOCOLS } from "../kit/settings.ts";
import type { Room } from "../sandbox/view.ts";
import { usageSchema } from "../usage.ts";

export const SETTINGS_FILE = "ablation.json";

const settingsSchema = z.object({
  dialect: z.string(),
  dataset: z.object({ source: z.string(), statements: z.string(), sha256: z.string() }),
  timeout: z.number(),
  testTimeout: z.number(),
  protocol: z.enum(PROTOCOLS).default("esoc"),
  submissions: z.number().optional(),
  /** The cap of the runs that have none in their names. A folder that began as a sweep has no such runs. */
  maxRuns: z.number().optional(),
  sweep: z.literal(true).optional(),
});

/** What must not change between the runs of one table. */
export type Settings = z.infer<typeof settingsSchema>;

const tallySchema = z.object({
  /** The SHA-256 of the agent's command, which itself may hold a key. */
  command: z.string(),
  seconds: z.number().nonnegative(),
  starts: z.int().nonnegative(),
  /** The status of each start that ended by itself. */
  exits: z.array(z.int()),
  isolation: isolationSchema.optional(),
  usage: usageSchema.optional(),
});

/** What a run has used up. */
export type Tally = z.infer<typeof tallySchema>;

export interface RunPaths extends Room {
  readonly trajectory: string;
  readonly log: string;
  readonly state: string;
  readonly tally: string;
  readonly results: string;
}

/** A workspace has a parent of its own, so that `ls ..` shows the agent no other kit. */
export function pathsOf(out: string, run: string): RunPaths {
  return {
    workspace: join(out, "runs", run, "workspace"),
    home: join(out, "runs", run, "home"),
    temporary: join(out, "runs", run, "tmp"),
    trajectory: join(out, "runs", run, "trajectory.jsonl"),
    log: join(out, "runs", run, "agent.log"),
    state: join(out, "sessions", run),
    tally: join(out, "sessions", run, "run.json"),
    results: join(out, "results", `${run}.jsonl`),
  };
}

export function readTally({ tally }: RunPaths): Tally | undefined {
  return existsSync(tally) ? readStored(tally, tallySchema) : undefined;
}

export function writeTally({ tally }: RunPaths, used: Tally): void {
  writeAtomically(tally, storedText(used));
}

export function readSettings(out: string): Settings | undefined {
  const path = join(out, SETTINGS_FILE);
  return existsSync(path) ? readStored(path, settingsSchema) : undefined;
}

/** Marks a folder as an ablation's, or checks that its runs had these settings. Throws `UsageError`. */
export function claimFolder(out: string, settings: Settings): void {
  const stored = readSettings(out);
  if (!stored) {
    const taken = ["runs", "sessions", "results"].find((name) => existsSync(join(out, name)));
    if (taken)
      throw new UsageError(`${out} has ${taken}/, but is no ablation's folder; choose another --out`);
    writeAtomically(join(out, SETTINGS_FILE), storedText(settings));
    return;
  }
  const [had, asked] = [stored, settings].map((each) => [
    `--protocol ${each.protocol}`,
    each.submissions === undefined ? "no --submissions" : `--submissions ${each.submissions}`,
    `--dialect ${each.dialect}`,
    `--timeout ${each.timeout}`,
    `--test-timeout ${each.testTimeout}`,
    each.maxRuns === undefined ? "no --max-runs" : `--max-runs ${each.maxRuns}`,
    `the problems ${each.dataset.sha256.slice(0, 12)}`,
  ]);
  const at = had.findIndex((text, index) => text !== asked[index]);
  if (at < 0) return;
  const cause = at === had.length - 1 ? " (--dataset, --seed, --statements or --ids differ)" : "";
  throw new UsageError(`${out} was started with ${had[at]}, not ${asked[at]}${cause}; choose another --out`);
}
