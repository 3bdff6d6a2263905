/** The choices that Brainfuck leaves to each interpreter. Other languages ignore them. */

export const CELL_BITS = [8, 16, 32] as const;
export const EOF_RULES = [0, -1, "unchanged"] as const;
export const OPEN_TAPES = ["right", "both"] as const;

export interface BrainfuckMachine {
  /** The width at which a cell wraps. The default is 8. */
  readonly cellBits?: (typeof CELL_BITS)[number];
  /** What `,` does to its cell at the end of input. The default is 0. */
  readonly eof?: (typeof EOF_RULES)[number];
  /** Open to the `right` of cell 0, which is the default; open `both` ways; or a ring of this many cells. */
  readonly tape?: (typeof OPEN_TAPES)[number] | number;
}

/** Just these choices, out of any options that hold them. */
export function machineOf({ cellBits, eof, tape }: BrainfuckMachine): BrainfuckMachine {
  return { cellBits, eof, tape };
}

/** The flags that make these choices. */
export function machineFlags({ cellBits, eof, tape }: BrainfuckMachine): string[] {
  return Object.entries({ "--cell-bits": cellBits, "--eof": eof, "--tape": tape }).flatMap(([flag, value]) =>
    value === undefined ? [] : [`${flag} ${value}`],
  );
}
