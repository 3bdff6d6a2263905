import type { Position, Statement } from "../../ir/program.ts";
import type { Column, Place } from "./places.ts";
import type { Scope } from "./scope.ts";

/**
 * - `variable`: anything may be done with it.
 * - `result`: making it did nothing else, so leaving it unused is a mistake.
 * - `element`: a result that was copied out of an array, so changing it is a mistake too.
 * - `counter`: belongs to a loop, and may not be changed.
 */
export type Role = "variable" | "result" | "element" | "counter";

/** A run-time value that a script holds. Every result is stored at once, so it keeps its value. */
export interface Item {
  place: Place;
  readonly role: Role;
  readonly name?: string;
  readonly at: Position;
  scope: Scope;
  used: boolean;
  /** Each writes code that the value needs, into a gap that was left for it. They run at its first use. */
  pending?: (() => void)[];
  /** On an int that comes from characters: how many are added in it, less those taken away. */
  characters?: number;
  /** On an int: it can only be meant as a character, as `c - 32` and `n + "a"` are. */
  isLetter?: boolean;
  /** On a string such as Python's `c + d`: the same sum as a number, for where one is wanted. */
  number?: Item;
  /** On a function's copy of an array, a change to which its caller would not see. */
  isArgument?: boolean;
  /** On a collection that was made empty: the columns whose type its first use decides. */
  undecided?: { readonly columns: Set<Column>; readonly setup: Statement[] };
}
