/** Large numbers that are used often, such as the bounds that overflow is tested against, are kept in memory. */
import type { Cell } from "../../ir/program.ts";
import { exactly } from "../../ir/range.ts";
import { walkExpr } from "../../ir/walk.ts";
import { costOf } from "./code.ts";
import { type Constants, LARGEST_SMALL } from "./constants.ts";
import type { Routine } from "./routine.ts";

/** About what a load takes. Some uses are of a neighbour, or of the opposite, and take more. */
const LOAD = "xyg1";
const STORE = "xyp";

/** A cell for each number that gains by one. The number is its range. */
export function poolConstants(routines: readonly Routine[], constants: Constants, stepPrice: number): Cell[] {
  const gains = new Map<number, number>();
  for (const { blocks, operationsOf } of routines) {
    for (const block of blocks) {
      const price = block.frequency * stepPrice;
      for (const operand of operationsOf(block).flatMap(({ operands }) => operands)) {
        walkExpr(operand, (expr) => {
          if (expr.kind !== "const" || Math.abs(expr.value) <= LARGEST_SMALL) return;
          const size = Math.abs(expr.value);
          const number =
            [size, size - 1, size + 1].find((near) => gains.has(near)) ?? Math.min(size, 2 ** 31 - 1);
          const code = constants.push(number);
          const before = gains.get(number) ?? -costOf(code + STORE, stepPrice);
          gains.set(number, before + costOf(code, price) - costOf(LOAD, price));
        });
      }
    }
  }
  return [...gains].flatMap(([number, gain]) =>
    gain > 0 ? { name: `${number}`, global: true, range: exactly(number) } : [],
  );
}
