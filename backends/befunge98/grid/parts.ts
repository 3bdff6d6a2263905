/**
 * The parts of a layout. Code runs east or west along rows. A jump is an arrow into a wire, which runs straight
 * up or down to an arrow at the head of its target, through gaps in the rows between.
 */
import type { Gate, Node } from "./nodes.ts";

/** Some of a block's ops, and the blank cells among and round them. */
export class Run {
  constructor(
    readonly node: Node,
    readonly from: number,
    readonly to: number,
    readonly westward: boolean,
    /** How often the pointer passes. */
    readonly frequency: number,
  ) {}

  get width(): number {
    return this.node.offsets[this.to] - this.node.offsets[this.from];
  }
}

export type StopKind = "head" | "arrow" | "fork" | "table";

/** Where a row meets a wire. */
export class Stop {
  row = 0;
  /** The cells that it takes on each side of its wire, or of a table's leftmost wire. */
  readonly left: number;
  readonly right: number;

  constructor(
    readonly kind: StopKind,
    readonly wire: Wire,
    readonly gate: Gate,
    readonly westward: boolean,
    readonly node: Node,
  ) {
    const isMirrored = westward && kind !== "table";
    this.left = isMirrored ? gate.after.length : westward ? 0 : gate.before.length;
    this.right = gate.before.length + gate.after.length - this.left;
  }
}

export class Wire {
  /** How far right of its column's `x` it runs. */
  offset = 0;
  /** Where it leads. */
  head: Stop | undefined;
  top = 2 ** 30 - 1;
  bottom = -1;
  /** Of the jumps counted so far. */
  frequencyAbove = 0;
  arrowsBelow = 0;

  constructor(public column: Column) {
    column.wires.push(this);
  }
}

/** Wires that are placed together: one, those above and below a `|`, or a table's. */
export class Column {
  readonly wires: Wire[] = [];
  readonly stops: Stop[] = [];
  x = 0;
  /** How many of its stops have an unplaced stop to their left. */
  waiting = 0;

  constructor(readonly rank: number) {}

  absorb(other: Column): void {
    if (other === this) return;
    for (const wire of other.wires) {
      wire.column = this;
      this.wires.push(wire);
    }
  }
}

/** From left to right. */
export type Row = (Run | Stop)[];

/** A way from a stop along a wire to its head. */
export interface Jump {
  readonly from: Stop;
  readonly wire: Wire;
  readonly frequency: number;
}

export interface Sketch {
  readonly rows: readonly Row[];
  /** From top to bottom. */
  readonly jumps: readonly Jump[];
  /** The steps spent on arrows and gates, by frequency. */
  readonly steps: number;
  /** By block. */
  readonly wires: readonly (Wire | undefined)[];
}
