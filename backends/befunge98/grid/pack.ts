/** Gives every column its `x`, sweeping from left to right and keeping all as far left as it can go. */
import type { Op } from "../code.ts";
import { type Column, type Row, Run, type Sketch, Stop } from "./parts.ts";

export interface Pen {
  op(op: Op, x: number, y: number, westward: boolean): void;
}

export interface Measures {
  readonly bytes: number;
  readonly widths: readonly number[];
  /** By frequency: the steps on arrows and gates, and the blank cells that the pointer crosses. */
  readonly steps: number;
  readonly blanks: number;
}

/** How far one row has been filled. */
class Cursor {
  /** The first cell that is free, and the first after all that is written. */
  x = 0;
  end = 0;
  /** The next stop, and the width of the code before it that has no place yet. */
  stop: Stop | undefined;
  pending = 0;
  private part = 0;
  /** How many of the current run's ops are placed. */
  private placed = 0;
  /** For the stretch up to the next stop: where its code would end with no gaps, and how often it runs. */
  private tightEnd = 0;
  private frequency = 0;

  constructor(
    private readonly row: Row,
    private readonly y: number,
    private readonly pen: Pen | undefined,
  ) {}

  /** Moves to just after a stop, or to the row's start, and gives the next stop's column if it is now free. */
  begin(x: number): Column | undefined {
    this.x = x;
    this.end = x;
    this.pending = 0;
    this.frequency = 0;
    this.stop = undefined;
    for (let index = this.part; index < this.row.length && !this.stop; index++) {
      const part = this.row[index];
      if (part instanceof Stop) this.stop = part;
      else {
        this.pending += part.width;
        this.frequency = part.frequency;
      }
    }
    this.tightEnd = x + this.pending;
    const column = this.stop?.wire.column;
    return column && --column.waiting === 0 ? column : undefined;
  }

  /** Places the ops that fit before `limit`. */
  fill(limit: number): void {
    for (let run = this.row[this.part]; run instanceof Run; run = this.row[++this.part]) {
      const { ops, offsets } = run.node;
      while (this.placed < run.to - run.from) {
        const index = run.westward ? run.to - 1 - this.placed : run.from + this.placed;
        const width = offsets[index + 1] - offsets[index];
        if (this.x + width > limit) return;
        this.pen?.op(ops[index], this.x, this.y, run.westward);
        this.placed++;
        this.pending -= width;
        this.x += width;
        this.end = this.x;
      }
      this.placed = 0;
    }
  }

  /** Places the rest of the code before the next stop, at `x`. Gives the blank cells crossed, by frequency. */
  reach(x: number): number {
    if (this.pen) this.fill(x);
    else {
      while (this.row[this.part] instanceof Run) this.part++;
      this.placed = 0;
    }
    this.part++;
    return (x - this.tightEnd) * this.frequency;
  }

  cross(x: number): void {
    if (this.x > x) return;
    if (this.pending > 0) this.fill(x);
    this.x = x + 1;
  }
}

/** The first row begins at `indent`. */
export function pack(sketch: Sketch, indent: number, pen?: Pen): Measures {
  const { rows, jumps } = sketch;
  let { steps } = sketch;
  let blanks = 0;
  for (const row of rows) for (const part of row) if (part instanceof Stop) part.wire.column.waiting++;
  for (const { from, wire, frequency } of jumps) {
    const head = (wire.head as Stop).row;
    blanks += (Math.abs(from.row - head) - 1) * frequency;
    // A jump passes the arrows of those that join the wire nearer to its head.
    steps += from.row < head ? wire.frequencyAbove : wire.arrowsBelow++ * frequency;
    wire.frequencyAbove += frequency;
    wire.top = Math.min(wire.top, from.row, head);
    wire.bottom = Math.max(wire.bottom, from.row, head);
  }

  const cursors = rows.map((row, y) => new Cursor(row, y, pen));
  const ready: Column[] = [];
  const begin = (cursor: Cursor, x: number): void => {
    const column = cursor.begin(x);
    if (column) ready.push(column);
  };
  for (let y = 0; y < cursors.length; y++) begin(cursors[y], y === 0 ? indent : 0);
  for (let column = takeLeftmost(ready, cursors); column; column = takeLeftmost(ready, cursors)) {
    for (const stop of column.stops) {
      const x = column.x + stop.wire.offset;
      blanks += cursors[stop.row].reach(x - stop.left);
      begin(cursors[stop.row], x + 1 + stop.right);
    }
    if (column.wires.length > 1) column.wires.sort((a, b) => a.offset - b.offset);
    for (const { top, bottom, offset } of column.wires) {
      for (let y = top + 1; y < bottom; y++) cursors[y].cross(column.x + offset);
    }
  }

  let bytes = 0;
  const widths = cursors.map((cursor) => {
    if (cursor.stop) throw new Error("two rows disagree about the order of their columns");
    if (pen) cursor.fill(Number.POSITIVE_INFINITY);
    const width = cursor.pending > 0 ? cursor.x + cursor.pending : cursor.end;
    bytes += 1 + width;
    return width;
  });
  return { bytes, widths, steps, blanks };
}

/** A column's `x` only grows, so the last one found for it is a bound that saves finding it again. */
function takeLeftmost(ready: Column[], cursors: readonly Cursor[]): Column | undefined {
  while (ready.length > 0) {
    let least = 0;
    for (let index = 1; index < ready.length; index++) if (ready[index].x < ready[least].x) least = index;
    const column = ready[least];
    const x = leastX(column, cursors);
    if (x === column.x || ready.length === 1) {
      column.x = x;
      ready[least] = ready[ready.length - 1];
      ready.pop();
      return column;
    }
    column.x = x;
  }
  return undefined;
}

function leastX(column: Column, cursors: readonly Cursor[]): number {
  let x = 0;
  for (const stop of column.stops) {
    const cursor = cursors[stop.row];
    x = Math.max(x, cursor.x + cursor.pending + stop.left);
  }
  for (const { top, bottom, offset } of column.wires) {
    for (let y = top + 1; y < bottom; y++) x = Math.max(x, cursors[y].x - offset);
  }
  return x;
}
