import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { print, printError } from "../support/streams.ts";
import { examples } from "./options.ts";
import { reportFailure, USAGE_STATUS } from "./outcome.ts";

interface CommandModule {
  /** Adds the command's arguments, options and action. */
  define(command: Command): void;
}

/** Only the module of the command that is asked for is loaded. */
export type Commands = Readonly<
  Record<string, readonly [summary: string, load: () => Promise<CommandModule>]>
>;

/** Runs a command line, and sets the process's exit status. */
export async function runCli(commands: Commands, args = process.argv.slice(2)): Promise<void> {
  try {
    await dispatch(commands, args);
  } catch (thrown) {
    if (thrown instanceof CommanderError) process.exitCode = thrown.exitCode === 0 ? 0 : USAGE_STATUS;
    else reportFailure(thrown);
  }
}

async function dispatch(commands: Commands, args: string[]): Promise<void> {
  const program = new Command("esoc")
    .description("Compiles Eso to Brainfuck, Befunge-98, Whitespace, Shakespeare, Unlambda and WebAssembly.")
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: print, writeErr: printError })
    .showHelpAfterError("(add --help for usage and examples)")
    .addHelpText(
      "after",
      examples(
        "esoc build sum.eso --target brainfuck",
        "echo 2 40 | esoc run sum.bf",
        "esoc test sum.eso --target all",
        "esoc help build",
      ),
    );
  const asked = args[0] === "help" ? args[1] : args[0];
  for (const [name, [summary, load]] of Object.entries(commands)) {
    const command = program.command(name).description(summary);
    if (name === asked) (await load()).define(command);
  }
  await program.parseAsync(args, { from: "user" });
}
