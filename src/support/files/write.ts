import { chmodSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "./system-error.ts";

/** Writes a whole file or leaves the old one as it was. Makes the folder if it is missing. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  attempt("write", path, () => {
    const old = statSync(path, { throwIfNoEntry: false });
    // A device or a pipe must not be replaced by a file.
    if (old && !old.isFile()) return writeFileSync(path, content);
    const destination = old ? realpathSync(path) : path;
    mkdirSync(dirname(destination), { recursive: true });
    const temporary = join(dirname(destination), `.esoc-${Math.random().toString(36).slice(2)}.tmp`);
    try {
      writeFileSync(temporary, content, { flag: "wx" });
      if (old) chmodSync(temporary, old.mode);
      renameSync(temporary, destination);
    } catch (thrown) {
      rmSync(temporary, { force: true });
      throw thrown;
    }
  });
}
