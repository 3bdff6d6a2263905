/** Which lanes a run has. */
import { TARGETS, type Target } from "../../../backends/backend.ts";
import { DIALECTS, type Dialect } from "../../../runtime/types.ts";
import { chooseBackend } from "../../api/build.ts";
import { loadInterpreter, loadRunner } from "../../api/registry.ts";
import { UsageError } from "../../support/errors.ts";
import { esoLane, type Lane, nativeLane } from "./lanes.ts";
import type { Settings } from "./options.ts";

export interface Lanes {
  readonly eso?: Lane;
  readonly native: readonly Lane[];
}

/** Throws `UsageError` if there are none. */
export async function lanesFor({ target, dialect, generator, against }: Settings): Promise<Lanes> {
  if (target !== "all" && dialect) await loadRunner(target, dialect);
  const wanted = dialect ? [dialect] : DIALECTS;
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
    if (generator !== "eso" && dialects.length > 0) native.push(nativeLane(each, dialects));
    const buildable = generator === "native" ? [] : await buildableAmong(each, dialects);
    if (buildable.length > 0) compiled.set(each, buildable);
  }
  if (compiled.size === 0 && native.length === 0) {
    throw new UsageError(
      `there are no ${generator} programs for ${target}${dialect ? ` in ${dialect}` : ""}`,
    );
  }
  return { eso: compiled.size > 0 ? esoLane(compiled, against !== undefined) : undefined, native };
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
export function rotaOf({ eso, native }: Lanes, outside: boolean): Lane[] {
  if (!eso || native.length === 0) return eso ? [eso] : [...native];
  const turns = (lanes: readonly Lane[], count: number): Lane[] =>
    Array.from({ length: Math.ceil(count / lanes.length) }, () => lanes).flat();
  // A native program shows an interpreter's fault more plainly, so those have the first chance.
  return outside ? [...turns(native, 180), ...turns([eso], 20)] : [eso, ...turns(native, 10)];
}
