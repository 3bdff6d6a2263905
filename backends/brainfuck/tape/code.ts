/** Brainfuck over named places. Where the places lie, and so every `<` and `>`, is settled afterwards. */
import { NOWHERE } from "../../../ir/builder.ts";
import type { Position } from "../../../ir/program.ts";

/** A header and its digit frames. A travelling one lies in a scratch row, and moves along with a loop. */
export interface Space {
  readonly host?: Unit;
}

/** A `cell` of the header, a `lane` with a cell in every digit frame, or a `row` with one in every array column. */
export interface Unit {
  readonly kind: "cell" | "lane" | "row";
  readonly space: Space;
  readonly names: Set<string>;
  /** Units that must not share their helpers with this one. */
  readonly apart: Set<Unit>;
  /** For the cell of input that was read ahead: how often it holds a byte. Between uses it is kept as it was read. */
  lookahead?: "seldom" | "often";
  /** For a travelling cell that is an array's own: where it lies. */
  readonly pin?: { readonly row: Unit; readonly column: number };
}

/** A unit's cell in some frame or column, or one of the two helpers beside it. Helpers rest at 0. */
export interface Spot {
  readonly unit: Unit;
  readonly index: number;
  readonly helper: 0 | 1 | 2;
}

export function newUnit(kind: Unit["kind"], space: Space): Unit {
  return { kind, space, names: new Set(), apart: new Set() };
}

/** An array's element, used where it lies. It has no helpers and is never restored, so it may only be written out. */
export function isElement(unit: Unit): boolean {
  return unit.pin?.column === 0;
}

function assertChangeable({ unit }: Spot): void {
  if (isElement(unit)) throw new Error("an array's element was to be changed where it lies");
}

export function spot(unit: Unit, index = 0): Spot {
  return { unit, index, helper: 0 };
}

export function helper(unit: Unit, which: 1 | 2 = 1, index = 0): Spot {
  return { unit, index, helper: which };
}

export function keepApart(a: Unit, b: Unit): void {
  a.apart.add(b);
  b.apart.add(a);
}

/** Before a test, up to `rungs` units go from the tested cell to `tally`. */
export interface Ladder {
  readonly rungs: number;
  readonly tally: Spot;
  /** -1 for a cell that is below 0, and is counted up. */
  readonly direction?: number;
}

/** For a test with no helpers: two zero cells, and a cell that is set. `set` to `last` is as far as the tested cell to `first`. */
export interface Landings {
  readonly first: Spot;
  readonly set: Spot;
  readonly last: Spot;
}

export type Op = { readonly at: Position; readonly weight: number } & (
  | { readonly kind: "add"; readonly spot: Spot; readonly amount: number }
  | { readonly kind: "read" | "write"; readonly spot: Spot }
  | { readonly kind: "step"; readonly unit: Unit; readonly count: number }
  | { readonly kind: "loop"; readonly spot: Spot; readonly body: Op[] }
  | {
      readonly kind: "test";
      readonly spot: Spot;
      readonly nonzero: Op[];
      readonly zero: Op[];
      readonly ladder?: Ladder;
      readonly landings?: Landings;
    }
);

type Write = () => void;

/** How often a loop is guessed to turn, and a branch to be taken. Placement is all that depends on it. */
export const TURNS = 4;
export const CHANCE = 0.6;

export class Writer {
  ops: Op[] = [];
  at: Position = NOWHERE;
  weight = 1;
  /** How many of its own brackets it is inside. Nothing there may branch. */
  depth = 0;

  add(spot: Spot, amount: number): void {
    if (amount === 0) return;
    assertChangeable(spot);
    this.ops.push({ kind: "add", spot, amount, at: this.at, weight: this.weight });
  }

  read(spot: Spot): void {
    assertChangeable(spot);
    this.ops.push({ kind: "read", spot, at: this.at, weight: this.weight });
  }

  write(spot: Spot): void {
    this.ops.push({ kind: "write", spot, at: this.at, weight: this.weight });
  }

  /** Renumbers the frames or columns: the one that was `count` is now 0. It emits nothing by itself. */
  step(unit: Unit, count: number): void {
    if (count !== 0) this.ops.push({ kind: "step", unit, count, at: this.at, weight: this.weight });
  }

  loop(spot: Spot, body: Write, turns = TURNS): void {
    this.addLoop(spot, this.capture(body, turns));
  }

  addLoop(spot: Spot, body: Op[]): void {
    this.ops.push({ kind: "loop", spot, body, at: this.at, weight: this.weight });
  }

  /** Runs the body once for each unit in the cell, which it empties. */
  times(spot: Spot, body: Write, turns = TURNS): void {
    const turn = (): void => {
      this.add(spot, -1);
      body();
    };
    this.loop(spot, turn, turns);
  }

  /** Runs one branch and keeps the cell. `nonzero` must leave both its helpers at 0, and `zero` the second. */
  test(spot: Spot, nonzero?: Write, zero?: Write, how: { ladder?: Ladder; landings?: Landings } = {}): void {
    this.addTest(spot, this.capture(nonzero, CHANCE), this.capture(zero, CHANCE), how);
  }

  addTest(spot: Spot, nonzero: Op[], zero: Op[], how: { ladder?: Ladder; landings?: Landings } = {}): void {
    assertChangeable(spot);
    this.ops.push({ kind: "test", spot, nonzero, zero, ...how, at: this.at, weight: this.weight });
  }

  ifZero(spot: Spot, body: Write): void {
    this.test(spot, undefined, body);
  }

  whileZero(spot: Spot, body: Write): void {
    const again = helper(spot.unit, 1, spot.index);
    const turn = (): void => {
      body();
      this.add(again, 1);
    };
    this.add(again, 1);
    this.times(again, () => this.ifZero(spot, turn), 1);
  }

  clear(spot: Spot): void {
    this.times(spot, () => {});
  }

  /** Empties `from` into each of `to`. */
  move(from: Spot, ...to: Spot[]): void {
    this.times(from, () => {
      for (const each of to) this.add(each, 1);
    });
  }

  /** Goes along the lane or row to its first zero, which becomes index 0. */
  scan(unit: Unit, direction: 1 | -1): void {
    this.loop(spot(unit), () => this.step(unit, direction), 2);
  }

  /** From the home position, makes the last cell that is set index 0. */
  toLast(unit: Unit): void {
    this.scan(unit, 1);
    this.step(unit, -1);
  }

  /** From a cell that is set, or from the zero before the first one, goes back to the home numbering. */
  toHome(unit: Unit): void {
    this.scan(unit, -1);
    this.step(unit, 1);
  }

  /** From the home position and back to it, runs the body on each cell that is set, the last one first. */
  downward(unit: Unit, body: Write): void {
    this.toLast(unit);
    const turn = (): void => {
      body();
      this.step(unit, -1);
    };
    this.loop(spot(unit), turn, 2);
    this.step(unit, 1);
  }

  /** Runs the body on index 0 and on each next one, up to a zero, which becomes index 0. */
  upward(unit: Unit, body: Write): void {
    const turn = (): void => {
      body();
      this.step(unit, 1);
    };
    this.loop(spot(unit), turn, 2);
  }

  capture(body: Write | undefined, scale: number): Op[] {
    const { ops, weight } = this;
    const captured: Op[] = [];
    this.ops = captured;
    this.weight = weight * scale;
    this.depth++;
    body?.();
    this.depth--;
    this.ops = ops;
    this.weight = weight;
    return captured;
  }
}
