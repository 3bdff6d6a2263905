import {
  closeSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "./system-error.ts";

export interface WriteOptions {
  /** Whether the content is on the disk before it replaces the old. It is by default. */
  readonly durable?: boolean;
  /** Only its owner can read the file, and a link in its place is replaced, not followed. */
  readonly secret?: boolean;
}

/**
 * Writes a whole file or leaves the old one as it was. Makes the folder if it is missing.
 * write-file-atomic would not do: on a full disk it takes a short write for a whole one.
 */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  { durable = true, secret = false }: WriteOptions = {},
): void {
  attempt("write", path, () => {
    const old = secret ? undefined : statSync(path, { throwIfNoEntry: false });
    // A device or a pipe must not be replaced by a file.
    if (old && !old.isFile()) return writeFileSync(path, content);
    const destination = old ? realpathSync(path) : path;
    // A secret's folder may have been removed to be rid of it.
    if (!secret) mkdirSync(dirname(destination), { recursive: true });
    const temporary = join(dirname(destination), `.esoc-${Math.random().toString(36).slice(2)}.tmp`);
    try {
      withOpenFile(openSync(temporary, "wx", secret ? 0o600 : 0o666), (file) => {
        if (old) fchmodSync(file, old.mode);
        writeFileSync(file, content);
        if (durable) fsyncSync(file);
      });
      renameSync(temporary, destination);
    } catch (thrown) {
      rmSync(temporary, { force: true });
      throw thrown;
    }
  });
}

/** Returns once the line is on the disk. */
export function appendLine(path: string, text: string): void {
  attempt("write", path, () =>
    withOpenFile(openSync(path, "a"), (file) => {
      writeFileSync(file, `${text}\n`);
      fsyncSync(file);
    }),
  );
}

export function withOpenFile<Result>(file: number, use: (file: number) => Result): Result {
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}
