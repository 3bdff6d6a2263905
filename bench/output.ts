/** `npm run bench`: bytes and steps of the 80 examples on every target. */
import { existsSync } from "node:fs";
import { TARGETS, type Target } from "../backends/backend.ts";
import { targetOption } from "../src/cli/options.ts";
import { packagePath } from "../src/support/files/package.ts";
import { writeAtomically } from "../src/support/files/write.ts";
import { table } from "../src/support/format.ts";
import { print, printError } from "../src/support/streams.ts";
import { readDataset } from "../src/tools/files/dataset.ts";
import { chartOf } from "./chart.ts";
import { DATASET_OPTION, runBenchmark, USUAL_DATASET } from "./command.ts";
import { comparisons } from "./comparison.ts";
import { type AllFigures, figuresOf, readFigures, writeFigures } from "./figures.ts";
import { headline } from "./headline.ts";
import { loadExamples } from "./measure.ts";
import { markdownTable, type Rows, rewritePart } from "./page.ts";
import { measureAll, printRows, shown } from "./rows.ts";

interface Flags {
  readonly target?: Target;
  readonly dataset?: string;
  readonly dryRun?: boolean;
}

const SUMMARY_ALIGNMENT = "llr";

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
      await measureAll(examples, { target, optimize: "speed" }),
      await measureAll(examples, { target, optimize: "size" }),
    ];
    figures[target] = { speed: figuresOf(speed), size: figuresOf(size) };
    printRows(target, { "-O speed": speed, "-O size": size });
  }
  print(`Geometric means\n${table(summaryOf(figures), SUMMARY_ALIGNMENT)}`);
  if (!isPublic)
    printError(
      "Steps are of the examples' own cases, and nothing is written. For the public tests, give --dataset.\n",
    );
  else if (process.exitCode) printError("Some examples fail, so nothing is written.\n");
  else if (!flags.dryRun) save({ ...readFigures(), ...figures });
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
      .option(...DATASET_OPTION)
      .action(main),
);
