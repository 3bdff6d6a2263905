/** One space while code is written for it: its paths, its units, and the values that a statement holds. */
import type { VariableSet } from "../../../ir/analysis/variables.ts";
import type { Cell } from "../../../ir/program.ts";
import { exactly, type Range } from "../../../ir/range.ts";
import { countingFor } from "../numbers/counting.ts";
import { isElement, type Op, type Space, type Unit, type Writer } from "../tape/code.ts";
import { type Content, Contents, FILLED, isClean } from "./contents.ts";
import { Flow } from "./flow.ts";
import { Storage } from "./storage.ts";

/** A narrow value in a header cell, or a wide one in a lane and its sign. */
export interface Held {
  readonly unit: Unit;
  readonly range: Range;
  /** The variable that it is the value of. Without one, it is a temporary. */
  readonly cell?: Cell;
}

export type Value = Held | number;

export function rangeOfValue(value: Value): Range {
  return typeof value === "number" ? exactly(value) : value.range;
}

/** A variable that no statement names, and so is never at its last use. */
const NO_ONES: Cell = { name: "", global: false, range: FILLED };

/** The value for a use that leaves it as it is. */
export function borrowed(value: Held): Held {
  return { ...value, cell: NO_ONES };
}

export function isWide(value: Value): boolean {
  return typeof value !== "number" && value.unit.kind === "lane";
}

export class Machine {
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
    this.storage = new Storage(space);
    this.flow = new Flow(writer, this.storage, new Contents(compact), ops);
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

  /** Those of the variables that live in this space. */
  housed(variables: VariableSet): Cell[] {
    return variables.keys().filter((variable): variable is Cell => this.storage.hasHome(variable as Cell));
  }

  read(cell: Cell, range: Range): Held {
    const value = { unit: this.storage.homeOf(cell), range, cell };
    this.promise(value);
    return value;
  }

  /** Tells the paths what is known of the value's range. */
  promise({ unit, range }: Held): void {
    const sign = { min: +(range.max < 0), max: +(range.min < 0) };
    for (const { contents } of this.flow.paths) {
      if (unit.kind === "lane") contents.refine(this.storage.signOf(unit), sign);
      else contents.refine(unit, range);
    }
  }

  /** Whether this is the value's last use, which may then destroy it. */
  owns({ cell }: Held): boolean {
    return !cell || (this.uses.get(cell) === 1 && !this.survives(cell));
  }

  /** Ends a use of the value. */
  drop(value: Value): void {
    if (typeof value === "number") return;
    if (this.owns(value)) this.storage.release(value.unit);
    const left = value.cell && this.uses.get(value.cell);
    if (value.cell && left) this.uses.set(value.cell, left - 1);
  }

  /** A temporary that holds 0. It is `wish`, if that is free. */
  fresh(kind: "cell" | "lane", wish?: Unit): Unit {
    const { contents } = this.flow;
    const unit = this.storage.take(kind, (free) => +!isClean(contents.get(free)), wish);
    this.wipe(unit);
    return unit;
  }

  wipe(unit: Unit): void {
    const { code, contents } = this.flow;
    contents.wipe(code, unit);
    if (unit.kind === "lane") contents.wipe(code, this.storage.signOf(unit));
  }

  /** What these variables' units hold wherever a jump may land. None counts as known: it may not be set yet. */
  atRest(live: readonly Cell[]): Map<Unit, Content> {
    const head = new Map<Unit, Content>();
    for (const cell of live) {
      const unit = this.storage.homeOf(cell);
      const { min, max } = cell.range;
      const origin = unit.lookahead ? min : countingFor(cell.range).origin;
      const offset = isElement(unit) ? 0 : origin;
      if (unit.kind === "cell") head.set(unit, { min, max: Math.max(max, min + 1), offset });
      else head.set(unit, FILLED);
      if (unit.kind === "lane" && min < 0) head.set(this.storage.signOf(unit), FILLED);
    }
    return head;
  }
}
