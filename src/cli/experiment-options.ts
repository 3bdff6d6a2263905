/** Options that `harness init` and `ablate` share. */
import type { Command } from "commander";
import { DIALECTS } from "../../runtime/types.ts";
import { PROTOCOLS } from "../experiment/kit/settings.ts";
import { nameOption, seconds, wholeNumber } from "./options.ts";

export function addRuleOptions(command: Command): Command {
  return command
    .addOption(
      nameOption("--protocol <protocol>", "protocol", PROTOCOLS, "whose rules and defaults (default: esoc)"),
    )
    .addOption(
      nameOption(
        "-d, --dialect <dialect>",
        "dialect",
        DIALECTS,
        "whose interpreter to imitate (default: standard)",
      ),
    )
    .option("--dataset <file>", "problems and hidden tests (default: those of `esoc cases`)")
    .option("--seed <n>", "which tests to draw, with no --dataset (default: 0)", wholeNumber)
    .option("--statements <file>", "with no --dataset: take titles and statements from this one")
    .option("--ids <ids>", "only these problems, with commas between", (text) => text.split(","))
    .option("--submissions <n>", "for each problem (default: 3)", wholeNumber)
    .option("--test-timeout <seconds>", "for each test and local run (default: 10)", seconds);
}
