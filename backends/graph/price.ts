/** The exchange rate between bytes and steps, by which every choice in a back end is made. */
import type { OptimizationLevel } from "../../ir/target-traits.ts";
import type { FunctionGraph } from "./from-ir.ts";

/** What one percent fewer steps is worth at `-O size`, beside its worth at `-O speed`. */
const SHARE_FOR_SIZE = 0.02;

/**
 * The bytes that it is worth to save one step, in a block of frequency 1. It follows the program's size over the
 * length of its run, both estimated, so that a percent of steps is worth a fixed number of percent of bytes.
 * `straightPrice` is the price in a program where each block runs once.
 */
export function stepPrice(
  graphs: readonly FunctionGraph[],
  level: OptimizationLevel,
  straightPrice: number,
): number {
  let size = 0;
  let run = 0;
  for (const { blocks } of graphs) {
    for (const { items, frequency } of blocks) {
      size += items.length + 1;
      run += (items.length + 1) * frequency;
    }
  }
  return ((level === "size" ? SHARE_FOR_SIZE : 1) * straightPrice * size) / run;
}
