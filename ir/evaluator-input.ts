import { applyBinary, type Integer } from "./integers.ts";
import type { FaultKind, ReadKind } from "./ops.ts";

const [TAB, LF, CR, SPACE, PLUS, MINUS, ZERO, NINE] = [..."\t\n\r +-09"].map((char) => char.charCodeAt(0));

const LOW_SURROGATES = 0xdc00;

/** What each kind of read means. It looks no further ahead than it must. */
export class EvaluatorInput {
  constructor(private readonly source: { peekByte(): number; readByte(): number }) {}

  read(what: ReadKind): Integer | FaultKind {
    switch (what) {
      case "raw":
        return Math.max(0, this.source.readByte());
      case "signed":
        return this.source.readByte();
      case "code_point":
        return this.codePoint();
      case "char":
        return this.char();
      case "peek":
        return this.peek();
      case "line_char":
        return this.lineChar();
      default:
        return this.int(what === "exact_int");
    }
  }

  lineChar(): number {
    const byte = this.char();
    return byte === LF || (byte === CR && this.take(LF)) ? 0 : byte;
  }

  private codePoint(): number {
    const lead = this.source.readByte();
    if (lead < 0x80) return lead;
    const bytes = [lead];
    // The leading ones of the first byte count the bytes.
    while (bytes.length < Math.clz32(~lead << 24) && this.source.peekByte() >> 6 === 2)
      bytes.push(this.source.readByte());
    const code = new TextDecoder("utf-8", { ignoreBOM: true })
      .decode(Uint8Array.from(bytes))
      .codePointAt(0) as number;
    return new TextEncoder().encode(String.fromCodePoint(code)).join() === bytes.join()
      ? code
      : LOW_SURROGATES + lead;
  }

  private peek(): number {
    return Math.max(0, this.source.peekByte());
  }

  /** A NUL is never taken, so the input stays ended. */
  private char(): number {
    return this.peek() === 0 ? 0 : this.source.readByte();
  }

  private take(byte: number): boolean {
    return this.peek() === byte && this.char() === byte;
  }

  private atSpace(): boolean {
    return [SPACE, TAB, CR, LF].includes(this.peek());
  }

  private atDigit(): boolean {
    return this.peek() >= ZERO && this.peek() <= NINE;
  }

  private int(exact: boolean): Integer | FaultKind {
    while (this.atSpace()) this.char();
    const sign = !this.take(PLUS) && this.take(MINUS) ? -1 : 1;
    if (!this.atDigit()) return "no number";
    let value: Integer | FaultKind = 0;
    while (this.atDigit()) {
      value = applyBinary("mul", value, 10, exact);
      if (typeof value !== "string") value = applyBinary("add", value, sign * (this.char() - ZERO), exact);
      if (typeof value === "string") return value;
    }
    if (this.atSpace()) this.lineChar();
    return value;
  }
}
