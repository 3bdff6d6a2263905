import type { Command } from "commander";
import { LANGUAGES } from "../../runtime/types.ts";
import { writeKit } from "../experiment/kit/index.ts";
import { CONDITIONS, type KitOptions, PARTS } from "../experiment/kit/settings.ts";
import { printError } from "../support/streams.ts";
import { dialectOption, examples, nameOption, targetOption } from "./options.ts";

export function define(command: Command): void {
  command
    .addOption(targetOption("the language of the answers", LANGUAGES).makeOptionMandatory())
    .addOption(
      nameOption(
        "-c, --condition <condition>",
        "condition",
        CONDITIONS,
        "what the agent gets",
      ).makeOptionMandatory(),
    )
    .requiredOption("-o, --out <folder>", "where to write; no file there is overwritten")
    .addOption(dialectOption())
    .option("--parts <parts>", `what a library kit holds (default: ${PARTS.join(",")})`, (text) =>
      text.split(","),
    )
    .option("--host <language>", "the one language that generators may be written in")
    .addHelpText(
      "after",
      examples(
        "esoc kit --target brainfuck --condition library --out workspace",
        "esoc kit --target brainfuck --condition library --parts cells,decimal --out workspace",
        "esoc kit --target befunge98 --dialect esolang-agentic --condition baseline --host Rust --out workspace",
      ),
    )
    .action(async ({ out, ...options }: KitOptions & { out: string }) => {
      const { condition, target } = await writeKit(out, options);
      printError(`wrote a ${condition} kit for ${target} in ${out}; start at AGENTS.md\n`);
    });
}
