/** `esoc build`, with `--for`. */
import type { Command } from "commander";
import { extensionOf, targetOfFile } from "../api/names.ts";
import { printError } from "../support/streams.ts";
import { define as defineBuild, type Flags } from "./build.ts";
import { buildOptionsOf } from "./options.ts";

export function define(command: Command): void {
  defineBuild(command, suited);
}

async function suited(command: string, flags: Flags): Promise<Flags> {
  const { suitInterpreter } = await import("../tools/fuzz/suit/index.ts");
  const { output = "" } = flags;
  // Befunge is often saved as .bf, so that extension leaves the language to the probes.
  const named = extensionOf(output) === ".bf" ? undefined : targetOfFile(output);
  const found = await suitInterpreter(command, { ...buildOptionsOf(flags), target: flags.target ?? named });
  printError(`note: building with ${found.flags}, under which a sample runs on \`${command}\`\n`);
  for (const warning of found.warnings) printError(`warning: ${warning}\n`);
  return { ...flags, ...found.options };
}
