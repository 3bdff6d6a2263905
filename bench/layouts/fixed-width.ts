/** The usual way to hold a long number in Brainfuck: a fixed count of digits, each in a cell of its own. No signs. */
import type { Builder } from "../../ir/builder.ts";
import { negation, type Operand, toExpr } from "../../ir/expr.ts";
import { withRange } from "../../ir/passes/rewrite.ts";
import { add, div, eq, ge, lt, mul, ne, rem, sub } from "../../ir/primitives/definitions.ts";
import { isDigit, NINE, ZERO } from "../../ir/primitives/input.ts";
import type { Cell } from "../../ir/program.ts";
import { BOOL, BYTE } from "../../ir/range.ts";

/** The lowest digit comes first. */
export type Digits = readonly Cell[];

export class FixedWidth {
  private readonly length: number;

  constructor(
    private readonly b: Builder,
    private readonly base: number,
  ) {
    this.length = (2 ** 31).toString(base).length;
  }

  zero(): Digits {
    return Array.from({ length: this.length }, () => this.b.let("digit", 0, { min: 0, max: this.base - 1 }));
  }

  read(): Digits {
    const { b } = this;
    const number = this.zero();
    b.loop((done) => {
      const byte = b.cell("byte", BYTE);
      b.read("raw", byte);
      b.exitIf(negation(isDigit(byte)), done);
      const digit = sub(withRange(toExpr(byte), { min: ZERO, max: NINE }), ZERO);
      if (this.base === 10) return this.shift(number, digit);
      const carry = b.let("carry", digit, { min: 0, max: 9 });
      for (const cell of number) this.split(add(mul(cell, 10), carry), this.base, carry, cell);
    });
    return number;
  }

  print(number: Digits): void {
    const { b } = this;
    const decimal = this.base === 10 ? number : this.toDecimal(number);
    const started = b.let("started", 0, BOOL);
    this.repeat(decimal.length, (left) => {
      const top = decimal[decimal.length - 1];
      b.if(ne(top, 0), () => b.set(started, 1));
      b.if(eq(left, 0), () => b.set(started, 1));
      b.if(started, () => b.writeByte(add(top, ZERO)));
      this.shift(decimal, 0);
    });
  }

  /** Adds or takes `other`, in place. */
  add(number: Digits, other: Digits, sign: 1 | -1 = 1): void {
    const { b, base } = this;
    const carry = b.let("carry", 0, BOOL);
    for (const [index, cell] of number.entries()) {
      const change = add(other[index], carry);
      const total = sign > 0 ? add(cell, change) : sub(add(cell, base), change);
      const column = b.let("column", total, { min: 0, max: 2 * base - 1 });
      const settle = (over: boolean) => (): void => {
        b.set(cell, withRange(sub(column, over ? base : 0), cell.range));
        b.set(carry, +(over === sign > 0));
      };
      b.if(ge(column, base), settle(true), settle(false));
    }
  }

  isLess(number: Digits, other: Digits): Cell {
    const { b } = this;
    const less = b.let("less", 0, BOOL);
    b.block((done) => {
      for (const [index, cell] of [...number.entries()].reverse()) {
        b.if(ne(cell, other[index]), () => {
          b.set(less, lt(cell, other[index]));
          b.exit(done);
        });
      }
    });
    return less;
  }

  multiply(factor: Digits, count: Digits): Digits {
    const { b } = this;
    const product = this.zero();
    const top = count[this.length - 1];
    this.repeat(this.length, () => {
      this.shift(product, 0);
      b.while(ne(top, 0), () => {
        b.set(top, withRange(sub(top, 1), top.range));
        this.add(product, factor);
      });
      this.shift(count, 0);
    });
    return product;
  }

  /** The quotient takes the dividend's place. */
  divide(number: Digits, divisor: Digits): void {
    const { b } = this;
    const rest = this.zero();
    this.repeat(this.length, () => {
      this.shift(rest, number[this.length - 1]);
      this.shift(number, 0);
      b.loop((done) => {
        b.exitIf(this.isLess(rest, divisor), done);
        this.add(rest, divisor, -1);
        b.set(number[0], withRange(add(number[0], 1), number[0].range));
      });
    });
  }

  private toDecimal(number: Digits): Digits {
    const decimal = new FixedWidth(this.b, 10).zero();
    this.repeat(this.length, () => {
      const carry = this.b.let("carry", number[this.length - 1], { min: 0, max: this.base - 1 });
      for (const cell of decimal) this.split(add(mul(cell, this.base), carry), 10, carry, cell);
      this.shift(number, 0);
    });
    return decimal;
  }

  private split(value: Operand, base: number, wholes: Cell, over: Cell): void {
    const column = this.b.let("column", value, { min: 0, max: 10 * this.base - 1 });
    this.b.set(wholes, div(column, base));
    this.b.set(over, rem(column, base));
  }

  private shift(number: Digits, lowest: Operand): void {
    for (let index = number.length - 1; index > 0; index--) this.b.set(number[index], number[index - 1]);
    this.b.set(number[0], lowest);
  }

  private repeat(times: number, body: (left: Cell) => void): void {
    const { b } = this;
    const left = b.let("left", times - 1, { min: 0, max: times - 1 });
    b.loop((done) => {
      body(left);
      b.exitIf(eq(left, 0), done);
      b.set(left, withRange(sub(left, 1), left.range));
    });
  }
}
