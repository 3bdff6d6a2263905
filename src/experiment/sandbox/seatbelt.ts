/** The sandbox on macOS. It cannot rearrange files, so it denies the folders where people keep theirs. */
import { homedir } from "node:os";
import { realPath } from "../../support/files/paths.ts";
import { shellWord } from "../../support/processes/shell.ts";
import { type Room, type View, variablesToUnset } from "./view.ts";

const PERSONAL_FOLDERS = ["/Users", "/Volumes", "/private/tmp", "/private/var/folders"];

export async function inSeatbelt(command: string, view: View, room: Room): Promise<string> {
  const { SandboxManager } = await import("@anthropic-ai/sandbox-runtime");
  const own = [room.workspace, room.home, room.temporary].map(realPath);
  const words = [
    "env",
    ...variablesToUnset().flatMap((name) => ["-u", name]),
    ...[`HOME=${own[1]}`, `TMPDIR=${own[2]}`, "sh", "-c", command],
  ];
  // With no rules for the network, the library leaves it open.
  const wrapped = await SandboxManager.wrapWithSandbox(`exec ${words.map(shellWord).join(" ")}`, "sh", {
    filesystem: {
      denyRead: [...PERSONAL_FOLDERS, realPath(homedir()), ...view.hidden],
      allowRead: [...own, ...view.visible.flatMap((path) => [path, realPath(path)])].filter(
        (path) => !view.hidden.includes(path),
      ),
      allowWrite: own,
      denyWrite: [],
    },
    allowPty: true,
  });
  return `exec ${wrapped}`;
}
