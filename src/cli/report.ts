import { statSync } from "node:fs";
import type { Command } from "commander";
import { DIALECTS, type Dialect } from "../../runtime/types.ts";
import { extensionOf } from "../api/names.ts";
import { type ReportFormat, type ReportOptions, renderReport, report } from "../experiment/report/index.ts";
import { holdsResults } from "../experiment/report/read.ts";
import { UsageError } from "../support/errors.ts";
import { fileIdentity } from "../support/files/find.ts";
import { attempt } from "../support/files/system-error.ts";
import { writeAtomically } from "../support/files/write.ts";
import { printable } from "../support/format.ts";
import { print, printError } from "../support/streams.ts";
import { examples, jobsOption, nameOption, seconds, wholeNumber } from "./options.ts";
import { showProgress } from "./progress.ts";

const FILE_FORMATS = ["html", "csv", "json"] as const;
const REGRADE_FLAGS = ["dataset", "dialect", "timeout", "maxSteps", "jobs"] as const;

interface Flags extends Partial<Record<(typeof FILE_FORMATS)[number], string | true>> {
  readonly problems?: boolean;
  readonly regrade?: boolean;
  readonly dataset?: string;
  readonly dialect?: Dialect;
  readonly timeout?: number;
  readonly maxSteps?: number;
  readonly jobs?: number;
}

export function define(command: Command): void {
  command
    .argument("[paths...]", "results of esoc eval, esoc ablate or esolang-run: files, or folders of them")
    .usage("[options] <paths...>")
    .option("--html [file]", "one page with charts; with no file, to standard output")
    .option("--csv [file]", "a row for each model, regime, language and tier")
    .option("--json [file]", "the same as JSON")
    .option("--problems", "list each problem; in CSV and JSON, with its program")
    .option("--regrade", "run the stored programs again, and show which verdicts change")
    .option("--dataset <file>", "regrade on these tests (default: the stored ones)")
    .addOption(nameOption("-d, --dialect <dialect>", "dialect", DIALECTS, "regrade in this dialect"))
    .option("--timeout <seconds>", "regrade with this time for each test", seconds)
    .option("--max-steps <n>", "regrade with this many steps for each test", wholeNumber)
    .addOption(jobsOption())
    .addHelpText(
      "after",
      examples(
        "esoc report results",
        "esoc report results ablation --html report.html --csv report.csv",
        "esoc report results --regrade --dataset fresh.json",
      ),
    )
    .action(reportPaths);
}

async function reportPaths(given: string[], flags: Flags): Promise<void> {
  const { paths, outputs } = sortArguments(given, flags);
  const made = await report(paths, optionsOf(flags)).finally(() => showProgress(""));
  for (const warning of made.warnings) printError(`warning: ${printable(warning)}\n`);
  for (const [file, format] of outputs) {
    const text = await renderReport(made, format, flags);
    if (file === "-") {
      print(text);
    } else {
      writeAtomically(file, text);
      printError(`wrote ${file}\n`);
    }
  }
}

/** In `esoc report --json results`, what follows the flag is an input. The tables take a free standard output. */
function sortArguments(
  given: readonly string[],
  flags: Flags,
): { paths: string[]; outputs: Map<string, ReportFormat> } {
  const paths = [...given];
  const outputs = new Map<string, ReportFormat>();
  for (const format of FILE_FORMATS) {
    const value = flags[format];
    if (value === undefined) continue;
    let file = value === true ? "-" : value;
    const status = attempt("write", file, () => statSync(file, { throwIfNoEntry: false }));
    if (status?.isDirectory() || extensionOf(file) === ".jsonl") {
      paths.push(file);
      file = "-";
    } else if (
      status?.isFile() &&
      (holdsResults(file) || fileIdentity(file) === fileIdentity(flags.dataset ?? "."))
    ) {
      throw new UsageError(`--${format} would replace ${file}, which holds results or tests`);
    }
    if (outputs.has(file)) throw new UsageError(`--${outputs.get(file)} and --${format} need a file each`);
    outputs.set(file, format);
  }
  if (!outputs.has("-")) outputs.set("-", "text");
  return { paths, outputs };
}

function optionsOf(flags: Flags): ReportOptions {
  const { regrade, dataset, dialect, timeout, maxSteps, jobs } = flags;
  if (!regrade) {
    const stray = REGRADE_FLAGS.find((name) => flags[name] !== undefined);
    if (stray) throw new UsageError(`--${stray.replace("maxSteps", "max-steps")} goes with --regrade`);
    return {};
  }
  const onProgress = (done: number, total: number): void => showProgress(`${done}/${total} regraded`);
  return { regrade: { dataset, dialect, limits: { seconds: timeout, steps: maxSteps }, jobs, onProgress } };
}
