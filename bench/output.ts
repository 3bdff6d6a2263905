/** `npm run bench`: bytes and steps of the 80 examples on every target. */
import { existsSync } from "node:fs";
import { TARGETS, type Target } from "../backends/backend.ts";
import { targetOption } from "../src/cli/options.ts";
import { FAILURE_STATUS, failWith } from "../src/cli/outcome.ts";
import { showProgress } from "../src/cli/progress.ts";
import { packagePath } from "../src/support/files/package.ts";
import { writeAtomically } from "../src/support/files/write.ts";
import { grouped, table } from "../src/support/format.ts";
import { print, printError } from "../src/support/streams.ts";
import { readDataset } from "../src/tools/files/dataset.ts";
import { chartOf } from "./chart.ts";
import { runBenchmark } from "./command.ts";
import { comparisons } from "./comparison.ts";
import { type AllFigures, figuresOf, readFigures, writeFigures } from "./figures.ts";
import { headline } from "./headline.ts";
import { type Example, loadExamples, type Measured, measure } from "./measure.ts";
import { markdownTable, type Rows, rewritePart } from "./page.ts";

interface Flags {
  readonly target?: Target;
  readonly dataset?: string;
  readonly dryRun?: boolean;
}

const LEVELS = ["speed", "size"] as const;
const USUAL_DATASET = packagePath("../shared/esolang-bench/problems.json");
const SUMMARY_ALIGNMENT = "llr";

const shown = (count: number | undefined): string => (count ? grouped(count) : "-");

async function main(flags: Flags): Promise<void> {
  const dataset = flags.dataset ?? (existsSync(USUAL_DATASET) ? USUAL_DATASET : undefined);
  const loaded = await loadExamples(dataset === undefined ? [] : readDataset(dataset));
  const isPublic = loaded.every(({ publicCases }) => publicCases.length > 0);
  const examples = isPublic
    ? loaded
    : loaded.map((example) => ({ ...example, publicCases: example.ownCases }));
  const figures: AllFigures = {};
  for (const target of flags.target ? [flags.target] : TARGETS) {
    const [speed, size] = [
      await measureAll(examples, target, "speed"),
      await measureAll(examples, target, "size"),
    ];
    figures[target] = { speed: figuresOf(speed), size: figuresOf(size) };
    const heading = [target, ...LEVELS.flatMap((level) => [`-O ${level}: bytes`, "steps"])];
    const rows = speed.map((row, index) => [row.id, ...[row, size[index]].flatMap(cellsOf)]);
    print(`${table([heading, ...rows], "lr")}\n`);
  }
  print(`Geometric means\n${table(summaryOf(figures), SUMMARY_ALIGNMENT)}`);
  if (!isPublic)
    printError(
      "Steps are of the examples' own cases, and nothing is written. For the public tests, give --dataset.\n",
    );
  else if (process.exitCode) printError("Some examples fail, so nothing is written.\n");
  else if (!flags.dryRun) save({ ...readFigures(), ...figures });
}

async function measureAll(
  examples: readonly Example[],
  target: Target,
  optimize: (typeof LEVELS)[number],
): Promise<Measured[]> {
  const measured: Measured[] = [];
  for (const example of examples) {
    showProgress(`${target} -O ${optimize}: ${example.id}`);
    measured.push(await measure(example, { target, optimize }));
  }
  showProgress("");
  if (measured.some(({ failures }) => failures.length > 0)) failWith(FAILURE_STATUS);
  return measured;
}

function cellsOf({ bytes, steps, failures }: Measured): string[] {
  return [shown(bytes), failures.length > 0 ? "FAIL" : shown(steps)];
}

function summaryOf(figures: AllFigures): Rows {
  const rows = TARGETS.flatMap((target) =>
    Object.entries(figures[target] ?? {}).map(
      ([level, { passed, bytes, steps, six, costliest, largest }]) => [
        target,
        level,
        ...[passed, bytes, steps, six.bytes, six.steps].map(shown),
        `${shown(largest.bytes)} (${largest.id})`,
        costliest.steps > 0 ? `${shown(costliest.steps)} (${costliest.id})` : "-",
      ],
    ),
  );
  return [
    [
      "Target",
      "-O",
      "Pass",
      "Bytes",
      "Steps",
      "The six: bytes",
      "The six: steps",
      "Most bytes",
      "Most steps",
    ],
    ...rows,
  ];
}

function save(figures: AllFigures): void {
  writeFigures(Object.fromEntries(TARGETS.map((target) => [target, figures[target]])));
  rewritePart("output", markdownTable(summaryOf(figures), SUMMARY_ALIGNMENT));
  const rows = comparisons(figures).flatMap(({ title, entries }) =>
    entries.map(({ name, bytes, steps, note }, index) => [
      index === 0 ? title : "",
      name,
      shown(bytes),
      shown(steps),
      note,
    ]),
  );
  rewritePart("peers", markdownTable([["Problems", "Made by", "Bytes", "Steps", "Note"], ...rows], "llrrl"));
  rewritePart("figures", headline(figures), packagePath("README.md"));
  writeAtomically(packagePath("docs/performance.svg"), chartOf(comparisons(figures)));
}

await runBenchmark(
  "bench",
  "Measures the examples, and rewrites bench/figures.json, docs/performance.md and the figures in README.md.",
  (command) =>
    command
      .addOption(targetOption("measure only this target"))
      .option("--dataset <file>", "EsoLang-Bench's problems (default: ../shared/esolang-bench/problems.json)")
      .action(main),
);
