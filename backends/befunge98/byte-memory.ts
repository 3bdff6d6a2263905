/**
 * Memory on a torus of bytes, in rows above the code. A value takes as few bytes as its range allows, with a
 * bias that makes it natural. An array has a row for each byte of its elements.
 *
 *   v c c c c …      cells; the pointer starts here, and goes down before anything is stored
 *   c c c c c …
 *   a a a a a a …    an array's low bytes
 *   a a a a a a …    its next bytes
 *   >code
 */
import { obtain } from "../../ir/obtain.ts";
import type { ArrayVar, Cell } from "../../ir/program.ts";
import type { Range } from "../../ir/range.ts";
import { shortest } from "./code.ts";
import type { Constants } from "./constants.ts";
import { BLANK, cheapCoordinate, type Frame, type Memory } from "./memory.ts";

const RADIX = 256;
const FEWEST_CELL_ROWS = 2;

interface Format {
  readonly bytes: number;
  /** Added to a value before it is stored. */
  readonly bias: number;
}

export function formatOf({ min, max }: Range): Format {
  let bytes = 1;
  while (max - min >= RADIX ** bytes) bytes++;
  // A bias in the top byte alone is cheaper to take off.
  const unit = RADIX ** (bytes - 1);
  const fits = (bias: number): boolean => min + bias >= 0 && max + bias < RADIX ** bytes;
  return { bytes, bias: [0, Math.ceil(-min / unit) * unit].find(fits) ?? -min };
}

export class ByteMemory implements Memory {
  private readonly cellRows: number;
  private readonly firstRows = new Map<ArrayVar, number>();
  private readonly rows: number;
  private readonly width: number;
  private readonly loads = new Map<Cell, string>();
  private readonly stores = new Map<Cell, string>();

  /** `firstByteOf` numbers the cells' bytes from 0. */
  constructor(
    private readonly firstByteOf: ReadonlyMap<Cell, number>,
    arrays: readonly ArrayVar[],
    capacity: number,
    private readonly constants: Constants,
    private readonly digits: number,
  ) {
    let bytes = 0;
    for (const [cell, first] of firstByteOf) bytes = Math.max(bytes, first + formatOf(cell.range).bytes);
    const arrayRows = arrays.reduce((rows, array) => rows + formatOf(array.range).bytes, 0);
    this.cellRows = Math.min(Math.ceil(bytes / digits), Math.max(FEWEST_CELL_ROWS, digits - arrayRows));
    this.rows = this.cellRows;
    for (const array of arrays) {
      this.firstRows.set(array, this.rows);
      this.rows += formatOf(array.range).bytes;
    }
    const cellWidth = bytes > 0 ? this.placeOf(bytes - 1)[0] + 1 : 0;
    this.width = Math.max(cellWidth, arrays.length > 0 ? capacity : 0);
  }

  load(cell: Cell): string {
    return obtain(this.loads, cell, () =>
      this.assemble(formatOf(cell.range), (byte) => this.coordinates(cell, byte)),
    );
  }

  store(cell: Cell): string {
    return obtain(this.stores, cell, () =>
      this.scatter(formatOf(cell.range), (byte) => this.coordinates(cell, byte)),
    );
  }

  startsAs(cell: Cell, value: number): boolean {
    const { bytes, bias } = formatOf(cell.range);
    return bytes === 1 && value + bias === BLANK && this.firstByteOf.get(cell) !== 0;
  }

  loadElement(array: ArrayVar, index: string, alone: boolean): string {
    const format = formatOf(array.range);
    const fromCopies = (byte: number): string =>
      (byte < format.bytes - 1 ? "\\" : "") + this.row(array, byte);
    const ways = [index + ":".repeat(format.bytes - 1) + this.assemble(format, fromCopies)];
    if (alone) ways.push(this.assemble(format, (byte) => index + this.row(array, byte)));
    return shortest(ways);
  }

  /**
   * `\` reaches only two deep, so an index cannot be kept beside a value and its next byte. Index and value are
   * packed into one number instead, with the index in the high digits.
   */
  storeElement(array: ArrayVar, index: string, alone: boolean): string {
    const format = formatOf(array.range);
    const { bytes, bias } = format;
    const { constants } = this;
    if (bytes === 1 && (alone || bias === 0)) return this.scatter(format, () => index + this.row(array, 0));
    const packed = `${index}${constants.push(RADIX ** bytes)}*+`;
    const unpack = (byte: number): string => `:${constants.push(RADIX ** (bytes - byte))}/`;
    const ways = [packed + this.scatter(format, (byte) => unpack(byte) + this.row(array, byte))];
    if (alone) ways.push(this.scatter(format, (byte) => index + this.row(array, byte)));
    return shortest(ways);
  }

  /** The first row ends in a mark, so that the width outlives an editor that trims lines. */
  get frame(): Frame {
    if (this.rows === 0) return { above: [], opening: "" };
    const above = Array<string>(cheapCoordinate(this.rows - 1, this.digits) + 1).fill("");
    above[0] = `${"v".padEnd(this.width)}@`;
    return { above, opening: ">" };
  }

  addressOf(variable: Cell | ArrayVar): string {
    if ("global" in variable) return this.placeOf(this.firstByteOf.get(variable) as number).join(",");
    return `0,${cheapCoordinate(this.firstRows.get(variable) as number, this.digits)}`;
  }

  private assemble({ bytes, bias }: Format, address: (byte: number) => string): string {
    const { constants } = this;
    const topBias = bias / RADIX ** (bytes - 1);
    let code = `${address(bytes - 1)}g${Number.isInteger(topBias) ? constants.add(-topBias) : ""}`;
    for (let byte = bytes - 2; byte >= 0; byte--) code += `${constants.push(RADIX)}*${address(byte)}g+`;
    return Number.isInteger(topBias) ? code : code + constants.add(-bias);
  }

  /** `p` keeps the low byte by itself. */
  private scatter({ bytes, bias }: Format, address: (byte: number) => string): string {
    let code = this.constants.add(bias);
    for (let byte = 0; byte < bytes - 1; byte++) code += `:${address(byte)}p${this.constants.push(RADIX)}/`;
    return `${code}${address(bytes - 1)}p`;
  }

  private row(array: ArrayVar, byte: number): string {
    return this.constants.push(cheapCoordinate((this.firstRows.get(array) as number) + byte, this.digits));
  }

  private coordinates(cell: Cell, byte: number): string {
    const [x, y] = this.placeOf((this.firstByteOf.get(cell) as number) + byte);
    return this.constants.push(x) + this.constants.push(y);
  }

  private placeOf(byte: number): [number, number] {
    return [cheapCoordinate(Math.floor(byte / this.cellRows), this.digits), byte % this.cellRows];
  }
}
