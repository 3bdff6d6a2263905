/** The sandbox on Linux: an empty root that holds only the view, and processes of its own. */
import { lstatSync, readlinkSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { isWithin, realPath } from "../../support/files/paths.ts";
import { shellWord } from "../../support/processes/shell.ts";
import { type Room, SYSTEM_FOLDERS, type View, variablesToUnset } from "./view.ts";

/** The same in every run: agents tell their model the path, and the real one names the condition. */
const WORKSPACE = "/session/workspace";

interface Mount {
  readonly at: string;
  readonly flags: readonly string[];
}

/**
 * There is no `--die-with-parent`, which would give the agent no time to clean up, and no `--new-session`,
 * since it has no terminal. So the sandbox stays in the process group, and ends with it.
 */
export function inBubblewrap(
  command: string,
  view: View,
  room: Room,
  network: "host" | "none" = "host",
): string {
  // At the usual place, so that a tool finds there what the user shares of the real home.
  const home = homedir().length > 1 ? homedir() : "/home/agent";
  const own = Object.entries({ "/tmp": room.temporary, [home]: room.home, [WORKSPACE]: room.workspace });
  const mounts: Mount[] = [
    { at: "/proc", flags: ["--proc", "/proc"] },
    { at: "/dev", flags: ["--dev", "/dev"] },
    ...own.map(([at, folder]) => ({ at, flags: ["--bind", realPath(folder), at] })),
    ...mountsOf(view),
  ];
  const variables = { HOME: home, ESOC_WORKSPACE: WORKSPACE };
  const words = [
    ...[
      "bwrap",
      "--unshare-all",
      ...(network === "host" ? ["--share-net"] : []),
      "--cap-drop",
      "ALL",
      "--chdir",
      WORKSPACE,
    ],
    ...variablesToUnset().flatMap((name) => ["--unsetenv", name]),
    ...Object.entries(variables).flatMap((pair) => ["--setenv", ...pair]),
    // A folder goes before what is inside it, and at one place a later mount covers an earlier.
    ...mounts.toSorted((a, b) => a.at.length - b.at.length).flatMap(({ flags }) => flags),
    ...["--", "sh", "-c", command],
  ];
  return `exec ${words.map(shellWord).join(" ")}`;
}

function mountsOf({ visible, hidden }: View): Mount[] {
  const isSystemLink = (path: string): boolean =>
    SYSTEM_FOLDERS.includes(path) && lstatSync(path).isSymbolicLink();
  const links = visible.filter(isSystemLink);
  const isHiddenIn = (folder: string, path: string): boolean =>
    hidden.some((secret) => isWithin(secret, realPath(folder)) && isWithin(realPath(path), secret));
  // A path that goes through a link is shown under both of its names.
  const names = visible
    .flatMap((path) => [path, realPath(path)])
    .filter((path) => !links.some((link) => isWithin(path, link)));
  const shown: string[] = [];
  for (const path of [...new Set(names)].sort((a, b) => a.length - b.length)) {
    const isShown = shown.some((folder) => isWithin(path, folder) && !isHiddenIn(folder, path));
    if (!isShown && !hidden.includes(realPath(path))) shown.push(path);
  }
  return [
    ...links.map((at) => ({ at, flags: ["--symlink", readlinkSync(at), at] })),
    ...shown.map((at) => ({ at, flags: ["--ro-bind", realPath(at), at] })),
    ...shown.flatMap((folder) => coversIn(folder, hidden)),
  ];
}

/** An empty folder or file over each secret that the folder would show. */
function coversIn(folder: string, hidden: readonly string[]): Mount[] {
  const inside = hidden.filter((secret) => isWithin(secret, realPath(folder)));
  return inside
    .filter((secret) => !inside.some((other) => other !== secret && isWithin(secret, other)))
    .map((secret) => {
      const at = join(folder, relative(realPath(folder), secret));
      return { at, flags: statSync(secret).isDirectory() ? ["--tmpfs", at] : ["--ro-bind", "/dev/null", at] };
    });
}
