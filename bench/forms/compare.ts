/** `npm run bench:forms`: what each form of the language costs, over its longhand. */
import { TARGETS, type Target } from "../../backends/backend.ts";
import { buildLowered } from "../../src/api/build.ts";
import { evaluateLowered, runBuilt } from "../../src/api/run.ts";
import { lower } from "../../src/api/source.ts";
import { targetOption } from "../../src/cli/options.ts";
import { sameOutput } from "../../src/support/compare.ts";
import { table } from "../../src/support/format.ts";
import { print } from "../../src/support/streams.ts";
import { runBenchmark } from "../command.ts";
import { sizeOf } from "../measure.ts";
import { markdownTable, rewritePart } from "../page.ts";
import { PAIRS, type Pair } from "./pairs.ts";

/** Bytes and steps. WebAssembly counts no steps. */
async function costOf(source: string, { name, input, longhand }: Pair, target: Target): Promise<number[]> {
  const lowered = await lower(source);
  const built = await buildLowered(lowered, { target });
  const { output, steps } = await runBuilt(lowered, built, { input });
  if (!sameOutput(evaluateLowered(await lower(longhand), { input }).output, output)) {
    throw new Error(`wrong output on ${target} for ${name}`);
  }
  return target === "wasm" ? [sizeOf(built)] : [sizeOf(built), steps];
}

async function main(flags: { target?: Target; only?: string; dryRun?: boolean }): Promise<void> {
  const targets = flags.target ? [flags.target] : TARGETS;
  const rows = [["Form", ...targets]];
  for (const pair of PAIRS.filter(({ name }) => new RegExp(flags.only ?? "").test(name))) {
    const row = [pair.name];
    for (const target of targets) {
      const [form, longhand] = [
        await costOf(pair.form, pair, target),
        await costOf(pair.longhand, pair, target),
      ];
      row.push(form.map((cost, i) => (cost / longhand[i]).toFixed(2)).join(", "));
    }
    rows.push(row);
  }
  print(table(rows, "lr"));
  if (!flags.dryRun && !flags.target && !flags.only) rewritePart("forms", markdownTable(rows, "lr"));
}

await runBenchmark("bench:forms", "Compares each form of the language with its longhand.", (command) =>
  command
    .addOption(targetOption("measure only this target, and write no file"))
    .option("--only <pattern>", "measure only the forms whose names match, and write no file")
    .action(main),
);
