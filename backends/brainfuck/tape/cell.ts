/**
 * The width of a cell. No constant relies on it, so a program gives the same output with cells of 8 bits or more,
 * as long as they wrap.
 */

/** The greatest count that the compiler ever leaves in a cell on purpose. */
export const CELL_MAX = 255;
