/** The commands that an agent has, both in `esoc harness` and in a workspace's `./harness`. */
import { isatty } from "node:tty";
import type { Command } from "commander";
import { EXTENSIONS, extensionOf, targetOfFile } from "../api/names.ts";
import type { HarnessClient } from "../experiment/harness/client.ts";
import { readConnection } from "../experiment/harness/connection.ts";
import {
  type ActionReply,
  type FetchReply,
  MAX_INPUT_BYTES,
  MAX_PROGRAM_BYTES,
  type ProblemReport,
  type Standing,
  type StatusReply,
} from "../experiment/harness/protocol.ts";
import { messageOf, UsageError } from "../support/errors.ts";
import { readBytes } from "../support/files/read.ts";
import { counted, table } from "../support/format.ts";
import { quote } from "../support/literal.ts";
import { print, printError, streamedInput } from "../support/streams.ts";
import { FAILURE_STATUS, failWith, printJson, reportRunError, statusOf } from "./outcome.ts";

interface Flags {
  readonly json?: boolean;
  readonly input?: string;
  readonly stats?: boolean;
}

/** Lends `use` a client for the session that the flags name. It may call `use` again if no reply came. */
export type WithClient = <Reply>(
  flags: object,
  use: (client: HarnessClient) => Promise<Reply>,
) => Promise<Reply>;

const GENERATOR_EXTENSIONS = [".eso", ".ir", ".py", ".js", ".mjs", ".cjs", ".ts", ".rs", ".c", ".cpp", ".sh"];
const INPUT_SECONDS = 5;

/** Gives the commands that it added. */
export function defineAgentCommands(parent: Command, withClient: WithClient): Command[] {
  parent.configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage()}` });
  const add = (usage: string, summary: string): Command =>
    parent.command(usage).description(summary).option("--json", "print the reply as JSON");
  const show = <Reply extends object>(
    { json }: Flags,
    reply: Reply,
    render: (reply: Reply) => string,
  ): void => (json ? printJson(reply) : print(render(reply)));
  return [
    add("fetch", "Show the open problem; once it has closed, the next").action(async (flags: Flags) => {
      show(flags, await withClient(flags, (client) => client.fetch()), renderProblem);
    }),
    add("run <file>", "Run a program, on an input of your own")
      .option("-i, --input <text>", "the input, in place of standard input")
      .option("--stats", "print the count of steps to standard error")
      .action((file: string, flags: Flags) => run(file, flags, withClient)),
    add("submit <id> [file]", "Grade a program on the hidden tests")
      .usage("[options] [id] <file>")
      .action(async (first: string, second: string | undefined, flags: Flags) => {
        const [id, file] = second === undefined ? [undefined, first] : [first, second];
        const program = readBytes(file, MAX_PROGRAM_BYTES);
        const reply = await withClient(flags, (client) => client.submit(checked(program, file, client), id));
        if (reply.passed < reply.tests) failWith(FAILURE_STATUS);
        const score = `${reply.passed} of ${counted(reply.tests, "test")} passed.`;
        const verdicts = (reply.verdicts ?? []).map((verdict, index) => `Test ${index + 1}: ${verdict}\n`);
        show(flags, reply, () => `${verdicts.join("")}${score} ${renderResult(reply)}`);
      }),
    add("skip [id]", "Give up the open problem").action(async (id: string | undefined, flags: Flags) => {
      show(flags, await withClient(flags, (client) => client.skip(id)), renderResult);
    }),
    add("status", "Show the problems so far").action(async (flags: Flags) => {
      show(flags, await withClient(flags, (client) => client.status()), renderStatus);
    }),
  ];
}

async function run(file: string, flags: Flags, withClient: WithClient): Promise<void> {
  const program = readBytes(file, MAX_PROGRAM_BYTES);
  const input = flags.input ?? pipedInput();
  const reply = await withClient(flags, (client) => client.run(checked(program, file, client), input));
  const outcome = { ...reply, text: "" };
  failWith(statusOf(outcome));
  if (flags.json) return printJson(reply);
  print(reply.quoted ? `${quote(reply.output)}\n` : reply.output);
  reportRunError(outcome, file);
  if (flags.stats) printError(`steps: ${reply.steps}\n`);
  const left = reply.problem.localRunsLeft;
  if (left !== undefined) printError(`\n${counted(left, "local run")} left\n`);
}

/** A slip in naming the file must not cost a submission: most esolangs would run any text. */
function checked(program: Uint8Array, file: string, { workspace }: HarnessClient): Uint8Array {
  const { language } = readConnection(workspace);
  if (GENERATOR_EXTENSIONS.includes(extensionOf(file)) || (targetOfFile(file) ?? language) !== language) {
    const wanted = `a ${language} program, such as answer${EXTENSIONS[language]}`;
    throw new UsageError(`${file} is not ${wanted}; nothing was counted`);
  }
  if (program.length === 0) throw new UsageError(`${file} is empty; nothing was counted`);
  return program;
}

/** An agent's shell may leave standard input open and silent, so the wait is short. */
function pipedInput(): Uint8Array {
  if (isatty(0)) return new Uint8Array(0);
  const next = streamedInput(INPUT_SECONDS);
  const chunks: Uint8Array[] = [];
  try {
    for (let size = 0, chunk = next(); chunk.length > 0 && size <= MAX_INPUT_BYTES; chunk = next()) {
      chunks.push(Uint8Array.from(chunk));
      size += chunk.length;
    }
  } catch (thrown) {
    throw new UsageError(`${messageOf(thrown)}; give the input with --input, or --input "" for none`);
  }
  return Buffer.concat(chunks);
}

function renderProblem(reply: FetchReply): string {
  const { problem, total } = reply;
  if (!problem) return `${renderEnd(reply)}\n`;
  const { id, title, difficulty, number, description } = problem;
  const heading = [
    `${id}${title ? `: ${title}` : ""}`,
    `(${difficulty ? `${difficulty}, ` : ""}${number} of ${total})`,
  ];
  return `${heading.join(" ")}\n\n${description.trim()}\n\n${renderAllowance(problem)}\n`;
}

function renderAllowance({ submissionsLeft, localRunsLeft }: ProblemReport): string {
  const runs = localRunsLeft === undefined ? "" : ` and ${counted(localRunsLeft, "local run")}`;
  return `You have ${counted(submissionsLeft, "submission")}${runs} left.`;
}

function renderResult(reply: ActionReply): string {
  const { problem, finished } = reply;
  if (problem.status === "open") return `${renderAllowance(problem)}\n`;
  const state = problem.status === "failed" ? "closed, unsolved" : problem.status;
  return `${problem.id} is ${state}. ${finished ? renderEnd(reply) : "Fetch the next problem."}\n`;
}

function renderEnd({ solved, total }: Standing): string {
  return `No problem is left. You solved ${solved} of ${total}.`;
}

function renderStatus({ problems, solved, total }: StatusReply): string {
  const rows = problems.map(({ id, status, submissions, localRuns }) => [
    id,
    status,
    `${submissions}`,
    `${localRuns}`,
  ]);
  const heading = ["problem", "status", "submissions", "local runs"];
  return `${table([heading, ...rows], "llr")}\n${solved} of ${total} solved, ${total - problems.length} not reached\n`;
}
