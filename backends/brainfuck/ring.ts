/**
 * Fits a program to a ring of cells, so that the pointer never passes the last one. How many columns there is room
 * for depends on the layout, which depends a little on the tests that keep the rows that short. So it builds again
 * until the two agree.
 */
import { Unsupported } from "../backend.ts";
import type { Extent } from "./tape/layout.ts";

export interface Attempt {
  readonly extent: Extent;
  /** The most columns that a row can take. */
  readonly columns: number;
}

/** With fewer columns, a program whose arrays can grow would be of no use. */
const FEWEST_COLUMNS = 16;

/** `build` limits the rows to so many columns. Throws `Unsupported` if the tape is too short. */
export function fitToRing<Built extends Attempt>(cells: number, build: (columns: number) => Built): Built {
  for (let columns = Math.max(cells, FEWEST_COLUMNS); ; ) {
    const built = build(columns);
    const { fixed, perColumn } = built.extent;
    if (fixed + built.columns * perColumn <= cells) return built;
    const room = Math.floor((cells - fixed) / perColumn);
    if (room >= FEWEST_COLUMNS) columns = room;
    else if (perColumn > 0 && columns > FEWEST_COLUMNS) columns = FEWEST_COLUMNS;
    else {
      const needed = fixed + built.columns * perColumn;
      throw new Unsupported(
        `the program needs a tape of at least ${needed} cells, and --tape gives ${cells}`,
      );
    }
  }
}
