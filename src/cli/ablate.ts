import { type Command, InvalidArgumentError } from "commander";
import { LANGUAGES } from "../../runtime/types.ts";
import { type AblateOptions, ablate } from "../experiment/ablate/index.ts";
import { DEFAULT_OUT } from "../experiment/ablate/plan.ts";
import { exportHarbor, exportInspect } from "../experiment/export/index.ts";
import { CONDITIONS } from "../experiment/kit/settings.ts";
import { UsageError } from "../support/errors.ts";
import { counted, printable } from "../support/format.ts";
import { print, printError } from "../support/streams.ts";
import { ENDINGS, renderAblation } from "./ablate-report.ts";
import { addRuleOptions } from "./experiment-options.ts";
import { examples, jobsOption, nameOption, seconds, wholeNumber } from "./options.ts";
import { FAILURE_STATUS, failWith, printJson } from "./outcome.ts";

interface Flags extends Omit<AblateOptions, "agents" | "targets" | "conditions"> {
  readonly agent?: readonly string[];
  readonly name?: readonly string[];
  readonly target?: readonly string[];
  readonly condition?: readonly string[];
  readonly parts?: readonly string[];
  readonly host?: readonly string[];
  readonly export?: "harbor" | "inspect";
  readonly perProblem?: boolean;
  readonly allowHost?: readonly string[];
  readonly json?: boolean;
}

const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text];

function caps(text: string, earlier: number[] = []): number[] {
  if (/,0\d/.test(text))
    throw new InvalidArgumentError("A comma goes between two caps, so write 1000 without one.");
  const capOf = (piece: string): number =>
    /^none$/i.test(piece) ? Number.POSITIVE_INFINITY : wholeNumber(piece);
  return [...earlier, ...text.split(",").map((piece) => capOf(piece.trim()))];
}

export function define(command: Command): void {
  command
    .option(
      "-a, --agent <command>",
      "runs in each workspace, with the prompt on standard input; repeatable",
      collect,
    )
    .option("--name <name>", "one for each --agent, in order (default: its program's)", collect)
    .option(
      "-t, --target <targets>",
      `with commas between: ${LANGUAGES.join(", ")} (default: brainfuck)`,
      collect,
    )
    .option(
      "-c, --condition <conditions>",
      `with commas between (default: ${CONDITIONS.join(", ")})`,
      collect,
    )
    .option("--parts <parts>", "a library condition with these parts; repeatable", collect)
    .option("--host <language>", "a baseline condition with generators in this language; repeatable", collect)
    .option("--repeats <n>", "runs of each agent, target and condition (default: 1)", wholeNumber)
    .option("--timeout <seconds>", "for each run (default: four hours)", seconds)
    .option("--restarts <n>", "start an agent again that exits with problems left (default: 0)", wholeNumber)
    .option("--share <path>", "a file or folder that agents may read; repeatable", collect)
    .option("--no-sandbox", "let agents see all that you can, the tests too")
    .addOption(jobsOption());
  addRuleOptions(command)
    .option("--max-runs <caps>", "local runs for each problem; a list such as 0,3,none is a sweep", caps)
    .option("-o, --out <folder>", "where to work; the same command resumes there", DEFAULT_OUT)
    .addOption(
      nameOption(
        "--export <format>",
        "format",
        ["harbor", "inspect"],
        "run nothing, and write the tasks for",
      ),
    )
    .option("--per-problem", "with --export: a session for each problem")
    .option("--allow-host <host>", "with --export harbor: the agent may reach only this; repeatable", collect)
    .option("--json", "print the table as JSON")
    .addHelpText(
      "after",
      examples(
        "esoc ablate --agent ./my-agent.sh --target brainfuck,befunge98 --repeats 3",
        "esoc ablate --agent 'my-agent \"$ESOC_PROMPT\"' --condition text,library:cells,decimal,compiler",
        "esoc ablate --export harbor --condition baseline,library --out tasks",
      ),
    )
    .action((flags: Flags) => {
      if (flags.allowHost && flags.export !== "harbor")
        throw new UsageError("--allow-host goes with --export harbor");
      if (flags.perProblem && !flags.export) throw new UsageError("--per-problem goes with --export");
      return flags.export ? exportTasks(flags) : runAgents(flags);
    });
}

/** `--parts` and `--host` add their conditions to those that are named, or stand in for the default's. */
function optionsOf({
  target,
  condition,
  parts = [],
  host = [],
  ...rest
}: Flags): Omit<AblateOptions, "agents"> {
  const variants: Readonly<Record<string, string[]>> = {
    library: parts.map((set) => `library:${set}`),
    baseline: host.map((language) => `baseline:${language}`),
  };
  const conditions = condition
    ? [...condition, ...variants.baseline, ...variants.library]
    : CONDITIONS.flatMap((name) => (variants[name]?.length ? variants[name] : name));
  return {
    ...rest,
    conditions,
    targets: target?.flatMap((list) => list.split(",")) as AblateOptions["targets"],
  };
}

async function runAgents(flags: Flags): Promise<void> {
  const { agent: commands = [], name: names = [] } = flags;
  if (commands.length > 0 && names.length > 0 && names.length !== commands.length) {
    throw new UsageError("give a --name for every --agent, or for none");
  }
  const report = await ablate({
    ...optionsOf(flags),
    agents: commands.map((command, index) => ({ command, name: names[index] })),
    onProgress(run, result, done, total) {
      const news = result
        ? `${ENDINGS[result.ending]}, ${result.solved} of ${result.total} solved`
        : "started";
      printError(`[${done}/${total}] ${run}: ${news}\n`);
    },
  });
  if (flags.json) printJson(report);
  else print(renderAblation(report));
  for (const { name, generatorSigns } of report.runs.filter((run) => run.generatorSigns.length > 0)) {
    printError(
      `warning: ${name} shows signs of a generator: ${printable(generatorSigns.slice(0, 3).join("; "))}\n`,
    );
  }
  for (const { name, log, submissions } of report.runs.filter(({ ending }) => ending === "failed")) {
    printError(`warning: the agent of ${name} failed; see ${log}\n`);
    // One that got as far as submitting is a result. One that did not is more likely a wrong setup.
    if (submissions === 0) failWith(FAILURE_STATUS);
  }
}

async function exportTasks(flags: Flags): Promise<void> {
  const unused = (["agent", "repeats", "restarts", "jobs", "share"] as const).filter(
    (key) => flags[key] !== undefined,
  );
  if (unused.length > 0)
    printError(`warning: the runner starts the agents, so --${unused.join(", --")} had no effect\n`);
  const options = { ...optionsOf(flags), name: flags.name?.[0], allowHosts: flags.allowHost };
  const tasks = flags.export === "harbor" ? await exportHarbor(options) : [await exportInspect(options)];
  if (flags.json) printJson({ tasks });
  else
    printError(
      `wrote ${counted(tasks.length, `${flags.export === "harbor" ? "Harbor" : "Inspect"} task`)} in ${flags.out}\n`,
    );
}
