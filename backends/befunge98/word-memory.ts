/**
 * Memory where space is unbounded. The code is row 0. A cell is one word, and an array is a row. The most used
 * have coordinates that take one digit each.
 *
 *      0 1 2 …     f
 *   0  code code code code …
 *   1  c c c …     c          cells
 *   2  c c
 *   3  a a a a a a a a …      arrays, index 0 first
 *   4  b b b b …
 */
import type { ArrayVar, Cell } from "../../ir/program.ts";
import type { Constants } from "./constants.ts";
import { BLANK, cheapCoordinate, type Frame, type Memory } from "./memory.ts";

const DIGITS = 16;
const FEWEST_CELL_ROWS = 6;

export class WordMemory implements Memory {
  readonly frame: Frame = { above: [], opening: "" };
  private readonly cellRows: number;
  private readonly rows = new Map<ArrayVar, number>();

  /** `slotOf` numbers the cells from 0 up to `slots`. */
  constructor(
    private readonly slotOf: ReadonlyMap<Cell, number>,
    slots: number,
    arrays: readonly ArrayVar[],
    private readonly constants: Constants,
  ) {
    this.cellRows = Math.min(
      Math.ceil(slots / DIGITS),
      Math.max(FEWEST_CELL_ROWS, DIGITS - 1 - arrays.length),
    );
    for (const [index, array] of arrays.entries()) {
      this.rows.set(array, cheapCoordinate(1 + this.cellRows + index, DIGITS));
    }
  }

  load(cell: Cell): string {
    return `${this.coordinates(cell)}g`;
  }

  store(cell: Cell): string {
    return `${this.coordinates(cell)}p`;
  }

  startsAs(_: Cell, value: number): boolean {
    return value === BLANK;
  }

  loadElement(array: ArrayVar, index: string): string {
    return `${index}${this.constants.push(this.rows.get(array) as number)}g`;
  }

  storeElement(array: ArrayVar, index: string): string {
    return `${index}${this.constants.push(this.rows.get(array) as number)}p`;
  }

  addressOf(variable: Cell | ArrayVar): string {
    return "global" in variable ? this.placeOf(variable).join(",") : `0,${this.rows.get(variable)}`;
  }

  private coordinates(cell: Cell): string {
    const [x, y] = this.placeOf(cell);
    return this.constants.push(x) + this.constants.push(y);
  }

  private placeOf(cell: Cell): [number, number] {
    const slot = this.slotOf.get(cell) as number;
    return [cheapCoordinate(Math.floor(slot / this.cellRows), DIGITS), 1 + (slot % this.cellRows)];
  }
}
