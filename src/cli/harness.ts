import type { Command } from "commander";
import { LANGUAGES } from "../../runtime/types.ts";
import { HarnessClient, NoReply } from "../experiment/harness/client.ts";
import { findWorkspace } from "../experiment/harness/connection.ts";
import {
  exportHarness,
  type HarnessOptions,
  initHarness,
  serveHarness,
} from "../experiment/harness/index.ts";
import { hasGrader, revokeLease } from "../experiment/harness/lease.ts";
import { knownStateFolder, type SessionPlace, stateFolder } from "../experiment/harness/locate.ts";
import type { ServeOptions } from "../experiment/harness/serve.ts";
import { CONDITIONS } from "../experiment/kit/settings.ts";
import { writeAtomically } from "../support/files/write.ts";
import { print, printError } from "../support/streams.ts";
import { addRuleOptions } from "./experiment-options.ts";
import { defineAgentCommands } from "./harness-agent.ts";
import { serveInBackground } from "./harness-background.ts";
import { examples, nameOption, seconds, targetOption, wholeNumber } from "./options.ts";

export function define(command: Command): void {
  const commands = [
    defineInit(command.command("init")),
    ...defineAgentCommands(command, withGrader),
    command
      .command("export")
      .description("Write the results so far, as JSON Lines that `esoc report` reads")
      .option("-o, --out <file>", "where to write; - is standard output", "-")
      .action(exportResults),
    command
      .command("serve")
      .description("Run the grader in the foreground, in place of any other")
      .option("--port <n>", "on loopback (default: any free one)", wholeNumber)
      .option("--idle <seconds>", "stop after this long with no request", seconds)
      .action(serve),
    command.command("stop").description("Stop the grader; the session can go on later").action(stop),
  ];
  for (const each of commands) {
    each
      .option("-w, --workspace <folder>", "the agent's folder (default: the current one)")
      .option("--state <folder>", "where tests and scores are kept (default: under ~/.local/state/esoc)");
  }
  command.addHelpText(
    "after",
    examples(
      "esoc harness init --target brainfuck --condition library",
      "esoc harness fetch",
      'esoc harness run answer.bf --input "5 7"',
      "esoc harness submit E01 answer.bf",
      "esoc harness export --out results.jsonl",
    ),
  );
}

function defineInit(command: Command): Command {
  command
    .description("Write a workspace, and start its grader in the background")
    .addOption(targetOption("the language of the answers", LANGUAGES))
    .addOption(
      nameOption("-c, --condition <condition>", "condition", CONDITIONS, "the kit (default: baseline)"),
    )
    .option("--parts <parts>", "what a library kit holds", (text) => text.split(","))
    .option("--host <language>", "the one language that generators may be written in")
    .option("--name <name>", "the agent's name in the results");
  return addRuleOptions(command)
    .option("--max-runs <n>", "local runs for each problem (default: no cap)", wholeNumber)
    .option("--no-serve", "do not start the grader")
    .action(async ({ serve: serving, ...options }: HarnessOptions & { serve: boolean }) => {
      const { workspace, state } = await initHarness(options);
      if (serving) await serveInBackground(workspace, state);
      printError(`started a session in ${workspace}; the agent starts at AGENTS.md\n`);
      printError(`tests and scores are in ${state}\n`);
    });
}

/** Starts the session's grader again if it has stopped. */
async function withGrader<Reply>(
  place: SessionPlace,
  use: (client: HarnessClient) => Promise<Reply>,
): Promise<Reply> {
  const { workspace = findWorkspace() } = place;
  const state = knownStateFolder({ ...place, workspace });
  const client = new HarnessClient(workspace);
  if (state === undefined || hasGrader(state)) {
    try {
      return await use(client);
    } catch (thrown) {
      if (!(thrown instanceof NoReply)) throw thrown;
    }
  }
  await serveInBackground(workspace, stateFolder({ ...place, workspace }));
  return use(client);
}

async function exportResults({ out, ...place }: SessionPlace & { out: string }): Promise<void> {
  const { resultsText } = await import("../experiment/harness/rows.ts");
  const text = resultsText(await exportHarness(place));
  if (out === "-") print(text);
  else writeAtomically(out, text);
}

async function serve(options: ServeOptions): Promise<void> {
  const { url, closed } = await serveHarness(options);
  print(`grading at ${url}\n`);
  await closed;
}

async function stop(place: SessionPlace): Promise<void> {
  const state = stateFolder(place);
  if (hasGrader(state)) await revokeLease(state);
  else printError(`no grader is running for ${state}\n`);
}
