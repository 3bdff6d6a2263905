/** Static branch prediction, after Ball and Larus. It steers choices, and never changes what a program does. */
import type { Expr } from "../../ir/program.ts";
import { type Block, successorsOf } from "./block.ts";
import type { Loops } from "./loops.ts";

const CHANCE_OF_FAULT = 1e-9;
/** For all of a loop's exits together. */
const CHANCE_OF_LEAVING = 0.2;
const CHANCE_OF_HALTING = 0.15;
const CHANCE_OF_EQUAL = 0.3;
const CHANCE_OF_NEGATIVE = 0.2;

/** Gives a chance to each branch whose chance is NaN. Takes the blocks in the order that `Loops` did. */
export function predictBranches<Item>(
  blocks: readonly Block<Item, Expr>[],
  loops: Loops<Block<Item, Expr>>,
): void {
  type B = Block<Item, Expr>;
  /** Where `isRare` holds for just one successor, that one gets the chance. */
  const predict = (block: B, chance: number, isRare: (to: B) => boolean, overrides = false): void => {
    const { end } = block;
    if (end.kind !== "branch" || !(overrides || Number.isNaN(end.chance))) return;
    if (isRare(end.yes) !== isRare(end.no))
      block.end = { ...end, chance: isRare(end.yes) ? chance : 1 - chance };
  };
  const doomed = new Set<B>();
  for (const block of blocks.toReversed()) {
    const { end } = block;
    if (
      end.kind === "halt"
        ? end.fault
        : end.kind !== "return" && successorsOf(block).every((to) => doomed.has(to))
    )
      doomed.add(block);
    predict(block, CHANCE_OF_FAULT, (to) => doomed.has(to), true);
  }
  for (const body of loops.bodies.values()) {
    const leaves = (to: B): boolean => !body.has(to) && !doomed.has(to);
    const exits = [...body].filter((block) => successorsOf(block).some(leaves));
    for (const block of exits) predict(block, CHANCE_OF_LEAVING / exits.length, leaves);
  }
  for (const block of blocks) {
    predict(block, CHANCE_OF_HALTING, ({ end }) => end.kind === "halt");
    const { end } = block;
    if (end.kind === "branch") predict(block, chanceOfTruth(end.test), (to) => to === end.yes);
  }
}

function chanceOfTruth(test: Expr): number {
  if (test.kind !== "binary") return 0.5;
  const { op, right } = test;
  if (op === "eq" || op === "ne") return op === "eq" ? CHANCE_OF_EQUAL : 1 - CHANCE_OF_EQUAL;
  if (right.kind !== "const" || right.value > 1) return 0.5;
  return op === "lt" || op === "le" ? CHANCE_OF_NEGATIVE : 1 - CHANCE_OF_NEGATIVE;
}
