// The stack and the heap are arrays of doubles, so that compiled code can work on them directly.
// NaN in a slot means "ask the interpreter": the value is a bigint kept beside the array, or, in a
// heap whose cells start unset, there is none.

import { bytesOf, type Integer } from "../integer.ts";
import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";

const FIRST_CAPACITY = 256;
const MAP_ENTRY_BYTES = 96;
const BYTES_BETWEEN_CLOCK_CHECKS = 2 ** 20;
/** Below what a `Map` can hold, whatever the limit on memory. */
const MOST_MAP_ENTRIES = 2 ** 23;
/** An address below this is always in the array. A higher one is if it is near the array's end. */
const DENSE_ADDRESSES = 2 ** 22;

/** The bytes that all of a run's stores hold. */
export class Budget {
  private bytes = 0;
  private turnover = 0;

  constructor(private readonly session: Session) {}

  allows(bytes: number): boolean {
    return this.bytes + bytes <= this.session.maxMemoryBytes;
  }

  change(bytes: number): void {
    if (bytes > 0) this.session.checkMemory(this.bytes + bytes);
    this.bytes += bytes;
    // Steps on large numbers are slow, and each moves one in or out, so the clock is read here too.
    this.turnover += Math.abs(bytes);
    if (this.turnover < BYTES_BETWEEN_CLOCK_CHECKS) return;
    this.turnover = 0;
    this.session.checkTime();
  }

  grow(slots: Float64Array, capacity: number): Float64Array {
    this.change((capacity - slots.length) * slots.BYTES_PER_ELEMENT);
    const larger = new Float64Array(capacity);
    larger.set(slots);
    return larger;
  }
}

/** A map whose entries are paid for. */
class Overflow {
  readonly entries = new Map<number | string, Integer>();

  constructor(private readonly budget: Budget) {}

  set(key: number | string, value: Integer): void {
    this.delete(key);
    if (this.entries.size >= MOST_MAP_ENTRIES) {
      const message = `out of memory: more than ${MOST_MAP_ENTRIES} large numbers or scattered heap cells`;
      throw new Stop("runtime_error", message, undefined, "memoryBytes");
    }
    this.budget.change(entryBytes(key, value));
    this.entries.set(key, value);
  }

  delete(key: number | string): void {
    const value = this.entries.get(key);
    if (value === undefined) return;
    this.budget.change(-entryBytes(key, value));
    this.entries.delete(key);
  }
}

function entryBytes(key: number | string, value: Integer): number {
  const keyBytes = typeof key === "string" ? key.length : 0;
  return MAP_ENTRY_BYTES + keyBytes + (typeof value === "bigint" ? bytesOf(value) : 0);
}

export class Stack {
  slots: Float64Array = new Float64Array(FIRST_CAPACITY);
  depth = 0;
  private readonly large: Overflow;

  constructor(private readonly budget: Budget) {
    this.large = new Overflow(budget);
  }

  /** The value that is `distance` below the top. */
  peek(distance: number): Integer {
    const index = this.depth - 1 - distance;
    const value = this.slots[index];
    return Number.isNaN(value) ? (this.large.entries.get(index) as Integer) : value;
  }

  pop(): Integer {
    const value = this.peek(0);
    this.depth--;
    if (typeof value === "bigint") this.large.delete(this.depth);
    return value;
  }

  push(value: Integer): void {
    this.reserve(1);
    if (typeof value === "bigint") this.large.set(this.depth, value);
    this.slots[this.depth++] = typeof value === "bigint" ? Number.NaN : value;
  }

  reserve(count: number): void {
    while (this.depth + count > this.slots.length) {
      this.slots = this.budget.grow(this.slots, this.slots.length * 2);
    }
  }
}

export class Heap {
  slots: Float64Array = new Float64Array(0);
  /** One more than the highest address stored in `slots`. */
  used = 0;
  private readonly overflow: Overflow;

  /** `blank` is what a fresh slot holds: 0, or NaN where reading one is an error. */
  constructor(
    private readonly budget: Budget,
    private readonly blank: number,
  ) {
    this.overflow = new Overflow(budget);
  }

  /** The value at an address, or undefined if the heap knows none. */
  get(address: Integer): Integer | undefined {
    if (typeof address === "number" && address >= 0 && address < this.slots.length) {
      if (address >= this.used) return undefined;
      if (!Number.isNaN(this.slots[address])) return this.slots[address];
    }
    return this.overflow.entries.get(keyOf(address));
  }

  set(address: Integer, value: Integer): void {
    if (typeof address === "bigint" || address < 0 || !this.reach(address)) {
      this.overflow.set(keyOf(address), value);
      return;
    }
    if (typeof value === "bigint") this.overflow.set(address, value);
    else if (Number.isNaN(this.slots[address])) this.overflow.delete(address);
    this.slots[address] = typeof value === "bigint" ? Number.NaN : value;
    this.used = Math.max(this.used, address + 1);
  }

  /** The cells that hold a value, those in the array first. */
  *cells(): Generator<[address: Integer, value: Integer]> {
    for (let address = 0; address < this.used; address++) {
      if (!Number.isNaN(this.slots[address])) yield [address, this.slots[address]];
    }
    for (const [key, value] of this.overflow.entries) yield [addressOf(key), value];
  }

  /** Grows the array to hold an address, if that is worth it, and says whether it does. */
  private reach(address: number): boolean {
    const before = this.slots.length;
    if (address < before) return true;
    if (address >= Math.max(DENSE_ADDRESSES, before * 2)) return false;
    const capacity = Math.max(FIRST_CAPACITY, 2 ** Math.ceil(Math.log2(address + 1)));
    if (!this.budget.allows(capacity * this.slots.BYTES_PER_ELEMENT)) return false;
    this.slots = this.budget.grow(this.slots, capacity);
    if (this.blank !== 0) this.slots.fill(this.blank, before);
    const covered = [...this.overflow.entries].filter(
      ([key]) => typeof key === "number" && key >= before && key < capacity,
    );
    for (const [key, value] of covered) {
      this.overflow.delete(key);
      this.set(addressOf(key), value);
    }
    return true;
  }
}

/** A bigint is a poor key, since engines hash only its lowest bits. */
function keyOf(address: Integer): number | string {
  return typeof address === "number" ? address : address.toString(16);
}

function addressOf(key: number | string): Integer {
  if (typeof key === "number") return key;
  return key.startsWith("-") ? -BigInt(`0x${key.slice(1)}`) : BigInt(`0x${key}`);
}
