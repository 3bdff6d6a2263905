/**
 * The input protocol: every read, in terms of the target's own instruction. The end of input is put back each
 * time that it is taken, so nothing is read after it.
 */
import type { Builder } from "../builder.ts";
import { exact, lengthOf, likely, load, negation } from "../expr.ts";
import { type ProtocolRead, READ_RANGES, readsNumber } from "../ops.ts";
import type { ArrayVar, Cell, Expr, Label } from "../program.ts";
import { BYTE, INT_MIN } from "../range.ts";
import type { InputFacts } from "../target-traits.ts";
import { type ByteSource, RawSource } from "./byte-source.ts";
import { CodePointSource } from "./code-points.ts";
import {
  add,
  all,
  any,
  type Definitions,
  div,
  eq,
  ge,
  gt,
  le,
  lt,
  mul,
  ne,
  rem,
  sub,
} from "./definitions.ts";

export const [TAB, LF, CR, SPACE, PLUS, MINUS, ZERO, NINE] = [..."\t\n\r +-09"].map((c) => c.charCodeAt(0));

/** `+` and `-` stand on either side of this. */
const BETWEEN_SIGNS = MINUS - 1;
/** Among the bytes `c` below `0`, `SPACE_BASE - c` divides `SPACE_PRODUCT` just for space, tab, CR and LF. */
const SPACE_BASE = 92;
const SPACE_PRODUCT = 16_130_220;
const LEAST_TENS = Math.trunc(INT_MIN / 10);

export function isDigit(byte: Cell): Expr {
  return all(ge(byte, ZERO), le(byte, NINE));
}

/** Writes a loop over the rest of the line. */
export function forEachLineByte(b: Builder, build: (byte: Cell) => void): void {
  b.loop((line) => {
    const byte = b.cell("byte", BYTE);
    b.read("line_char", byte);
    b.exitIf(eq(byte, 0), line);
    build(byte);
  });
}

export class InputProtocol {
  private readonly source: ByteSource;
  /** Then the space after a number is left for the next read to skip, and no character needs decoding. */
  private readonly onlyNumbers: boolean;

  constructor(
    private readonly definitions: Definitions,
    private readonly facts: InputFacts,
    kinds: ReadonlySet<ProtocolRead>,
    checked: boolean,
  ) {
    this.onlyNumbers = [...kinds].every(readsNumber);
    this.source =
      facts.read === "code_point" && !this.onlyNumbers
        ? new CodePointSource(definitions, checked)
        : new RawSource(definitions, facts.read, this.onlyNumbers);
  }

  /** Writes what must run before the first read. */
  start(b: Builder): void {
    this.source.start(b);
  }

  read(b: Builder, what: ProtocolRead, cell: Cell): void {
    const build = (inner: Builder): void => {
      if (readsNumber(what)) this.number(inner, what);
      else if (what === "line_char") this.lineChar(inner);
      else this.char(inner, what === "peek");
    };
    const name = `read_${readsNumber(what) ? "int" : what}`;
    b.set(cell, this.definitions.value(b, { name, result: READ_RANGES[what], build }));
  }

  /** A CR is kept like any other byte, and dropped if the line then ends. */
  readLine(b: Builder, array: ArrayVar): void {
    const { source } = this;
    b.clear(array);
    if (source instanceof CodePointSource) {
      const byte = b.cell("byte", BYTE);
      b.loop((line) => {
        this.read(b, "line_char", byte);
        b.exitIf(eq(byte, 0), line);
        b.push(array, byte);
      });
      return;
    }
    const byte = source.take(b);
    b.block((done) => {
      b.loop((line) => {
        b.if(this.facts.costlyBranches ? 1 : likely(le(byte, LF), 0.1), () => {
          b.exitIf(eq(byte, LF), line);
          this.ifEnded(b, byte, () => b.exit(done));
        });
        b.push(array, byte);
        source.advance(b, byte);
      });
      const length = lengthOf(array);
      b.if(all(ne(length, 0), likely(eq(load(array, sub(length, 1)), CR), 0.05)), () => b.pop(array));
    });
  }

  private ifEnded(b: Builder, byte: Cell, then: () => void): void {
    b.if(likely(lt(byte, 1), 0.1), () => {
      this.source.putBack(b, byte);
      then();
    });
  }

