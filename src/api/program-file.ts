/** What runs a program's file. */
import type { Target } from "../../backends/backend.ts";
import { befungeDialectOf } from "../../runtime/befunge98/recognise.ts";
import { programBytes } from "../../runtime/program-text.ts";
import type { Dialect } from "../../runtime/types.ts";
import { dialectOfFile, extensionOf, targetOfFile } from "./names.ts";

export interface ProgramKind {
  readonly language: Target;
  /** Absent where the file does not say. */
  readonly dialect?: Dialect;
}

/** By its extension. Befunge is often saved as `.bf` too, so such a file is read. Gives nothing for Eso. */
export function kindOfFile(path: string, read: () => Uint8Array): ProgramKind | undefined {
  const language = targetOfFile(path);
  const dialect = extensionOf(path) === ".bf" ? befungeDialectOf(programBytes(read())) : undefined;
  if (dialect) return { language: "befunge98", dialect };
  return language && { language, dialect: dialectOfFile(path) };
}
