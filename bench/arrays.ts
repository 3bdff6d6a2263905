/** `npm run bench:arrays`: how steps grow with the length of an array. */
import { TARGETS, type Target } from "../backends/backend.ts";
import { buildLowered } from "../src/api/build.ts";
import { evaluateLowered, runBuilt } from "../src/api/run.ts";
import { lower } from "../src/api/source.ts";
import { targetOption } from "../src/cli/options.ts";
import { sameOutput } from "../src/support/compare.ts";
import { grouped, table } from "../src/support/format.ts";
import { print } from "../src/support/streams.ts";
import { runBenchmark } from "./command.ts";
import { markdownTable, rewritePart } from "./page.ts";

const LENGTHS = [10, 100, 1000];

interface Workload {
  readonly name: string;
  readonly body: string;
  readonly input: (length: number) => string;
  /** The steps on this input are taken off, to leave those of the access alone. */
  readonly less?: (length: number) => string;
}

const letters = (length: number): string => "abcdefghij".repeat(length / 10);
const numbers = (length: number): string => "3 1 4 15 9 2 6 53 5 8 ".repeat(length / 10).trim();

/** Each uses its array twice, so that the compiler cannot do without it. */
const WORKLOADS: readonly Workload[] = [
  { name: "`read_line`, `print` twice", body: "let s = read_line(); print(s, s);", input: letters },
  {
    name: "`for x in a`, to count",
    body: "let s = read_line(); let n = 0; for c in s { if c == 'e' { n += 1; } } print(n, s);",
    input: letters,
  },
  {
    name: "`for x in a`, to sum",
    body: "let a = read_ints(); let n = 0; for x in a { n += x; } print(n, a[0]);",
    input: numbers,
  },
  {
    name: "One access at each end",
    body: "let s = read_line(); let i = read_int(); let j = read_int(); print(s[i], s[j], s[i]);",
    input: (length) => `${letters(length)}\n0 ${length - 1}`,
    less: (length) => `${letters(length)}\n0 ${String(length - 1).replaceAll("9", "0")}`,
  },
  {
    name: "A swap of the first two strings",
    body: "let a = read_line().words(); if read_int() == 1 { a.swap(0, 1); } print(a[0], a[1]);",
    input: (length) => `ab ${numbers(length)}\n1`,
    less: (length) => `ab ${numbers(length)}\n0`,
  },
  {
    name: "`push` to three rows in turn",
    body: 'let a = ["", "", ""]; for c in read_line() { a[c % 3].push(c); } print(a[1]);',
    input: letters,
  },
];

async function stepsOf(body: string, target: Target, inputs: readonly string[]): Promise<number[]> {
  const lowered = await lower(`fn main() { ${body} }`);
  const built = await buildLowered(lowered, { target });
  const steps: number[] = [];
  for (const input of inputs) {
    const outcome = await runBuilt(lowered, built, { input });
    if (!sameOutput(evaluateLowered(lowered, { input }).output, outcome.output)) {
      throw new Error(`wrong output on ${target} from: ${body}`);
    }
    steps.push(outcome.steps);
  }
  return steps;
}

async function main(flags: { target?: Target; dryRun?: boolean }): Promise<void> {
  const rows = [["Target", "Work", ...LENGTHS.map(grouped), "1,000 over 100"]];
  for (const target of flags.target ? [flags.target] : TARGETS.filter((name) => name !== "wasm")) {
    for (const [index, { name, body, less, input }] of WORKLOADS.entries()) {
      const base = less ? await stepsOf(body, target, LENGTHS.map(less)) : [];
      const counts = await stepsOf(body, target, LENGTHS.map(input));
      const steps = counts.map((count, at) => count - (base[at] ?? 0));
      const ratio = steps[1] > 0 ? (steps[2] / steps[1]).toFixed(1) : "-";
      rows.push([index === 0 ? target : "", name, ...steps.map(grouped), ratio]);
    }
  }
  print(table(rows, "llr"));
  if (!flags.dryRun && !flags.target) rewritePart("arrays", markdownTable(rows, "llr"));
}

await runBenchmark("bench:arrays", "Counts steps on arrays of 10, 100 and 1,000 elements.", (command) =>
  command.addOption(targetOption("measure only this target, and write no file")).action(main),
);
