/** One space while code is written for it: its paths, its slots, and the values that a statement holds. */
import type { VariableSet } from "../../../ir/analysis/variables.ts";
import type { Cell } from "../../../ir/program.ts";
import { exactly, type Range } from "../../../ir/range.ts";
import { countingFor } from "../flow/counting.ts";
import type { Op, Slot, Space, Writer } from "../tape/code.ts";
import { type Content, Contents, FILLED, isClean } from "./contents.ts";
import { Flow } from "./flow.ts";
import { Storage } from "./storage.ts";

/** A narrow value in a header cell, or a wide one in a lane and its sign. */
export interface Stored {
  readonly slot: Slot;
  readonly range: Range;
  /** The variable that it is the value of. Without one, it is a temporary. */
  readonly cell?: Cell;
}

export type Value = Stored | number;

export function rangeOfValue(value: Value): Range {
  return typeof value === "number" ? exactly(value) : value.range;
}

/** A stand-in variable that no statement names, so that `owns` never finds it at its last use. */
const NEVER_DEAD: Cell = { name: "", global: false, range: FILLED };

/** The same value, for a use that must not destroy it even if it is the last. */
export function borrowed(value: Stored): Stored {
  return { ...value, cell: NEVER_DEAD };
}

export function isWide(value: Value): boolean {
  return typeof value !== "number" && value.slot.kind === "lane";
}

export class Machine {
  readonly radix: number;
  readonly storage: Storage;
  readonly flow: Flow;
  /** How many times the statement has yet to use each variable. */
  private uses = new Map<Cell, number>();
  private survives: (cell: Cell) => boolean = () => true;

  constructor(
    readonly writer: Writer,
    space: Space,
    ops: Op[],
    /** Give up steps for bytes. */
    readonly compact: boolean,
  ) {
    this.radix = space.radix;
    this.storage = new Storage(space);
    this.flow = new Flow(writer, this.storage, new Contents(() => this.hasCompactConstants), ops);
  }

  /** Outside every loop, a constant is built for size at any level. */
  get hasCompactConstants(): boolean {
    return this.compact || (this.flow.loopDepth === 0 && !this.storage.space.host);
  }

  get code(): Writer {
    return this.flow.code;
  }

  /** Begins a statement, which reads `operands`, once for each time that one is listed. */
  begin(live: readonly Cell[], operands: readonly Cell[], survives: (cell: Cell) => boolean): void {
    this.storage.keepOnly(live);
    this.survives = survives;
    this.uses = new Map();
    for (const cell of operands) this.uses.set(cell, (this.uses.get(cell) ?? 0) + 1);
  }

  /** Those of the variables that have a slot in this space. */
  allocated(variables: VariableSet): Cell[] {
    return variables.keys().filter((variable): variable is Cell => this.storage.has(variable as Cell));
  }

  read(cell: Cell, range: Range): Stored {
    const value = { slot: this.storage.slotOf(cell), range, cell };
    this.assume(value);
    return value;
  }

  /** Tells the paths what is known of the value's range. */
  assume({ slot, range }: Stored): void {
    const sign = { min: +(range.max < 0), max: +(range.min < 0) };
    for (const { contents } of this.flow.paths) {
      if (slot.kind === "lane") contents.refine(this.storage.signOf(slot), sign);
      else contents.refine(slot, range);
    }
  }

  /** Whether this is the value's last use, which may then destroy it. */
  owns({ cell }: Stored): boolean {
    return !cell || (this.uses.get(cell) === 1 && !this.survives(cell));
  }

  /** Ends a use of the value. */
  drop(value: Value): void {
    if (typeof value === "number") return;
    if (this.owns(value)) this.storage.release(value.slot);
    const left = value.cell && this.uses.get(value.cell);
    if (value.cell && left) this.uses.set(value.cell, left - 1);
  }

  /** A temporary that holds 0. It is `hint`, if that is free. */
  temporary(kind: "cell" | "lane", hint?: Slot): Slot {
    const { contents } = this.flow;
    const slot = this.storage.take(kind, (free) => +!isClean(contents.get(free)), hint);
    this.clear(slot);
    return slot;
  }

  clear(slot: Slot): void {
    const { code, contents } = this.flow;
    contents.clear(code, slot);
    if (slot.kind === "lane") contents.clear(code, this.storage.signOf(slot));
  }

  /** The convention for what these variables' slots hold wherever a jump may land. No value counts as known there. */
  atRest(live: readonly Cell[]): Map<Slot, Content> {
    const head = new Map<Slot, Content>();
    for (const cell of live) {
      const slot = this.storage.slotOf(cell);
      const { min, max } = cell.range;
      const offset =
        slot.lookahead || slot.uncounted ? min : countingFor(cell.range, slot.space.wraps).origin;
      if (slot.kind === "cell") head.set(slot, { min, max: Math.max(max, min + 1), offset });
      else head.set(slot, FILLED);
      if (slot.kind === "lane" && min < 0) head.set(this.storage.signOf(slot), FILLED);
    }
    return head;
  }
}
