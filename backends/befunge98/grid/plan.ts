/** The choices that make a layout. Any values give a correct program, so a search may change them freely. */
import { Random } from "../../../runtime/random.ts";
import type { Node } from "./nodes.ts";

/** The block before it in the order may run straight into it. */
export const JOINED = 1;
/** The pointer goes back after its code: along the next row. */
export const RETURNING = 2;
/** Of two exits that both need an arrow, the second comes first. */
export const REVERSED = 4;
/** It may begin in a row that is already in use. */
export const SHARING = 8;
/** Its branch may be a `|`. */
export const FORKED = 16;

const FLAGS = [JOINED, RETURNING, RETURNING, REVERSED, SHARING, FORKED];
/** Ranks are even numbers below this. A turn takes the odd one beside its neighbour's. */
export const RANKS = 1 << 20;

export class Plan {
  /** The blocks from top to bottom. The entry stays first. */
  readonly order: Int32Array;
  readonly flags: Uint8Array;
  /** Of two columns that meet in one row, the one of lower rank is to the left. */
  readonly ranks: Int32Array;
  /** The share of a block's code that comes before a turn in it. */
  readonly splits: Float32Array;

  constructor(size: number) {
    this.order = Int32Array.from({ length: size }, (_, index) => index);
    this.flags = new Uint8Array(size).fill(RETURNING | FORKED);
    this.ranks = new Int32Array(size);
    this.splits = new Float32Array(size).fill(0.5);
  }

  copy(other: Plan): void {
    this.order.set(other.order);
    this.flags.set(other.flags);
    this.ranks.set(other.ranks);
    this.splits.set(other.splits);
  }
}

/** Random changes to plans, from a fixed seed, so that a program always compiles to the same bytes. */
export class Mutator {
  private readonly generator = new Random("layout");

  constructor(private readonly nodes: readonly Node[]) {}

  /** From 0 up to 1. */
  random(): number {
    return this.generator.fraction();
  }

  /** Each block has rows to itself, and all jumps run in a margin at the left. */
  firstPlan(): Plan {
    const plan = new Plan(this.nodes.length);
    for (const { index } of this.nodes) plan.ranks[index] = this.rank();
    return plan;
  }

  mutate(plan: Plan): void {
    let node = this.pick(this.nodes);
    do {
      this.change(plan, node);
      node = this.random() < 0.5 ? node : this.neighbour(node);
    } while (this.random() < 0.4);
  }

  private change(plan: Plan, node: Node): void {
    const { index } = node;
    const dice = this.random();
    if (dice < 0.25) plan.ranks[index] = this.rank();
    else if (dice < 0.33) {
      const beside = plan.ranks[this.neighbour(this.neighbour(node)).index] + (this.random() < 0.5 ? -2 : 2);
      plan.ranks[index] = Math.max(0, Math.min(RANKS - 2, beside));
    } else if (dice < 0.6) plan.flags[index] ^= this.pick(FLAGS);
    else if (dice < 0.68) plan.splits[index] = this.random() * 1.2 - 0.1;
    else if (dice < 0.8)
      this.move(plan, index, this.random() < 0.6 ? this.neighbour(node) : this.pick(this.nodes));
    else if (node.exits.length > 0) this.join(plan, node);
  }

  /** Lets the node run straight into one of its successors. */
  private join(plan: Plan, node: Node): void {
    const { to } = this.pick(node.exits);
    this.move(plan, to, node, true);
    plan.flags[to] |= JOINED;
    if (this.random() < 0.7) plan.flags[node.index] &= ~RETURNING;
  }

  /** Moves a block next to another, often with the blocks that it runs into. */
  private move({ order, flags }: Plan, index: number, beside: Node, isAfter = this.random() < 0.5): void {
    const start = order.indexOf(index);
    let end = start + 1;
    if (this.random() < 0.7) while (end < order.length && flags[order[end]] & JOINED) end++;
    const place = order.indexOf(beside.index) + Number(isAfter);
    if (start === 0 || place === 0 || (place >= start && place <= end)) return;
    const moved = order.slice(start, end);
    if (place < start) order.copyWithin(place + moved.length, place, start);
    else order.copyWithin(start, end, place);
    order.set(moved, place < start ? place : place - moved.length);
  }

  private neighbour({ index, exits, sources }: Node): Node {
    const choice = Math.floor(this.random() * (exits.length + sources.length));
    return this.nodes[choice < exits.length ? exits[choice].to : (sources[choice - exits.length] ?? index)];
  }

  private rank(): number {
    return 2 * Math.floor((this.random() * RANKS) / 2);
  }

  private pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.random() * items.length)];
  }
}
