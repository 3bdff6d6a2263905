/**
 * Decides who is on stage. A sentence changes only its listener, and has one only when exactly two are there.
 * A scene either expects one pair by every way in, or clears the stage for itself.
 */
import { obtain } from "../../ir/obtain.ts";
import type { Pair, Scene } from "./scenes.ts";
import type { Role } from "./script.ts";

/** "[Exit A] [Enter B]" and "[Exeunt] [Enter A and B]", each with the next speaker's name. */
const BYTES = { exchange: 30, renewal: 37, speaker: 6 };
const MOST_ROUNDS = 4;
const MOST_CANDIDATES = 5;
const NOBODY: readonly Role[] = [];

/** The pair on stage at each of the scene's lines, and then at its end. */
export function stagesOf(scene: Scene, cast: readonly Role[]): (Pair | undefined)[] {
  const stages: (Pair | undefined)[] = [];
  let { stage } = scene;
  for (let index = 0; index <= scene.lines.length; index++) {
    const need = needAt(scene, index);
    const wantsNobody = need.length === 0 && index === scene.lines.length;
    if (!wantsNobody && !(stage && holdsAll(stage, need)))
      stage = nextPair(scene, index, stage ?? NOBODY, cast);
    stages.push(stage);
  }
  return stages;
}

/** Who must be on stage for a line, or for the scene's end. */
function needAt({ lines, next }: Scene, index: number): readonly Role[] {
  if (index === lines.length) return next?.stage ?? NOBODY;
  const line = lines[index];
  if (line.kind === "goto") return line.to.stage ?? NOBODY;
  return line.kind === "ask" ? NOBODY : [line.role];
}

function holdsAll([first, second]: Pair, roles: readonly Role[]): boolean {
  return roles.every((role) => role === first || role === second);
}

/** The two who are needed soonest, or else those who are there already. */
function nextPair(scene: Scene, index: number, present: readonly Role[], cast: readonly Role[]): Pair {
  const chosen: Role[] = [];
  const choose = (role: Role): void => {
    if (!chosen.includes(role)) chosen.push(role);
  };
  for (let later = index; later <= scene.lines.length && chosen.length < 2; later++) {
    const need = needAt(scene, later);
    for (const role of need) if (present.includes(role)) choose(role);
    for (const role of need) choose(role);
  }
  if (chosen.length < 2) for (const role of [...present, cast[0], cast[1]]) choose(role);
  return [chosen[0], chosen[1]];
}

/** What the scene's stage directions and changes of speaker cost, in bytes. Each direction is a step, at `price`. */
export function costOfStaging(scene: Scene, cast: readonly Role[], price: number): number {
  let bytes = 0;
  let before = scene.stage;
  let listener: Role | undefined;
  stagesOf(scene, cast).forEach((stage, index) => {
    if (stage !== before) {
      bytes += stage?.some((role) => before?.includes(role)) ? BYTES.exchange : BYTES.renewal;
      bytes += 2 * price * ((scene.lines[index] ?? scene.lines.at(-1))?.frequency ?? 0);
      listener = undefined;
    }
    before = stage;
    const line = scene.lines[index];
    if (!line || !("role" in line)) return;
    if (listener && listener !== line.role) bytes += BYTES.speaker;
    listener = line.role;
  });
  return bytes;
}

/** Sets each scene's `stage`, by improving one scene at a time from two different starts. */
export function planStages(scenes: readonly Scene[], cast: readonly Role[], price: number, effort = 1): void {
  const sources = new Map<Scene, Set<Scene>>();
  for (const scene of scenes) {
    for (const target of targetsOf(scene)) if (target) obtain(sources, target, () => new Set()).add(scene);
  }
  const costOfAll = (some: Iterable<Scene>): number =>
    [...some].reduce((sum, scene) => sum + costOfStaging(scene, cast, price), 0);

  /** The pairs that the scene would be given, and would choose, if it asked for none. */
  const candidatesFor = (scene: Scene): Pair[] => {
    scene.stage = undefined;
    const given = [...(sources.get(scene) ?? [])].slice(0, MOST_CANDIDATES).flatMap((source) => {
      const targets = targetsOf(source);
      return stagesOf(source, cast)
        .filter((_, index) => targets[index] === scene)
        .slice(0, 2);
    });
    return [...given, stagesOf(scene, cast)[0]].filter((pair) => pair !== undefined);
  };
  const improve = (scene: Scene): boolean => {
    const affected = new Set([scene, ...(sources.get(scene) ?? [])]);
    const before = scene.stage;
    let best = { stage: before, bytes: costOfAll(affected) };
    const tried = [before];
    for (const stage of [undefined, ...candidatesFor(scene)]) {
      if (tried.some((other) => other?.[0] === stage?.[0] && other?.[1] === stage?.[1])) continue;
      tried.push(stage);
      scene.stage = stage;
      const bytes = costOfAll(affected);
      if (bytes < best.bytes) best = { stage, bytes };
    }
    scene.stage = best.stage;
    return best.stage !== before;
  };

  const later = scenes.slice(1);
  const plans = [false, true].map((inherit) => {
    for (const scene of later) scene.stage = undefined;
    if (inherit) for (const scene of later) scene.stage = candidatesFor(scene)[0];
    for (let round = 0; round < effort * MOST_ROUNDS; round++) if (!later.map(improve).includes(true)) break;
    return { stages: later.map(({ stage }) => stage), bytes: costOfAll(scenes) };
  });
  const { stages } = plans[plans[0].bytes <= plans[1].bytes ? 0 : 1];
  later.forEach((scene, index) => {
    scene.stage = stages[index];
  });
}

/** Where each line leads, and then the scene's end. */
function targetsOf({ lines, next }: Scene): (Scene | undefined)[] {
  return [...lines.map((line) => (line.kind === "goto" ? line.to : undefined)), next];
}
