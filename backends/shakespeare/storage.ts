/** Where the IR's cells and arrays are kept, and what is known of each array's cursor. */
import { obtain } from "../../ir/obtain.ts";
import type { ArrayVar, Cell } from "../../ir/program.ts";
import { leavesOf, newRole, type Role, sameValue, test, type Value } from "./script.ts";
import { Tape } from "./tape.ts";
import type { Writer } from "./writer.ts";

export class Storage {
  /** The arrays that may not be parked. */
  unparked = new Set<ArrayVar>();
  private readonly roles = new Map<Cell, Role>();
  private readonly tapes = new Map<ArrayVar, Tape>();
  /** The index at which a cursor is sure to stand. */
  cursors = new Map<ArrayVar, Value>();
  private readonly spillTape: Tape;
  private readonly spillIndexes: ReadonlyMap<Cell, number>;
  /** Its stack takes the place of a spilled cell's own. */
  private readonly saver = newRole(undefined, "calls");

  constructor(
    private readonly w: Writer,
    spilled: readonly Cell[],
  ) {
    this.spillTape = new Tape(w, "the crowd");
    this.spillIndexes = new Map(spilled.map((cell, index) => [cell, index]));
    if (spilled.length === 0) return;
    w.while(test(this.spillTape.length, "lt", spilled.length), () => this.spillTape.push([0]));
  }

  tape(array: ArrayVar): Tape {
    return obtain(this.tapes, array, () => new Tape(this.w, array.name));
  }

  get(cell: Cell): Role {
    const role = this.roleOf(cell);
    return role ?? this.w.copy(this.seekSpilled(cell));
  }

  set(cell: Cell, value: Value): void {
    const role = this.roleOf(cell);
    this.w.assign(role ?? this.seekSpilled(cell), value);
    for (const [array, index] of this.cursors) {
      if (role && leavesOf(index).includes(role)) this.cursors.delete(array);
    }
  }

  /** Saves a value for the cell. Values must be restored in the opposite order. */
  save(cell: Cell, value: Value): void {
    const role = this.roleOf(cell) ?? this.saver;
    role.stack = "calls";
    this.w.remember(role, value);
  }

  restore(cell: Cell): void {
    const role = this.roleOf(cell) ?? this.saver;
    this.w.recall(role);
    this.set(cell, role);
  }

  /** Gives the role that holds the element, until the cursor moves. */
  element(array: ArrayVar, index: Value): Role {
    const cursor = this.cursors.get(array);
    if (cursor === undefined || !sameValue(cursor, index)) this.tape(array).seek(index);
    this.cursors.set(array, index);
    this.unparked.add(array);
    return this.tape(array).element;
  }

  /** Gives the array's tape, parked. */
  parked(array: ArrayVar): Tape {
    const tape = this.tape(array);
    if (this.unparked.delete(array)) tape.seek(tape.length);
    this.forgetCursors();
    return tape;
  }

  forgetCursors(): void {
    this.cursors.clear();
  }

  private roleOf(cell: Cell): Role | undefined {
    return this.spillIndexes.has(cell) ? undefined : obtain(this.roles, cell, () => newRole(cell.name));
  }

  private seekSpilled(cell: Cell): Role {
    this.spillTape.seek(this.spillIndexes.get(cell) as number);
    return this.spillTape.element;
  }
}