  private char(b: Builder, peeks: boolean): void {
    const taken = this.source.take(b);
    const byte = this.source.byteOf(b, taken);
    if (peeks) {
      this.source.putBack(b, taken);
      b.if(likely(lt(byte, 0), 0.1), () => b.return(0));
    } else this.ifEnded(b, byte, () => b.return(0));
    b.return(byte);
  }

  private lineChar(b: Builder): void {
    const { source } = this;
    const byte = source.byteOf(b, source.take(b));
    b.if(likely(le(byte, CR), 0.1), () => {
      b.if(likely(eq(byte, CR), 0.05), () => {
        const next = b.cell("next", source.range);
        source.advance(b, next);
        b.if(eq(next, LF), () => b.return(0));
        source.putBack(b, next);
        b.return(CR);
      });
      b.if(eq(byte, LF), () => b.return(0));
      this.ifEnded(b, byte, () => b.return(0));
    });
    b.return(byte);
  }

  /** The sum is kept negative, where there is room for the least integer. So `sign` is -1 for a positive one. */
  private number(b: Builder, what: "int" | "exact_int" | "valid_int"): void {
    const { source } = this;
    const free = (expr: Expr): Expr => (what === "exact_int" ? exact(expr) : expr);
    const sign = b.cell("sign", { min: -1, max: 1 });
    const byte = source.take(b);
    this.skipToDigits(b, byte, sign, what !== "valid_int");
    const sum = b.let("sum", 0, { min: READ_RANGES[what].min, max: 0 });
    b.loop((digits) => {
      // The quotient is 1 if the digit is past the last one of the greatest or the least integer, and else 0.
      const carry = div(sub(add(byte, byte), sign), 2 * NINE - 1);
      if (what === "int") b.faultIf(lt(sub(sum, LEAST_TENS), carry), "overflow");
      b.set(sum, free(sub(free(mul(sum, 10)), sub(byte, ZERO))));
      source.advance(b, byte);
      b.exitIf(negation(this.isDigit(byte, 0.65)), digits);
    });
    b.block((taken) => {
      if (!this.onlyNumbers) this.exitIfSpace(b, byte, taken);
      source.putBack(b, byte);
    });
    b.return(free(mul(sum, sign)));
  }

  private skipToDigits(b: Builder, byte: Cell, sign: Cell, checked: boolean): void {
    const { source } = this;
    b.loop((spaces) => {
      b.if(likely(ge(byte, ZERO), 0.5), () => {
        b.set(sign, -1);
        b.exit(spaces);
      });
      b.if(likely(negation(this.isSpace(byte, checked)), 0.1), () => {
        const offset = sub(byte, BETWEEN_SIGNS);
        if (checked) b.faultIf(ne(exact(mul(offset, offset)), 1), "no number");
        b.set(sign, offset);
        source.advance(b, byte);
        b.exit(spaces);
      });
      source.advance(b, byte);
    });
    if (checked) b.faultIf(negation(this.isDigit(byte, 0.99)), "no number");
  }

  private exitIfSpace(b: Builder, byte: Cell, taken: Label): void {
    b.exitIf(likely(eq(exact(mul(sub(byte, SPACE), sub(byte, TAB))), 0), 0.4), taken);
    b.if(likely(eq(byte, CR), 0.05), () => this.source.advance(b, byte));
    b.exitIf(likely(eq(byte, LF), 0.8), taken);
  }

  /** For a byte below `0`. Unless it must be `strict`, any control character will do. */
  private isSpace(byte: Cell, strict: boolean): Expr {
    if (!strict && this.facts.costlyBranches) return all(le(byte, SPACE), gt(byte, 0));
    if (this.facts.read === "code_point") return any(...[SPACE, LF, CR, TAB].map((space) => eq(byte, space)));
    return eq(rem(SPACE_PRODUCT, sub(SPACE_BASE, byte)), 0);
  }

  private isDigit(byte: Cell, chance: number): Expr {
    if (this.facts.costlyBranches) return likely(eq(div(add(byte, 2), 10), 5), chance);
    return all(likely(ge(byte, ZERO), chance), likely(le(byte, NINE), 0.99));
  }
}
