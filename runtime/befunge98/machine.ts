import type { Stepper } from "../interpreter.ts";
import { Random } from "../random.ts";
import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import type { SourceGrid } from "./source-grid.ts";

export interface Befunge98View {
  /** The instruction pointer that runs next, and its direction. */
  x: number;
  y: number;
  dx: number;
  dy: number;
  stringMode: boolean;
  /** A part of the grid that holds the pointer, a character a cell. One that cannot be shown is `·`. */
  grid: { left: number; top: number; rows: string[] };
  /** The top of the stack in decimal, topmost last. */
  stack: string[];
  stackDepth: number;
  /** How many instruction pointers are alive. */
  pointers: number;
}

export interface Pointer {
  x: number;
  y: number;
  dx: number;
  dy: number;
  stringMode: boolean;
}

const VIEW_COLUMNS = 160;
const VIEW_ROWS = 80;
const VIEW_STACK = 64;

/** What the Funge-98 machine and the harnesses' torus share: stepping, limits, profile and view. */
export abstract class Machine implements Stepper<Befunge98View> {
  protected abstract ip: Pointer;
  protected steps = 0;
  protected ended = false;
  private nextCheckpoint = 0;
  private readonly random = new Random();

  constructor(
    protected readonly source: SourceGrid,
    protected readonly session: Session,
  ) {}

  advance(count: number): boolean {
    const goal = this.steps + count;
    try {
      while (!this.ended && this.steps < goal) {
        if (this.steps >= this.nextCheckpoint) this.nextCheckpoint = this.checkpoint();
        this.runUntil(Math.min(goal, this.nextCheckpoint));
      }
    } catch (thrown) {
      if (thrown instanceof Stop) thrown.offset ??= this.offset();
      throw thrown;
    } finally {
      this.session.steps = this.steps;
    }
    return this.ended;
  }

  offset(): number | undefined {
    return this.ended ? undefined : this.source.offsetNear(this.ip.x, this.ip.y);
  }

  view(): Befunge98View {
    const { x, y, dx, dy, stringMode } = this.ip;
    const [left, columns] = span(x, this.source.width, VIEW_COLUMNS);
    const [top, rowCount] = span(y, this.source.height, VIEW_ROWS);
    const rows = Array.from({ length: rowCount }, (_, row) =>
      Array.from({ length: columns }, (_, column) => shown(this.codeAt(left + column, top + row))).join(""),
    );
    const stack = this.stackValues();
    return {
      ...{ x, y, dx, dy, stringMode },
      grid: { left, top, rows },
      stack: Array.from(stack.slice(-VIEW_STACK), decimal),
      stackDepth: stack.length,
      pointers: this.ended ? 0 : this.pointerCount(),
    };
  }

  /** Runs until the program ends or `steps` reaches `limit`. */
  protected abstract runUntil(limit: number): void;
  protected abstract codeAt(x: number, y: number): number;
  protected abstract stackValues(): bigint[] | BigInt64Array;

  protected pointerCount(): number {
    return 1;
  }

  protected checkpoint(): number {
    return this.session.checkpoint(this.steps);
  }

  protected countStep(): void {
    this.steps++;
    const { profile } = this.session;
    if (profile) profile[this.source.offsetNear(this.ip.x, this.ip.y) ?? 0]++;
  }

  /** In strict mode, stops at something on which interpreters differ. */
  protected unportable(what: string): void {
    if (this.session.strict) throw new Stop("runtime_error", `not portable: ${what}`);
  }

  protected head(dx: number, dy: number): void {
    this.ip.dx = dx + 0; // Never -0.
    this.ip.dy = dy + 0;
  }

  /** Performs an instruction that only turns the pointer, or says that it is not one. */
  protected turn(instruction: string): boolean {
    const { dx, dy } = this.ip;
    if (instruction === ">" || instruction === "<") this.head(instruction === ">" ? 1 : -1, 0);
    else if (instruction === "v" || instruction === "^") this.head(0, instruction === "v" ? 1 : -1);
    else if (instruction === "[") this.head(dy, -dx);
    else if (instruction === "]") this.head(-dy, dx);
    else if (instruction === "?") {
      this.unportable("`?` picks a direction at random");
      // The seed is fixed, so that a run can be repeated.
      this.turn("><v^"[this.random.int(0, 3)]);
    } else return false;
    return true;
  }
}

/** The start and length of a stretch that holds `position`, and as much of the source as fits. */
function span(position: number, size: number, most: number): [number, number] {
  const start = Math.min(position, 0);
  const length = Math.max(position + 1, size) - start;
  if (length <= most) return [start, length];
  return [Math.max(start, Math.min(position - most / 2, start + length - most)), most];
}

function shown(code: number): string {
  return code >= 32 && code < 127 ? String.fromCharCode(code) : "·";
}

function decimal(value: bigint): string {
  return BigInt.asIntN(256, value) === value ? String(value) : "(over 256 bits)";
}
