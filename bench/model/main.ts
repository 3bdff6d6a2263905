/** Measures how much esoc helps a real model. docs/small-model.md gives the method. */
import { chooseName } from "../../src/api/names.ts";
import { wholeNumber } from "../../src/cli/options.ts";
import { checkCount, UsageError } from "../../src/support/errors.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { writeAtomically } from "../../src/support/files/write.ts";
import { table } from "../../src/support/format.ts";
import { print, printError } from "../../src/support/streams.ts";
import { runBenchmark } from "../command.ts";
import { markdownTable, rewritePart } from "../page.ts";
import { CONDITIONS } from "./conditions.ts";
import { recordOf, type Sampling, scoresOf } from "./record.ts";
import { runModel } from "./run.ts";

const HALVES = ["even", "odd"] as const;

interface Flags extends Sampling {
  readonly baseUrl: string;
  readonly conditions: string;
  readonly half: string;
  readonly ids?: string;
  readonly jobs: number;
  readonly out: string;
  readonly dryRun?: boolean;
}

function idsOf(half: (typeof HALVES)[number]): string[] {
  const numbers = Array.from({ length: 10 }, (_, index) => 2 * index + (half === "odd" ? 1 : 2));
  return [..."EMHX"].flatMap((tier) => numbers.map((number) => tier + `${number}`.padStart(2, "0")));
}

async function measure(flags: Flags): Promise<void> {
  const half = chooseName("half", HALVES, flags.half);
  const ids = flags.ids?.split(",") ?? idsOf(half);
  const conditions = [
    ...new Set(flags.conditions.split(",").map((name) => chooseName("condition", CONDITIONS, name))),
  ];
  checkCount("the number of attempts", flags.attempts, 1, 100);
  checkCount("the number of tokens", flags.maxTokens, 1, 1_000_000);
  if (!(flags.temperature >= 0 && flags.temperature <= 2))
    throw new UsageError("the temperature must be a number from 0 to 2");
  const results = await runModel({
    ...flags,
    ids,
    conditions,
    onResult: ({ condition, problem, solved }) =>
      printError(`${condition} ${problem} ${solved ? "solved" : "failed"}\n`),
  });
  const scores = scoresOf(results);
  print(table(scores, "lr"));
  if (flags.dryRun || flags.ids || half !== "even" || conditions.length < CONDITIONS.length) return;
  writeAtomically(packagePath("bench/model/record.jsonl"), recordOf(flags, results));
  const setting = `${flags.model}; ${flags.attempts} attempts of up to ${flags.maxTokens} tokens, at temperature ${flags.temperature}.`;
  rewritePart("scores", `${markdownTable(scores, "lr")}\n${setting}\n`, packagePath("docs/small-model.md"));
}

await runBenchmark(
  "bench:model",
  "Score a model in Brainfuck, the library, Eso and Python. Run it again to resume",
  (command) =>
    command
      .option("--base-url <url>", "a server with OpenAI's chat completions", "http://127.0.0.1:8080/v1")
      .option("--model <name>", "the model that it serves", "SmolLM2-1.7B-Instruct")
      .option("--conditions <names>", "which to measure", CONDITIONS.join(","))
      .option("--half <half>", "even, which is published, or odd, to learn from", "even")
      .option("--ids <ids>", "only these problems, such as E01,M03")
      .option("--attempts <n>", "for each problem", wholeNumber, 3)
      .option("--max-tokens <n>", "the longest reply", wholeNumber, 400)
      .option("--temperature <t>", "for sampling", Number, 0.2)
      .option("-j, --jobs <n>", "requests at once: the server's slots", wholeNumber, 20)
      .option("--out <folder>", "where the replies and attempts are kept", "results/model")
      .action(measure),
);
