/** From the front end's IR to what a back end takes. docs/passes.md describes each pass. */
import { bodySize } from "../analysis/cost.ts";
import { narrowIntegers, widenIntegers } from "../exact.ts";
import type { Program } from "../program.ts";
import { cloneProgram } from "../rename.ts";
import { verify } from "../verify.ts";
import { functionsOf } from "../walk.ts";
import { adoptNames } from "./adopt-names.ts";
import { arraysToCounters } from "./arrays-to-counters.ts";
import { assumeNoFaults, dropFaults } from "./assume-no-faults.ts";
import { backdatePromises } from "./backdate-promises.ts";
import { boundReads, checkDivisions } from "./check-divisions.ts";
import { checkFaults } from "./check-faults.ts";
import { coalesceCopies, coalesceUpdates } from "./coalesce-cells.ts";
import { constantArrays } from "./constant-arrays.ts";
import { countDown } from "./count-down.ts";
import { expandChecks } from "./expand-checks.ts";
import { expandConstants, expandPrimitives } from "./expand-primitives.ts";
import { forwardTemporaries } from "./forward-temporaries.ts";
import { hoistInvariants } from "./hoist-invariants.ts";
import { indexLoopsToEach } from "./index-loops-to-each.ts";
import { inferRanges } from "./infer-ranges.ts";
import { inline } from "./inline.ts";
import { limitArrays } from "./limit-arrays.ts";
import { localizeGlobals } from "./localize-globals.ts";
import { mergeAllArrays, mergeCopiedArrays } from "./merge-arrays.ts";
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
import { tidyPromises } from "./tidy-promises.ts";

type Pass = (program: Program, options: PassOptions) => unknown;

const TIDY: Pass[] = [simplifyStatements, simplifyExits];
const PRUNE: Pass[] = [removeUnused, removeDeadStores, forwardTemporaries, ...TIDY];
const SIMPLIFY: Pass[] = [
  localizeGlobals,
  splitVariables,
  propagateValues,
  backdatePromises,
  inferRangesAndThread,
  ...TIDY,
  ...PRUNE,
];
const ARRAYS: Pass[] = [mergeCopiedArrays, constantArrays, indexLoopsToEach, streamArrays, arraysToCounters];

/** How often a group of passes is run again while it still changes the program's size. */
const MOST_ROUNDS = 4;

/**
 * A new program with no `fault`, no `to_char` and no primitive that the target lacks, in which no statement
 * stands in two places.
 */
export function prepare(source: Program, options: PassOptions): Program {
  const program = cloneProgram(source);
  let size = sizeOf(program);
  /** Gives whether the size has changed. */
  const run = (...passes: Pass[]): boolean => {
    const before = size;
    for (const pass of passes) {
      pass(program, options);
      if (options.verify) verify(program);
      options.afterPass?.(pass.name, program);
    }
    size = sizeOf(program);
    return size !== before;
  };
  const repeat = (round: () => boolean): void => {
    for (let count = 0; count < MOST_ROUNDS && round(); count++);
  };
  const simplify = (): void => repeat(() => run(...SIMPLIFY));

  if (options.checked || !options.target.exactIntegers) run(narrowIntegers);
  else if (!options.unchecked && source.exactRanges) run(widenIntegers);
  if (!options.unchecked) run(checkFaults);
  run(assumeNoFaults);
  if (options.level === "none")
    run(dropFaults, checkDivisions, expandChecks, expandPrimitives, limitArrays, reportFaults);
  else {
    run(adoptNames, stateStart, ...TIDY, ...PRUNE, loopTailCalls, inline, ...TIDY, ...SIMPLIFY, dropFaults);
    simplify();
    if (run(boundReads)) run(inline, ...SIMPLIFY);
    if (run(checkDivisions)) simplify();
    for (let round = 0; round < MOST_ROUNDS && run(loopTailCalls, inline, ...ARRAYS); round++) simplify();
    if (run(expandChecks)) {
      run(...SIMPLIFY, inline, ...TIDY);
      simplify();
    }
    if (run(countDown, hoistInvariants, reuseValues)) run(...PRUNE, inferRanges);
    if (run(expandPrimitives)) {
      run(adoptNames, stateStart, ...SIMPLIFY, countDown, inline, ...TIDY);
      simplify();
      run(reuseValues, ...PRUNE);
    }
    if (run(limitArrays)) simplify();
    run(
      reportFaults,
      mergeAllArrays,
      coalesceCopies,
      coalesceUpdates,
      ...TIDY,
      inferRanges,
      ...TIDY,
      tidyPromises,
      implyStart,
    );
  }
  run(expandConstants);
  return cloneProgram({ main: program.main });
}

function sizeOf(program: Program): number {
  return functionsOf(program).reduce((size, func) => size + bodySize(func.body), 0);
}
