/**
 * Orders the slots of one space so that the pointer moves little. This is a linear arrangement problem: a few
 * rounds of the barycentre heuristic give a first order, and a local search improves it.
 */
import type { Slot } from "./code.ts";
import { type Moves, OUTSIDE } from "./moves.ts";

type Kind = Slot["kind"];

export interface Placed {
  /** A cell's or a lane's is counted from where the header meets the frames, and a row's from its column's start. */
  readonly offset: number;
  /** The side on which its helpers lie. */
  readonly facing: number;
}

export interface Placement {
  readonly placed: ReadonlyMap<Slot, Placed>;
  /** Of the header, of a frame and of a column. */
  readonly widths: Readonly<Record<Kind, number>>;
}

/** The most moves to measure in one search, so that a large program is not slow to build. */
const BUDGET = 15_000_000;
const BARYCENTRE_ROUNDS = 12;

/** `effort` is the share of the full search to make. */
export function place(moves: Moves, effort: number): Placement {
  const search = new Search(moves);
  search.improve(effort);
  return search.result();
}

class Search {
  private readonly orders: Record<Kind, number[]> = { cell: [], lane: [], row: [] };
  private readonly widths: Record<Kind, number> = { cell: 0, lane: 0, row: 0 };
  /** These are all by a slot's number. */
  private readonly facings: number[];
  private readonly offsets: number[];
  /** On one axis, with the frames from 0 up, the header below 0, and the columns below the header. */
  private readonly positions: number[];
  /** The direction of a slot's helpers on that axis. */
  private readonly sides: number[];
  /** By offset in the header: whether a lane has its frame -1 there, which must stay 0 to end its scans. */
  private readonly stops: Uint8Array;

  constructor(private readonly moves: Moves) {
    const zeros = (): number[] => new Array(moves.slots.length + 1).fill(0);
    [this.facings, this.offsets, this.positions, this.sides] = [zeros(), zeros(), zeros(), zeros()];
    this.stops = new Uint8Array(3 * moves.slots.length);
    moves.slots.forEach(({ kind }, number) => {
      this.orders[kind].push(number);
    });
    for (let round = 0; round < BARYCENTRE_ROUNDS; round++) this.sortByBarycentre();
    this.pairUp();
  }

  improve(effort: number): void {
    let best = this.cost();
    let trials = (effort * BUDGET) / (this.moves.all.length + this.moves.slots.length + 1);
    const attempt = (change: () => void, undo: () => void): void => {
      change();
      trials--;
      const cost = this.cost();
      if (cost < best) best = cost;
      else undo();
    };
    const sweep = (order: number[], reach: number): void => {
      for (let from = 0; from < order.length && trials > 0; from++) {
        for (let to = Math.max(0, from - reach); to < order.length && to <= from + reach; to++) {
          const move = (): void => this.relocate(order, from, to);
          const back = (): void => this.relocate(order, to, from);
          const swap = (): void => this.swap(order, from, to);
          const mirror = (): void => this.mirror(order, from, to);
          if (from !== to) attempt(move, back);
          if (from < to) attempt(swap, swap);
          if (from <= to) attempt(mirror, mirror);
        }
      }
    };
    // Short changes come first, since the budget may not last for the long ones.
    for (let reach = 2, before = Number.POSITIVE_INFINITY; trials > 0; reach *= 2) {
      if (best === before && reach > 2 * this.moves.slots.length) break;
      before = best;
      for (const order of Object.values(this.orders)) sweep(order, reach);
    }
  }

  result(): Placement {
    this.pack();
    const placed = new Map<Slot, Placed>();
    this.moves.slots.forEach((slot, number) => {
      placed.set(slot, { offset: this.offsets[number], facing: this.facings[number] });
    });
    return { placed, widths: this.widths };
  }

