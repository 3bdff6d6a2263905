/**
 * `npm run bench:fuzz`: draws mutants of esoc from a seed, and counts those that `esoc fuzz` finds in a minute.
 *
 * A minute of the sound fuzzer is recorded once for each target, with the mutants' places that each program
 * reaches. A mutant then costs only the programs that reach it, up to its first finding, and its time is the
 * recording's at that program. All is saved as it is done, so a run that is stopped goes on where it was.
 */
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { Option } from "commander";
import { TARGETS, type Target } from "../../backends/backend.ts";
import { seconds, wholeNumber } from "../../src/cli/options.ts";
import { FAILURE_STATUS, failWith } from "../../src/cli/outcome.ts";
import { findFiles } from "../../src/support/files/find.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { writeAtomically } from "../../src/support/files/write.ts";
import { grouped } from "../../src/support/format.ts";
import { print } from "../../src/support/streams.ts";
import { PAIRS } from "../../src/tools/fuzz/reach/constructs.ts";
import { runBenchmark } from "../command.ts";
import { hardware, markdownTable, rewritePart } from "../page.ts";
import { type Covered, neverReached, shareReached } from "./coverage.ts";
import { type Hunt, hunt, record } from "./hunt.ts";
import { bundleSubject, wrapsOf } from "./instrument.ts";
import { draw, hashOf, type Mutant, PARTS, sitesIn, sourceFiles } from "./sites.ts";
import type { Recording, Tried } from "./subject.ts";

interface Flags {
  readonly seed: number;
  readonly mutants: number;
  readonly time: number;
  readonly tries?: number;
  readonly targets: readonly Target[];
  readonly dryRun?: boolean;
}

interface Scored extends Mutant {
  readonly outcome: "found" | "missed" | "excused" | "open";
}

/** For each mutant that is left out of the score, why it cannot change an output. */
const REASONS: Readonly<Record<string, string>> = JSON.parse(
  readFileSync(packagePath("bench/fuzz/reasons.json"), "utf8"),
);

async function main(flags: Flags): Promise<void> {
  const sites = sourceFiles().map((file) => sitesIn(file));
  const probes = sites.flatMap((each) => each.probes);
  const mutants = draw(
    sites.flatMap((each) => each.mutants),
    flags.seed,
    flags.mutants,
  );
  const folder = folderFor(flags);
  const script = await bundleSubject(folder, wrapsOf(mutants, probes));
  const subject = { script, flags: mutants.length + probes.length };
  const recordings = new Map<Target, Recording>();
  for (const target of flags.targets) {
    const job = { target, seed: flags.seed, seconds: flags.time, count: mutants.length };
    const recording = await updated<Recording>(join(folder, target), (old) => old ?? record(subject, job));
    recordings.set(target, recording);
    print(`${target}: ${grouped(recording.programs.length)} programs\n`);
    for (const failure of recording.failures) print(`With no mutant, ${failure}\n`);
    if (recording.failures.length > 0) failWith(FAILURE_STATUS);
  }
  const covered = probes.map((probe, index): Covered => {
    return { ...probe, reached: [...recordings.values()].some((each) => each.flags[mutants.length + index]) };
  });
  writeAtomically(join(folder, "never-reached.txt"), neverReached(covered));
  const scored: Scored[] = [];
  for (const [index, mutant] of mutants.entries()) {
    const programs = programsFor(index, mutant, recordings);
    const tried = programs.slice(0, REASONS[mutant.id] ? 0 : flags.tries);
    const { passed, found } = await updated<Hunt>(join(folder, mutant.id), (old = { passed: 0 }) => {
      return hunt(subject, index, tried, old);
    });
    const otherwise = REASONS[mutant.id] ? "excused" : found || passed >= programs.length ? "missed" : "open";
    const outcome = found && found.seconds <= flags.time ? "found" : otherwise;
    scored.push({ ...mutant, outcome });
    const detail = found ? `${found.seconds.toFixed(1)} s` : `${passed} of ${programs.length} programs`;
    const change = `${mutant.sound} => ${mutant.faulty}`.replace(/\s+/g, " ");
    print(`${outcome} (${detail}) ${mutant.id} ${mutant.file}:${mutant.line}: ${change}\n`);
  }
  const content = summaryOf(scored, covered, [...recordings.values()], flags);
  print(`\n${content}The lines that were never reached are in ${join(folder, "never-reached.txt")}\n`);
  const isWhole =
    flags.targets.length === TARGETS.length && scored.every(({ outcome }) => outcome !== "open");
  if (isWhole && !flags.dryRun) rewritePart("mutants", content, packagePath("docs/fuzzing.md"));
}

