import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { attempt } from "./system-error.ts";

/**
 * The files named, and the wanted ones at any depth in the folders named, each once and in a fixed order.
 * Hidden entries, `node_modules` and links to folders are passed over, and so is a folder that `enter` refuses.
 */
export function findFiles(
  paths: readonly string[],
  wanted: (path: string) => boolean,
  enter: (folder: string) => boolean = () => true,
): string[] {
  const found = new Map<string, string>();
  const add = (path: string): void => void found.set(resolve(path), path);
  const visit = (folder: string): void => {
    const entries = attempt("read", folder, () => readdirSync(folder, { withFileTypes: true }));
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      if (!entry.isDirectory()) {
        if (wanted(path)) add(path);
      } else if (enter(path)) visit(path);
    }
  };
  for (const path of paths) {
    if (attempt("read", path, () => statSync(path).isDirectory())) visit(path);
    else add(path);
  }
  return [...found.values()];
}

/** The same for all the names and links of one file. */
export function fileIdentity(path: string): string {
  const found = attempt("write", path, () => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return found?.isFile() ? `${found.dev}:${found.ino}` : resolve(path);
}