  /** Moves each slot towards the mean position of those that the pointer goes to from it. */
  private sortByBarycentre(): void {
    const { positions } = this;
    this.pairUp();
    this.pack();
    const weights = positions.map(() => Number.MIN_VALUE);
    const pulls = positions.map(() => 0);
    for (const { from, to, weight } of this.moves.all) {
      if (from === to) continue;
      const pull = weight * (positions[to] - positions[from]);
      weights[from] += weight;
      weights[to] += weight;
      pulls[from] += pull;
      pulls[to] -= pull;
    }
    const target = (number: number): number => positions[number] + (0.7 * pulls[number]) / weights[number];
    for (const [kind, order] of Object.entries(this.orders))
      order.sort((a, b) => (target(a) - target(b)) * (kind === "lane" ? 1 : -1));
  }

  /** Turns neighbours to face each other. */
  private pairUp(): void {
    for (const order of Object.values(this.orders)) {
      let facing = 1;
      for (const number of order) {
        this.facings[number] = facing;
        facing = this.moves.hasHelpers[number] ? -facing : 1;
      }
    }
  }

  private relocate(order: number[], from: number, to: number): void {
    order.splice(to, 0, order.splice(from, 1)[0]);
  }

  private swap(order: number[], a: number, b: number): void {
    const { facings } = this;
    const number = order[a];
    const facing = facings[number];
    facings[number] = facings[order[b]];
    facings[order[b]] = facing;
    order[a] = order[b];
    order[b] = number;
  }

  private mirror(order: number[], from: number, to: number): void {
    const part = order.slice(from, to + 1);
    for (let index = 0; index < part.length; index++) {
      order[to - index] = part[index];
      this.facings[part[index]] *= -1;
    }
  }

  /** It runs thousands of times before the engine has optimised it, and so keeps to plain loops. */
  private cost(): number {
    this.pack();
    const { positions, sides } = this;
    const { lane, row } = this.widths;
    const moves = this.moves.all;
    let total = 0;
    for (let index = 0; index < moves.length; index++) {
      const move = moves[index];
      const start = positions[move.from] + move.fromHelper * sides[move.from];
      const end = positions[move.to] + move.toHelper * sides[move.to];
      const distance = end - start + move.frames * lane - move.columns * row;
      total += move.weight * (distance < 0 ? -distance : distance);
    }
    return total;
  }

  private pack(): void {
    const { widths, orders } = this;
    widths.lane = this.packOrder(orders.lane, 0, 1);
    this.stops.fill(0);
    for (const lane of orders.lane) this.stops[widths.lane - 1 - this.offsets[lane]] = 1;
    widths.cell = Math.max(widths.lane, this.packOrder(orders.cell, -1, -1));
    widths.row = this.packOrder(orders.row, -1 - widths.cell, -1);
    this.positions[OUTSIDE] = -1 - widths.cell;
  }

  /**
   * Neighbours that face each other share two helpers. Frame -1 lies within the header, where a helper may stand on
   * a lane's stop, since it is at 0 whenever a lane is scanned. A cursor loop's slots move into their helpers, so
   * they share nothing.
   */
  private packOrder(order: readonly number[], start: number, outwards: 1 | -1): number {
    const { slots, hasHelpers } = this.moves;
    let width = 0;
    let sharer: Slot | undefined;
    for (let index = 0; index < order.length; index++) {
      const number = order[index];
      const slot = slots[number];
      const helped = hasHelpers[number];
      const facing = slot.space.host ? outwards : this.facings[number];
      this.facings[number] = facing;
      if (slot.kind === "cell" && slot.space.host) width = Math.max(width, this.widths.lane);
      if (helped && facing < 0 && (!sharer || sharer.apart.has(slot))) width += 2;
      while (slot.kind === "cell" && this.stops[width] === 1) width++;
      this.positions[number] = start + width * outwards;
      this.sides[number] = facing * outwards;
      this.offsets[number] = width++;
      sharer = helped && facing > 0 ? slot : undefined;
      if (sharer) width += 2;
    }
    return width;
  }
}
