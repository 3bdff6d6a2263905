import { type Command, Option } from "commander";
import type { Target } from "../../backends/backend.ts";
import { chooseBackend } from "../api/build.ts";
import { addBuildOptions, type BuildFlags, buildOptionsOf, examples, targetOption } from "./options.ts";

export function define(command: Command): void {
  addBuildOptions(command.addOption(targetOption("show each line's bytes in this language")))
    // Editors add it by themselves.
    .addOption(new Option("--stdio").hideHelp())
    .addHelpText("after", examples("esoc lsp", "esoc lsp --target brainfuck -O size"))
    .action(async ({ target, ...flags }: BuildFlags & { target?: Target }) => {
      const build = target && { ...buildOptionsOf(flags), target };
      if (build) await chooseBackend(build);
      const { serveEditor } = await import("../tools/lsp/server.ts");
      serveEditor(process.stdin, process.stdout, build);
    });
}
