/** The width of a cell. Its values are 32-bit integers, so one of 32 bits may be negative. */
export interface Width {
  readonly bytes: number;
  /** Reduces a value to the width, by `&`. */
  readonly mask: number;
  readonly Cells: Uint8ArrayConstructor | Uint16ArrayConstructor | Int32ArrayConstructor;
}

export type Cells = Uint8Array | Uint16Array | Int32Array;

export const WIDTHS = {
  8: { bytes: 1, mask: 0xff, Cells: Uint8Array },
  16: { bytes: 2, mask: 0xffff, Cells: Uint16Array },
  32: { bytes: 4, mask: -1, Cells: Int32Array },
} as const satisfies Record<number, Width>;

/**
 * The turns that a counting loop is budgeted for. Only a wide cell can make more, and the steps of such a long
 * loop are taken from the limit one loop at a time.
 */
export const MOST_TURNS = 255;

/** The turns of a counting loop that starts from `cell`, where each 1 in it takes `factor` turns. */
export function turnsOf(cell: number, factor: number, mask: number): number {
  return (Math.imul(cell, factor) & mask) >>> 0;
}
