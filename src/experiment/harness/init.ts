/** Starts a session in a workspace. */
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../support/errors.ts";
import { sha256 } from "../../support/files/hash.ts";
import { isWithin, realPath } from "../../support/files/paths.ts";
import { attempt } from "../../support/files/system-error.ts";
import { NO_ISOLATION } from "../isolation.ts";
import { type KitManifest, MANIFEST } from "../kit/index.ts";
import { labelOf } from "../kit/label.ts";
import { type KitOptions, settle } from "../kit/settings.ts";
import { writeNew } from "../kit/write-new.ts";
import { CONNECTION_FILE, writeConnection } from "./connection.ts";
import { defaultStateFolder, type SessionPlace } from "./locate.ts";
import { type RuleOptions, settleRules } from "./rules.ts";
import { newState, workspaceFiles } from "./setup.ts";
import { STATE_FILE, type State, stateFiles } from "./state.ts";
import { dialectFor } from "./study.ts";

/** A kit that is in the workspace already gives the defaults. Otherwise the condition is `baseline`. */
export interface HarnessOptions
  extends SessionPlace,
    RuleOptions,
    Partial<Pick<KitOptions, "target" | "condition" | "parts" | "host">> {
  /** The agent's name in the results. */
  readonly name?: string;
}

/** What a session changes in a kit. */
const REPLACED = ["AGENTS.md", "run.mjs", "esolib.mjs", "esoc.mjs"];

export async function initHarness(options: HarnessOptions): Promise<Required<SessionPlace>> {
  const { workspace = ".", name = "agent" } = options;
  if (existsSync(join(workspace, CONNECTION_FILE))) {
    throw new UsageError(`${workspace} has a session already; go on with it, or start one in another folder`);
  }
  const present = untouchedKit(workspace);
  const kit = chooseKit(options, present);
  settle(kit);
  const rules = await settleRules(options);
  const session = { ...newState(kit, rules, name), isolation: NO_ISOLATION };
  const state = options.state ?? defaultStateFolder(session.id);
  if (isWithin(realPath(state), realPath(workspace))) {
    throw new UsageError(`the tests would be inside the workspace, in ${state}; name another --state folder`);
  }
  if (existsSync(join(state, STATE_FILE))) throw new UsageError(`${state} holds another session already`);
  writeNew(
    workspace,
    await workspaceFiles(kit, rules),
    present
      ? [...Object.keys(present.files).filter((name) => isIntact(workspace, present, name)), MANIFEST]
      : [],
  );
  if (present?.files["run.mjs"]) rmSync(join(workspace, "run.mjs"));
  writeState(state, session);
  writeConnection(workspace, { session: session.id, language: session.language, token: session.token });
  return { workspace, state };
}

/** Only its owner can enter a folder that this makes. */
export function writeState(folder: string, state: State): void {
  attempt("make", folder, () => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  writeNew(folder, stateFiles(state));
}

function chooseKit(options: HarnessOptions, present: KitManifest | undefined): KitOptions {
  const {
    target = present?.target,
    condition = present?.condition ?? "baseline",
    parts = present?.condition === "library" && condition === "library" ? present.parts : undefined,
    host = present?.host,
  } = options;
  const dialect = dialectFor(options) ?? present?.dialect;
  const kit = { target, dialect, condition, parts, host } as KitOptions;
  if (!present) return kit;
  const [had, asked] = [{ ...present, interpreter: true }, settle(kit)].map(
    (settings) => `${labelOf(settings)} kit for ${settings.target} (${settings.dialect})`,
  );
  if (had !== asked) throw new UsageError(`the workspace holds a ${had}, not a ${asked}`);
  return kit;
}

function isIntact(folder: string, manifest: KitManifest, name: string): boolean {
  const path = join(folder, name);
  return existsSync(path) && sha256(readFileSync(path)) === manifest.files[name];
}

/** The manifest of a kit in the folder, if nobody has changed the files that a session replaces. */
function untouchedKit(folder: string): KitManifest | undefined {
  try {
    const manifest: KitManifest = JSON.parse(readFileSync(join(folder, MANIFEST), "utf8"));
    const names = REPLACED.filter((name) => name === "AGENTS.md" || name in manifest.files);
    const intact = names.every((name) => isIntact(folder, manifest, name));
    return intact && manifest.version === 1 && Array.isArray(manifest.parts) ? manifest : undefined;
  } catch {
    return undefined;
  }
}
