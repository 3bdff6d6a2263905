/** Instruction scheduling: moves lines past others that they do not depend on, so that those for one listener come together. */
import type { Goto, Scene } from "./scenes.ts";
import { type Line, leavesOf, type Role, roleSetBy, valuesOf } from "./script.ts";
import { costOfStaging } from "./staging.ts";

/** How many lines ahead the next one is looked for. */
const WINDOW = 12;

export function regroup(scene: Scene, cast: readonly Role[], price: number): void {
  const lines = regrouped(scene);
  if (costOfStaging({ ...scene, lines }, cast, price) < costOfStaging(scene, cast, price))
    scene.lines = lines;
}

function regrouped(scene: Scene): (Line | Goto)[] {
  const done: (Line | Goto)[] = [];
  const waiting = scene.lines.toReversed();
  /** The last two listeners, the latest first. */
  let recent: readonly Role[] = scene.stage ?? [];
  while (waiting.length > 0) {
    const ahead = waiting.slice(-WINDOW).reverse();
    const isFree = (index: number): boolean =>
      ahead.slice(0, index).every((other) => commute(other, ahead[index]));
    const firstFor = (role: Role | undefined): number =>
      ahead.findIndex((line, index) => listenerOf(line) === role && isFree(index));
    const index = [recent[0], undefined, recent[1]].map(firstFor).find((found) => found >= 0) ?? 0;
    const [line] = waiting.splice(waiting.length - 1 - index, 1);
    const listener = listenerOf(line);
    if (listener && listener !== recent[0]) recent = [listener, ...recent.slice(0, 1)];
    done.push(line);
  }
  return done;
}

function listenerOf(line: Line | Goto): Role | undefined {
  return "role" in line ? line.role : undefined;
}

function commute(a: Line | Goto, b: Line | Goto): boolean {
  if (a.kind === "goto" || b.kind === "goto" || answers(a, b) || answers(b, a)) return false;
  // Of two lines that wait on opposite answers, only one is said.
  if (a.when !== undefined && b.when === !a.when) return true;
  if ((isInputOrOutput(a) && isInputOrOutput(b)) || (listenerOf(a) && listenerOf(a) === listenerOf(b)))
    return false;
  return !feeds(a, b) && !feeds(b, a);
}

function answers(a: Line, b: Line): boolean {
  return a.kind === "ask" && (b.kind === "ask" || b.when !== undefined);
}

function feeds(a: Line, b: Line): boolean {
  const set = roleSetBy(a);
  return set !== undefined && valuesOf(b).flatMap(leavesOf).includes(set);
}

function isInputOrOutput({ kind }: Line): boolean {
  return kind === "read" || kind === "speak" || kind === "print";
}
