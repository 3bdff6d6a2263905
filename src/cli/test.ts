import type { Command } from "commander";
import { TARGETS } from "../../backends/backend.ts";
import { DEFAULT_SECONDS } from "../api/judge.ts";
import { print } from "../support/streams.ts";
import { type TestOptions, test } from "../tools/testing/test.ts";
import {
  addBuildOptions,
  addLimitOptions,
  type BuildFlags,
  buildOptionsOf,
  checkMachineFlags,
  examples,
  jobsOption,
  type LimitFlags,
  limitsOf,
  targetOption,
} from "./options.ts";
import { FAILURE_STATUS, failWith, printJson, reportDiagnostics } from "./outcome.ts";
import { showProgress } from "./progress.ts";
import { renderTestReport } from "./test-report.ts";

interface Flags extends BuildFlags, LimitFlags, Pick<TestOptions, "target" | "against" | "strict" | "jobs"> {
  readonly dataset?: string;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("<paths...>", "Eso or esolang files, or folders of them")
    .addOption(targetOption("where to run Eso", ["evaluator", ...TARGETS, "all"]))
    .option("--dataset <file>", "JSON or JSON Lines; a file is tested on the problem whose id is its name")
    .option("--against <command>", "an outside interpreter; {} stands for the program's file");
  addLimitOptions(addBuildOptions(command), DEFAULT_SECONDS)
    .option("--strict", "stop at anything on which outside interpreters differ")
    .addOption(jobsOption())
    .option("--json", "print every result as JSON")
    .addHelpText(
      "after",
      examples(
        `esoc test sum.eso                  # its own cases: // test: "2 40" => "42"`,
        "esoc test solutions/ --target all --dataset problems.json",
        "esoc test answers/E04.bf --dataset problems.json --dialect esolang-agentic",
        `esoc test sum.eso --target brainfuck --against "beef {}"`,
      ),
    )
    .action(testPaths);
}

async function testPaths(paths: string[], flags: Flags): Promise<void> {
  const { target, dataset, against, strict, jobs } = flags;
  if (target && target !== "all") checkMachineFlags(flags, target);
  let failed = 0;
  const onProgress: TestOptions["onProgress"] = (result, done, total) => {
    if (!result.passed) failed++;
    showProgress(`${done}/${total} tested, ${failed} failed: ${result.file}`);
  };
  const options = {
    ...buildOptionsOf(flags),
    limits: limitsOf(flags),
    target,
    dataset,
    against,
    strict,
    jobs,
  };
  const report = await test(paths, { ...options, onProgress }).finally(() => showProgress(""));
  if (report.failed > 0) failWith(FAILURE_STATUS);
  if (flags.json) printJson(report);
  else {
    // A file has the same warnings on every target.
    const warnings = report.results.flatMap((result) => result.warnings);
    reportDiagnostics([...new Map(warnings.map((warning) => [JSON.stringify(warning), warning])).values()]);
    print(renderTestReport(report));
  }
}
