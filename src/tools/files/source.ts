import { realpathSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { Source } from "../../../frontend/index.ts";
import { obtain } from "../../../ir/obtain.ts";
import { extensionOf, targetOfFile } from "../../api/names.ts";
import type { SourceFile } from "../../api/source.ts";
import { UsageError } from "../../support/errors.ts";
import { findFiles } from "../../support/files/find.ts";
import { readBytes, readText } from "../../support/files/read.ts";
import { attempt } from "../../support/files/system-error.ts";
import { writeAtomically } from "../../support/files/write.ts";

const MAX_SOURCE_BYTES = 32 * 1024 * 1024;

/** An Eso or IR file whose imports are read from disk; `-` is standard input. Throws `UsageError`. */
export function readSource(path: string): SourceFile {
  const target = targetOfFile(path);
  if (target) throw new UsageError(`${path} is a ${target} program, not Eso source`);
  const main = { path: path === "-" ? "stdin" : path, text: readText(path, MAX_SOURCE_BYTES) };
  // A file that is reached by two paths is one file, under the first of them.
  let files: Map<string, Source> | undefined;
  const identityOf = (file: string): string => attempt("read", file, () => realpathSync(file));
  const imports = (specifier: string, from: string): Source => {
    files ??= new Map(path === "-" ? [] : [[identityOf(path), main]]);
    const file = isAbsolute(specifier) ? specifier : join(dirname(from), specifier);
    const identity = identityOf(file);
    return obtain(files, identity, () => ({
      path: file,
      text: readText(file === "-" ? identity : file, MAX_SOURCE_BYTES),
    }));
  };
  return { ...main, imports };
}

/** Replaces a file's text, in the encoding that it has. Throws `UsageError`. */
export function rewriteSource(path: string, text: string): void {
  writeAtomically(path, encodedLike(readBytes(path), text));
}

function encodedLike([first]: Uint8Array, text: string): Uint8Array {
  if (first < 0xfe) return Buffer.from(first === 0xef ? `\ufeff${text}` : text);
  const bytes = Buffer.from(`\ufeff${text}`, "utf16le");
  return first === 0xfe ? bytes.swap16() : bytes;
}

/** The files named, and the Eso in the folders named. Throws `UsageError` if there is none. */
export function findSources(paths: readonly string[]): string[] {
  if (paths.length === 1 && paths[0] === "-") return ["-"];
  const files = findFiles(paths, (path) => extensionOf(path) === ".eso");
  if (files.length === 0) throw new UsageError(`there is no .eso file in ${paths.join(", ")}`);
  return files;
}
