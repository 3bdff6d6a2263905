import type { Command } from "commander";
import { type CasesOptions, generateCases, MAX_COUNT, MAX_SCALE } from "../experiment/cases/index.ts";
import { UsageError } from "../support/errors.ts";
import { fileIdentity } from "../support/files/find.ts";
import { writeAtomically } from "../support/files/write.ts";
import { counted } from "../support/format.ts";
import { print, printError } from "../support/streams.ts";
import { examples, wholeNumber } from "./options.ts";

export function define(command: Command): void {
  command
    .option("--seed <n>", "which tests to draw", wholeNumber, 0)
    .option("-o, --out <file>", "where to write; - is standard output", "-")
    .option("--count <n>", `tests for each problem, up to ${MAX_COUNT}`, wholeNumber, 6)
    .option("--scale <n>", `how many times larger than the public tests, up to ${MAX_SCALE}`, wholeNumber, 1)
    .option("--statements <file>", "take titles and statements from this dataset")
    .option("--ids <ids>", "only these problems, with commas between", (text) => text.split(","))
    .addHelpText(
      "after",
      examples(
        "esoc cases --seed 7 --out fresh.json",
        "esoc cases --seed 7 --out long.json --count 20 --scale 10",
        "esoc cases --seed 7 --out fresh.json --statements problems.json",
        "esoc test answers/ --dataset fresh.json",
      ),
    )
    .action(async ({ out, ...options }: CasesOptions & { out: string }) => {
      if (
        out !== "-" &&
        options.statements !== undefined &&
        fileIdentity(out) === fileIdentity(options.statements)
      ) {
        throw new UsageError(`--out would replace ${out}, which the statements come from`);
      }
      const dataset = await generateCases(options);
      const text = `${JSON.stringify(dataset, null, 2)}\n`;
      if (out === "-") return print(text);
      writeAtomically(out, text);
      const { total_problems: problems, test_cases_per_problem: tests } = dataset.metadata;
      printError(`wrote ${out}: ${counted(problems, "problem")}, ${counted(tests, "test")} each\n`);
    });
}
