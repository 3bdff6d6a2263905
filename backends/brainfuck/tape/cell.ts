/** The width of a cell. Every constant that relies on wrap-around passes through here. */

/** The greatest count that the compiler ever leaves in a cell on purpose. */
export const CELL_MAX = 255;

/** The amount nearest to 0 that has the same effect on a cell, and so the shortest run of `+` or `-`. */
export function wrapped(amount: number): number {
  return (amount << 24) >> 24;
}
