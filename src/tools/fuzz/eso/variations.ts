/**
 * Other inputs for a program. Compiling costs far more than running, so each program is run several times,
 * on numbers at and beside its own constants, which is where a wrong bound shows.
 */
import { clamp, exactly, INT } from "../../../../ir/range.ts";
import type { Dice } from "../../../support/dice.ts";
import { someInt } from "./literals.ts";

/** Swaps numbers by their value, not their place, so it still fits the input of a shrunk program. */
export type Variation = (input: Uint8Array) => Uint8Array;

const NUMBER = /-?\d+/g;
const CONSTANT = /\b(?:0x[\da-f]+|\d+)\b/g;

export function someVariations(dice: Dice, source: string, input: Uint8Array, count: number): Variation[] {
  const numbers = [...new Set(textOf(input).match(NUMBER))];
  if (numbers.length === 0) return [];
  const constants = [...new Set([0, ...(source.match(CONSTANT) ?? []).map(Number)])];
  const other = (number: string): number =>
    dice.weighted<() => number>([
      [6, () => (dice.pick(constants) + dice.pick([-1, -1, 0, 0, 1])) * dice.pick([1, -1])],
      [1, () => -Number(number)],
      [1, () => Number(dice.pick(numbers))],
      [1, () => someInt(dice)],
    ])();
  return dice.list(count, () => {
    const changed = numbers.filter(() => dice.chance(0.75));
    const swaps = new Map(changed.map((number) => [number, String(clamp(exactly(other(number)), INT).min)]));
    return (bytes) =>
      new TextEncoder().encode(textOf(bytes).replace(NUMBER, (number) => swaps.get(number) ?? number));
  });
}

function textOf(input: Uint8Array): string {
  return new TextDecoder().decode(input);
}
