/** Bit operators on natural numbers, in lanes whose radix is a power of two. */
import { helper, keepApart, type Slot, spot, type Writer } from "../tape/code.ts";
import { split } from "./products.ts";
import { makePresent, trim } from "./sums.ts";

export type BitwiseOp = "bit_and" | "bit_or" | "bit_xor";

/** Empties `a` and `b` into the empty lane `result`. Each pair of digits is halved again and again, for its bits. */
export function combineBits(w: Writer, op: BitwiseOp, result: Slot, a: Slot, b: Slot): void {
  keepApart(a, result);
  keepApart(b, result);
  const [ones, half] = [helper(result), helper(result, 2)];
  const addBit = (weight: number): void => {
    const second = op === "bit_and" ? weight : op === "bit_xor" ? -weight : 0;
    const ifFirst = (): void => {
      w.add(spot(result), op === "bit_and" ? 0 : weight);
      w.times(ones, () => w.add(spot(result), second), 0.3);
    };
    w.times(ones, ifFirst, 0.7);
  };
  w.downward(b, () => makePresent(w, a));
  w.upward(a, () => {
    w.add(spot(a), -1);
    w.test(spot(b), () => w.add(spot(b), -1));
    for (let weight = 1; weight < result.space.radix; weight *= 2) {
      for (const digit of [spot(a), spot(b)]) {
        if (weight * 2 === result.space.radix) w.move(digit, ones);
        else {
          split(w, digit, 2, () => w.add(half, 1), ones);
          w.move(half, digit);
        }
      }
      addBit(weight);
    }
    w.add(spot(result), 1);
  });
  trim(w, result);
}
