/** One run: an agent in its workspace, from wherever an earlier call left it. */

import { appendFileSync, existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../../support/errors.ts";
import { sha256 } from "../../support/files/hash.ts";
import { writeAtomically } from "../../support/files/write.ts";
import { lastLine } from "../../support/format.ts";
import { type Group, startGroup } from "../../support/processes/group.ts";
import { writeState } from "../harness/init.ts";
import { SessionRecord } from "../harness/record.ts";
import type { ResultRow } from "../harness/results.ts";
import { resultRows, resultsText } from "../harness/rows.ts";
import type { Rules } from "../harness/rules.ts";
import type { RunProgram } from "../harness/run-program.ts";
import { serveWorkspace } from "../harness/serve.ts";
import { newState, workspaceFiles } from "../harness/setup.ts";
import { JOURNAL_FILE, STATE_FILE } from "../harness/state.ts";
import { writeNew } from "../kit/write-new.ts";
import { withFullPath } from "./command.ts";
import { pathsOf, type RunPaths, readTally, type Tally, writeTally } from "./folder.ts";
import type { Run } from "./plan.ts";
import { PROMPT } from "./prompt.ts";

export interface RunContext {
  readonly out: string;
  readonly rules: Rules;
  readonly seconds: number;
  readonly restarts: number;
  readonly runProgram: RunProgram;
  /** Stops the agent, and leaves the run to be resumed. */
  readonly signal: AbortSignal;
}

type Ending = Exclude<ResultRow["ending"], "running">;

const TICK_MILLISECONDS = 500;
const MAX_LOG_BYTES = 256 * 1024 * 1024;
const CANNOT_EXECUTE = [126, 127];

/** Throws `UsageError` if the run was begun by another command. */
export function checkResumable({ name, agent }: Run, out: string): void {
  const paths = pathsOf(out, name);
  const tally = readTally(paths);
  if (tally && tally.command !== sha256(agent.command) && isTouched(paths)) {
    throw new UsageError(`${out} has runs of another command called "${agent.name}"; choose another --name`);
  }
}

/** `onStart` is called if the agent has to be started. */
export async function completeRun(run: Run, context: RunContext, onStart: () => void): Promise<ResultRow[]> {
  const paths = pathsOf(context.out, run.name);
  const writeWorkspace = async (): Promise<void> =>
    writeNew(paths.workspace, await workspaceFiles(run.task.kit, context.rules));
  if (!existsSync(join(paths.state, STATE_FILE))) {
    await writeWorkspace();
    writeState(paths.state, newState(run.task.kit, context.rules, run.agent.name, run.repeat));
  }
  const record = new SessionRecord(paths.state, context.runProgram);
  await record.settle();
  const tally = tallyToResume(run, paths);
  let ending = endingOf(record, tally, context);
  if (!ending) onStart();
  while (!ending) {
    context.signal.throwIfAborted();
    if (!existsSync(paths.workspace)) await writeWorkspace();
    await runAgent(run, record, tally, context);
    if (!record.progress.touched && CANNOT_EXECUTE.includes(tally.exits.at(-1) ?? 0)) {
      const said = existsSync(paths.log) && lastLine(readFileSync(paths.log).subarray(-1000).toString());
      throw new UsageError(`cannot run the agent "${run.agent.name}": ${said || "it could not be executed"}`);
    }
    ending = endingOf(record, tally, context);
  }
  const rows = await resultRows(record, { ending, seconds: tally.seconds, starts: tally.starts });
  writeAtomically(paths.results, resultsText(rows));
  return rows;
}

/** An agent that failed before it asked for a problem, as with a bad key, begins afresh. So does a new command. */
function tallyToResume({ agent }: Run, paths: RunPaths): Tally {
  const fresh = { command: sha256(agent.command), seconds: 0, starts: 0, exits: [] };
  const tally = readTally(paths) ?? fresh;
  const isVoid = tally.command !== fresh.command || Boolean(tally.exits.at(-1));
  return isVoid && !isTouched(paths) ? fresh : tally;
}

function isTouched({ state }: RunPaths): boolean {
  return Boolean(statSync(join(state, JOURNAL_FILE), { throwIfNoEntry: false })?.size);
}

function endingOf({ progress }: SessionRecord, tally: Tally, context: RunContext): Ending | undefined {
  if (!progress.available) return "finished";
  if (tally.seconds >= context.seconds) return "timeout";
  if (tally.exits.length <= context.restarts) return undefined;
  return tally.exits.at(-1) === 0 ? "stopped" : "failed";
}

/** Starts the command once. The time that it uses is saved as it goes, so that a kill gives none back. */
async function runAgent(run: Run, record: SessionRecord, tally: Tally, context: RunContext): Promise<void> {
  const paths = pathsOf(context.out, run.name);
  const { language, dialect, condition } = record.state;
  const env = {
    ESOC_PROMPT: PROMPT,
    ESOC_WORKSPACE: resolve(paths.workspace),
    ESOC_TARGET: language,
    ESOC_DIALECT: dialect,
    ESOC_CONDITION: condition,
    ESOC_REPEAT: `${run.repeat}`,
  };
  tally.starts++;
  writeTally(paths, tally);
  const grader = await serveWorkspace(record, paths.workspace);
  let agent: Group | undefined;
  try {
    const log = logWriter(paths.log);
    agent = startGroup(withFullPath(run.agent.command), {
      cwd: paths.workspace,
      env,
      input: PROMPT,
      onOutput: log,
      onErrors: log,
      watched: true,
    });
    const began = performance.now() - tally.seconds * 1000;
    for (let status: number | undefined; status === undefined && tally.seconds < context.seconds; ) {
      const tick = Math.min(TICK_MILLISECONDS, Math.ceil((context.seconds - tally.seconds) * 1000));
      status = await Promise.race([agent.status, sleep(tick, undefined, { ref: false })]);
      tally.seconds = Math.min(context.seconds, Math.round(performance.now() - began) / 1000);
      if (status !== undefined) tally.exits.push(status);
      writeTally(paths, tally);
      if (status === undefined) context.signal.throwIfAborted();
    }
  } finally {
    // The grader shuts first, so that nothing is submitted while the agent cleans up.
    await Promise.all([grader.close(), agent?.stop()]);
  }
}

function logWriter(path: string): (chunk: Buffer) => void {
  let room = MAX_LOG_BYTES - (statSync(path, { throwIfNoEntry: false })?.size ?? 0);
  return (chunk) => {
    if (room <= 0) return;
    room -= chunk.length;
    try {
      appendFileSync(path, room > 0 ? chunk : "\n[the log is full]\n");
    } catch {
      // A log that cannot be written is no reason to stop a run that is being paid for.
      room = 0;
    }
  };
}
