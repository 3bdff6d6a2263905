import type { ArrayVar, Cell } from "../../ir/program.ts";

/** What must stand before the code. The pointer comes to the code's top left corner, heading east. */
export interface Frame {
  readonly above: readonly string[];
  /** The start of the code's first row. */
  readonly opening: string;
}

/** Where cells and arrays are kept, as code that reads and writes them. */
export interface Memory {
  readonly frame: Frame;
  load(cell: Cell): string;
  /** Pops the value. */
  store(cell: Cell): string;

  /** Whether the cell holds this value before anything is stored in it. */
  startsAs(cell: Cell, value: number): boolean;
  /** `index` pushes the index. If it is `alone`, it takes nothing from the stack, and may run at any time. */
  loadElement(array: ArrayVar, index: string, alone: boolean): string;
  /** Pops a value. `index` is as above. */
  storeElement(array: ArrayVar, index: string, alone: boolean): string;
  /** The coordinates of a cell's first byte or word, or of an array's. */
  addressOf(variable: Cell | ArrayVar): string;
}

/** What an unwritten cell holds. */
export const BLANK = 32;

/** The `n`th coordinate that one instruction can push: the digits, and then the characters. */
export function cheapCoordinate(n: number, digits: number): number {
  return n < digits ? n : n - digits + BLANK;
}
