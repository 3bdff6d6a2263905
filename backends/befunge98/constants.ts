/** Short code for numbers and text. No value on the way passes 32 bits, unless the number itself does. */
import { obtain } from "../../ir/obtain.ts";
import { INT_MIN } from "../../ir/range.ts";
import { shortest } from "./code.ts";
import type { Abilities } from "./dialects.ts";

const FIRST_PRINTABLE = 32;
const LAST_PRINTABLE = 126;
/** Up to here every factor is tried. Beyond, only a few are. */
export const LARGEST_SMALL = LAST_PRINTABLE ** 2;
const LARGE_BASES = [126, 125, 124];
/** Text is printed in pieces, so that the stack stays low and other paths can cross its row. */
const TEXT_PIECE = 120;

/** Small numbers are few and slow to find, and every large one is made of them, so builds share them. */
const SMALL_CODES = new Map<Abilities, Map<number, string>>();

export class Constants {
  private readonly small: Map<number, string>;
  private readonly large = new Map<number, string>();
  /** The large numbers that are in memory, with the code that loads each. */
  private readonly pool = new Map<number, string>();
  /** By number, the one instruction that pushes it. */
  private readonly singles: (string | undefined)[];
  /** The numbers above 1 that one instruction pushes, greatest first. */
  private readonly factors: number[] = [];

  constructor(private readonly abilities: Abilities) {
    this.small = obtain(SMALL_CODES, abilities, () => new Map());
    this.singles = Array.from({ length: LAST_PRINTABLE + 1 }, (_, value) =>
      isPrintable(value) ? this.quote(String.fromCharCode(value)) : abilities.digits[value],
    );
    for (let value = LAST_PRINTABLE; value > 1; value--) if (this.single(value)) this.factors.push(value);
  }

  push(value: number): string {
    const known = Math.abs(value) <= LARGEST_SMALL ? this.small : this.large;
    return this.single(value) ?? obtain(known, value, () => shortest(this.ways(value)));
  }

  /** Gives code for a large number. From now on, `load` is used for it. */
  keep(value: number, load: string): string {
    const code = this.push(value);
    this.pool.set(value, load);
    this.large.clear();
    return code;
  }

  /** Adds to the top of the stack. */
  add(value: number): string {
    if (value === 0) return "";
    return value < 0 && value !== INT_MIN ? `${this.push(-value)}-` : `${this.push(value)}+`;
  }

  print(bytes: readonly number[]): string {
    const { layout, width } = this.abilities;
    const longest = width ? Math.floor(width / 3) : TEXT_PIECE;
    let code = "";
    for (let start = 0; start < bytes.length; start += longest) {
      const piece = bytes.slice(start, start + longest);
      if (layout === "bytecode") code += this.printInBytecode(piece);
      else code += this.pushAll(piece.toReversed()) + this.printTop(piece.length);
    }
    return code;
  }

  /** Pushes the text, and then the count with which `k,` prints it. */
  pushCounted(bytes: readonly number[]): string {
    return this.pushAll(bytes.toReversed()) + this.push(bytes.length - (this.abilities.extraRepeats ?? 0));
  }

  private printTop(count: number): string {
    const { extraRepeats } = this.abilities;
    const plain = ",".repeat(count);
    if (extraRepeats === undefined || count <= 3) return plain;
    return shortest([plain, `${this.push(count - extraRepeats)}k,`]);
  }

  /** There a string prints itself, unless it holds its own delimiter. */
  private printInBytecode(bytes: readonly number[]): string {
    return String.fromCharCode(...bytes).replace(/([ !#-}]{3,})|./gs, (text, run) =>
      run ? `"${run}"` : `${this.push(text.charCodeAt(0))},`,
    );
  }

  private quote(character: string): string | undefined {
    if (this.abilities.quotesOne) return `'${character}`;
    return character === '"' ? undefined : `"${character}"`;
  }

  private pushAll(bytes: readonly number[]): string {
    let code = "";
    let quoted = "";
    const closeString = (): void => {
      code +=
        quoted.length > (this.abilities.quotesOne ? 2 : 0) ? `"${quoted}"` : quoted.replace(/./g, "'$&");
      quoted = "";
    };
    for (const byte of bytes) {
      const character = String.fromCharCode(byte);
      // Funge-98 reads a run of spaces in a string as one.
      if (character === " " && quoted.endsWith(" ") && this.abilities.unbounded) closeString();
      if (isPrintable(byte) && character !== '"') quoted += character;
      else {
        closeString();
        code += this.push(byte);
      }
    }
    closeString();
    return code;
  }

  private single(value: number): string | undefined {
    return value >= 0 && value <= LAST_PRINTABLE ? this.singles[value] : undefined;
  }

  private ways(value: number): string[] {
    if (value === INT_MIN) return [`${this.push(value / 2)}2*`, `${this.push(value + 1)}1-`];
    if (value < 0) return [`0${this.push(-value)}-`];
    const ways = [0, 1, -1].flatMap(
      (offset) => this.pool.get(value - offset)?.concat(this.add(offset)) ?? [],
    );
    const root = Math.floor(Math.sqrt(value));
    ways.push(`${this.push(root)}:*${this.add(value - root * root)}`);
    if (value <= LARGEST_SMALL) {
      for (const factor of this.factors) {
        const rest = this.single(value - factor);
        if (rest) ways.push(`${rest}${this.push(factor)}+`);
        for (const times of [Math.floor(value / factor), Math.ceil(value / factor)]) {
          const left = value - times * factor;
          if (!this.single(times) || !this.single(Math.abs(left))) continue;
          ways.push(`${this.push(times)}${this.push(factor)}*${this.add(left)}`);
        }
      }
      return ways;
    }
    const divisors = this.factors.filter((factor) => value % factor === 0);
    for (const base of [...divisors.slice(0, 2), ...divisors.slice(-1), ...LARGE_BASES]) {
      ways.push(`${this.push(Math.floor(value / base))}${this.push(base)}*${this.add(value % base)}`);
    }
    return ways;
  }
}

function isPrintable(value: number): boolean {
  return value >= FIRST_PRINTABLE && value <= LAST_PRINTABLE;
}
