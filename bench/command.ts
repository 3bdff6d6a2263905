import { Command } from "commander";
import { reportFailure } from "../src/cli/outcome.ts";
import { packagePath } from "../src/support/files/package.ts";

const DATASET = "../shared/esolang-bench/problems.json";
export const USUAL_DATASET = packagePath(DATASET);
export const DATASET_OPTION = ["--dataset <file>", `EsoLang-Bench's problems (default: ${DATASET})`] as const;

/** Runs a benchmark's command line. Each takes `--dry-run`. */
export async function runBenchmark(
  name: string,
  summary: string,
  define: (command: Command) => void,
): Promise<void> {
  const command = new Command(`npm run ${name} --`).description(summary);
  define(command.option("--dry-run", "print the figures, and write no file"));
  await command.parseAsync().catch(reportFailure);
}
