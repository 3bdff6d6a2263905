import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import { newMemory, PAGE_BYTES } from "../wasm-encoder.ts";
import { type Cells, WIDTHS, type Width } from "./width.ts";

const FIRST_LENGTH = 1024;
/** The steps of a scan along the whole tape must fit in a 32-bit integer. */
const GREATEST_BYTES = 2 ** 29;

/** In WebAssembly memory the tape has at least this many cells of 0 on each side, so a scan stops by itself. */
export const MARGIN = 1 << 15;
const MARGIN_BYTES = MARGIN * WIDTHS[32].bytes;
/** The address of the first cell in WebAssembly memory. */
export const TAPE_ADDRESS = 2 * MARGIN_BYTES;

/**
 * The cells, which move into WebAssembly memory once compiled code needs them there. No code wraps an index: a tape
 * that is open to the left, or is a ring, moves its contents instead, so that the pointer is far from both ends.
 */
export class Tape {
  readonly width: Width;
  cells: Cells;
  private memory: WebAssembly.Memory | undefined;
  /** The index of the cell at which the pointer began. */
  private origin = 0;
  private readonly opensLeft: boolean;
  private readonly ring: number | undefined;
  private readonly greatestLength: number;

  constructor(private readonly session: Session) {
    const { cellBits = 8, tape = "right" } = session.machine;
    this.width = WIDTHS[cellBits];
    this.opensLeft = tape !== "right";
    this.ring = typeof tape === "number" ? tape : undefined;
    const fitting = Math.floor(Math.min(session.maxMemoryBytes, GREATEST_BYTES) / this.width.bytes);
    this.greatestLength = Math.max(1, Math.min(fitting, this.ring ?? fitting));
    this.cells = new this.width.Cells(Math.min(FIRST_LENGTH, this.greatestLength));
  }

  /** Makes room for a pointer that has stepped off one end, and gives its new index. Or it stops the run. */
  require(index: number): number {
    if (index < 0 && !this.opensLeft) throw new Stop("runtime_error", "the pointer moved left of cell 0");
    const moved = index + this.reserve(index, index);
    if (moved >= 0 && moved < this.cells.length) return moved;
    this.session.checkMemory((this.cells.length + 1) * this.width.bytes);
    throw new Stop("runtime_error", `the tape ends at ${this.cells.length} cells`, undefined, "memoryBytes");
  }

  /** Makes room for the indexes from `first` to `last`, as far as it can. It gives what to add to every index. */
  reserve(first: number, last: number): number {
    const { length } = this.cells;
    const below = this.opensLeft ? Math.max(0, -first) : 0;
    const above = Math.max(0, last + 1 - length);
    if (below + above === 0) return 0;
    if (length === this.greatestLength) return this.rotate(this.rotationFor(first, last));
    this.grow(Math.min(Math.max(length * 2, length + below + above), this.greatestLength));
    const shift = below > 0 ? this.rotate(Math.max(0, this.cells.length - length - above)) : 0;
    return shift + this.reserve(first + shift, last + shift);
  }

  /** The number by which the program would know the cell at this index. */
  positionOf(index: number): number {
    return this.onRing(index - this.origin);
  }

  /** The cells from a position on, as far as the tape could ever have them. */
  stretch(position: number, count: number): number[] {
    const length = Math.min(count, this.opensLeft && !this.ring ? count : this.greatestLength - position);
    return Array.from({ length }, (_, at) => this.cells[this.onRing(this.origin + position + at)] ?? 0);
  }

  /** Gives nothing on a host that cannot. */
  inWasmMemory(): WebAssembly.Memory | undefined {
    this.memory = newMemory(pagesFor(this.cells.byteLength));
    if (this.memory) this.moveTo(new this.width.Cells(this.memory.buffer, TAPE_ADDRESS, this.cells.length));
    return this.memory;
  }

  private onRing(index: number): number {
    return this.ring ? ((index % this.ring) + this.ring) % this.ring : index;
  }

  /** A whole ring can turn by any amount. Any other tape can bring round only the zeros at its far end. */
  private rotationFor(first: number, last: number): number {
    const { cells } = this;
    if (!this.opensLeft || last - first >= cells.length) return 0;
    const centring = Math.floor((cells.length - 1 - first - last) / 2);
    if (cells.length === this.ring) return centring;
    let zeros = 0;
    while (zeros < Math.abs(centring) && cells[centring > 0 ? cells.length - 1 - zeros : zeros] === 0)
      zeros++;
    return zeros * Math.sign(centring);
  }

  private rotate(shift: number): number {
    const { cells } = this;
    if (shift > 0) {
      const end = cells.slice(-shift);
      cells.copyWithin(shift, 0).set(end);
    } else if (shift < 0) {
      const start = cells.slice(0, -shift);
      cells.copyWithin(0, -shift).set(start, cells.length + shift);
    }
    this.origin += shift;
    return shift;
  }

  private grow(length: number): void {
    const { memory, width } = this;
    if (!memory) return this.moveTo(new width.Cells(length));
    memory.grow(pagesFor(length * width.bytes) - memory.buffer.byteLength / PAGE_BYTES);
    this.cells = new width.Cells(memory.buffer, TAPE_ADDRESS, length);
  }

  private moveTo(cells: Cells): void {
    cells.set(this.cells);
    this.cells = cells;
  }
}

function pagesFor(bytes: number): number {
  return Math.ceil((TAPE_ADDRESS + bytes + MARGIN_BYTES) / PAGE_BYTES);
}
