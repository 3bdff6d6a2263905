/**
 * An ablation's sessions, for another runner. Each has a workspace for the agent's container and a grader for a
 * second one, so that the agent's holds no test.
 */

import { UsageError } from "../../support/errors.ts";
import { sha256 } from "../../support/files/hash.ts";
import { storedText } from "../../support/files/stored.ts";
import { planTasks, slug, type TaskOptions } from "../ablate/plan.ts";
import { CONNECTION_FILE } from "../harness/connection.ts";
import { settleRules } from "../harness/rules.ts";
import { newState, workspaceFiles } from "../harness/setup.ts";
import type { State } from "../harness/state.ts";
import type { Isolation } from "../isolation.ts";
import type { Files } from "../kit/write-new.ts";

export interface ExportOptions extends TaskOptions {
  /** The agent's name in the results that the graders write. */
  readonly name?: string;
  /** A session for each problem, in place of one for them all. */
  readonly perProblem?: boolean;
}

export interface ExportedSession {
  /** Fit for a file's name. */
  readonly name: string;
  /** The name of its target, condition and cap. Sessions that share it have the same kit. */
  readonly task: string;
  readonly state: State;
  readonly kit: Files;
  readonly connection: Files;
}

export const IMAGE = "node:22-bookworm";
export const PORT = 8377;

/** `host` is the grader's, as the agent's container knows it. Throws `UsageError`. */
export async function planSessions(
  options: ExportOptions,
  isolation: Isolation,
  host: string,
): Promise<ExportedSession[]> {
  const { name: agent = "agent", perProblem } = options;
  const [tasks, common] = [await planTasks(options), await settleRules({ ...options, maxRuns: undefined })];
  const parts = perProblem ? common.problems.map((problem) => [problem]) : [common.problems];
  if (new Set(parts.map(([{ id }]) => slug(id))).size < parts.length) {
    throw new UsageError(
      "two problems would get one folder; give them ids that differ in a letter or a digit",
    );
  }
  const sessions: ExportedSession[] = [];
  for (const task of tasks) {
    const rules = { ...common, maxRuns: task.maxRuns };
    const kit = await workspaceFiles(task.kit, { ...rules, problems: parts[0] });
    for (const problems of parts) {
      const name = perProblem ? `${task.name}.${slug(problems[0].id)}` : task.name;
      // The network is the session's own, so the token need not be secret, and an export can be repeated.
      const token = sha256(`${name} ${rules.dataset.sha256}`);
      const state = {
        ...newState(task.kit, { ...rules, problems }, agent),
        id: token.slice(0, 16),
        token,
        isolation,
        ...(perProblem && { perProblem }),
      };
      const connection = storedText({
        session: state.id,
        language: state.language,
        token,
        url: `http://${host}:${PORT}`,
      });
      sessions.push({ name, task: task.name, state, kit, connection: { [CONNECTION_FILE]: connection } });
    }
  }
  return sessions;
}

export function inFolder(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
}
