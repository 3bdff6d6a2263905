/** A session's grader and its results, for whoever runs the session. */

import { once } from "node:events";
import { existsSync } from "node:fs";
import { UsageError } from "../../support/errors.ts";
import { Pool } from "../../support/threads/pool.ts";
import { type Connection, findWorkspace, readConnection, writeConnection } from "./connection.ts";
import { takeLease, WATCH_MILLISECONDS } from "./lease.ts";
import { type SessionPlace, stateFolder } from "./locate.ts";
import { SessionRecord } from "./record.ts";
import type { ResultRow } from "./results.ts";
import { resultRows } from "./rows.ts";
import { checkSeconds } from "./rules.ts";
import { PROGRAM_RUNNER, runProgram } from "./run-program.ts";
import { type Grader, type ListenOptions, startGrader } from "./server.ts";
import { signsInFolder } from "./signs.ts";

export interface ServeOptions extends SessionPlace {
  /** On loopback. The default is any free one. */
  readonly port?: number;
  /** Stop after this many seconds with no request. */
  readonly idle?: number;
}

export interface ServedGrader extends Grader {
  /** Settles when it has stopped: by `close`, by being idle, for a newer grader, or as its session is gone. */
  readonly closed: Promise<void>;
}

export async function serveHarness(options: ServeOptions = {}): Promise<ServedGrader> {
  const { workspace = findWorkspace(), port = 0, idle } = options;
  if (idle !== undefined) checkSeconds("the idle time", idle);
  const state = stateFolder({ ...options, workspace });
  // More than one, so that programs run off this thread, which must notice when it is stopped.
  const pool = new Pool(PROGRAM_RUNNER, 2);
  const record = new SessionRecord(state, (run) => pool.run("runProgram", run));
  if ((connectionIn(workspace)?.session ?? record.state.id) !== record.state.id) {
    throw new UsageError(`${state} is not the state of the session in ${workspace}`);
  }
  let lastRequest = performance.now();
  const grader = await serveWorkspace(record, workspace, {
    port,
    onRequest: () => (lastRequest = performance.now()),
  });
  const lease = takeLease(state);
  const stop = new AbortController();
  const watch = setInterval(() => {
    const isIdle = idle !== undefined && performance.now() - lastRequest > idle * 1000;
    if (isIdle || !lease.isHeld() || !existsSync(workspace)) stop.abort();
  }, WATCH_MILLISECONDS);
  const closed = once(stop.signal, "abort").then(async () => {
    clearInterval(watch);
    lease.release();
    await grader.close();
    await pool.close();
  });
  return {
    url: grader.url,
    closed,
    close() {
      stop.abort();
      return closed;
    },
  };
}

/** Starts a grader on loopback, and tells the workspace where it is. */
export async function serveWorkspace(
  record: SessionRecord,
  workspace: string,
  options: Omit<ListenOptions, "host"> = {},
): Promise<Grader> {
  const { id: session, language, token } = record.state;
  const grader = await startGrader(record, {
    ...options,
    onRequest(name) {
      options.onRequest?.(name);
      // A generator is likeliest to be there when its output is tried.
      if (name === "run" || name === "submit") record.flag((state) => signsInFolder(workspace, state));
    },
  });
  try {
    writeConnection(workspace, { session, language, token, url: grader.url });
  } catch (thrown) {
    await grader.close();
    throw thrown;
  }
  const { url } = grader;
  return {
    url,
    async close() {
      const closed = grader.close();
      try {
        // The port may go to another program, which must not be sent the token.
        if (connectionIn(workspace)?.url === url) writeConnection(workspace, { session, language, token });
      } catch {
        // The agent has made its workspace read-only.
      }
      await closed;
    },
  };
}

/** The results so far. No grader need be running. */
export function exportHarness(place: SessionPlace = {}): Promise<ResultRow[]> {
  return resultRows(new SessionRecord(stateFolder(place), runProgram));
}

/** `undefined` if it is missing or damaged; a grader then writes it again. */
function connectionIn(workspace: string): Connection | undefined {
  try {
    return readConnection(workspace);
  } catch {
    return undefined;
  }
}
