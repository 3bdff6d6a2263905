/** A session's own folder, which the agent is not given: its settings, its tests and its journal. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { DIALECTS, LANGUAGES } from "../../../runtime/types.ts";
import { UsageError } from "../../support/errors.ts";
import { readStored, storedText } from "../../support/files/stored.ts";
import { isolationSchema } from "../isolation.ts";
import { PROTOCOLS } from "../kit/settings.ts";
import type { Files } from "../kit/write-new.ts";
import { DEFAULT_SUBMISSIONS } from "./study.ts";

export const STATE_FILE = "session.json";
export const JOURNAL_FILE = "journal.jsonl";

const problemSchema = z.object({
  id: z.string(),
  title: z.string().optional(),
  difficulty: z.string().optional(),
  description: z.string(),
  cases: z.array(z.object({ input: z.string(), output: z.string() })).min(1),
});

const stateSchema = z.object({
  id: z.string(),
  token: z.string(),
  esoc: z.string(),
  agent: z.string(),
  condition: z.string(),
  language: z.enum(LANGUAGES),
  dialect: z.enum(DIALECTS),
  repeat: z.int().positive(),
  protocol: z.enum(PROTOCOLS).default("esoc"),
  /** An ablation keeps its own, with the time used. */
  isolation: isolationSchema.optional(),
  /** The session is one problem of `dataset`, so the agent keeps nothing from the others. */
  perProblem: z.literal(true).optional(),
  /** For each problem. */
  maxSubmissions: z.int().positive().default(DEFAULT_SUBMISSIONS),
  /** Local runs for each problem. */
  maxRuns: z.int().nonnegative().optional(),
  /** For each test, and each local run. */
  testSeconds: z.number().positive(),
  dataset: z.object({ source: z.string(), statements: z.string(), sha256: z.string() }),
  problems: z.array(problemSchema).min(1),
});

export type State = z.infer<typeof stateSchema>;

/** Written in this order, a folder that has `STATE_FILE` is complete. */
export function stateFiles(state: State): Files {
  return { [JOURNAL_FILE]: "", [STATE_FILE]: storedText(state) };
}

export function readState(folder: string): State {
  const path = join(folder, STATE_FILE);
  if (!existsSync(path))
    throw new UsageError(`${folder} is not the state of a session: it has no ${STATE_FILE}`);
  return readStored(path, stateSchema);
}
