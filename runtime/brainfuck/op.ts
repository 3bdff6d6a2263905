/** The operations that commands are folded into. */
export const Kind = {
  /** Starts a segment that touches the cells from `offset` to `value`, and takes `cost` fixed steps. */
  Enter: 0,
  /** Adds `value`. */
  Add: 1,
  /** Clears a counter, whose loop turns `cell * value` times (at the width of a cell), at `cost` steps each. */
  Count: 2,
  /** Adds `value` times the turns of the last `Count`. */
  AddTurns: 3,
  /** A `.` or `,`. */
  Transfer: 4,
  /** The rest first move the pointer by `offset`. A bracket's `value` is the index of its partner. */
  Open: 5,
  Close: 6,
  /** Moves by `value` until it finds a 0, at `cost` steps a turn. */
  Scan: 7,
  End: 8,
} as const;

export interface Op {
  readonly kind: (typeof Kind)[keyof typeof Kind];
  offset: number;
  value: number;
  cost: number;
  /** The steps by which a `Count` that turns at all falls short of its turns times `cost`. */
  saving: number;
  /** The leftmost cell that an `Enter` is sure to visit, or that a `Count` visits if it turns at all. */
  least: number;
  /** For a `Count` or a `Transfer`: the segment's fixed steps that come after its first command. */
  rest: number;
  /** The number of its first command. */
  readonly command: number;
}
