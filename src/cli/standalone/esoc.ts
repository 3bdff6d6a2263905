/** A kit's esoc: the compiler's own commands, which assume the kit's target and dialect. */
import type { Command } from "commander";
import { COMPILER_COMMANDS } from "../commands.ts";
import { type Commands, runCli } from "../run-cli.ts";
import { dialect, target } from "./kit.ts";

function withDefaults(name: string, [summary, load]: Commands[string]): Commands[string] {
  // `run` and `test` keep to the evaluator unless told, since it shows faults.
  const defaults = {
    dialect,
    ...(["build", "profile"].includes(name) && { target }),
    ...(name === "interpret" && { language: target }),
  };
  const loadWithDefaults = async (): Promise<{ define(command: Command): void }> => {
    const { define } = await load();
    return {
      define(command) {
        define(command);
        for (const [key, value] of Object.entries(defaults)) {
          command.options.find((option) => option.attributeName() === key)?.default(value);
          command.setOptionValueWithSource(key, value, "default");
        }
      },
    };
  };
  return [summary, loadWithDefaults];
}

void runCli(
  Object.fromEntries(
    Object.entries(COMPILER_COMMANDS).map(([name, entry]) => [name, withDefaults(name, entry)]),
  ),
);
