/** The case that lies beside a program, as `NAME.in` and `NAME.out`. */
import { existsSync } from "node:fs";
import { programBytes } from "../../../runtime/program-text.ts";
import type { TestCase } from "../../api/cases.ts";
import { extensionOf } from "../../api/names.ts";
import { readBytes } from "../../support/files/read.ts";

export function caseBeside(program: string): TestCase | undefined {
  const output = readBeside(program, ".out");
  return output && { input: inputBeside(program), output };
}

export function inputBeside(program: string): Uint8Array {
  return readBeside(program, ".in") ?? new Uint8Array(0);
}

/** These are exact bytes, except that a byte order mark shows that an editor or a shell saved them as text. */
function readBeside(program: string, extension: string): Uint8Array | undefined {
  const stem = program.slice(0, program.length - extensionOf(program).length);
  const path = [stem + extension, stem + extension.toUpperCase()].find(existsSync);
  if (path === undefined) return undefined;
  const bytes = readBytes(path);
  return bytes[0] >= 0xef ? programBytes(bytes) : bytes;
}
