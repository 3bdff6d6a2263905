import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

/** With links resolved, as far as the path exists. */
export function realPath(path: string): string {
  const full = resolve(path);
  return existsSync(full) ? realpathSync(full) : join(realPath(dirname(full)), basename(full));
}

/** Whether an absolute path is the folder, or lies below it. It goes by the names alone. */
export function isWithin(path: string, folder: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}

/** The path itself, and then each folder above it. */
export function ancestors(path: string): string[] {
  const full = resolve(path);
  return full === dirname(full) ? [full] : [full, ...ancestors(dirname(full))];
}
