/** One run: an agent in its workspace, from wherever an earlier call left it. */

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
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
import { signsInEvent, signsInFolder } from "../harness/signs.ts";
import { JOURNAL_FILE, STATE_FILE } from "../harness/state.ts";
import { combineIsolation } from "../isolation.ts";
import { type Files, writeNew } from "../kit/write-new.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { UsageMeter } from "./agent-usage.ts";
import { withFullPath } from "./command.ts";
import { pathsOf, type RunPaths, readTally, type Tally, writeTally } from "./folder.ts";
import type { Run } from "./plan.ts";
import { PROMPT } from "./prompt.ts";
import { Trajectory } from "./trajectory.ts";

export interface RunContext {
  readonly out: string;
  readonly rules: Rules;
  readonly seconds: number;
  readonly restarts: number;
  readonly runProgram: RunProgram;
  readonly sandbox: Sandbox;
  /** Stops the agent, and leaves the run to be resumed. */
  readonly signal: AbortSignal;
}

type Ending = Exclude<ResultRow["ending"], "running">;

const TICK_MILLISECONDS = 500;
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
  const rules = { ...context.rules, maxRuns: run.task.maxRuns };
  const writeWorkspace = async (): Promise<void> =>
    writeNew(paths.workspace, await workspaceFiles(run.task.kit, rules));
  if (!existsSync(join(paths.state, STATE_FILE))) {
    await writeWorkspace();
    writeState(paths.state, newState(run.task.kit, rules, run.agent.name, run.repeat));
  }
  const record = new SessionRecord(paths.state, context.runProgram);
  await record.settle();
  const stored = readTally(paths);
  const tally = tallyToResume(run, paths, stored);
  let ending = endingOf(record, tally, context);
  if (!ending) onStart();
  if (!ending && stored && !stored.isolation) renewTools(paths, await workspaceFiles(run.task.kit, rules));
  while (!ending) {
    context.signal.throwIfAborted();
    // In a sandbox, the agent can empty the folder but not remove it.
    if (!existsSync(paths.workspace) || readdirSync(paths.workspace).length === 0) await writeWorkspace();
    await runAgent(run, record, tally, context);
    if (!record.progress.touched && CANNOT_EXECUTE.includes(tally.exits.at(-1) ?? 0)) {
      const said = existsSync(paths.log) && lastLine(readFileSync(paths.log).subarray(-1000).toString());
      const hint =
        context.sandbox.isolation.sandbox === "none"
          ? ""
          : "\nhint: if it needs files outside the sandbox, name them with --share";
      throw new UsageError(
        `cannot run the agent "${run.agent.name}": ${said || "it could not be executed"}${hint}`,
      );
    }
    ending = endingOf(record, tally, context);
  }
  const { seconds, starts, isolation, usage } = tally;
  const rows = await resultRows(record, {
    ending,
    seconds,
    starts,
    isolation,
    usage,
    timeout: context.seconds,
  });
  writeAtomically(paths.results, resultsText(rows));
  return rows;
}

/** An agent that failed before it asked for a problem, as with a bad key, begins afresh. So does a new command. */
function tallyToResume({ agent }: Run, paths: RunPaths, stored: Tally | undefined): Tally {
  const fresh = { command: sha256(agent.command), seconds: 0, starts: 0, exits: [] };
  const tally = stored ?? fresh;
  const isVoid = tally.command !== fresh.command || Boolean(tally.exits.at(-1));
  return isVoid && !isTouched(paths) ? fresh : tally;
}

/** A run of esoc 0.1.0 recorded no isolation, and its kit's library and compiler do not count their runs. */
function renewTools({ workspace }: RunPaths, kit: Files): void {
  const tools = Object.entries(kit).filter(
    ([name]) => /\.(?:mjs|py)$/.test(name) && existsSync(join(workspace, name)),
  );
  writeNew(workspace, Object.fromEntries(tools), Object.keys(kit));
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
  const { isolation } = context.sandbox;
  const script = await context.sandbox.wrap(withFullPath(run.agent.command), paths);
  tally.isolation = tally.starts++ === 0 ? isolation : combineIsolation(tally.isolation, isolation);
  const [meter, usedBefore] = [new UsageMeter(), tally.usage];
  const save = (): void => {
    tally.usage = meter.addedTo(usedBefore);
    writeTally(paths, tally);
  };
  save();
  const signs = new Set<string>();
  const trajectory = new Trajectory(paths, (event) => {
    meter.read(event);
    if (condition === "direct") for (const sign of signsInEvent(event, record.state)) signs.add(sign);
  });
  const flag = (): void => {
    record.flag(() => [...signs]);
    signs.clear();
  };
  trajectory.add({ type: "start", version: 1, prompt: PROMPT });
  const grader = await serveWorkspace(record, paths.workspace, { onAnswer: trajectory.answer });
  let status: number | undefined;
  let agent: Group | undefined;
  try {
    agent = startGroup(script, {
      cwd: paths.workspace,
      env,
      input: PROMPT,
      onOutput: trajectory.output,
      onErrors: trajectory.log,
      watched: true,
    });
    const began = performance.now() - tally.seconds * 1000;
    while (status === undefined && tally.seconds < context.seconds) {
      const tick = Math.min(TICK_MILLISECONDS, Math.ceil((context.seconds - tally.seconds) * 1000));
      status = await Promise.race([agent.status, sleep(tick, undefined, { ref: false })]);
      tally.seconds = Math.min(context.seconds, Math.round(performance.now() - began) / 1000);
      if (status !== undefined) tally.exits.push(status);
      save();
      flag();
      if (status === undefined) context.signal.throwIfAborted();
    }
  } finally {
    // The grader shuts first, so that nothing is submitted while the agent cleans up.
    await Promise.all([grader.close(), agent?.stop()]);
    trajectory.flush();
    trajectory.add({ type: "end", status });
    save();
    flag();
    record.flag((state) =>
      [paths.workspace, paths.home, paths.temporary].flatMap((folder) => signsInFolder(folder, state)),
    );
  }
}
