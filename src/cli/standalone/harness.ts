/** A workspace's `./harness`. It holds no test and no interpreter, and does not know where the state is. */
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { Command, CommanderError } from "commander";
import { HarnessClient } from "../../experiment/harness/client.ts";
import { defineAgentCommands } from "../harness-agent.ts";
import { reportFailure, USAGE_STATUS } from "../outcome.ts";

const client = new HarnessClient(dirname(fileURLToPath(import.meta.url)));
const program = new Command("./harness").exitOverride().showHelpAfterError("(add --help for usage)");
defineAgentCommands(program, (_flags, use) => use(client));
program.parseAsync().catch((thrown) => {
  if (thrown instanceof CommanderError) process.exitCode = thrown.exitCode === 0 ? 0 : USAGE_STATUS;
  else reportFailure(thrown);
});
