/** Gives every spot its address on the tape. The pictures are in ../index.ts. */
import type { Space, Spot, Unit } from "./code.ts";
import type { Instruction } from "./flatten.ts";
import { frameOf, type Goal, type Placed, type Placement, place } from "./placement.ts";

/** The frame of zeros, ten digits, one more inside a division or for a stored sign, and two to look ahead. */
const FRAMES = 14;

/** A travelling space begins this many columns after the current one. */
export const TRAVELLING_GAP = 3;

export class Layout {
  private readonly placements = new Map<Space, Placement>();
  private readonly rows = new Map<Unit, number>();
  /** The columns of zeros before column 0. A test for an empty array lands on a second one. */
  private readonly margin: number;

  constructor(code: readonly Instruction[], goal: Goal) {
    const traffic = new Map<Unit, number>();
    const bySpace = new Map<Space, Instruction[]>();
    for (const instruction of code) {
      const { unit } = instruction.spot;
      const row = unit.kind === "row" ? unit : unit.space.host;
      if (row) traffic.set(row, (traffic.get(row) ?? 0) + instruction.weight);
      if (!bySpace.has(unit.space)) bySpace.set(unit.space, []);
      bySpace.get(unit.space)?.push(instruction);
    }
    for (const [space, own] of bySpace) this.placements.set(space, place(space, own, goal));
    this.orderRows(traffic);
    const landsFarBack = ({ command, spot }: Instruction): boolean =>
      command === "]" && spot.unit.kind === "row" && spot.index < -1;
    this.margin = code.some(landsFarBack) ? 2 : 1;
  }

  address(spot: Spot): number {
    const { unit, index, helper } = spot;
    const { placed, headerWidth, frameWidth } = this.placements.get(unit.space) as Placement;
    const columnWidth = this.rows.size;
    if (unit.kind === "row") return this.column(unit, index + helper);
    if (unit.pin) return this.column(unit.pin.row, unit.pin.column + helper);
    const { offset, facing } = placed.get(unit) as Placed;
    const within = offset + helper * facing;
    const outward = unit.kind === "lane" ? frameOf(spot) * frameWidth + within : -1 - within;
    const { host } = unit.space;
    if (host) return this.column(host, TRAVELLING_GAP + headerWidth + outward);
    return columnWidth === 0 ? headerWidth + outward : FRAMES * frameWidth - 1 - outward;
  }

  /** For a debugger: the cells of the header, the lowest digits, and the first elements. */
  names(): Record<string, string> {
    const names: Record<string, string> = {};
    const fixed = [...this.placements].filter(([space]) => !space.host);
    for (const unit of [...fixed.flatMap(([, { placed }]) => [...placed.keys()]), ...this.rows.keys()]) {
      const name = [...unit.names].join(", ");
      const count = unit.kind === "cell" ? 1 : 10;
      for (let index = 0; name && index < count; index++) {
        const suffix =
          unit.kind === "cell" ? "" : unit.kind === "lane" ? ` digit ${index}` : ` cell ${index}`;
        names[this.address({ unit, index, helper: 0 })] = name + suffix;
      }
    }
    return names;
  }

  private column(row: Unit, index: number): number {
    const { headerWidth, frameWidth } = this.placements.get(row.space) as Placement;
    return (
      FRAMES * frameWidth +
      headerWidth +
      (index + this.margin) * this.rows.size +
      (this.rows.get(row) as number)
    );
  }

  /** The busiest row, which is the scratch row that the others use, goes in the middle. */
  private orderRows(traffic: ReadonlyMap<Unit, number>): void {
    const order: Unit[] = [];
    for (const [row] of [...traffic].sort((a, b) => b[1] - a[1])) {
      if (order.length % 2) order.push(row);
      else order.unshift(row);
    }
    for (const [position, row] of order.entries()) this.rows.set(row, position);
  }
}
