import { join } from "node:path";
import { type Command, Option } from "commander";
import { print, printError } from "../support/streams.ts";
import { DEFAULT_PORT, servePlayground } from "../tools/playground/server.ts";
import { INDEX, writePlayground } from "../tools/playground/site.ts";
import { examples, wholeNumber } from "./options.ts";

export function define(command: Command): void {
  command
    .option("-p, --port <n>", `the port, or 0 for any (default: ${DEFAULT_PORT} if it is free)`, wholeNumber)
    .addOption(
      new Option("-o, --out <folder>", "write it as a static site, and serve nothing").conflicts("port"),
    )
    .addHelpText(
      "after",
      examples("esoc playground", "esoc playground --port 8000", "esoc playground --out site"),
    )
    .action(async ({ port, out }: { port?: number; out?: string }) => {
      if (out !== undefined) {
        await writePlayground(out);
        printError(`wrote the playground; open ${join(out, INDEX)}\n`);
        return;
      }
      print(`${(await servePlayground({ port })).url}\n`);
      printError("Open that address in a browser. Ctrl+C stops the playground.\n");
    });
}
