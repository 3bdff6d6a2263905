/** What code reads and changes, what it shows to the world, and so whether two pieces of it can change places. */
import type { Statement } from "../program.ts";
import { NO_VARIABLES, type Variable, type VariableSet } from "./variables.ts";

export interface Effects {
  readonly reads: VariableSet;
  readonly writes: VariableSet;
  /** The `writes`, but for arrays that keep their length. */
  readonly assigns: VariableSet;
  readonly input: boolean;
  readonly output: boolean;
  /** It can end the program, by a fault too. */
  readonly halts: boolean;
}

export const NO_EFFECTS: Effects = {
  reads: NO_VARIABLES,
  writes: NO_VARIABLES,
  assigns: NO_VARIABLES,
  input: false,
  output: false,
  halts: false,
};

export function bothEffects(a: Effects, b: Effects): Effects {
  return {
    reads: a.reads.union(b.reads),
    writes: a.writes.union(b.writes),
    assigns: a.assigns.union(b.assigns),
    input: a.input || b.input,
    output: a.output || b.output,
    halts: a.halts || b.halts,
  };
}

export function touches(effects: Effects, variable: Variable): boolean {
  return effects.reads.has(variable) || effects.writes.has(variable);
}

/**
 * Whether `later` may run before or amid `earlier`. Output never moves after a read, and moves before one only
 * if `withinLine`, since a terminal hands over a line whole.
 */
export function commute(earlier: Effects, later: Effects, withinLine: () => boolean = () => false): boolean {
  if (earlier.writes.meets(later.reads.union(later.writes)) || earlier.reads.meets(later.writes))
    return false;
  // A test that can fault may be why the later code has lost its own tests, and has the ranges that it has.
  if (earlier.halts && readsOutside(earlier) && readsOutside(later)) return false;
  const shows = (effects: Effects): boolean => effects.output || effects.halts;
  if (later.input && (earlier.input || shows(earlier))) return false;
  return !shows(later) || (!shows(earlier) && (!earlier.input || withinLine()));
}

/** Whether it reads a variable that only other code sets. */
function readsOutside({ reads, writes }: Effects): boolean {
  return reads.minus(writes).keys().length > 0;
}

/** The effects of a body that is given a new value of the cell each time that it runs. */
export function alsoSetting(effects: Effects, cell: Variable): Effects {
  return { ...effects, writes: effects.writes.with(cell, true), assigns: effects.assigns.with(cell, true) };
}

export function isInput({ kind }: Statement): boolean {
  return kind === "read" || kind === "read_line";
}

export function isOutput({ kind }: Statement): boolean {
  return kind.startsWith("write_");
}

/** Whether the statement itself can end the program. */
export function mayHalt(statement: Statement): boolean {
  if (statement.kind === "read") return statement.what === "int" || statement.what === "exact_int";
  return statement.kind === "halt" || statement.kind === "fault";
}
