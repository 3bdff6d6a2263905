/** Gives every spot its address on the tape. The pictures are in ../index.ts. */
import { obtain } from "../../../ir/obtain.ts";
import { type Space, type Spot, spot } from "./code.ts";
import type { Instruction } from "./flatten.ts";
import { columnOf, frameOf, Moves } from "./moves.ts";
import { type Placed, type Placement, place } from "./placement.ts";

export interface LayoutOptions {
  /** What a change of 1% in the estimated steps is worth, beside 1 for a change of 1% in bytes. */
  readonly stepShare: number;
  /** The share of the full search to make. */
  readonly effort: number;
  /** The most digits that a lane ever holds, where it lies beside arrays or on a ring. */
  readonly digits: number;
}

/** The tape that a program can touch, if no lane passes its digits. */
export interface Extent {
  readonly fixed: number;
  /** What each column of the longest row adds. */
  readonly perColumn: number;
}

/** Routines look this many columns past the end of a row, beyond those that their addresses name. */
const SPARE_COLUMNS = 4;

/** Routines look this many frames past the last digit. */
const SPARE_FRAMES = 2;

/** A cursor loop's space begins in this column. An array access may use its row up to the one before. */
const CURSOR_GAP = 1;

/** Real runs spend more of their time in a few places than the estimates say, so steps count for this much more. */
const SKEW = 2;

/** How many digits and elements a debugger is given names for. */
const NAMED_CELLS = 10;

export class Layout {
  private readonly placements = new Map<Space, Placement>();
  private readonly frames: number;

  constructor(code: readonly Instruction[], { stepShare, effort, digits }: LayoutOptions) {
    const bySpace = new Map<Space, Instruction[]>();
    let steps = Number.MIN_VALUE;
    for (const instruction of code) {
      const { slot } = instruction.spot;
      steps += instruction.origin.weight;
      obtain(bySpace, slot.space, () => []).push(instruction);
      // To the home space, all that a cursor loop does happens in one row. To the loop, the rows are outside.
      const row = slot.pin ?? slot.space.host;
      if (row) obtain(bySpace, row.space, () => []).push({ ...instruction, spot: spot(row), as: undefined });
    }
    for (const [space, own] of bySpace) {
      const moves = new Moves(
        space,
        space.host ? withSurroundings(code, own) : own,
        (SKEW * stepShare * code.length) / steps,
      );
      this.placements.set(space, place(moves, effort));
    }
    this.frames = digits + SPARE_FRAMES;
  }

  address(at: Spot): number {
    const { slot, index, helper } = at;
    if (slot.pin) return this.address({ ...at, slot: slot.pin });
    const { placed, widths } = this.placements.get(slot.space) as Placement;
    const { offset, facing } = placed.get(slot) as Placed;
    const framesEnd = this.frames * widths.lane;
    if (slot.kind === "row") return framesEnd + widths.cell + columnOf(at) * widths.row + offset;
    const within = offset + helper * facing;
    const outward = slot.kind === "lane" ? frameOf(at) * widths.lane + within : -1 - within;
    const { host } = slot.space;
    if (host) return this.address(spot(host, CURSOR_GAP + widths.cell + outward));
    const beside = slot.kind === "cell" ? index : 0;
    return beside + (widths.row === 0 ? widths.cell + outward : framesEnd - 1 - outward);
  }

  /** `farthest` is the greatest address in the code. Scans go further, along the frames and the columns. */
  extent(farthest: number): Extent {
    let [home, cursor, perColumn] = [0, 0, 0];
    for (const [{ host }, { widths }] of this.placements) {
      const cells = widths.cell + this.frames * widths.lane;
      if (host) cursor = Math.max(cursor, cells);
      else [home, perColumn] = [cells, widths.row];
    }
    const fixed = Math.max(
      farthest + 1 + SPARE_COLUMNS * perColumn,
      home + (cursor + SPARE_COLUMNS) * perColumn,
    );
    return { fixed, perColumn };
  }

  /** For a debugger: the cells of the header, the lowest digits, and the first elements. */
  names(): Record<string, string> {
    const names: Record<string, string> = {};
    for (const [space, { placed }] of this.placements) {
      for (const slot of space.host ? [] : placed.keys()) {
        const name = [...slot.names].join(", ");
        const count = slot.kind === "cell" ? 1 : NAMED_CELLS;
        for (let index = 0; name && index < count; index++) {
          const suffix = { cell: "", lane: ` digit ${index}`, row: ` cell ${index}` }[slot.kind];
          names[this.address(spot(slot, index))] = name + suffix;
        }
      }
    }
    return names;
  }
}

/** The stretch of code that a cursor loop's own instructions span, with its accesses to the rows. */
function withSurroundings(code: readonly Instruction[], own: readonly Instruction[]): readonly Instruction[] {
  const start = code.indexOf(own[0]);
  return code.slice(start, code.indexOf(own[own.length - 1], start) + 1);
}
