import { type Code, Opcode } from "../wasm-encoder.ts";
import { TAPE_ADDRESS } from "./tape.ts";
import type { Width } from "./width.ts";

/** A cell's value, before it is reduced to the width: a constant, plus a local if there is one. */
interface Held {
  local: number | undefined;
  constant: number;
  /** Whether the tape lacks this value. */
  changed: boolean;
  /** Whether the local is within the width. */
  reduced: boolean;
}

/** The locals that a cache may use. */
export const CACHE_LOCALS = 12;

export function loadOf({ bytes }: Width): number {
  return bytes === 1 ? Opcode.load8 : bytes === 2 ? Opcode.load16 : Opcode.load;
}

function storeOf({ bytes }: Width): number {
  return bytes === 1 ? Opcode.store8 : bytes === 2 ? Opcode.store16 : Opcode.store;
}

/** Writes WebAssembly for work on cells, and keeps them in locals until it is told to flush. */
export class CellCache {
  private held = new Map<number, Held>();
  private readonly free: number[];

  constructor(
    private readonly code: Code,
    private readonly width: Width,
    private readonly pointerLocal: number,
    firstLocal: number,
  ) {
    this.free = Array.from({ length: CACHE_LOCALS }, (_, index) => firstLocal + index);
  }

  constantAt(offset: number): number | undefined {
    const held = this.held.get(offset);
    return held && held.local === undefined ? held.constant : undefined;
  }

  /** Fetches a cell now, so that a `push` of it may stand in a branch. */
  load(offset: number): void {
    this.hold(offset);
  }

  /** Pushes the cell times `factor`, reduced to the width. */
  push(offset: number, factor = 1): void {
    const held = this.hold(offset);
    this.pushUnmasked(held);
    if (factor !== 1) this.code.constant(factor).op(Opcode.mul);
    if (factor !== 1 || !held.reduced || held.constant !== 0)
      this.code.constant(this.width.mask).op(Opcode.and);
  }

  /** Records a 0 that is to be stored, or that the tape has already. */
  setZero(offset: number, changed: boolean): void {
    this.drop(offset);
    this.held.set(offset, { local: undefined, constant: 0, changed, reduced: true });
  }

  add(offset: number, amount: number): void {
    const held = this.hold(offset);
    held.constant = (held.constant + amount) & this.width.mask;
    held.changed = true;
  }

  /** Adds a multiple of a local that is within the width. */
  addMultiple(offset: number, local: number, factor: number): void {
    const { code } = this;
    const held = this.hold(offset);
    held.reduced = held.local === undefined && factor === 1;
    if (held.local === undefined) code.constant(0);
    else code.get(held.local);
    code.get(local);
    if (factor !== 1 && factor !== this.width.mask) code.constant(factor).op(Opcode.mul);
    held.local ??= this.takeLocal();
    code.op(factor === this.width.mask ? Opcode.sub : Opcode.add).set(held.local);
    held.changed = true;
  }

  /** Stores what has changed. The values stay known. */
  flush(): void {
    for (const [offset, held] of this.held) this.store(offset, held);
  }

  /** Stores what has changed, on a path that does not come back. */
  flushAside(): void {
    for (const [offset, held] of this.held) this.store(offset, { ...held });
  }

  /** Call when the pointer's local has moved by this many cells. */
  move(by: number): void {
    this.held = new Map([...this.held].map(([offset, held]) => [offset - by, held]));
  }

  /** Call with nothing held, to say that the cell's value is on the stack. */
  take(offset: number): void {
    const local = this.takeLocal();
    this.code.set(local);
    this.held.set(offset, { local, constant: 0, changed: false, reduced: true });
  }

  /** Call after a flush, where other paths join. */
  forget(): void {
    for (const offset of this.held.keys()) this.drop(offset);
  }

  private hold(offset: number): Held {
    let held = this.held.get(offset);
    if (!held) {
      held = { local: this.takeLocal(), constant: 0, changed: false, reduced: true };
      this.code.access(loadOf(this.width), this.pushAddress(offset)).set(held.local as number);
      this.held.set(offset, held);
    }
    return held;
  }

  private takeLocal(): number {
    for (const [offset, held] of this.held) {
      if (this.free.length > 0) break;
      if (held.local === undefined) continue;
      this.store(offset, held);
      this.drop(offset);
    }
    return this.free.pop() as number;
  }

  private drop(offset: number): void {
    const local = this.held.get(offset)?.local;
    if (local !== undefined) this.free.push(local);
    this.held.delete(offset);
  }

  private store(offset: number, held: Held): void {
    if (!held.changed) return;
    const rest = this.pushAddress(offset);
    this.pushUnmasked(held);
    this.code.access(storeOf(this.width), rest);
    held.changed = false;
  }

  private pushUnmasked({ local, constant }: Held): void {
    if (local === undefined) this.code.constant(constant);
    else this.code.get(local).plus(constant);
  }

  /** Pushes part of a cell's address, and gives the rest, which the instruction holds. */
  private pushAddress(offset: number): number {
    const address = TAPE_ADDRESS + offset * this.width.bytes;
    this.code.get(this.pointerLocal).plus(Math.min(address, 0));
    return Math.max(address, 0);
  }
}
