/** `npm run bench:fuzz`: plants each of the thirty faults in turn, and sees whether `esoc fuzz` finds it. */
import { join } from "node:path";
import { LANGUAGES } from "../../runtime/types.ts";
import { seconds, wholeNumber } from "../../src/cli/options.ts";
import { FAILURE_STATUS, failWith } from "../../src/cli/outcome.ts";
import { bytesOf } from "../../src/support/compare.ts";
import { UsageError } from "../../src/support/errors.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { withTemporaryFolder } from "../../src/support/processes/cleanup.ts";
import { runCommand } from "../../src/support/processes/shell.ts";
import { print } from "../../src/support/streams.ts";
import type { Finding } from "../../src/tools/fuzz/finding.ts";
import { listingOf } from "../../src/tools/fuzz/listing.ts";
import { runBenchmark } from "../command.ts";
import { hardware, markdownTable, rewritePart } from "../page.ts";
import { cpuSecondsIn } from "../timing.ts";
import { FAULTS, type Fault } from "./faults.ts";
import { bundleEsoc, bundleInterpreter, edited } from "./plant.ts";

interface Flags {
  readonly seed: number;
  readonly time: number;
  readonly only?: string;
  readonly dryRun?: boolean;
}

/** The scripts of esoc and, if one is on trial, of the outside interpreter. */
interface Scripts {
  readonly esoc: string;
  readonly interpreter?: string;
}

interface Search {
  readonly programs: number;
  readonly finding?: Finding;
  readonly wallSeconds: number;
  readonly cpuSeconds: number;
}

const SOUND_RUNS = 200;

async function main(flags: Flags): Promise<void> {
  const faults = FAULTS.filter(({ target, part, what }) =>
    new RegExp(flags.only ?? "").test(`${target} ${part} ${what}`),
  );
  const stale = faults.filter((fault) => edited(fault) === undefined);
  if (stale.length > 0) {
    const list = stale.map(({ file, what }) => `\n  ${file}: ${what}`).join("");
    throw new UsageError(`these edits in bench/fuzz/faults.ts no longer fit their files:${list}`);
  }
  await withTemporaryFolder(async (folder) => {
    const esoc = await bundleEsoc(join(folder, "sound"));
    const sound = { esoc, interpreter: await bundleInterpreter(join(folder, "sound-interpreter")) };
    const rows = [["Target", "Part", "Fault", "Programs", "Clock s", "CPU s", "Shrunk to"]];
    for (const [index, fault] of faults.entries()) {
      rows.push(await hunt(fault, join(folder, String(index)), sound, flags));
    }
    const found = rows.slice(1).filter((row) => /^\d/.test(row[6])).length;
    let summary = `Found ${found} of ${faults.length}, with seed ${flags.seed} and \`--time ${flags.time}\`.`;
    if (flags.only === undefined) summary += ` ${await control(sound, join(folder, "control"), flags)}`;
    print(`${summary}\n`);
    if (flags.dryRun || flags.only !== undefined) return;
    const content = `${markdownTable(rows, "lllrrrl")}\n${summary} ${hardware()}.\n`;
    rewritePart("planted", content, packagePath("docs/fuzzing.md"));
  });
}

async function hunt(fault: Fault, folder: string, sound: Required<Scripts>, flags: Flags): Promise<string[]> {
  const outside = fault.part === "interpreter";
  const faulty = outside
    ? { esoc: sound.esoc, interpreter: await bundleInterpreter(folder, fault) }
    : { esoc: await bundleEsoc(folder, fault) };
  const out = join(folder, "findings");
  const options = `--target ${fault.target} --seed ${flags.seed} --time ${flags.time}`;
  const { programs, finding, wallSeconds, cpuSeconds } = await search(faulty, options, out);
  // What fails without the planted fault too is some other fault, and earns nothing.
  const replay = finding && (await fuzzWith(outside ? sound : { esoc: sound.esoc }, "--replay {}", out));
  const outcome = !finding ? "missed" : replay?.status === 0 ? sizeOf(finding) : "another fault";
  const figures = [String(programs), wallSeconds.toFixed(1), cpuSeconds.toFixed(1)];
  const row = [fault.target, fault.part, fault.what, ...figures, outcome];
  const shown = finding ? [finding.summary, ...listingOf(finding)] : [];
  print(`${row.join(" | ")}\n${shown.map((line) => `    ${line}\n`).join("")}`);
  return row;
}

/** The same interpreters with no fault in them must not be accused. */
async function control(sound: Scripts, out: string, { seed }: Flags): Promise<string> {
  const accused: string[] = [];
  for (const language of LANGUAGES) {
    const { finding } = await search(sound, `--target ${language} --seed ${seed} --runs ${SOUND_RUNS}`, out);
    if (finding) accused.push(`${language} (${finding.summary})`);
  }
  if (accused.length > 0) failWith(FAILURE_STATUS);
  return `Sound interpreters accused, in ${SOUND_RUNS} programs each: ${accused.join(", ") || "none"}.`;
}

async function search(scripts: Scripts, options: string, out: string): Promise<Search> {
  const start = performance.now();
  const { output, errors } = await fuzzWith(scripts, `${options} --max-findings 1 --out {} --json`, out);
  const wallSeconds = (performance.now() - start) / 1000;
  const { programs, findings } = JSON.parse(new TextDecoder().decode(output));
  const finding = findings[0] && { ...findings[0], program: bytesOf(findings[0].program) };
  return { programs, finding, wallSeconds, cpuSeconds: cpuSecondsIn(errors) };
}

async function fuzzWith(
  { esoc, interpreter }: Scripts,
  options: string,
  file: string,
): ReturnType<typeof runCommand> {
  const against = interpreter ? '--against "$AGAINST"' : "";
  const script = `unset NODE_EXTRA_CA_CERTS NODE_OPTIONS; node "$ESOC" fuzz ${options} ${against}; s=$?; times >&2; exit $s`;
  const env = { ESOC: esoc, INTERPRETER: interpreter ?? "", AGAINST: 'node "$INTERPRETER" {}' };
  const run = await runCommand(script, { file, env, seconds: 3600, memoryBytes: Number.POSITIVE_INFINITY });
  if (run.status > FAILURE_STATUS)
    throw new Error(`esoc fuzz exited with status ${run.status}\n${run.errors}`);
  return run;
}

function sizeOf(finding: Finding): string {
  const lines = listingOf(finding);
  const count = (pattern: RegExp): number => lines.join("\n").match(pattern)?.length ?? 0;
  if (finding.build) return `${lines.length} lines of Eso`;
  if (finding.target === "shakespeare") return `${lines.length} lines`;
  const patterns = { brainfuck: /[-+<>.,[\]]/g, befunge98: /\S/g, unlambda: /[.?].|[^\s`]/gs };
  const pattern = patterns[finding.target as keyof typeof patterns];
  return `${pattern ? count(pattern) : lines.length} instructions`;
}

await runBenchmark("bench:fuzz", "Plants thirty faults, one at a time, for `esoc fuzz` to find.", (command) =>
  command
    .option("--seed <n>", "the fuzzer's seed", wholeNumber, 1)
    .option("--time <seconds>", "the time for each fault, shrinking included", seconds, 60)
    .option("--only <pattern>", "plant only the faults whose target, part and description match")
    .action(main),
);
