/** `npm run bench:compiler`: start-up, and how compile time grows with the source. */
import { join } from "node:path";
import { TARGETS } from "../backends/backend.ts";
import { packagePath } from "../src/support/files/package.ts";
import { writeAtomically } from "../src/support/files/write.ts";
import { table } from "../src/support/format.ts";
import { withTemporaryFolder } from "../src/support/processes/cleanup.ts";
import { print } from "../src/support/streams.ts";
import { runBenchmark } from "./command.ts";
import { EXAMPLES_FOLDER } from "./measure.ts";
import { hardware, markdownTable, type Rows, rewritePart } from "./page.ts";
import { ESOC, timeSideBySide } from "./timing.ts";

const LINE_COUNTS = [500, 5000];
const LINES_A_FUNCTION = 10;
/** The shell counts time in hundredths of a second, so a short command is run this often in one go. */
const REPEATS = 10;

/** Functions with loops, branches, arithmetic and an array, each called once from `main`. */
function sourceOfLength(lines: number): string {
  const indexes = Array.from({ length: lines / LINES_A_FUNCTION }, (_, index) => index);
  const functions = indexes.map(
    (index) => `fn stage${index}(seed: int, values: [int]) -> int {
    let total = seed % ${index + 7};
    for value in values {
        if value > ${index} && total < 1000 { total += value % 100; } else { total -= 1; }
    }
    values[0] = total;
    println("stage ${index}: ", total);
    return total * 3 + ${index};
}\n`,
  );
  const calls = indexes.map((index) => `    seed = stage${index}(seed, values);\n`);
  return `${functions.join("")}fn main() { let values = read_ints(); let seed = read_int();\n${calls.join("")}}\n`;
}

async function startUp(cwd: string): Promise<Rows> {
  const commands = ["node -e 0", `${ESOC} build {} --target brainfuck`];
  const repeated = commands.map((command) => Array(REPEATS).fill(command).join(" && "));
  const timed = await timeSideBySide(repeated, 3, { cwd, file: packagePath("examples/sum.eso") });
  const names = ["`node -e 0`", "`esoc build sum.eso --target brainfuck`"];
  const rows = timed.map((time, index) => [
    names[index],
    ...(["cpuSeconds", "wallSeconds"] as const).flatMap((field) => [
      ((time[field] * 1000) / REPEATS).toFixed(0),
      (time[field] / timed[0][field]).toFixed(1),
    ]),
  ]);
  return [["Command", "CPU ms", "Ratio", "Clock ms", "Ratio"], ...rows];
}

async function growth(cwd: string): Promise<Rows> {
  for (const lines of LINE_COUNTS) writeAtomically(join(cwd, `${lines}.eso`), sourceOfLength(lines));
  const rows = [
    ["Target", "500 lines, CPU s", "5,000 lines, CPU s", "Ratio", "The 80, CPU s", "The 80, clock s"],
  ];
  for (const target of TARGETS) {
    const commands = [...LINE_COUNTS, "{}"].map(
      (name) => `${ESOC} build ${name === "{}" ? name : `${name}.eso`} --target ${target}`,
    );
    const [short, long, all] = await timeSideBySide(commands, 1, { cwd, file: EXAMPLES_FOLDER });
    const figures = [
      short.cpuSeconds,
      long.cpuSeconds,
      long.cpuSeconds / short.cpuSeconds,
      all.cpuSeconds,
      all.wallSeconds,
    ];
    rows.push([target, ...figures.map((figure) => figure.toFixed(1))]);
  }
  return rows;
}

async function main({ dryRun, startUpOnly }: { dryRun?: boolean; startUpOnly?: boolean }): Promise<void> {
  for (const [part, measure] of [
    ["start-up", startUp],
    ["compile time", growth],
  ] as const) {
    const rows = await withTemporaryFolder(measure);
    print(`${table(rows, "lr")}\n`);
    if (!dryRun) rewritePart(part, `${markdownTable(rows, "lr")}\n${hardware()}.\n`);
    if (startUpOnly) return;
  }
}

await runBenchmark(
  "bench:compiler",
  "Times the built command: start-up, long sources, and the 80.",
  (command) => command.option("--start-up-only", "leave out the long sources and the 80").action(main),
);
