/** `npm run bench:agreement`: how often a bundled interpreter and another give the same result. */
import type { Command } from "commander";
import fc from "fast-check";
import { runWith } from "../runtime/run.ts";
import { type Dialect, LANGUAGES, type Language, type RunResult } from "../runtime/types.ts";
import { chooseDialect } from "../src/api/names.ts";
import { loadInterpreter } from "../src/api/registry.ts";
import { dialectOption, nameOption, wholeNumber } from "../src/cli/options.ts";
import { FAILURE_STATUS, failWith } from "../src/cli/outcome.ts";
import { Dice } from "../src/support/dice.ts";
import { UsageError } from "../src/support/errors.ts";
import { quote } from "../src/support/literal.ts";
import { runCommand } from "../src/support/processes/shell.ts";
import { print } from "../src/support/streams.ts";
import type { NativeGenerator } from "../src/tools/fuzz/native/generator.ts";
import { runBenchmark } from "./command.ts";

interface Flags {
  readonly language: Language;
  readonly dialect: Dialect;
  readonly against: string;
  readonly runs: number;
  readonly seed: number;
  readonly strict?: boolean;
}

interface Case {
  readonly program: Uint8Array;
  readonly input: Uint8Array;
  readonly ours: RunResult;
}

/** A line from the peer. What it leaves out is not compared, and `failed` is any verdict but `ok`. */
interface Answer {
  readonly verdict?: string;
  readonly output?: string;
  readonly steps?: number;
}

const LIMITS = { steps: 100_000, memoryBytes: 1 << 22, outputBytes: 2000 };
const SHOWN = 5;

async function main({ language, dialect, against, runs, seed, strict }: Flags): Promise<void> {
  const interpreter = await loadInterpreter(language);
  if (!interpreter.dialects[chooseDialect(dialect)]) throw new UsageError(`${dialect} has no ${language}`);
  const generator: NativeGenerator = (await import(`../src/tools/fuzz/native/${language}.ts`))[
    `${language}Generator`
  ];
  const dice = new Dice(seed);
  const cases = fc
    .sample(generator.cases(dialect, new Set()), { seed, numRuns: runs })
    .flatMap(({ program, input }) => [program, damaged(program, dice)].map((program) => ({ program, input })))
    .map(({ program, input }) => {
      const ours = runWith(interpreter, program, { dialect, input, strict, limits: LIMITS });
      return { program, input, ours };
    })
    .filter(({ ours }) => (strict ? ours.verdict === "ok" : ours.verdict !== "timeout_error"))
    .filter(({ ours }) => !ours.error?.limit);
  const answers = await ask(against, cases);
  const differing = [...cases.keys()].filter((index) => !agree(cases[index].ours, answers[index]));
  differing.sort((a, b) => cases[a].program.length - cases[b].program.length);
  for (const index of differing.slice(0, SHOWN)) print(describe(cases[index], answers[index]));
  const failing = cases.filter(({ ours }) => ours.verdict !== "ok").length;
  print(`${language}, ${dialect}: ${cases.length} programs, ${failing} fail, ${differing.length} differ\n`);
  if (differing.length > 0) failWith(FAILURE_STATUS);
}

/** Generated programs end well. A few edits reach the errors, and the corners nobody thought of. */
function damaged(program: Uint8Array, dice: Dice): Uint8Array {
  const characters = [...new TextDecoder().decode(program)];
  for (let edits = dice.int(1, 3); edits > 0 && characters.length > 0; edits--) {
    const inserted = dice.chance(0.7) ? [dice.pick(characters)] : [];
    characters.splice(dice.int(0, characters.length - 1), dice.pick([0, 1, 1, 1, 4]), ...inserted);
  }
  return new TextEncoder().encode(characters.join(""));
}

async function ask(command: string, cases: readonly Case[]): Promise<Answer[]> {
  const lines = cases.map(({ program, input }) => ({ program: base64(program), input: base64(input) }));
  const input = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  const { output, errors } = await runCommand(command, { input, seconds: 3600, outputBytes: 1 << 28 });
  const answers = Buffer.from(output).toString().split("\n").filter(Boolean);
  if (answers.length !== cases.length) {
    throw new UsageError(`the peer answered ${answers.length} of ${cases.length} cases\n${errors}`.trim());
  }
  return answers.map((line) => JSON.parse(line));
}

function agree(ours: RunResult, { verdict, output, steps }: Answer): boolean {
  return (
    (verdict === ours.verdict || (verdict === "failed" && ours.verdict !== "ok")) &&
    (output === undefined || output === base64(ours.output)) &&
    (steps === undefined || steps === ours.steps)
  );
}

function describe({ program, input, ours }: Case, { verdict, output = "", steps }: Answer): string {
  return [
    `program  ${quote(program)}`,
    `input    ${quote(input)}`,
    `esoc     ${ours.verdict}, ${ours.steps} steps, ${quote(ours.output)} ${ours.error?.message ?? ""}`,
    `peer     ${verdict}, ${steps ?? "?"} steps, ${quote(Buffer.from(output, "base64"))}\n\n`,
  ].join("\n");
}

function base64(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("base64");
}

await runBenchmark(
  "bench:agreement",
  "Runs generated programs, whole and damaged, on a bundled interpreter and on a peer.",
  (command: Command) =>
    command
      .addOption(
        nameOption("-l, --language <language>", "language", LANGUAGES, "what to run").makeOptionMandatory(),
      )
      .addOption(dialectOption())
      .requiredOption("--against <command>", "reads and writes JSON Lines: see docs/interpreters.md")
      .option("--runs <n>", "how many programs to generate; each also runs damaged", wholeNumber, 1000)
      .option("--seed <n>", "the seed", wholeNumber, 1)
      .option("--strict", "only programs that end well in strict mode")
      .action(main),
);
