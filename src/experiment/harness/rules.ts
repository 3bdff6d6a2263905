/** What is the same in every session of an experiment: the problems, and the limits. */

import { statSync } from "node:fs";
import { basename } from "node:path";
import type { Dialect } from "../../../runtime/types.ts";
import type { Problem } from "../../api/dataset.ts";
import { DEFAULT_SECONDS } from "../../api/judge.ts";
import { chooseName } from "../../api/names.ts";
import { checkCount, UsageError } from "../../support/errors.ts";
import { sha256 } from "../../support/files/hash.ts";
import { readText } from "../../support/files/read.ts";
import { parseJsonValues } from "../../support/json.ts";
import { readDataset } from "../../tools/files/dataset.ts";
import { defaultDataset } from "../cases/index.ts";
import { PROTOCOLS, type Protocol } from "../kit/settings.ts";
import type { State } from "./state.ts";
import { STUDY_TEST_SECONDS } from "./study.ts";

export interface RuleOptions {
  /** `study` follows the study's own harness, and changes the defaults of the dialect and the limits. */
  readonly protocol?: Protocol;
  readonly dialect?: Dialect;
  /** A file. The default is what `generateCases` gives for `seed` and `statements`. */
  readonly dataset?: string;
  readonly seed?: number;
  readonly statements?: string;
  /** Only these problems, in the dataset's order. */
  readonly ids?: readonly string[];
  /** For each problem. The default is 3. */
  readonly submissions?: number;
  /** Local runs for each problem. By default there is no cap. */
  readonly maxRuns?: number;
  /** Seconds for each test and each local run. The default is 10. */
  readonly testTimeout?: number;
}

export interface Rules extends Pick<State, "protocol" | "maxRuns" | "testSeconds" | "dataset" | "problems"> {
  /** If absent, the protocol gives it for each condition. */
  readonly maxSubmissions?: number;
}

const MOST_SUBMISSIONS = 1000;

/** Throws `UsageError`. */
export async function settleRules(options: RuleOptions): Promise<Rules> {
  const protocol = chooseName("protocol", PROTOCOLS, options.protocol ?? "esoc");
  const {
    maxRuns,
    submissions,
    testTimeout = protocol === "study" ? STUDY_TEST_SECONDS : DEFAULT_SECONDS,
  } = options;
  if (submissions !== undefined) checkCount("the number of submissions", submissions, 1, MOST_SUBMISSIONS);
  if (maxRuns !== undefined) checkCount("the cap on local runs", maxRuns, 0);
  checkSeconds("the time for a test", testTimeout);
  if (options.ids?.length === 0) throw new UsageError("the list of ids is empty");
  const { source, statements, problems: chosen } = await chooseProblems(options);
  const problems = chosen.map(({ id, title, difficulty, description, cases }) => {
    if (!description?.trim()) throw new UsageError(`${options.dataset}: problem ${id} has no "description"`);
    return { id, title, difficulty: difficulty?.trim().toLowerCase(), description, cases: [...cases] };
  });
  const dataset = { source, statements, sha256: sha256(JSON.stringify(problems)) };
  return { protocol, maxSubmissions: submissions, maxRuns, testSeconds: testTimeout, dataset, problems };
}

export function checkSeconds(what: string, value: number): void {
  if (!Number.isFinite(value) || value <= 0) {
    throw new UsageError(`${what} must be a number of seconds above 0, not ${value}`);
  }
}

async function chooseProblems(
  options: RuleOptions,
): Promise<{ source: string; statements: string; problems: readonly Problem[] }> {
  const { dataset, seed, statements, ids } = options;
  if (dataset === undefined) {
    return { source: `esoc cases --seed ${seed ?? 0}`, ...(await defaultDataset({ seed, statements, ids })) };
  }
  if (seed !== undefined || statements !== undefined) {
    throw new UsageError("a dataset has its own tests and statements, so it takes no seed and no statements");
  }
  const all = readDataset(dataset);
  const wanted = ids?.map((id) => id.trim().toLowerCase());
  const unknown = ids?.find((_, index) => !all.some(({ id }) => id.toLowerCase() === wanted?.[index]));
  if (unknown !== undefined) throw new UsageError(`${dataset} has no problem "${unknown}"`);
  return {
    source: basename(dataset),
    statements: statementsOf(dataset) ?? basename(dataset),
    problems: all.filter(({ id }) => wanted?.includes(id.toLowerCase()) ?? true),
  };
}

/** A file from `esoc cases` says whose its statements are. A pipe cannot be asked again. */
function statementsOf(path: string): string | undefined {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const [{ value }] = parseJsonValues(readText(path), path);
  const statements = (value as { metadata?: { statements?: unknown } }).metadata?.statements;
  return typeof statements === "string" ? statements : undefined;
}
