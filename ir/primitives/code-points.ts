/** Bytes of UTF-8, on a machine that reads and prints only whole characters. Other bytes are the fault `text`. */
import type { Builder } from "../builder.ts";
import { exact, likely, type Operand, rangeOf, toExpr, unary } from "../expr.ts";
import { LAST_CODE_POINT, READ_RANGES } from "../ops.ts";
import type { Cell, Expr, Statement } from "../program.ts";
import { BYTE, UNBOUNDED } from "../range.ts";
import { areSame } from "../walk.ts";
import type { ByteSource } from "./byte-source.ts";
import { add, type Definitions, div, eq, ge, gt, lt, mul, ne, rem, sub } from "./definitions.ts";

const LAST_ASCII = 127;
const CHANCE_OF_HIGH = 0.02;
/** The surrogates are the code points from 27 times this up to 28 times. */
const SURROGATES = 2048;

function isSurrogate(code: Cell): Expr {
  return eq(div(code, SURROGATES), 27);
}

const NOTHING_AHEAD = -2;

/**
 * `ahead` is a code point that was put back, or -1 for the end of input. Below `NOTHING_AHEAD`, it holds the
 * bytes still to come of the last character, as the digits of a number in base 256, lowest first.
 */
export class CodePointSource implements ByteSource {
  readonly range = { min: (NOTHING_AHEAD - 1) * 256 ** 3, max: LAST_CODE_POINT };
  private readonly ahead: Cell;

  constructor(
    private readonly definitions: Definitions,
    private readonly checked: boolean,
  ) {
    this.ahead = definitions.global("ahead", this.range);
  }

  start(b: Builder): void {
    b.set(this.ahead, NOTHING_AHEAD);
  }

  take(b: Builder): Cell {
    const code = b.let("code", this.ahead, this.range);
    b.set(this.ahead, NOTHING_AHEAD);
    b.if(likely(eq(code, NOTHING_AHEAD), 1 - CHANCE_OF_HIGH), () => this.advance(b, code));
    return code;
  }

  advance(b: Builder, code: Cell): void {
    b.read("code_point", code);
  }

  putBack(b: Builder, code: Cell): void {
    b.set(this.ahead, code);
  }

  byteOf(b: Builder, code: Cell): Cell {
    const build = (inner: Builder, [param]: readonly Cell[]): void => this.decode(inner, param);
    const definition = { name: "decode", params: { code: this.range }, result: READ_RANGES.signed, build };
    return this.definitions.value(b, definition, code);
  }

  /** `room` is how many values the first byte has space for. */
  private decode(b: Builder, code: Cell): void {
    const { ahead } = this;
    b.if(likely(lt(code, NOTHING_AHEAD), CHANCE_OF_HIGH), () => {
      b.set(ahead, div(code, 256));
      b.return(rem(unary("neg", code), 256));
    });
    b.if(likely(gt(code, LAST_ASCII), CHANCE_OF_HIGH), () => {
      if (this.checked) b.faultIf(isSurrogate(code), "text");
      const room = b.let("room", 64, BYTE);
      b.loop((tail) => {
        b.set(room, div(room, 2));
        b.set(ahead, sub(mul(ahead, 256), add(rem(code, 64), 128)));
        b.set(code, div(code, 64));
        b.exitIf(lt(code, room), tail);
      });
      b.set(code, sub(add(code, 256), mul(room, 2)));
    });
    b.return(code);
  }
}

const NOTHING_GATHERED = 2;

/**
 * Gathers six bits from each byte above 127. The first byte's leading ones come along at the top: `marker` is
 * the place of the next of them, and when that bit is clear the code point is whole.
 */
export class CodePointSink {
  private readonly gathered: Cell;
  private readonly marker: Cell;

  constructor(
    private readonly definitions: Definitions,
    private readonly checked: boolean,
  ) {
    this.gathered = definitions.global("gathered", UNBOUNDED);
    this.marker = definitions.global("marker", { ...UNBOUNDED, min: 0 });
  }

  /** Whether the machine cannot print this as it stands. */
  static isNeededFor(statement: Statement): boolean {
    if (statement.kind === "write_byte") return rangeOf(statement.value).max > LAST_ASCII;
    return statement.kind === "write_text" && !isUtf8(statement.bytes);
  }

  start(b: Builder): void {
    b.set(this.marker, NOTHING_GATHERED);
  }

  /** What must come before any other output, and before the program ends. */
  finish(b: Builder): void {
    if (this.checked) b.faultIf(gt(this.marker, NOTHING_GATHERED), "text");
  }

  write(b: Builder, byte: Operand): void {
    const build = (inner: Builder, [param]: readonly Cell[]): void => this.encode(inner, param);
    this.definitions.call(b, { name: "write_byte", params: { byte: BYTE }, build }, byte);
  }

  private encode(b: Builder, byte: Cell): void {
    const { gathered, marker } = this;
    // After a first byte there can only be one from 128 to 191.
    if (this.checked) b.faultIf(ne(mul(sub(marker, NOTHING_GATHERED), sub(div(byte, 64), 2)), 0), "text");
    const code = b.let("code", byte, UNBOUNDED);
    b.if(likely(gt(code, LAST_ASCII), CHANCE_OF_HIGH), () => {
      b.set(code, exact(add(exact(mul(gathered, 64)), sub(code, 128))));
      b.set(marker, exact(mul(marker, 32)));
      b.set(gathered, exact(sub(code, marker)));
      b.if(ge(gathered, 0), () => b.return());
      if (this.checked) {
        b.faultIf(gt(code, LAST_CODE_POINT), "text");
        b.faultIf(isSurrogate(code), "text");
        // It has more bytes than it needs.
        b.faultIf(lt(mul(div(code, 128), 4096), marker), "text");
      }
      b.set(gathered, 0);
      b.set(marker, NOTHING_GATHERED);
    });
    b.add({ kind: "write_code_point", value: toExpr(code) });
  }
}

function isUtf8(bytes: readonly number[]): boolean {
  const again = new TextEncoder().encode(
    new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(bytes)),
  );
  return areSame(again, bytes);
}
