import { type Integer, integerOf } from "../integer.ts";
import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import { Machine, type Pointer } from "./machine.ts";
import { COLUMNS, ROWS } from "./playfield.ts";
import { SourceGrid, SPACE } from "./source-grid.ts";

const QUOTE = 34;
const ZERO = 48;
const BYTES_PER_VALUE = 16;
const LONG = { min: -(2n ** 63n), max: 2n ** 63n - 1n };

/** Befunge-93 as `bef` 2.25 runs it, where a C `long` has 64 bits. */
export class Befunge93Machine extends Machine {
  protected ip: Pointer = { x: 0, y: 0, dx: 1, dy: 0, stringMode: false };
  private readonly cells = new Int8Array(COLUMNS * ROWS).fill(SPACE);
  private readonly stack: Integer[] = [];

  constructor(program: Uint8Array, session: Session) {
    super(SourceGrid.ofBytes(program), session);
    for (let y = 0; y < this.source.height; y++) {
      const row = this.source.row(y);
      const kept = y < ROWS ? COLUMNS : 0;
      if (kept > 0) this.cells.set(row.subarray(0, kept), y * COLUMNS);
      const lost = session.strict ? row.findIndex((code, x) => x >= kept && code !== SPACE) : -1;
      if (lost < 0) continue;
      const message = `not portable: text beyond ${COLUMNS} columns and ${ROWS} rows`;
      throw new Stop("runtime_error", message, this.source.offsetNear(lost, y));
    }
    if (this.cells.every((code) => code === SPACE)) {
      throw new Stop("timeout_error", "the program is blank, so it would never end");
    }
  }

  protected runUntil(limit: number): void {
    const { ip } = this;
    while (this.steps < limit) {
      const code = this.cells[ip.y * COLUMNS + ip.x];
      this.countStep();
      if (ip.stringMode ? code !== QUOTE : code >= ZERO && code <= ZERO + 9) {
        this.stack.push(ip.stringMode ? code : code - ZERO);
      } else if (code !== SPACE) this.perform(code);
      if (this.ended) return;
      this.move();
    }
  }

  protected codeAt(x: number, y: number): number {
    return x < COLUMNS && y < ROWS ? this.cells[y * COLUMNS + x] : SPACE;
  }

  protected stackValues(): bigint[] {
    return this.stack.map(BigInt);
  }

  /** A step pushes at most two values, so the stack is measured only here. */
  protected override checkpoint(): number {
    this.session.checkMemory(this.stack.length * BYTES_PER_VALUE);
    return super.checkpoint();
  }

  /** The cases are numbers, which the host makes a jump table of. */
  private perform(code: number): void {
    const { ip, stack, session } = this;
    switch (code) {
      case 0x2b: // +
      case 0x2d: // -
      case 0x2a: // *
      case 0x2f: // /
      case 0x25: // %
        return this.calculate(String.fromCharCode(code));
      case 0x60: // `
        return this.compare();
      case 0x21: // !
        return void stack.push(this.popTruth() ? 0 : 1);
      case 0x3a: // :
        return this.duplicate();
      case 0x5c: // \
        return void stack.push(stack.pop() ?? 0, stack.pop() ?? 0);
      case 0x24: // $
        return void stack.pop();
      case 0x3e: // >
        return this.head(1, 0);
      case 0x3c: // <
        return this.head(-1, 0);
      case 0x76: // v
        return this.head(0, 1);
      case 0x5e: // ^
        return this.head(0, -1);
      case 0x5f: // _
        return this.head(this.popTruth() ? -1 : 1, 0);
      case 0x7c: // |
        return this.head(0, this.popTruth() ? -1 : 1);
      case 0x3f: // ?
        return void this.turn("?");
      case 0x23: // #
        if (this.move()) this.unportable("a jump across the edge");
        return;
      case QUOTE:
        ip.stringMode = !ip.stringMode;
        return;
      case 0x67: // g
        return this.get();
      case 0x70: // p
        return this.put();
      case 0x2e: // .
        return session.writeText(`${this.pop()} `);
      case 0x2c: // ,
        return session.writeByte(lowByte(this.pop()));
      case 0x7e: // ~
        return void stack.push((session.readByte() << 24) >> 24);
      case 0x26: // &
        return void stack.push(this.readNumber() ?? -1);
      case 0x40: // @
        this.ended = true;
        return;
      default:
        this.unportable(`${JSON.stringify(String.fromCharCode(code & 255))} is no instruction`);
    }
  }

