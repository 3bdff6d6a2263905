import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const sharedRoot = new URL("../../../shared/", import.meta.url);

/** The path of something in the `shared` folder beside the checkout, or undefined, with a notice. */
export function sharedPath(relative) {
  const path = fileURLToPath(new URL(relative, sharedRoot));
  if (existsSync(path)) return path;
  console.warn(`skipping tests that need ../shared/${relative}`);
  return undefined;
}

/** Whether bubblewrap works here, with a notice if it does not. */
export function hasSandbox() {
  const works =
    spawnSync("bwrap", "--unshare-all --share-net --ro-bind / / --proc /proc true".split(" ")).status === 0;
  if (!works) console.warn("skipping tests that need a sandbox: bubblewrap is missing, or may not run");
  return works;
}

/** Whether a program is on the PATH, with a notice if it is not. */
export function hasProgram(name) {
  const found = spawnSync("sh", ["-c", 'command -v "$1"', "sh", name]).status === 0;
  if (!found) console.warn(`skipping tests that need ${name}`);
  return found;
}
