/** The case that lies beside a program, as `NAME.in` and `NAME.out`. */
import { existsSync } from "node:fs";
import { isUnmarkedUtf16, programBytes, UNMARKED_UTF_16 } from "../../../runtime/program-text.ts";
import type { TestCase } from "../../api/cases.ts";
import { extensionOf } from "../../api/names.ts";
import { readBytes } from "../../support/files/read.ts";

export interface SavedCase extends TestCase {
  /** The same with line feeds, if `NAME.out` has other line ends. It is tried when the exact bytes fail. */
  readonly withLineFeeds?: TestCase;
  /** What may have gone wrong in saving the files, to be said if the case fails. */
  readonly doubt?: string;
}

const CARRIAGE_RETURN = 13;

export function caseBeside(program: string): SavedCase | undefined {
  const output = readBeside(program, ".out");
  if (!output) return undefined;
  const input = inputBeside(program);
  if (isUnmarkedUtf16(output)) return { input, output, doubt: `the .out file: ${UNMARKED_UTF_16}` };
  if (isUnmarkedUtf16(input)) return { input, output, doubt: `the .in file: ${UNMARKED_UTF_16}` };
  if (output.includes(CARRIAGE_RETURN)) {
    return { input, output, withLineFeeds: { input: withLineFeeds(input), output: withLineFeeds(output) } };
  }
  // Beside an output with none, carriage returns may be the very thing that is tested.
  const doubt = "the .in file has CRLF or CR line ends, which the program reads as they are";
  return { input, output, ...(input.includes(CARRIAGE_RETURN) && { doubt }) };
}

function withLineFeeds(bytes: Uint8Array): Uint8Array {
  const text = Buffer.from(bytes).toString("latin1");
  return new Uint8Array(Buffer.from(text.replace(/\r\n?/g, "\n"), "latin1"));
}

export function inputBeside(program: string): Uint8Array {
  return readBeside(program, ".in") ?? new Uint8Array(0);
}

/** These are exact bytes, except that a byte order mark shows that an editor or a shell saved them as text. */
function readBeside(program: string, extension: string): Uint8Array | undefined {
  const stem = program.slice(0, program.length - extensionOf(program).length);
  const path = [stem + extension, stem + extension.toUpperCase()].find(existsSync);
  if (path === undefined) return undefined;
  return programBytes(readBytes(path));
}
