import { messageOf, UsageError } from "../errors.ts";

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "no such file or folder",
  EISDIR: "it is a folder, not a file",
  ENOTDIR: "a part of the path is a file, not a folder",
  EEXIST: "a file is in the way",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file is too large",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "the name is too long",
  EADDRINUSE: "it is in use",
  EMFILE: "too many files are open",
};

/** The `ENOENT` or the like of an error from the system. */
export function codeOf(thrown: unknown): string | undefined {
  return (thrown as NodeJS.ErrnoException | undefined)?.code;
}

/** Runs `action`, and turns a failure into "cannot VERB PATH: reason". */
export function attempt<Result>(verb: string, path: string, action: () => Result): Result {
  try {
    return action();
  } catch (thrown) {
    throw thrown instanceof UsageError ? thrown : failure(`${verb} ${path}`, thrown);
  }
}

export function failure(deed: string, cause: unknown): UsageError {
  return new UsageError(`cannot ${deed}: ${REASONS[codeOf(cause) ?? ""] ?? messageOf(cause)}`, { cause });
}
