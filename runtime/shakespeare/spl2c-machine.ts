// The plain interpreter of `spl2c`: C's `int`, and bytes in and out.

import { calculate, type Integer, SMALL } from "./integers.ts";
import { fault, Machine } from "./machine.ts";
import type { Scene } from "./play.ts";

/** `fgets` fills a buffer of 1,024. */
const LONGEST_LINE = 1023;
const LINE_FEED = 10;
/** From here on, a factorial is a multiple of 2^32. */
const FIRST_ZERO_FACTORIAL = 34;

const isInt = (value: Integer): boolean => value >= -(2 ** 31) && value < 2 ** 31;

const WITHIN_INT = Object.fromEntries(
  Object.entries(SMALL).map(([name, operate]) => [
    name,
    (a: number, b: number): number => {
      const result = operate(a, b);
      return isInt(result) && !(name === "remainder" && b === -1) ? result : Number.NaN;
    },
  ]),
) as typeof SMALL;

export class Spl2cMachine extends Machine {
  override readonly small = WITHIN_INT;

  protected override calculate(operator: keyof typeof SMALL, a: Integer, b: Integer): Integer {
    if ((operator === "quotient" || operator === "remainder") && a === -(2 ** 31) && b === -1) {
      throw fault("the least int cannot be divided by -1");
    }
    const operand = operator === "factorial" ? Math.min(Number(a), FIRST_ZERO_FACTORIAL) : a;
    const exact = calculate(operator, operand, b, this.session);
    if (isInt(exact)) return exact;
    if (this.session.strict) throw fault(`not portable: this ${operator} overflows an int`);
    return Number(BigInt.asIntN(32, BigInt(exact)));
  }

  protected override destination(numeral: string, scene: Scene): number | undefined {
    return scene.siblings.get(numeral);
  }

  override readCharacter(): number {
    return this.session.readByte();
  }

  /** `strtol` on the next line, which gives 0 for one with no number. */
  protected override readNumber(): Integer {
    const { session } = this;
    if (session.peekByte() < 0) throw fault("the input ended where a number was wanted");
    let line = "";
    for (let byte = 0; byte !== LINE_FEED && line.length < LONGEST_LINE && session.peekByte() >= 0; ) {
      byte = session.readByte();
      line += String.fromCharCode(byte);
    }
    const written = /^[\t-\r ]*([-+]?\d+)/.exec(line)?.[1];
    if (!written && session.strict) throw fault("not portable: the line has no number");
    const number = Number(written ?? 0);
    if (!isInt(number)) throw fault("the number in the input does not fit an int");
    return number;
  }

  override writeCharacter(value: Integer): void {
    if (value < 0 || value > 255) throw fault(`no character has the code ${value}`);
    this.session.writeByte(Number(value));
  }
}
