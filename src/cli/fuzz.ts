import { isatty } from "node:tty";
import { type Command, Option } from "commander";
import { TARGETS } from "../../backends/backend.ts";
import { ALL_DIALECTS } from "../../runtime/types.ts";
import { counted } from "../support/format.ts";
import { print, printError } from "../support/streams.ts";
import { type FuzzOptions, fuzz, replayFindings } from "../tools/fuzz/index.ts";
import { DEFAULT_BOUNDS, DEFAULT_MAX_FINDINGS, GENERATORS, type Progress } from "../tools/fuzz/options.ts";
import { renderFinding, renderProfile, renderReplays, renderSummary } from "./fuzz-report.ts";
import {
  addMachineOptions,
  checkMachineFlags,
  examples,
  jobsOption,
  nameOption,
  seconds,
  targetOption,
  wholeNumber,
} from "./options.ts";
import { FAILURE_STATUS, failWith, printJson } from "./outcome.ts";
import { showProgress } from "./progress.ts";

interface Flags extends Omit<FuzzOptions, "corpus"> {
  readonly corpus?: string[] | false;
  readonly time?: number;
  readonly replay?: string[];
  readonly json?: boolean;
}

const INTERRUPTED_STATUS = 130;
const PROGRESS_MILLISECONDS = 250;
/** With no terminal, progress is a line at 10, 20, 40 and 80 seconds, and then one a minute. */
const FIRST_LINE_SECONDS = 10;
const MOST_SECONDS_BETWEEN_LINES = 60;
/** A finding's record says what it is tried on, and a replay generates nothing. */
const NOT_FOR_REPLAY = [
  "target",
  "dialect",
  "cellBits",
  "eof",
  "tape",
  "generator",
  "corpus",
  "keep",
  "probeOnly",
  "seed",
  "runs",
  "time",
  "maxFindings",
  "out",
];

export function define(command: Command): void {
  const { runs, seconds: time } = DEFAULT_BOUNDS;
  command
    .addOption(targetOption("what to test (default: all)", [...TARGETS, "all"]))
    .option("--against <command>", "test an outside interpreter; {} stands for the program's file")
    .addOption(
      nameOption(
        "-d, --dialect <dialect>",
        "dialect",
        ALL_DIALECTS,
        "whose rules hold (default: each; standard with --against)",
      ),
    );
  addMachineOptions(command)
    .option("--probe-only", "print the interpreter's profile, and stop")
    .addOption(nameOption("--generator <kind>", "generator", GENERATORS, "use only one kind of program"))
    .option("--corpus <paths...>", "also vary these Eso programs (default: the package's examples)")
    .option("--no-corpus", "vary no programs")
    .option("--keep <folder>", "write every program that is tried, with its cases, for esoc test")
    .option("--seed <n>", "repeat a run (default: a random seed)", wholeNumber)
    .option(
      "--runs <n>",
      `how many programs (default, with no --time: ${runs} within ${time} s)`,
      wholeNumber,
    )
    .option("--time <seconds>", "stop after this long, shrinking included", seconds)
    .option("--timeout <seconds>", "a program that takes this long counts as a hang", seconds)
    .option("--max-findings <n>", "stop at this many", wholeNumber, DEFAULT_MAX_FINDINGS)
    .option("--out <folder>", "where to save findings", "fuzz-findings")
    .addOption(
      new Option("--replay <paths...>", "try saved findings, or folders of them, again").conflicts(
        NOT_FOR_REPLAY,
      ),
    )
    .addOption(jobsOption())
    .option("--json", "print the report as JSON")
    .addHelpText(
      "after",
      examples(
        "esoc fuzz --target whitespace --against './my-ws {}'",
        "esoc fuzz --target brainfuck --against 'beef {}' --probe-only",
        "esoc fuzz --replay fuzz-findings --against './my-ws {}'",
        "esoc fuzz --corpus my-programs --time 600",
        "esoc fuzz --seed 7 --time 600      # esoc's own compiler and interpreters",
      ),
    )
    .action((flags: Flags) => (flags.replay ? replay(flags.replay, flags) : search(flags)));
}

async function search({ time, json, corpus, ...flags }: Flags): Promise<void> {
  if (flags.target && flags.target !== "all") checkMachineFlags(flags, flags.target);
  const interrupt = new AbortController();
  // A wrapper such as npx passes a signal on, so one Ctrl-C can come twice, and the listeners stay.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interrupt.abort());
  const show = (text: string): void => {
    showProgress("");
    if (!json) print(text);
  };
  let progress: Progress | undefined;
  const opening = flags.against === undefined ? "starting" : "probing";
  let nextLogged = FIRST_LINE_SECONDS;
  const ticker = setInterval(() => {
    const line = `${Math.floor(process.uptime())} s: ${progress ? progressText(progress) : opening}`;
    showProgress(line);
    if (process.uptime() < nextLogged || isatty(2)) return;
    printError(`${line}\n`);
    nextLogged += Math.min(nextLogged, MOST_SECONDS_BETWEEN_LINES);
  }, PROGRESS_MILLISECONDS);
  const report = await fuzz({
    ...flags,
    corpus: corpus === false ? [] : corpus,
    seconds: time,
    signal: interrupt.signal,
    onProgress: (latest) => {
      progress = latest;
    },
    onProfile: (profile) => show(renderProfile(profile)),
    onFinding: (finding) => show(renderFinding(finding, flags)),
  }).finally(() => {
    clearInterval(ticker);
    showProgress("");
  });
  if (report.findings.length > 0) failWith(FAILURE_STATUS);
  else if (report.endedBy === "signal") failWith(INTERRUPTED_STATUS);
  if (json) printJson(report);
  else print(renderSummary(report));
}

function progressText({ programs, findings, shrinking }: Progress): string {
  return `${counted(programs, "program")}, ${counted(findings, "finding")}${shrinking ? ", shrinking another" : ""}`;
}

async function replay(paths: string[], { against, timeout, jobs, json }: Flags): Promise<void> {
  const results = await replayFindings(paths, { against, timeout, jobs });
  if (results.some(({ passed }) => !passed)) failWith(FAILURE_STATUS);
  if (json) printJson({ results });
  else print(renderReplays(results));
}