/** What is saved holds only for the same sources and options. */
function folderFor({ seed, mutants, time }: Flags): string {
  const folders = [...Object.values(PARTS), "stdlib", "src/tools/fuzz", "examples"].map(packagePath);
  const texts = findFiles(folders, () => true).map((path) => readFileSync(path, "utf8"));
  const folder = join(tmpdir(), `esoc-mutants-${hashOf([seed, mutants, time, ...texts].join())}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

async function updated<State>(path: string, update: (old?: State) => State | Promise<State>): Promise<State> {
  const old: State | undefined = existsSync(path) ? deserialize(readFileSync(path)) : undefined;
  const state = await update(old);
  if (state !== old) writeAtomically(path, serialize(state));
  return state;
}

/** A mutant is tried on its own target, or if its code is shared, on the one whose programs reach it most often. */
function programsFor(index: number, { file }: Mutant, recordings: ReadonlyMap<Target, Recording>): Tried[] {
  const own = TARGETS.find((target) => file.includes(`/${target}/`));
  const reaching = [...recordings]
    .filter(([target]) => (own ?? target) === target)
    .map(([, { programs }]) => programs.filter(({ mutants }) => mutants.includes(index)));
  return reaching.sort((a, b) => b.length - a.length).at(0) ?? [];
}

function summaryOf(scored: Scored[], covered: Covered[], recordings: Recording[], flags: Flags): string {
  const rows = [...Object.entries(PARTS), ["all", ""]].map(([part, folder]) => {
    const [mutants, probes] = [scored.filter(isIn(folder)), covered.filter(isIn(folder))];
    const [found, excused] = ["found", "excused"].map(
      (wanted) => mutants.filter(({ outcome }) => outcome === wanted).length,
    );
    const counts = [mutants.length, excused, mutants.length - excused, found].map(String);
    return [part, ...counts, shareReached(probes, "line"), shareReached(probes, "branch")];
  });
  const heading = ["Part", "Drawn", "Left out", "Scored", "Found", "Lines reached", "Branches reached"];
  const fewest = Math.min(...recordings.map(({ pairs }) => pairs.length));
  const most = Math.max(...recordings.map(({ pairs }) => pairs.length));
  const method = `\`npm run bench:fuzz -- --seed ${flags.seed} --mutants ${flags.mutants} --time ${flags.time}\``;
  const reach = `In that time, one target's programs reach ${fewest} to ${most} of the ${PAIRS.size} pairs.`;
  return `${markdownTable([heading, ...rows], "lr")}\nFrom ${method}, on ${hardware()}. ${reach}\n`;
}

function isIn(folder: string): (site: { file: string }) => boolean {
  return ({ file }) => file.startsWith(folder);
}

await runBenchmark(
  "bench:fuzz",
  "Draws mutants of esoc, and counts those that `esoc fuzz` finds.",
  (command) =>
    command
      .option("--seed <n>", "of the mutants and of the fuzzer", wholeNumber, 2)
      .option("--mutants <n>", "how many to draw", wholeNumber, 150)
      .option("--time <seconds>", "the CPU time for each", seconds, 60)
      .option("--tries <n>", "for now, try each on only this many of the programs that reach it", wholeNumber)
      .addOption(new Option("--targets <names...>", "record only these").choices(TARGETS).default(TARGETS))
      .action(main),
);
