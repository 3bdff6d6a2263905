/** Where the reads get their bytes, and put back one that they have not used. */
import type { Builder } from "../builder.ts";
import { likely, toExpr } from "../expr.ts";
import { type RawRead, READ_RANGES } from "../ops.ts";
import type { Cell } from "../program.ts";
import { BOOL, type Range } from "../range.ts";
import type { Definitions } from "./definitions.ts";

export interface ByteSource {
  /** The values of what is taken: a byte, or else a character that `byteOf` takes apart. 0 and -1 are the end. */
  readonly range: Range;
  /** Writes what must run before the first read. */
  start(b: Builder): void;
  /** A new local with the next byte. */
  take(b: Builder): Cell;
  /** Sets the cell to the next byte, where none has been put back since the last was taken. */
  advance(b: Builder, byte: Cell): void;
  putBack(b: Builder, byte: Cell): void;
  /** The first byte of what was just taken. Any others are put back. */
  byteOf(b: Builder, taken: Cell): Cell;
}

const SPACE = 32;
const CHANCE_OF_HELD = 0.05;

/** The global `ahead` is the byte that was put back, and `held` says that there is one. */
export class RawSource implements ByteSource {
  readonly range: Range;
  private readonly ahead: Cell;
  private readonly held: Cell | undefined;

  /** With `alwaysHolds`, each read puts a byte back, and would skip a space before the input. */
  constructor(
    definitions: Definitions,
    private readonly kind: RawRead,
    alwaysHolds: boolean,
  ) {
    this.range = READ_RANGES[kind];
    this.ahead = definitions.global("ahead", this.range);
    this.held = alwaysHolds ? undefined : definitions.global("held", BOOL);
  }

  start(b: Builder): void {
    b.set(this.ahead, SPACE);
  }

  take(b: Builder): Cell {
    const { ahead, held } = this;
    if (!held) return b.let("byte", ahead, this.range);
    const byte = b.cell("byte", this.range);
    const takeHeld = (): void => {
      b.set(held, 0);
      b.set(byte, ahead);
    };
    b.if(likely(toExpr(held), CHANCE_OF_HELD), takeHeld, () => this.advance(b, byte));
    return byte;
  }

  advance(b: Builder, byte: Cell): void {
    b.read(this.kind, byte);
  }

  putBack(b: Builder, byte: Cell): void {
    b.set(this.ahead, byte);
    if (this.held) b.set(this.held, 1);
  }

  byteOf(_b: Builder, taken: Cell): Cell {
    return taken;
  }
}
