/**
 * Memory for a program that is drawn on the playfield, in rows above its code. An array has a row for each digit of
 * its elements, so none is longer than a row.
 *
 *   v c c c c …      cells; the pointer starts here, and goes down before anything is stored
 *   a a a a a a …    an array's low digits
 *   a a a a a a …    its next digits
 *   >code
 */
import { obtain } from "../../../ir/obtain.ts";
import type { ArrayVar, Cell } from "../../../ir/program.ts";
import type { Range } from "../../../ir/range.ts";
import { COLUMNS } from "../../../runtime/befunge98/playfield.ts";
import type { Constants } from "../constants.ts";
import type { Frame, Memory } from "../memory.ts";
import { biasFor, cellsFor, RADIX } from "./digits.ts";

/** The columns that take least to push: the digits, and then the characters that may stand in a string. */
const COLUMN_ORDER = Array.from({ length: COLUMNS }, (_, x) => x).filter((x) => x < 10 || x > 34);
/** A row is worth adding for its first ten columns, up to this many. */
const MOST_SHORT_ROWS = 3;
/** An index waits in the first cell while the digits of its element are moved. */
const INDEX = "00";

export class DigitMemory implements Memory {
  readonly frame: Frame;
  private readonly cellRows: number;
  private readonly firstRows = new Map<ArrayVar, number>();
  private readonly codes = { loads: new Map<Cell, string>(), stores: new Map<Cell, string>() };

  /** `firstOf` numbers the cells' digits from 0 up to `used`. */
  constructor(
    private readonly firstOf: ReadonlyMap<Cell, number>,
    used: number,
    arrays: readonly ArrayVar[],
    private readonly constants: Constants,
  ) {
    const least = Math.ceil((used + 1) / COLUMN_ORDER.length);
    this.cellRows = Math.max(least, Math.min(Math.ceil((used + 1) / 10), MOST_SHORT_ROWS));
    let rows = this.cellRows;
    for (const array of arrays) {
      this.firstRows.set(array, rows);
      rows += cellsFor(array.range);
    }
    this.frame = { above: ["v", ...Array<string>(rows - 1).fill("")], opening: ">" };
  }

  load(cell: Cell): string {
    return obtain(this.codes.loads, cell, () => this.gather(cell.range, (digit) => this.place(cell, digit)));
  }

  store(cell: Cell): string {
    return obtain(this.codes.stores, cell, () =>
      this.scatter(cell.range, (digit) => this.place(cell, digit)),
    );
  }

  startsAs(): boolean {
    return false;
  }

  loadElement(array: ArrayVar, index: string): string {
    if (cellsFor(array.range) === 1) return this.gather(array.range, () => index + this.row(array, 0));
    return `${index}${INDEX}p${this.gather(array.range, (digit) => `${INDEX}g${this.row(array, digit)}`)}`;
  }

  storeElement(array: ArrayVar, index: string, alone: boolean): string {
    const bias = biasFor(array.range);
    if (bias === 0 || (bias !== undefined && alone)) {
      return this.scatter(array.range, () => index + this.row(array, 0));
    }
    return `${index}${INDEX}p${this.scatter(array.range, (digit) => `${INDEX}g${this.row(array, digit)}`)}`;
  }

  addressOf(variable: Cell | ArrayVar): string {
    return "global" in variable
      ? this.coordinates(variable, 0).join(",")
      : `0,${this.firstRows.get(variable)}`;
  }

  private gather(range: Range, address: (digit: number) => string): string {
    const top = cellsFor(range) - 1;
    let code = `${address(top)}g${this.constants.add(-(biasFor(range) ?? 0))}`;
    for (let digit = top - 1; digit >= 0; digit--)
      code += `${this.constants.push(RADIX)}*${address(digit)}g+`;
    return code;
  }

  private scatter(range: Range, address: (digit: number) => string): string {
    const [top, radix] = [cellsFor(range) - 1, this.constants.push(RADIX)];
    let code = this.constants.add(biasFor(range) ?? 0);
    for (let digit = 0; digit < top; digit++) code += `:${radix}%${address(digit)}p${radix}/`;
    return `${code}${address(top)}p`;
  }

  private row(array: ArrayVar, digit: number): string {
    return this.constants.push((this.firstRows.get(array) as number) + digit);
  }

  private place(cell: Cell, digit: number): string {
    return this.coordinates(cell, digit)
      .map((coordinate) => this.constants.push(coordinate))
      .join("");
  }

  private coordinates(cell: Cell, digit: number): [number, number] {
    const place = 1 + (this.firstOf.get(cell) as number) + digit;
    return [COLUMN_ORDER[Math.floor(place / this.cellRows)], place % this.cellRows];
  }
}
