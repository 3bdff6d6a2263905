/** Brainfuck over symbolic addresses. Placement later gives each slot its position, and so every `<` and `>`. */
import { NOWHERE } from "../../../ir/builder.ts";
import type { Position } from "../../../ir/program.ts";

/** A header and its frames of digits. A cursor loop has a space of its own, which moves along the row `host`. */
export interface Space {
  /** The base in which its lanes hold numbers. */
  readonly radix: number;
  /** The count of a byte above `~` may go the long way round, which is quick only with cells of 8 bits. */
  readonly wraps: boolean;
  readonly host?: Slot;
}

/** A `cell` of the header, a `lane` with a cell in every frame, or a `row` with one in every array column. */
export interface Slot {
  readonly kind: "cell" | "lane" | "row";
  readonly space: Space;
  readonly names: Set<string>;
  /** Slots that must not share their helper cells with this one. */
  readonly apart: Set<Slot>;
  /** For the byte of input that was read ahead: how often there is one. Between uses it is kept as it was read. */
  lookahead?: "seldom" | "often";
  /** Its text is never moved, so it too is kept as it was read. */
  uncounted?: boolean;
  /** For a cell of a cursor loop that is in fact the next free cell of this row. */
  readonly pin?: Slot;
}

/**
 * One cell of the tape: a slot's cell in frame or column `index`, or one of its two helpers. Helpers are at 0
 * between operations. For a header cell, `index` counts the cells to its right, whoever they belong to.
 */
export interface Spot {
  readonly slot: Slot;
  readonly index: number;
  readonly helper: 0 | 1 | 2;
}

export function newSlot(kind: Slot["kind"], space: Space): Slot {
  return { kind, space, names: new Set(), apart: new Set() };
}

export function spot(slot: Slot, index = 0): Spot {
  return { slot, index, helper: 0 };
}

export function helper(slot: Slot, which: 1 | 2 = 1, index = 0): Spot {
  return { slot, index, helper: which };
}

export function keepApart(a: Slot, b: Slot): void {
  a.apart.add(b);
  b.apart.add(a);
}

/** Before a test, moves up to `rungs` from the tested cell to `tally`, by nested brackets: `[->+<[->+< … ]]`. */
export interface Ladder {
  readonly rungs: number;
  readonly tally: Spot;
  /** -1 for a cell that is below 0, and is counted up. */
  readonly direction?: number;
}

/**
 * For a test of a cell that has no helpers. `set` is not 0 when the test begins. The nonzero branch ends on
 * `first` and the zero branch on `last`, which are then at 0, and as far apart as the tested cell and `set`.
 */
export interface Landings {
  readonly first: Spot;
  readonly set: Spot;
  readonly last: Spot;
}

export interface TestOptions {
  readonly ladder?: Ladder;
  readonly landings?: Landings;
}

export interface Addition {
  readonly spot: Spot;
  readonly amount: number;
}

/** Where a command comes from, and how often it is estimated to run. */
export interface Origin {
  readonly at: Position;
  readonly operation: string;
  readonly weight: number;
}

export type Op = { readonly origin: Origin } & (
  | { readonly kind: "add"; readonly additions: readonly Addition[] }
  | { readonly kind: "group"; readonly body: readonly Op[] }
  | { readonly kind: "read" | "write"; readonly spot: Spot }
  | { readonly kind: "step"; readonly slot: Slot; readonly count: number }
  | { readonly kind: "loop"; readonly spot: Spot; readonly body: Op[] }
  | ({
      readonly kind: "test";
      readonly spot: Spot;
      readonly nonzero: Op[];
      readonly zero: Op[];
    } & TestOptions)
);

type Write = () => void;

/** The default estimates of a loop's iterations and of a branch's probability. Only placement depends on them. */
export const ITERATIONS = 4;
export const CHANCE = 0.6;

export class Writer {
  ops: Op[] = [];
  at: Position = NOWHERE;
  weight = 1;
  /** How many of its own brackets it is inside. Code there must not fork the flow. */
  depth = 0;
  private operation = "control";

  private get origin(): Origin {
    return { at: this.at, operation: this.operation, weight: this.weight };
  }

