import type { Command } from "commander";
import { format } from "../api/format.ts";
import { print } from "../support/streams.ts";
import { findSources, readSource, rewriteSource } from "../tools/files/source.ts";
import { examples } from "./options.ts";
import { FAILURE_STATUS, failWith, reportFailure } from "./outcome.ts";

export function define(command: Command): void {
  command
    .argument("<paths...>", "Eso files, or folders of them; - is standard input, and is printed")
    .option("--check", "change nothing; list the files that are not formatted, and fail if there is one")
    .addHelpText("after", examples("esoc fmt sum.eso", "esoc fmt --check solutions/"))
    .action(async (paths: string[], { check = false }: { check?: boolean }) => {
      for (const path of findSources(paths)) await formatFile(path, check).catch(reportFailure);
    });
}

async function formatFile(path: string, onlyCheck: boolean): Promise<void> {
  const source = readSource(path);
  const text = await format(source);
  if (path === "-" && !onlyCheck) return print(text);
  if (text === source.text) return;
  if (onlyCheck) failWith(FAILURE_STATUS);
  else rewriteSource(path, text);
  print(`${source.path}\n`);
}
