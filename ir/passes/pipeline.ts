/** From the front end's IR to what a back end takes. docs/passes.md describes each pass. */

import type { Program } from "../program.ts";
import { cloneProgram } from "../rename.ts";
import { verify } from "../verify.ts";
import { adoptNames } from "./adopt-names.ts";
import { arraysToCounters } from "./arrays-to-counters.ts";
import { assumeNoFaults, dropFaults } from "./assume-no-faults.ts";
import { backdateRanges } from "./backdate-ranges.ts";
import { boundReads, checkDivisions } from "./check-divisions.ts";
import { checkFaults } from "./check-faults.ts";
import { coalesceCopies, coalesceUpdates } from "./coalesce-cells.ts";
import { constantArrays } from "./constant-arrays.ts";
import { countDown } from "./count-down.ts";
import { expandChecks } from "./expand-checks.ts";
import { expandDecimals } from "./expand-decimals.ts";
import { expandConstants, expandPrimitives } from "./expand-primitives.ts";
import { forwardTemporaries } from "./forward-temporaries.ts";
import { fuseScans } from "./fuse-scans.ts";
import { hoistInvariants } from "./hoist-invariants.ts";
import { indexLoopsToEach } from "./index-loops-to-each.ts";
import { inferRanges } from "./infer-ranges.ts";
import { inline } from "./inline.ts";
import { narrowIntegers, widenIntegers } from "./integer-width.ts";
import { limitArrays, stateRoom } from "./limit-arrays.ts";
import { localizeGlobals } from "./localize-globals.ts";
import { mergeAllArrays, mergeCopiedArrays } from "./merge-arrays.ts";
import { mergeChecks } from "./merge-checks.ts";
import type { PassOptions } from "./options.ts";
import { removeDeadStores } from "./remove-dead-stores.ts";
import { removeUnused } from "./remove-unused.ts";
import { reportFaults } from "./report-faults.ts";
import { propagateValues, reuseValues } from "./reuse-values.ts";
import { simplifyExits } from "./simplify-exits.ts";
import { simplifyStatements } from "./simplify-statements.ts";
import { splitVariables } from "./split-variables.ts";
import { implyStart, stateStart } from "./start-state.ts";
import { streamArrays } from "./stream-arrays.ts";
import { loopTailCalls } from "./tail-calls.ts";
import { inferRangesAndThread } from "./thread-jumps.ts";
import { tidyAnnotations } from "./tidy-annotations.ts";

/** Changes the program in place, and says whether its code has changed. Ranges and names alone do not count. */
type Pass = (program: Program, options: PassOptions) => boolean;

/** Needs nothing. Leaves expressions folded and control flow plain, which are the shapes that the others look for. */
const TIDY: Pass[] = [simplifyStatements, simplifyExits];

/** Removes what nothing reads. That leaves temporaries with one use, and forwarding those leaves more to fold. */
const PRUNE: Pass[] = [removeUnused, removeDeadStores, forwardTemporaries, ...TIDY];

/** Needs `stateStart`. Most of the work is here, and the other groups make more for it. */
const SIMPLIFY: Pass[] = [
  // Each live range of a variable becomes a local of its own, so that it gets its own value number and range.
  localizeGlobals,
  splitVariables,
  // These two annotate differences and indexes, and range analysis builds on that.
  propagateValues,
  backdateRanges,
  inferRangesAndThread,
  ...TIDY,
  ...PRUNE,
];

/**
 * Needs the index checks gone, since a loop that can fault is neither an `each` nor free to move. Copies and
 * constants go first and loops become scans, so that streaming finds arrays with one fill and one scan. It leaves
 * their pushes, of which the last pass keeps only the count.
 */
const ARRAYS: Pass[] = [
  mergeCopiedArrays,
  constantArrays,
  indexLoopsToEach,
  fuseScans,
  streamArrays,
  arraysToCounters,
];

/** How often a group of passes is run again while it still changes the program. */
const MOST_ROUNDS = 4;

/**
 * A new program with no `to_char`, `overflows` or `push_int` and no primitive that the target lacks, in which no
 * statement stands in two places.
 */
export function prepare(source: Program, options: PassOptions): Program {
  const program = cloneProgram(source);
  const run: Run = (...passes) => {
    let changed = false;
    for (const pass of passes) {
      if (pass(program, options)) changed = true;
      if (options.verify) verify(program);
      options.afterPass?.(pass.name, program);
    }
    return changed;
  };

  run(stateRoom);
  // The checks go in while the code is still in the evaluator's order. All later passes may reorder expressions.
  if (options.checked || !options.target.exactIntegers) run(narrowIntegers);
  else if (!options.unchecked && source.exactRanges) run(widenIntegers);
  if (!options.unchecked) run(checkFaults);
  run(assumeNoFaults);
  if (options.level !== "none") optimize(run);
  else
    run(
      dropFaults,
      checkDivisions,
      expandDecimals,
      expandChecks,
      expandPrimitives,
      limitArrays,
      reportFaults,
    );
  run(expandConstants);
  return cloneProgram({ main: program.main });
}

/** Runs the passes in turn, and says whether any has changed the program. */
type Run = (...passes: Pass[]) => boolean;

function optimize(run: Run): void {
  const simplify = (): void => {
    for (let round = 0; round < MOST_ROUNDS && run(...SIMPLIFY); round++);
  };
  const removeArrays = (): void => {
    for (let round = 0; round < MOST_ROUNDS && run(loopTailCalls, inline, ...ARRAYS); round++) simplify();
  };

  // Inlining judges by size, so the code is pruned first. An unchecked build drops its tests only once range
  // analysis has learnt from them.
  run(adoptNames, stateStart, ...TIDY, ...PRUNE, loopTailCalls, inline, ...TIDY, ...SIMPLIFY, dropFaults);
  simplify();

  // Only the checks that analysis has left are worth merging.
  if (run(mergeChecks)) simplify();

  // These add faults, which fusion must see. They need ranges, to add few.
  if (run(boundReads)) run(inline, ...SIMPLIFY);
  if (run(checkDivisions)) simplify();

  // A `push_int` stays whole for as long as it may still become a `write_int`. Its digits may then stream too.
  removeArrays();
  if (run(expandDecimals)) {
    run(stateStart, inline, ...TIDY);
    simplify();
    removeArrays();
  }

  // No analysis can settle more of `overflows` now, and the passes below must not keep its operand in a cell.
  if (run(expandChecks)) {
    run(...SIMPLIFY, inline, ...TIDY);
    simplify();
  }

  // These hide the loops and the loads that ARRAYS looks for, so they come after it.
  if (run(countDown, hoistInvariants, reuseValues)) run(...PRUNE, inferRanges);

  // The definitions come late, since passes understand a primitive better whole. Their code is then optimised for
  // its uses, like any other.
  if (run(expandPrimitives)) {
    run(adoptNames, stateStart, ...SIMPLIFY, countDown, inline, ...TIDY);
    simplify();
    run(reuseValues, ...PRUNE);
  }

  // Only now is it known which arrays remain, and so which faults.
  if (run(limitArrays)) simplify();
  run(reportFaults);

  // Sharing storage undoes `splitVariables` and widens ranges, so nothing may need those afterwards. The last
  // analysis leaves each expression with the narrowest range for the back end.
  run(
    mergeAllArrays,
    coalesceCopies,
    coalesceUpdates,
    ...TIDY,
    inferRanges,
    ...TIDY,
    tidyAnnotations,
    implyStart,
  );
}
