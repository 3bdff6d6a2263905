import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import { CLOSE, type Commands, LEFT, MINUS, OPEN, PLUS, RIGHT, WRITE } from "./parse.ts";
import { Tape } from "./tape.ts";

/** The state of a run, and the plain way to advance it: one command at a time. */
export class Machine {
  readonly tape: Tape;
  /** 1 where `]` jumps to its `[`, which then counts again; 0 where it jumps past it. */
  readonly repeatCost: number;
  pointer = 0;
  /** The number of the command that runs next. */
  next = 0;
  private checkAt = 0;

  constructor(
    readonly commands: Commands,
    readonly session: Session,
  ) {
    this.tape = new Tape(session);
    this.repeatCost = session.dialect === "esolang-agentic" ? 1 : 0;
  }

  get ended(): boolean {
    return this.next === this.commands.codes.length;
  }

  /** Runs at most `count` commands. With `stops`, it ends early at a later command that is marked there. */
  run(count: number, stops?: Int32Array): void {
    const { session } = this;
    const last = session.steps + count;
    while (!this.ended && session.steps < last) {
      this.checkLimits();
      this.runUnchecked(Math.min(last, this.checkAt) - session.steps, stops);
      if (stops && stops[this.next] >= 0) return;
    }
  }

  /** Call between steps. It is cheap until a checkpoint is due. */
  checkLimits(): void {
    if (this.session.steps >= this.checkAt) this.checkAt = this.session.checkpoint(this.session.steps);
  }

  /** Runs the `.` or `,` that is next, whose step has been counted. */
  transfer(): void {
    const { session, pointer } = this;
    const { cells } = this.tape;
    if (this.commands.codes[this.next] === WRITE) {
      session.writeByte(cells[pointer] & 255);
      return;
    }
    const byte = session.readByte();
    const { eof } = session.machine;
    if (byte < 0 && session.strict && eof === undefined && cells[pointer] !== 0) {
      const message = "read at the end of input into a cell that is not 0, which some interpreters keep";
      throw new Stop("runtime_error", message);
    }
    if (byte >= 0) cells[pointer] = byte;
    else if (eof !== "unchanged") cells[pointer] = eof ?? 0;
  }

  /** Makes room for the cells at these offsets from the pointer, as far as it can. */
  reserve(least: number, greatest: number): void {
    this.pointer += this.tape.reserve(this.pointer + least, this.pointer + greatest);
  }

  /** Takes the steps so far out of the count, and gives them. */
  restartCount(): number {
    const { steps } = this.session;
    this.session.steps = this.checkAt = 0;
    return steps;
  }

  /** Calls `action`, and gives any stop that it raises the place of the next command. */
  locating<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (thrown) {
      if (thrown instanceof Stop) thrown.offset ??= this.commands.offsets[this.next];
      throw thrown;
    }
  }

  private runUnchecked(count: number, stops: Int32Array | undefined): void {
    const { session, tape, repeatCost } = this;
    const { codes, offsets, partners } = this.commands;
    const { profile } = session;
    let { pointer, next } = this;
    let { cells } = tape;
    let done = 0;
    try {
      while (done < count && next < codes.length) {
        done++;
        if (profile) profile[offsets[next]]++;
        switch (codes[next]) {
          case PLUS:
            cells[pointer]++;
            break;
          case MINUS:
            cells[pointer]--;
            break;
          case RIGHT:
            if (pointer + 1 === cells.length) {
              pointer = tape.require(pointer + 1);
              cells = tape.cells;
            } else pointer++;
            break;
          case LEFT:
            if (pointer === 0) {
              pointer = tape.require(-1);
              cells = tape.cells;
            } else pointer--;
            break;
          case OPEN:
            if (cells[pointer] === 0) next = partners[next];
            break;
          case CLOSE:
            if (cells[pointer] !== 0) next = partners[next] - repeatCost;
            break;
          default:
            this.pointer = pointer;
            this.next = next;
            this.transfer();
        }
        next++;
        if (stops && stops[next] >= 0) break;
      }
    } finally {
      this.pointer = pointer;
      this.next = next;
      session.steps += done;
    }
  }
}
