/** `npm run bench:untuned`: bytes and steps of bench/programs on each esolang. */
import type { Target } from "../../backends/backend.ts";
import { LANGUAGES } from "../../runtime/types.ts";
import { targetOption } from "../../src/cli/options.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { writeAtomically } from "../../src/support/files/write.ts";
import { print, printError } from "../../src/support/streams.ts";
import { readDataset } from "../../src/tools/files/dataset.ts";
import { DATASET_OPTION, runBenchmark, USUAL_DATASET } from "../command.ts";
import { meanSize } from "../figures.ts";
import type { Example } from "../measure.ts";
import { rewritePart } from "../page.ts";
import { measureAll, printRows } from "../rows.ts";
import {
  BUILDS,
  FIGURES_FILE,
  loadSet,
  readUntunedFigures,
  SETS,
  setTable,
  type TargetFigures,
  untunedHeadline,
} from "./figures.ts";

interface Flags {
  readonly target?: Target;
  readonly dataset?: string;
  readonly dryRun?: boolean;
}

async function main({ target: only, dataset = USUAL_DATASET, dryRun }: Flags): Promise<void> {
  const problems = readDataset(dataset);
  const [plain, real] = [await loadSet("plain", problems), await loadSet("real", problems)];
  const figures = readUntunedFigures();
  for (const target of only ? [only] : LANGUAGES) {
    figures[target] = { plain: await measureSet(plain, target), real: await measureSet(real, target) };
  }
  for (const set of SETS) print(`${set}\n${setTable(figures, set)}\n`);
  if (process.exitCode) printError("Some programs fail, so nothing is written.\n");
  if (process.exitCode || dryRun) return;
  writeAtomically(FIGURES_FILE, `${JSON.stringify({ version: 1, targets: figures }, null, 2)}\n`);
  for (const set of SETS) rewritePart(set, setTable(figures, set));
  rewritePart("untuned", untunedHeadline(figures), packagePath("README.md"));
}

async function measureSet(examples: readonly Example[], target: Target): Promise<TargetFigures["plain"]> {
  const speed = await measureAll(examples, { target, ...BUILDS.speed });
  const size = await measureAll(examples, { target, ...BUILDS.size });
  const unchecked = await measureAll(examples, { target, ...BUILDS.unchecked });
  printRows(target, { "-O speed": speed, "-O size": size, "--unchecked": unchecked });
  return { speed: meanSize(speed), size: meanSize(size), unchecked: meanSize(unchecked) };
}

await runBenchmark(
  "bench:untuned",
  "Measures bench/programs, and rewrites their figures in docs/performance.md and README.md.",
  (command) =>
    command
      .addOption(targetOption("measure only this target"))
      .option(...DATASET_OPTION)
      .action(main),
);
