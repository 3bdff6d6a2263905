/**
 * The state is one value, a tree of pairs, and a statement is a function from a state to the next:
 *
 *   ((table, globals), frame)        or, with no globals,        (table, frame)
 *
 * The frame holds the running function's locals. That of `main` also holds what no other function names.
 */
import { isInput } from "../../ir/analysis/effects.ts";
import { Liveness } from "../../ir/analysis/liveness.ts";
import { assignSlots } from "../../ir/analysis/slots.ts";
import { forEachRead, forEachWrite, isCell, isLocal, type Variable } from "../../ir/analysis/variables.ts";
import type { Body, Cell, Func, Program } from "../../ir/program.ts";
import { BOOL, isWithin, type Range } from "../../ir/range.ts";
import { walkBody } from "../../ir/walk.ts";
import { type Reading, readingOf } from "./reading.ts";
import { PairTree, type Path } from "./tree.ts";

/**
 * Besides the program's variables: the reader (see routines/text.ts), the result of a function that also
 * gives back a state, and the pair that a division gives.
 */
export type Place = Variable | "reader" | "result" | "division";

/** Locals that are never live together share a numbered slot. */
type Slot = Place | number;

export const SHARED: Path = [0];
export const FRAME: Path = [1];
export const GLOBALS: Path = [0, 1];

/** What is only ever 0 or 1 is held as a truth value, and all else as a number. */
export function holdsTruth(range: Range): boolean {
  return isWithin(range, BOOL);
}

export class StateLayout {
  readonly liveness: Liveness;
  readonly reading: Reading;
  readonly globals: PairTree<Slot>;
  readonly tablePath: Path;
  private readonly frames = new Map<Func, PairTree<Slot>>();
  private readonly slots: ReadonlyMap<Cell, number>;

  constructor(program: Program) {
    this.liveness = new Liveness(program);
    this.reading = readingOf(program, this.liveness.calls);
    this.slots = assignSlots(program, { liveness: this.liveness, only: isLocal }).slotOf;
    const shared = new Map<Slot, number>();
    // Callees come first, so `main` finds all that it shares.
    for (const func of this.liveness.calls.functions) {
      const own = new Map<Slot, number>();
      const note = (place: Place): void => {
        const slot = this.slotOf(place);
        const isOwn = typeof slot === "number" || slot === "division" || func === program.main;
        const weights = isOwn && !shared.has(slot) ? own : shared;
        weights.set(slot, (weights.get(slot) ?? 0) + 1);
      };
      if (func.result && this.changesState(func)) note("result");
      this.forEachPlace(func.body, note);
      this.frames.set(func, new PairTree(own));
    }
    this.globals = new PairTree(shared);
    this.tablePath = shared.size > 0 ? [...SHARED, 0] : SHARED;
  }

  /** Such a function gives back a state. Any other that has a result gives back that alone. */
  changesState(func: Func): boolean {
    const { writes, input } = this.liveness.calls.effectsOf(func);
    return (input && this.reading.kind === "reader") || writes.keys().length > 0;
  }

  slotOf(place: Place): Slot {
    return (typeof place === "object" && isCell(place) ? this.slots.get(place) : undefined) ?? place;
  }

  frameOf(func: Func): PairTree<Slot> {
    return this.frames.get(func) as PairTree<Slot>;
  }

  /** Undefined for a place that the function has no way to, and so never names. */
  pathOf(func: Func, place: Place): Path | undefined {
    const slot = this.slotOf(place);
    const [local, global] = [this.frameOf(func).pathOf(slot), this.globals.pathOf(slot)];
    return local ? [...FRAME, ...local] : global && [...GLOBALS, ...global];
  }

  private forEachPlace(body: Body, note: (place: Place) => void): void {
    walkBody(body, (statement) => {
      forEachRead(statement, note);
      forEachWrite(statement, note);
      if (isInput(statement) && this.reading.kind === "reader") note("reader");
      if (statement.kind === "divmod") note("division");
      if (statement.kind === "call" && statement.cell && this.changesState(statement.callee)) note("result");
    });
  }
}
