/** Where a session's state is. The workspace does not say, so that no file there leads to the tests. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { UsageError } from "../../support/errors.ts";
import { findWorkspace, readConnection } from "./connection.ts";

export interface SessionPlace {
  /** The default is the current folder, or the nearest above it that has a session. */
  readonly workspace?: string;
  /** Needed only if the session was started with one. */
  readonly state?: string;
}

/** With no session, the folder that holds them all. */
export function defaultStateFolder(session = ""): string {
  const { XDG_STATE_HOME: home = "" } = process.env;
  return join(isAbsolute(home) ? home : join(homedir(), ".local", "state"), "esoc", session);
}

/** `undefined` if it was put in a folder that is not named now. */
export function knownStateFolder({ workspace, state }: SessionPlace): string | undefined {
  if (state !== undefined) return state;
  const folder = defaultStateFolder(readConnection(workspace ?? findWorkspace()).session);
  return existsSync(folder) ? folder : undefined;
}

export function stateFolder(place: SessionPlace): string {
  const folder = knownStateFolder(place);
  if (folder !== undefined) return folder;
  throw new UsageError("this session's state is not in the usual place; name its folder with --state");
}
