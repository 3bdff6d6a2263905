/**
 * Memory for bytecode, in one run of bytes under the interpreter. A variable is a word, and the ten most used have
 * an address of one digit. An array is words too, unless each element fits a byte.
 *
 *   variables … arrays of words … arrays of bytes … bytecode
 */
import { lengthRange } from "../../../ir/expr.ts";
import type { ArrayVar, Cell } from "../../../ir/program.ts";
import { COLUMNS } from "../../../runtime/befunge98/playfield.ts";
import type { Constants } from "../constants.ts";
import type { Frame, Memory } from "../memory.ts";
import { biasFor, WORD_DIGITS } from "./digits.ts";
import { INTERPRETER, LOAD_WORD, PLACE_OF_BYTE, STORE_WORD } from "./interpreter.ts";

export function elementBytes({ range }: ArrayVar): number {
  return biasFor(range) === undefined ? WORD_DIGITS : 1;
}

export class BytecodeMemory implements Memory {
  readonly frame: Frame = { above: INTERPRETER, opening: "" };
  /** How many bytes it takes. The first word holds the first jump too, so there is always one. */
  readonly size: number;
  private readonly starts = new Map<ArrayVar, number>();

  /** `slotOf` numbers the cells from 0 up to `slots`. */
  constructor(
    private readonly slotOf: ReadonlyMap<Cell, number>,
    slots: number,
    arrays: readonly ArrayVar[],
    private readonly constants: Constants,
  ) {
    this.size = Math.max(1, slots) * WORD_DIGITS;
    for (const array of arrays.toSorted((a, b) => elementBytes(b) - elementBytes(a))) {
      this.starts.set(array, this.size);
      this.size += elementBytes(array) * lengthRange(array).max;
    }
  }

  load(cell: Cell): string {
    return this.constants.push(this.slotOf.get(cell) as number) + LOAD_WORD;
  }

  store(cell: Cell): string {
    return this.constants.push(this.slotOf.get(cell) as number) + STORE_WORD;
  }

  startsAs(): boolean {
    return false;
  }

  loadElement(array: ArrayVar, index: string): string {
    const [address, bias] = [this.address(array, index), biasFor(array.range)];
    return bias === undefined
      ? address + LOAD_WORD
      : `${address}${PLACE_OF_BYTE}g${this.constants.add(-bias)}`;
  }

  storeElement(array: ArrayVar, index: string, alone: boolean): string {
    const [address, bias] = [this.address(array, index), biasFor(array.range)];
    if (bias === undefined) return address + STORE_WORD;
    const biased = alone || bias === 0 ? this.constants.add(bias) : `\\${this.constants.add(bias)}\\`;
    return `${biased}${address}${PLACE_OF_BYTE}p`;
  }

  addressOf(variable: Cell | ArrayVar): string {
    const byte =
      "global" in variable
        ? (this.slotOf.get(variable) as number) * WORD_DIGITS
        : (this.starts.get(variable) as number);
    return `${byte % COLUMNS},${INTERPRETER.length + Math.floor(byte / COLUMNS)}`;
  }

  private address(array: ArrayVar, index: string): string {
    return index + this.constants.add((this.starts.get(array) as number) / elementBytes(array));
  }
}
