/** Puts the blocks in an order that needs few gotos. Only a block that a goto leads to starts a scene. */

import { Random } from "../../runtime/random.ts";
import { LARGEST_NUMERAL } from "../../runtime/shakespeare/words.ts";
import { Unsupported } from "../backend.ts";
import { edgesOf, predecessorsIn, successorsOf } from "../graph/block.ts";
import { chainBlocks } from "../graph/chains.ts";
import { type Block, blocksFrom, type Circumstances, type Line, type Role } from "./script.ts";

export type Goto = { readonly kind: "goto"; readonly to: Scene } & Circumstances;
export type Pair = readonly [Role, Role];

export interface Scene {
  lines: (Line | Goto)[];
  /** The name of the routine that starts here. */
  readonly opens?: string;
  /** The scene that it runs into, if it can. */
  next?: Scene;
  /** Who is on stage when it starts, if that is the same by every way in. */
  stage?: Pair;
}

/** An act ends where it can once it has this many scenes, which also keeps the numerals short. */
const SCENES_IN_ACT = 12;
const BYTES = { goto: 33, scene: 40 };
const MOST_LAYOUTS = 12;
/** How many blocks may be placed, over all attempts. */
const LAYOUT_EFFORT = 1000;

/** At most one block may halt. */
export function arrangeScenes(entry: Block, routines: ReadonlyMap<Block, string>, price: number): Scene[] {
  const order = layOut(entry, price);
  const scenes = new Map<Block, Scene>();
  const sceneAt = (block: Block): Scene => {
    const scene = scenes.get(block) ?? { lines: [], opens: routines.get(block) };
    scenes.set(block, scene);
    return scene;
  };
  sceneAt(entry);
  const gotos = order.map(({ end }, index): Goto[] => {
    const { at } = end;
    const goto = (to: Block, when?: boolean): Goto[] =>
      to === order[index + 1] ? [] : [{ kind: "goto", to: sceneAt(to), when, at }];
    if (end.kind !== "branch") return end.kind === "jump" ? goto(end.to) : [];
    const leavesOnYes = end.no === order[index + 1] || (end.yes !== order[index + 1] && end.chance >= 0.5);
    return leavesOnYes
      ? [...goto(end.yes, true), ...goto(end.no)]
      : [...goto(end.no, false), ...goto(end.yes)];
  });
  const play: Scene[] = [];
  order.forEach((block, index) => {
    const [previous, scene] = [play.at(-1), scenes.get(block)];
    if (scene) play.push(scene);
    if (scene && previous && successorsOf(order[index - 1]).includes(block)) previous.next = scene;
    const { lines } = play[play.length - 1];
    const { frequency } = block;
    for (const line of block.items) lines.push({ ...line, frequency });
    // shakespearelang falls through a goto that leads to itself.
    if (lines.length === 0 && gotos[index].length > 0)
      lines.push({ kind: "ask", op: "eq", left: 0, right: 0, at: block.end.at });
    lines.push(...gotos[index].map((goto) => ({ ...goto, frequency })));
  });
  return play;
}

/** The order, of a few tried, whose gotos and scene headings cost least. */
export function layOut(entry: Block, price: number): Block[] {
  const blocks = blocksFrom(entry);
  const predecessors = predecessorsIn(blocks);
  const last = blocks.find(({ end }) => end.kind === "halt");
  const attempts = Math.min(MOST_LAYOUTS, Math.ceil(LAYOUT_EFFORT / blocks.length));
  const random = new Random("scenes");
  /** A branch takes a step either way, and one more only where neither side follows it. */
  const gotoCost = (from: Block, chance: number): number =>
    BYTES.goto + price * from.frequency * (from.end.kind === "jump" ? 1 : Math.min(chance, 1 - chance));
  const orders = Array.from({ length: attempts }, (_, attempt) => {
    const links = blocks.flatMap((from) =>
      edgesOf(from).map(([to, chance]) => {
        const gain =
          gotoCost(from, chance) +
          BYTES.scene / predecessors(to).length ** 2 +
          (from.end.kind === "jump" ? 10 : 0);
        return { from, to, gain: attempt === 0 ? gain : gain * (0.5 + random.fraction()) };
      }),
    );
    const order = chainBlocks(blocks, links, last);
    const targets = new Set<Block>();
    let cost = 0;
    for (const [index, from] of order.entries()) {
      const gotos = edgesOf(from).filter(([to]) => to !== order[index + 1]);
      for (const [to] of gotos) targets.add(to);
      if (from.end.kind === "branch") cost += BYTES.goto;
      if (gotos.length === successorsOf(from).length && gotos.length > 0) cost += gotoCost(from, gotos[0][1]);
    }
    return { order, cost: cost + targets.size * BYTES.scene };
  });
  return orders.reduce((best, other) => (other.cost < best.cost ? other : best)).order;
}

/** A goto cannot leave its act, so an act can end only where none passes over. */
export function divideIntoActs(scenes: readonly Scene[]): Scene[][] {
  const indexes = new Map(scenes.map((scene, index) => [scene, index]));
  /** For each scene, the farthest that must share an act with it. */
  const bound = scenes.map((_, index) => index);
  const entered = new Set<number>();
  scenes.forEach(({ lines }, from) => {
    for (const line of lines) {
      if (line.kind !== "goto") continue;
      const to = indexes.get(line.to) as number;
      if (to > from) entered.add(to);
      const [low, high] = to > from ? [from, to - 1] : [to, from];
      bound[low] = Math.max(bound[low], high);
    }
  });
  const acts: Scene[][] = [[]];
  const enough = Math.max(SCENES_IN_ACT, Math.ceil(scenes.length / LARGEST_NUMERAL) + 1);
  let reach = 0;
  scenes.forEach((scene, index) => {
    const act = acts[acts.length - 1];
    // Ending just before a goto's target takes an empty scene for it to land on, so only a long act does.
    const wanted = act.length >= (entered.has(index) ? enough * 10 : enough) && scenes.length - index > 2;
    if (wanted && index > reach) acts.push([scene]);
    else act.push(scene);
    reach = Math.max(reach, bound[index]);
  });
  const longest = acts.reduce((a, b) => (b.length > a.length ? b : a));
  if (longest.length >= LARGEST_NUMERAL) {
    throw new Unsupported(
      `the play needs ${longest.length} scenes in one act, since a goto cannot leave its act, but Roman ` +
        `numerals end at ${LARGEST_NUMERAL}; make the program smaller, or try -O size`,
      longest[0].lines[0]?.at,
    );
  }
  return acts;
}
