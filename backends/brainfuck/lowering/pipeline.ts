/** The back end's own rewrites of the IR. Each leaves a program that the evaluator runs to the same output. */
import type { PassOptions } from "../../../ir/passes/options.ts";
import { removeUnused } from "../../../ir/passes/remove-unused.ts";
import type { ArrayVar, Program } from "../../../ir/program.ts";
import { arraysOf } from "../../../ir/walk.ts";
import { mostOverrun } from "../arrays/seek.ts";
import { lowerBits } from "./bits.ts";
import { type Linkage, type Links, lowerCalls } from "./calls.ts";
import { limitRows } from "./capacity.ts";
import { type CursorLoops, chooseCursorLoops, giveSingleExits } from "./cursor-loops.ts";
import { lowerEach } from "./each.ts";
import { foldIndexChecks } from "./index-checks.ts";
import { type Lookahead, lowerInput, lowerLines } from "./input.ts";
import { countLengths } from "./lengths.ts";
import { poolArrays } from "./pool.ts";
import { propagateIndexes } from "./propagate.ts";
import { saveLocals } from "./recursion.ts";
import { checkRoom, digitsNeeded } from "./room.ts";
import { shareOperations } from "./share.ts";
import type { Positions } from "./sites.ts";
import { spillVariables } from "./spill.ts";
import { lowerTables } from "./tables.ts";
import type { Tuning } from "./tuning.ts";
import { holdIndexesInUnary } from "./unary.ts";

/** What the rewrites have decided, for code generation. */
export interface Lowered {
  readonly radix: number;
  /** The most digits that a lane holds, if there are arrays or the tape is a ring. */
  readonly digits: number;
  /** On a ring, the most columns that a row takes. */
  readonly columns: number;
  readonly checkedArrays: ReadonlySet<ArrayVar>;
  readonly cursorLoops: CursorLoops;
  readonly positions: Positions;
  readonly lookahead: Lookahead;
  readonly linkage: Linkage;
}

/** `ringColumns` is the room for each row, if the tape is a ring. */
export function lower(program: Program, options: PassOptions, tuning: Tuning, ringColumns?: number): Lowered {
  const onRing = ringColumns !== undefined;
  const run = <Rest extends unknown[], Result>(
    rewrite: (program: Program, ...rest: Rest) => Result,
    ...rest: Rest
  ): Result => {
    const result = rewrite(program, ...rest);
    options.afterPass?.(rewrite.name, program);
    return result;
  };
  run(lowerLines);
  const radix = run(lowerBits);

  // Arrays. First those that are to have no rows, then each index and length in its cheapest form.
  run(lowerTables);
  run(poolArrays, tuning);
  run(lowerEach);
  run(propagateIndexes);
  if (run(holdIndexesInUnary)) run(removeUnused, options);
  // From here on a load may fault, so none may be dropped or moved.
  // An access that checks its own index goes some way past the end, which a short ring cannot spare.
  const isShort = onRing && ringColumns < 4 * mostOverrun(radix);
  const checkedArrays = isShort ? new Set<ArrayVar>() : run(foldIndexChecks);
  run(countLengths);

  // Variables. All that live across a recursive call exist by now, and a spilled one keeps a loop at home.
  run(spillVariables, tuning);
  const cursorLoops = chooseCursorLoops(program);
  const links: Links = new Map();
  run(saveLocals, links);
  const overrun = checkedArrays.size > 0 ? mostOverrun(radix) : 0;
  const columns = onRing ? overrun + run(limitRows, ringColumns - overrun, radix) : 0;

  // Sharing comes before the rewrites that lengthen an operation, so that they lengthen one copy of it.
  const positions = run(shareOperations, cursorLoops, tuning);
  const lookahead = run(lowerInput, options.level === "size");
  if (onRing || arraysOf(program).length > 0) run(checkRoom, radix, onRing);
  const digits = digitsNeeded(program, radix);
  const linkage = run(lowerCalls, links, tuning);
  run(giveSingleExits, cursorLoops, tuning);
  return { radix, digits, columns, checkedArrays, cursorLoops, positions, lookahead, linkage };
}