  private calculate(operator: string): void {
    const right = this.pop();
    const left = this.pop();
    if (right === 0 && operator === "%") throw new Stop("runtime_error", "`%` by zero");
    if (right === 0 && operator === "/") {
      this.unportable("division by zero");
      this.session.writeText(`What do you want ${left}/0 to be? `);
      this.stack.push(this.readNumber() ?? left);
      return;
    }
    const small =
      typeof left === "number" && typeof right === "number" ? onNumbers(left, operator, right) : Number.NaN;
    // Adding 0 makes 0 of -0.
    this.stack.push(
      Number.isSafeInteger(small)
        ? small + 0
        : integerOf(BigInt.asIntN(64, onLongs(BigInt(left), operator, BigInt(right)))),
    );
  }

  private compare(): void {
    const right = this.pop();
    this.stack.push(this.pop() > right ? 1 : 0);
  }

  private duplicate(): void {
    const top = this.pop();
    this.stack.push(top, top);
  }

  private get(): void {
    const address = this.popAddress();
    this.stack.push(address < 0 ? 0 : this.cells[address]);
  }

  private put(): void {
    const address = this.popAddress();
    const value = this.pop();
    if (value < -128 || value > 127) this.unportable("`p` of a value that is no signed byte");
    if (address >= 0) this.cells[address] = lowByte(value);
  }

  /** -1 for a place outside the playfield. */
  private popAddress(): number {
    const y = Number(this.pop());
    const x = Number(this.pop());
    if (x >= 0 && x < COLUMNS && y >= 0 && y < ROWS) return y * COLUMNS + x;
    this.unportable(`(${x}, ${y}) is outside the playfield`);
    return -1;
  }

  /** A strict run lets a wide value be swapped and tested for 0, since a difference is 0 or not at any width. */
  private popTruth(): boolean {
    return (this.stack.pop() ?? 0) !== 0;
  }

  private pop(): Integer {
    const value = this.stack.pop() ?? 0;
    if (this.session.strict && (value < -(2 ** 31) || value >= 2 ** 31)) {
      this.unportable("a value beyond 32 bits");
    }
    return value;
  }

  /** Says whether it crossed an edge. */
  private move(): boolean {
    const { ip } = this;
    const [x, y] = [ip.x + ip.dx, ip.y + ip.dy];
    ip.x = x < 0 ? COLUMNS - 1 : x === COLUMNS ? 0 : x;
    ip.y = y < 0 ? ROWS - 1 : y === ROWS ? 0 : y;
    return ip.x !== x || ip.y !== y;
  }

  /** As `scanf("%ld")` does. */
  private readNumber(): Integer | undefined {
    const { session } = this;
    const takes = (pattern: RegExp): string => {
      const character = String.fromCharCode(session.peekByte());
      if (!pattern.test(character)) return "";
      session.readByte();
      session.checkTime();
      return character;
    };
    while (takes(/[\t-\r ]/));
    const sign = takes(/[-+]/) === "-" ? -1n : 1n;
    let value: bigint | undefined;
    for (let digit = takes(/\d/); digit; digit = takes(/\d/)) {
      value = (value ?? 0n) * 10n + sign * BigInt(digit);
      value = value > LONG.max ? LONG.max : value < LONG.min ? LONG.min : value;
    }
    if (value === undefined) this.unportable("`&` finds no number");
    return value === undefined ? undefined : integerOf(value);
  }
}

function lowByte(value: Integer): number {
  return typeof value === "number" ? value & 255 : Number(value & 255n);
}

function onNumbers(left: number, operator: string, right: number): number {
  if (operator === "+") return left + right;
  if (operator === "-") return left - right;
  if (operator === "*") return left * right;
  return operator === "%" ? left % right : (left - (left % right)) / right;
}

function onLongs(left: bigint, operator: string, right: bigint): bigint {
  if (operator === "+") return left + right;
  if (operator === "-") return left - right;
  if (operator === "*") return left * right;
  return operator === "%" ? left % right : left / right;
}
