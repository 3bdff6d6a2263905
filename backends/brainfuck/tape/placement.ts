/** Orders the units of one space so that the pointer travels little: a local search over order and facing. */
import type { Space, Spot, Unit } from "./code.ts";
import type { Instruction } from "./flatten.ts";

export interface Placed {
  /** Counted outwards from where the header meets the frames. */
  readonly offset: number;
  /** The side on which its helpers lie. */
  readonly facing: number;
}

export interface Placement {
  readonly placed: ReadonlyMap<Unit, Placed>;
  readonly headerWidth: number;
  readonly frameWidth: number;
}

/** A move of the pointer. A unit's number of -1 stands for the arrays, which begin where the header ends. */
interface Journey {
  readonly from: number;
  readonly fromHelper: number;
  readonly to: number;
  readonly toHelper: number;
  readonly frames: number;
  weight: number;
}

/** The most journeys to measure in one search, so that a large program is not slow to build. */
const MOST_JOURNEYS = 3_000_000;

export interface Goal {
  /** What one guessed step costs, beside 1 for a byte. */
  readonly stepWeight: number;
  /** The share of the full search to make. */
  readonly effort: number;
}

export function place(space: Space, code: readonly Instruction[], { stepWeight, effort }: Goal): Placement {
  const search = new Search(space, code, stepWeight);
  search.improve(effort);
  return search.result();
}

class Search {
  private readonly units: Unit[] = [];
  private readonly numbers = new Map<Unit, number>();
  private readonly helped: boolean[] = [];
  private readonly journeys: Journey[];
  private readonly orders: Record<"cell" | "lane", number[]> = { cell: [], lane: [] };
  private readonly facings: number[];
  private readonly offsets: number[];
  /** By a unit's number plus 1: where it lies, with the frames above 0 and the header below, and where its helpers do. */
  private readonly positions: number[];
  private readonly sides: number[];
  private headerWidth = 0;
  private frameWidth = 0;

  constructor(
    private readonly space: Space,
    code: readonly Instruction[],
    stepWeight: number,
  ) {
    this.journeys = this.findJourneys(code, stepWeight);
    this.facings = this.units.map(() => 1);
    this.offsets = this.units.map(() => 0);
    this.positions = [0, ...this.offsets];
    this.sides = [0, ...this.offsets];
    for (const order of Object.values(this.orders)) {
      for (const [position, unit] of order.entries()) this.facings[unit] = position % 2 ? -1 : 1;
    }
  }

  improve(effort: number): void {
    let best = this.cost();
    let trials = (effort * MOST_JOURNEYS) / (this.journeys.length + this.units.length + 1);
    const attempt = (change: () => void, undo: () => void): boolean => {
      change();
      trials--;
      const cost = this.cost();
      if (cost >= best) {
        undo();
        return false;
      }
      best = cost;
      return true;
    };
    for (let improved = true; improved && trials > 0; ) {
      improved = false;
      for (const order of Object.values(this.orders)) {
        for (let from = 0; from < order.length && trials > 0; from++) {
          for (let to = 0; to < order.length; to++) {
            const move = (): void => this.relocate(order, from, to);
            const back = (): void => this.relocate(order, to, from);
            const swap = (): void => this.swap(order, from, to);
            const mirror = (): void => this.mirror(order, from, to);
            if (from !== to && attempt(move, back)) improved = true;
            if (from < to && attempt(swap, swap)) improved = true;
            if (from <= to && attempt(mirror, mirror)) improved = true;
          }
        }
      }
    }
  }

  result(): Placement {
    this.cost();
    const { headerWidth, frameWidth, offsets, facings } = this;
    const entries = this.units.map((unit, n): [Unit, Placed] => [
      unit,
      { offset: offsets[n], facing: facings[n] },
    ]);
    return { placed: new Map(entries), headerWidth, frameWidth };
  }

  private relocate(order: number[], from: number, to: number): void {
    order.splice(to, 0, order.splice(from, 1)[0]);
  }

  private swap(order: number[], a: number, b: number): void {
    const { facings } = this;
    const unit = order[a];
    const facing = facings[unit];
    facings[unit] = facings[order[b]];
    facings[order[b]] = facing;
    order[a] = order[b];
    order[b] = unit;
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
    const { journeys, positions, sides } = this;
    this.headerWidth = this.pack(this.orders.cell, -1);
    this.frameWidth = this.pack(this.orders.lane, 1);
    positions[0] = -1 - this.headerWidth;
    let total = 0;
    for (let index = 0; index < journeys.length; index++) {
      const journey = journeys[index];
      const start = positions[journey.from + 1] + journey.fromHelper * sides[journey.from + 1];
      const end = positions[journey.to + 1] + journey.toHelper * sides[journey.to + 1];
      const distance = end - start + journey.frames * this.frameWidth;
      total += journey.weight * (distance < 0 ? -distance : distance);
    }
    return total;
  }

  /** Neighbours that face each other share two helpers. A travelling unit has its own, to move into. */
  private pack(order: readonly number[], outwards: 1 | -1): number {
    let width = 0;
    let sharer: Unit | undefined;
    for (let index = 0; index < order.length; index++) {
      const number = order[index];
      const unit = this.units[number];
      const helped = this.helped[number];
      const facing = this.space.host ? outwards : this.facings[number];
      this.facings[number] = facing;
      if (helped && facing < 0 && (!sharer || sharer.apart.has(unit))) width += 2;
      this.positions[number + 1] = outwards > 0 ? width : -1 - width;
      this.sides[number + 1] = facing * outwards;
      this.offsets[number] = width++;
      sharer = helped && facing > 0 ? unit : undefined;
      if (sharer) width += 2;
    }
    return width;
  }

  private findJourneys(code: readonly Instruction[], stepWeight: number): Journey[] {
    const journeys = new Map<string, Journey>();
    let last: Spot | undefined;
    let stepped = 0;
    for (const { spot, as, weight } of code) {
      const to = this.numberOf(spot);
      if (as) {
        this.numberOf(as);
        if (as.helper === spot.helper && as.unit === spot.unit) stepped += frameOf(spot) - frameOf(as);
        else last = as;
        continue;
      }
      const from = last ? this.numberOf(last) : to;
      if (last && (from >= 0 || to >= 0)) {
        const frames = frameOf(spot) - frameOf(last) + stepped;
        const key = `${from} ${last.helper} ${to} ${spot.helper} ${frames}`;
        const journey = journeys.get(key) ?? {
          from,
          fromHelper: last.helper,
          to,
          toHelper: spot.helper,
          frames,
          weight: 0,
        };
        journey.weight += 1 + weight * stepWeight;
        journeys.set(key, journey);
      }
      last = spot;
      stepped = 0;
    }
    return [...journeys.values()];
  }

  private numberOf({ unit, helper }: Spot): number {
    if (unit.space !== this.space || unit.kind === "row" || unit.pin) return -1;
    let number = this.numbers.get(unit);
    if (number === undefined) {
      number = this.units.push(unit) - 1;
      this.numbers.set(unit, number);
      this.orders[unit.kind].push(number);
    }
    this.helped[number] ||= helper > 0;
    return number;
  }
}

/** Counted from the frame of zeros that lies before the lowest digits. */
export function frameOf({ unit, index }: Spot): number {
  return unit.kind === "lane" ? index + 1 : 0;
}
