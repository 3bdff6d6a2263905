/** `npm run bench:interpreters`: `esoc run` beside another interpreter, as whole processes. */
import { basename } from "node:path";
import { targetOfFile } from "../src/api/names.ts";
import { wholeNumber } from "../src/cli/options.ts";
import { sameOutput } from "../src/support/compare.ts";
import { UsageError } from "../src/support/errors.ts";
import { table } from "../src/support/format.ts";
import { print } from "../src/support/streams.ts";
import { inputBeside } from "../src/tools/testing/beside.ts";
import { runBenchmark } from "./command.ts";
import { hardware, markdownTable, rewritePart } from "./page.ts";
import { ESOC, type Timed, timeSideBySide } from "./timing.ts";

interface Flags {
  readonly against: string;
  readonly name: string;
  readonly rounds: number;
  readonly dryRun?: boolean;
}

async function main(files: string[], { against, name, rounds, dryRun }: Flags): Promise<void> {
  const language = targetOfFile(files[0]);
  if (!language || files.some((file) => targetOfFile(file) !== language)) {
    throw new UsageError("give programs of one esolang, each with its extension");
  }
  const peer = against.includes("{}") ? against : `cat {} - | ${against}`;
  const pairs: Timed[][] = [];
  for (const file of files) {
    const pair = await timeSideBySide([`${ESOC} run {}`, peer], rounds, { file, input: inputBeside(file) });
    if (!sameOutput(pair[0].output, pair[1].output)) throw new UsageError(`the two disagree on ${file}`);
    pairs.push(pair);
  }
  const cells = (of: readonly Timed[][]): string[] =>
    (["cpuSeconds", "wallSeconds"] as const).flatMap((field) => {
      const [ours, theirs] = [0, 1].map((side) => of.reduce((sum, pair) => sum + pair[side][field], 0));
      return [ours.toFixed(2), theirs.toFixed(2), theirs > 0 ? (ours / theirs).toPrecision(3) : "-"];
    });
  const rows = [
    [language, ...["CPU", "clock"].flatMap((kind) => [`esoc, ${kind} s`, `${name}, ${kind} s`, "Ratio"])],
    ...files.map((file, index) => [basename(file), ...cells([pairs[index]])]),
    ...(files.length > 1 ? [["All", ...cells(pairs)]] : []),
  ];
  const [bare] = await timeSideBySide(['node -e ""'], rounds);
  const start = `Node alone starts in ${bare.cpuSeconds.toFixed(2)} s of CPU time`;
  const method = `The least of ${rounds} runs. ${start}. ${hardware()}.\n`;
  print(table(rows, "lr") + method);
  if (!dryRun) rewritePart(language, `${markdownTable(rows, "lr")}\n${method}`);
}

await runBenchmark(
  "bench:interpreters",
  "Times programs on `esoc run` and on a peer, side by side.",
  (command) =>
    command
      .argument("<files...>", "programs of one esolang; NAME.in beside one is its input")
      .requiredOption("--against <command>", "the peer; {} stands for the program's file")
      .option("--name <name>", "what to call the peer", "peer")
      .option("--rounds <n>", "how often to run each", wholeNumber, 3)
      .action(main),
);