  /** Names the kind of operation that `write` writes, for a profile. */
  doing<Result>(operation: string, write: () => Result): Result {
    const outer = this.operation;
    this.operation = operation;
    const result = write();
    this.operation = outer;
    return result;
  }

  add(spot: Spot, amount: number): void {
    if (amount !== 0) this.addAll([{ spot, amount }]);
  }

  /** The list may be filled in later, up to the time of rendering. */
  addAll(additions: readonly Addition[]): void {
    this.ops.push({ kind: "add", additions, origin: this.origin });
  }

  /** The same holds for this list. */
  include(body: readonly Op[]): void {
    this.ops.push({ kind: "group", body, origin: this.origin });
  }

  read(spot: Spot): void {
    this.ops.push({ kind: "read", spot, origin: this.origin });
  }

  write(spot: Spot): void {
    this.ops.push({ kind: "write", spot, origin: this.origin });
  }

  /** Renumbers the frames or columns: the one that was `count` is now 0. It emits nothing by itself. */
  step(slot: Slot, count: number): void {
    if (count !== 0) this.ops.push({ kind: "step", slot, count, origin: this.origin });
  }

  loop(spot: Spot, body: Write, iterations = ITERATIONS): void {
    this.addLoop(spot, this.capture(body, iterations));
  }

  addLoop(spot: Spot, body: Op[]): void {
    this.ops.push({ kind: "loop", spot, body, origin: this.origin });
  }

  /** `[- BODY]`: runs the body as many times as the cell says, and leaves the cell at 0. */
  times(spot: Spot, body: Write, iterations = ITERATIONS): void {
    const iteration = (): void => {
      this.add(spot, -1);
      body();
    };
    this.loop(spot, iteration, iterations);
  }

  /** Runs one branch and keeps the cell. `nonzero` must leave both its helpers at 0, and `zero` the second. */
  test(spot: Spot, nonzero?: Write, zero?: Write, options: TestOptions = {}): void {
    this.addTest(spot, this.capture(nonzero, CHANCE), this.capture(zero, CHANCE), options);
  }

  addTest(spot: Spot, nonzero: Op[], zero: Op[], options: TestOptions = {}): void {
    this.ops.push({ kind: "test", spot, nonzero, zero, ...options, origin: this.origin });
  }

  ifZero(spot: Spot, body: Write): void {
    this.test(spot, undefined, body);
  }

  whileZero(spot: Spot, body: Write): void {
    const again = helper(spot.slot, 1, spot.index);
    const iteration = (): void => {
      body();
      this.add(again, 1);
    };
    this.add(again, 1);
    this.times(again, () => this.ifZero(spot, iteration), 1);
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

  /** Adds `from` to `to` and keeps it, by way of `spare`, which is at 0. */
  copy(from: Spot, to: Spot, spare: Spot): void {
    this.move(from, to, spare);
    this.move(spare, from);
  }

  /** `[>]`: goes along the lane or row to its first zero, which becomes index 0. */
  scan(slot: Slot, direction: 1 | -1): void {
    this.loop(spot(slot), () => this.step(slot, direction), 2);
  }

  /** From the home numbering, makes the last nonzero cell index 0. */
  toLast(slot: Slot): void {
    this.scan(slot, 1);
    this.step(slot, -1);
  }

  /** From a nonzero cell, or from the zero before the first one, goes back to the home numbering. */
  toHome(slot: Slot): void {
    this.scan(slot, -1);
    this.step(slot, 1);
  }

  /** From the home numbering and back to it, runs the body on each nonzero cell, the last one first. */
  downward(slot: Slot, body: Write): void {
    this.toLast(slot);
    const iteration = (): void => {
      body();
      this.step(slot, -1);
    };
    this.loop(spot(slot), iteration, 2);
    this.step(slot, 1);
  }

  /** Runs the body on index 0 and on each next one, up to a zero, which becomes index 0. */
  upward(slot: Slot, body: Write): void {
    const iteration = (): void => {
      body();
      this.step(slot, 1);
    };
    this.loop(spot(slot), iteration, 2);
  }

  /** The operations that `body` writes, estimated to run `scale` times as often as those around them. */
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
