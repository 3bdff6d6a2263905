/** `harness.json`, which tells a workspace where its grader is. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { LANGUAGES, type Language } from "../../../runtime/types.ts";
import { UsageError } from "../../support/errors.ts";
import { ancestors } from "../../support/files/paths.ts";
import { readStored, storedText } from "../../support/files/stored.ts";
import { writeAtomically } from "../../support/files/write.ts";

export const CONNECTION_FILE = "harness.json";

export interface Connection {
  readonly session: string;
  readonly language: Language;
  readonly token: string;
  /** Absent until a grader has started, and after it has stopped. */
  readonly url?: string;
}

export function readConnection(workspace: string): Connection {
  const path = join(workspace, CONNECTION_FILE);
  if (!existsSync(path)) throw new UsageError(`${workspace} has no session: there is no ${CONNECTION_FILE}`);
  const { session, language, token, url } = readStored(path) as Partial<Connection>;
  const isWord = (text: unknown): text is string => typeof text === "string" && /^\w+$/.test(text);
  const isAddress = url === undefined || (typeof url === "string" && /^http:\/\/[\w.-]+:\d{1,5}$/.test(url));
  if (!isWord(session) || !isWord(token) || !language || !LANGUAGES.includes(language) || !isAddress) {
    throw new UsageError(`${path} is damaged; the grader writes it again when it starts`);
  }
  return { session, language, token, url };
}

/** It holds the token, and the agent may have left a link in its place. */
export function writeConnection(workspace: string, connection: Connection): void {
  writeAtomically(join(workspace, CONNECTION_FILE), storedText(connection), { secret: true });
}

/** The current folder, or the nearest above it that has a session. */
export function findWorkspace(): string {
  const folder = ancestors(".").find((each) => existsSync(join(each, CONNECTION_FILE)));
  if (folder === undefined)
    throw new UsageError("there is no session here; name its --workspace, or start one with `init`");
  return folder;
}
