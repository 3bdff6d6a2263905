/** `npm run bench:scaling`: how Brainfuck's bytes and steps grow when the job grows tenfold. */
import { buildLowered } from "../src/api/build.ts";
import { evaluateLowered, runBuilt } from "../src/api/run.ts";
import { lower } from "../src/api/source.ts";
import { sameOutput } from "../src/support/compare.ts";
import { grouped, table } from "../src/support/format.ts";
import { print } from "../src/support/streams.ts";
import { runBenchmark } from "./command.ts";
import { markdownTable, rewritePart } from "./page.ts";
import { type Case, SCALING_WORK, type Work } from "./scaling-work.ts";

async function costOf({ name, unit }: Work, { source, input }: Case): Promise<number> {
  const lowered = await lower(source);
  const built = await buildLowered(lowered, { target: "brainfuck" });
  const { output, steps } = await runBuilt(lowered, built, { input });
  if (!sameOutput(evaluateLowered(lowered, { input }).output, output))
    throw new Error(`wrong output from: ${name}`);
  return unit === "steps" ? steps : built.code.length;
}

async function main(flags: { dryRun?: boolean }): Promise<void> {
  const rows = [["Work", "Size", "Cost", "At ten times the size", "Ratio"]];
  for (const work of SCALING_WORK) {
    const costs: number[] = [];
    for (const size of [work.size, 10 * work.size])
      costs.push(
        (await costOf(work, work.make(size))) - (work.less ? await costOf(work, work.less(size)) : 0),
      );
    const ratio = costs[1] / costs[0];
    if (ratio > work.mostGrowth) throw new Error(`${work.name} grew ${ratio.toFixed(1)} times`);
    rows.push([
      work.name,
      grouped(work.size),
      ...costs.map((cost) => `${grouped(cost)} ${work.unit}`),
      ratio.toFixed(1),
    ]);
  }
  print(table(rows, "lr"));
  if (!flags.dryRun) rewritePart("scaling", markdownTable(rows, "lr"));
}

await runBenchmark("bench:scaling", "Measures Brainfuck at one size of job and at ten times it.", (command) =>
  command.action(main),
);
