/** The instrumented fuzzer, on a thread of its own: it records a sound run, or tries programs with a mutant on. */
import { parentPort, workerData } from "node:worker_threads";
import type { Target } from "../../backends/backend.ts";
import { describe } from "../../src/tools/fuzz/finding.ts";
import { judgeAllOwn, loadFor } from "../../src/tools/fuzz/oracle.ts";
import { isDifference, type Series } from "../../src/tools/fuzz/trial.ts";

/** One of the fuzzer's programs. */
export interface Tried {
  readonly series: readonly Series[];
  /** The CPU time at which the sound fuzzer had judged it. */
  readonly seconds: number;
  /** The mutants whose places it reaches. */
  readonly mutants: readonly number[];
}

export interface Recording {
  readonly programs: readonly Tried[];
  readonly flags: Uint8Array;
  readonly pairs: readonly string[];
  /** What the sound fuzzer found. Those programs are left out, since they would find any mutant. */
  readonly failures: readonly string[];
}

export type Job =
  | { readonly target: Target; readonly seed: number; readonly seconds: number; readonly count: number }
  | { readonly programs: readonly Tried[] };

/** A trial says `null` after each program that agrees, and ends with what differed, if anything did. */
export type Message = Recording | string | null;

const { job, flags } = workerData as { job: Job; flags: Uint8Array };
const say = (message: Message): void => parentPort?.postMessage(message);

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function differenceIn(series: readonly Series[]): Promise<string | undefined> {
  const difference = (await judgeAllOwn(series)).flat().find(isDifference);
  return difference && describe(difference);
}

/** The programs of `esoc fuzz --target T --seed S`, in their order, for as long as the time lasts. */
async function record({ target, seed, seconds, count }: Extract<Job, { seed: number }>): Promise<Recording> {
  const start = cpuSeconds();
  const [{ seriesOf }, { settingsOf }, { reachOf }, { lanesFor, rotaOf }] = await Promise.all([
    import("../../src/tools/fuzz/campaign.ts"),
    import("../../src/tools/fuzz/options.ts"),
    import("../../src/tools/fuzz/reach/trace.ts"),
    import("../../src/tools/fuzz/setups.ts"),
  ]);
  const rota = rotaOf(await lanesFor(settingsOf({ target })), false);
  await loadFor(rota[0].draw(seed).setups[0]);
  const reached = (): number[] => [...flags.subarray(0, count).keys()].filter((index) => flags[index]);
  const atLoad = reached();
  const [programs, pairs, failures] = [[] as Tried[], new Set<string>(), [] as string[]];
  for (let index = 0; cpuSeconds() - start < seconds; index++) {
    const lane = rota[index % rota.length];
    const draw = lane.draw(seed, index);
    const drawn = draw.first(new Set()).value;
    const { series } = seriesOf(draw, drawn);
    if (lane.language === "eso") for (const pair of reachOf(drawn)) pairs.add(pair);
    flags.fill(0, 0, count);
    const difference = await differenceIn(series);
    if (difference) failures.push(`--target ${target} --seed ${seed} --runs ${index + 1}: ${difference}`);
    else programs.push({ series, seconds: cpuSeconds() - start, mutants: [...atLoad, ...reached()] });
  }
  return { programs: programs.filter((each) => each.seconds <= seconds), flags, pairs: [...pairs], failures };
}

if ("seed" in job) say(await record(job));
else {
  await loadFor(job.programs[0].series[0][0]);
  say(null);
  for (const { series } of job.programs) {
    const difference = await differenceIn(series);
    say(difference ?? null);
    if (difference) break;
  }
}
