/** Which lanes a run has. */
import { TARGETS, type Target } from "../../../backends/backend.ts";
import { ALL_DIALECTS, type Dialect } from "../../../runtime/types.ts";
import { chooseBackend } from "../../api/build.ts";
import { loadInterpreter, loadRunner } from "../../api/registry.ts";
import { UsageError } from "../../support/errors.ts";
import { exampleCorpus, readCorpus, type Skipped } from "./corpus/load.ts";
import { corpusLane, esoLane, type Machines } from "./eso-lanes.ts";
import { type Lane, nativeLane, onMachines } from "./lanes.ts";
import { brainfuckMachinesFor } from "./machines.ts";
import type { Settings } from "./options.ts";

export interface Lanes {
  readonly eso: readonly Lane[];
  readonly native: readonly Lane[];
  /** The files of the corpus that are of no use. */
  readonly skipped: readonly Skipped[];
}

/** Throws `UsageError` if there are none. */
export async function lanesFor(settings: Settings): Promise<Lanes> {
  const { target, dialect, generator, keep } = settings;
  if (target !== "all" && dialect) await loadRunner(target, dialect);
  const wanted = dialect ? [dialect] : ALL_DIALECTS;
  const compiled = new Map<Target, Dialect[]>();
  const native: Lane[] = [];
  for (const each of target === "all" ? TARGETS : [target]) {
    if (each === "wasm") {
      // It has no dialects and no native programs, and its back end is slow to load.
      if (generator !== "native") compiled.set(each, ["standard"]);
      continue;
    }
    const interpreter = await loadInterpreter(each);
    const dialects = wanted.filter((name) => interpreter.dialects[name]);
    // A kept program does not say its dialect, so all of a folder's have the same one.
    const own = keep === undefined ? dialects : dialects.slice(0, 1);
    if ((generator ?? "native") === "native" && own.length > 0)
      native.push(nativeLane(each, own, each === "brainfuck" ? brainfuckMachinesFor(settings) : undefined));
    const buildable = generator === "native" ? [] : await buildableAmong(each, dialects);
    if (buildable.length > 0) compiled.set(each, buildable);
  }
  if (compiled.size === 0 && native.length === 0) {
    throw new UsageError(
      `there are no ${generator} programs for ${target}${dialect ? ` in ${dialect}` : ""}`,
    );
  }
  return { native, ...(compiled.size > 0 ? await esoLanes(compiled, settings) : { eso: [], skipped: [] }) };
}

async function esoLanes(machines: Machines, settings: Settings): Promise<Omit<Lanes, "native">> {
  const { generator, corpus, against } = settings;
  const spread = (lane: Lane): Lane => onMachines(lane, brainfuckMachinesFor(settings));
  const portable = against !== undefined;
  const generated = generator === "corpus" ? [] : [spread(esoLane(machines, portable))];
  if (corpus?.length === 0) return { eso: generated, skipped: [] };
  const { specimens, skipped } = corpus ? await readCorpus(corpus) : exampleCorpus();
  return { eso: [...generated, spread(corpusLane(machines, specimens, portable))], skipped };
}

async function buildableAmong(target: Target, dialects: readonly Dialect[]): Promise<Dialect[]> {
  const buildable: Dialect[] = [];
  for (const dialect of dialects) {
    try {
      await chooseBackend({ target, dialect });
      buildable.push(dialect);
    } catch (thrown) {
      if (!(thrown instanceof UsageError)) throw thrown;
    }
  }
  return buildable;
}

/** Eso programs cost far more than native ones, so there are fewer. */
export function rotaOf({ eso, native }: Omit<Lanes, "skipped">, outside: boolean): Lane[] {
  if (eso.length === 0 || native.length === 0) return [...eso, ...native];
  const turns = (lanes: readonly Lane[], count: number): Lane[] =>
    Array.from({ length: Math.ceil(count / lanes.length) }, () => lanes).flat();
  // A native program shows an interpreter's fault more plainly, so those have the first chance.
  if (outside) return [...turns(native, 180), ...turns(eso, 20)];
  return eso.flatMap((lane) => [lane, ...turns(native, 10)]);
}
