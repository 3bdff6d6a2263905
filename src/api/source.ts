/** From source text to IR, and from a place in the IR back to the text. */

import type { Diagnostic } from "../../frontend/diagnostic.ts";
import type { ReadImport, Source } from "../../frontend/index.ts";
import type { Position, Program } from "../../ir/program.ts";
import { RUNTIME_FILE } from "../../ir/runtime-place.ts";
import { STANDARD_LIBRARY } from "../../stdlib/sources.generated.ts";
import { CompileError, UsageError } from "../support/errors.ts";

export interface SourceFile {
  readonly text: string;
  /** The name that messages show, and that imports are relative to. The default is `main.eso`. */
  readonly path?: string;
  /** The files that it may import, by path; or a function that reads one, and throws if it cannot. */
  readonly imports?: Readonly<Record<string, string>> | ReadImport;
}

/** Eso, or the IR text that `buildIr` writes. */
export type SourceInput = string | SourceFile;

/** A source that has been through the front end. It can be built and evaluated any number of times. */
export interface Lowered {
  readonly path: string;
  readonly program: Program;
  readonly warnings: readonly Diagnostic[];
  /** The user's files, by path. */
  readonly texts: ReadonlyMap<string, string>;
  /** It was given as IR text, so a false range in it is the user's error. */
  readonly isIr?: boolean;
}

const IR_HEADER = /^(?:\s|\/\/[^\r\n]*[\r\n])*esoc_ir\b/;

export function isIr(text: string): boolean {
  return IR_HEADER.test(text.slice(0, 1 << 16));
}

/** Throws `CompileError`. */
export async function lower(source: SourceInput): Promise<Lowered> {
  const { text, path = "main.eso", imports = {} } = sourceFileOf(source);
  const texts = new Map([[path, text]]);
  if (isIr(text)) {
    return { path, program: await parseIr(text, path, texts), warnings: [], texts, isIr: true };
  }
  const readImport: ReadImport = (specifier, from) => {
    const file = typeof imports === "function" ? imports(specifier, from) : find(imports, specifier, from);
    texts.set(file.path, file.text);
    return file;
  };
  const { compileSource } = await import("../../frontend/index.ts");
  const { program, diagnostics } = compileSource({ path, text }, { library: STANDARD_LIBRARY, readImport });
  if (!program) throw new CompileError(diagnostics);
  return { path, program, warnings: diagnostics, texts };
}

export function sourceFileOf(source: SourceInput): SourceFile {
  const file = typeof source === "string" ? { text: source } : source;
  if (typeof file?.text !== "string") throw new UsageError("a source is a string, or an object with `text`");
  return file;
}

async function parseIr(text: string, path: string, texts: Lowered["texts"]): Promise<Program> {
  const { parseProgram } = await import("../../ir/parse.ts");
  const { InvalidIr } = await import("../../ir/verify.ts");
  try {
    return parseProgram(text.replace(/\r\n?/g, "\n"), path);
  } catch (thrown) {
    if (!(thrown instanceof InvalidIr)) throw thrown;
    throw new CompileError([diagnosticAt({ path, texts }, thrown.at, thrown.message)]);
  }
}

function find(files: Readonly<Record<string, string>>, specifier: string, from: string): Source {
  const wanted = normalized(`${from}/../${specifier}`);
  const path = Object.keys(files).find((name) => normalized(name) === wanted);
  if (path === undefined) throw new Error(`${wanted} is not among the \`imports\` given`);
  return { path, text: files[path] };
}

function normalized(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

function libraryText(path: string): string | undefined {
  return STANDARD_LIBRARY.find((file) => file.path === path)?.text;
}

/** For a place in the standard library or the runtime, the user's line that led there, where it is known. */
export function userPlaceOf(at: Position): Position {
  let place = at;
  while (place.caller && (place.file === RUNTIME_FILE || libraryText(place.file) !== undefined))
    place = place.caller;
  return place;
}

/** The lines of one of a program's files, or none if its text is not at hand. */
export function linesOf(texts: Lowered["texts"], path: string): string[] {
  return (texts.get(path) ?? libraryText(path))?.replace(/^\ufeff/, "").split(/\r\n?|\n/) ?? [];
}

/** An error at the user's line for `at`, or at the start of the program if there is no place. */
export function diagnosticAt(
  { path, texts }: Pick<Lowered, "path" | "texts">,
  at: Position | undefined,
  message: string,
): Diagnostic {
  const { file, line, column } = at ? userPlaceOf(at) : { file: path, line: 1, column: 1 };
  const sourceLine = linesOf(texts, file)[line - 1] ?? "";
  return { severity: "error", message, file, line, column, length: 1, sourceLine };
}
