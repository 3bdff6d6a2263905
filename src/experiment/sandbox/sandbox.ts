/** Keeps an agent from the tests, the solutions and other runs, with the system's own sandbox. */
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import { messageOf, UsageError } from "../../support/errors.ts";
import { isWithin } from "../../support/files/paths.ts";
import { attempt } from "../../support/files/system-error.ts";
import { lastLine } from "../../support/format.ts";
import { withTemporaryFolder } from "../../support/processes/cleanup.ts";
import { runCommand, shellWord } from "../../support/processes/shell.ts";
import { type Isolation, NO_ISOLATION } from "../isolation.ts";
import { inBubblewrap } from "./bubblewrap.ts";
import { programsNamed } from "./programs.ts";
import { inSeatbelt } from "./seatbelt.ts";
import { type Room, type ViewOptions, viewOf } from "./view.ts";

export interface Sandbox {
  readonly isolation: Isolation;
  /** The script for `sh` that runs the command inside. It makes the room's folders. */
  wrap(command: string, room: Room): Promise<string>;
}

export const NO_SANDBOX: Sandbox = { isolation: NO_ISOLATION, wrap: async (command) => command };

const NO_NODE = "node does not start in it";

const KINDS = {
  linux: {
    sandbox: "bubblewrap",
    wrap: inBubblewrap,
    remedy: "bubblewrap needs user namespaces, which a container or AppArmor may forbid. Allow them",
  },
  darwin: {
    sandbox: "seatbelt",
    wrap: inSeatbelt,
    remedy: "Install esoc with its optional dependencies, and start it outside any other sandbox",
  },
} as const;

/** Throws `UsageError` if no sandbox works here. */
export async function openSandbox(options: ViewOptions): Promise<Sandbox> {
  const { platform } = process;
  if (platform !== "linux" && platform !== "darwin")
    throw refusal(`there is none for ${platform}`, "Use Linux, WSL 2 or macOS");
  if (platform === "linux" && programsNamed("bwrap").length === 0) {
    throw refusal("bwrap is not on the PATH", "Install bubblewrap, as with `apt install bubblewrap`");
  }
  const kind = KINDS[platform];
  const shared = [...new Set(options.share.map(fromHome))].sort();
  const sandbox: Sandbox = {
    isolation: { sandbox: kind.sandbox, network: "host", ...(shared.length > 0 && { shared }) },
    async wrap(command, room) {
      for (const folder of [room.workspace, room.home, room.temporary])
        attempt("make", folder, () => mkdirSync(folder, { recursive: true }));
      // Only what exists can be hidden, so the view is worked out at each start.
      return kind.wrap(command, viewOf(options), room);
    },
  };
  // A wrong path to share is the user's error, not the sandbox's.
  viewOf(options);
  const fault = await faultOf(sandbox, options).catch(messageOf);
  if (fault?.startsWith(NO_NODE)) throw refusal(fault, "Name the folders that it needs with --share");
  if (fault) throw refusal(fault, kind.remedy);
  return sandbox;
}

function refusal(cause: string, remedy: string): UsageError {
  return new UsageError(
    `agents run in a sandbox, and none works here: ${cause}\n${remedy}, or add --no-sandbox to let them see all that you can, the tests too`,
  );
}

/** Tries the sandbox: the kit's commands need Node, and a file beside the workspace must be out of reach. */
function faultOf(sandbox: Sandbox, { share }: ViewOptions): Promise<string | undefined> {
  return withTemporaryFolder(async (folder) => {
    const [workspace, home, temporary, outside] = ["workspace", "home", "tmp", "outside"].map((name) =>
      join(folder, name),
    );
    if (!share.some((path) => isWithin(outside, resolve(path)))) writeFileSync(outside, "");
    const probe = `if cat ${shellWord(outside)} 2>/dev/null; then echo "it hides nothing" >&2; exit 1; fi; said=$(node --version 2>&1) || { echo "${NO_NODE}:" $said >&2; exit 1; }`;
    const script = await sandbox.wrap(probe, { workspace, home, temporary });
    const { status, errors } = await runCommand(script, {
      cwd: workspace,
      seconds: 60,
      memoryBytes: Number.POSITIVE_INFINITY,
    });
    return status === 0 ? undefined : lastLine(errors) || `it ended with status ${status}`;
  });
}

/** Results get published, and need not name the user. */
function fromHome(path: string): string {
  const full = resolve(path);
  return isWithin(full, homedir()) ? join("~", relative(homedir(), full)) : full;
}
