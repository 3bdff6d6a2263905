/** A workspace's `./harness`. It holds no test and no interpreter, and does not know where the state is. */
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { isMainThread, workerData } from "node:worker_threads";
import { Command, CommanderError } from "commander";
import { HarnessClient } from "../../experiment/harness/client.ts";
import { messageOf } from "../../support/errors.ts";
import { defineAgentCommands } from "../harness-agent.ts";
import { reportFailure, USAGE_STATUS } from "../outcome.ts";
import type { MeterLink } from "./run-meter.ts";

const client = new HarnessClient(dirname(fileURLToPath(import.meta.url)));
if (isMainThread) runCommandLine();
else serveMeter(workerData);

function runCommandLine(): void {
  const program = new Command("./harness").exitOverride().showHelpAfterError("(add --help for usage)");
  defineAgentCommands(program, (_flags, use) => use(client));
  program.parseAsync().catch((thrown) => {
    if (thrown instanceof CommanderError) process.exitCode = thrown.exitCode === 0 ? 0 : USAGE_STATUS;
    else reportFailure(thrown);
  });
}

function serveMeter({ port, answered }: MeterLink): void {
  port.on("message", async (runs: number) => {
    port.postMessage(await client.count(runs).then(() => null, messageOf));
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  });
}
