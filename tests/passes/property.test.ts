// After every pass, the evaluator gives what it gave before. `SEED=7 RUNS=2000` looks further.
/** @module-tag long */
import { expect, test } from "vitest";
import { prepare } from "../../ir/passes/pipeline.ts";
import { printProgram } from "../../ir/print.ts";
import { contractFor } from "../../src/api/contract.ts";
import { randomCase } from "./random-program.ts";
import { leftovers, MODES, outputOf, TRAITS } from "./support.ts";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 5);

const setups = Object.keys(TRAITS).flatMap((traits) => Object.keys(MODES).map((mode) => ({ traits, mode })));

test.each(setups.map((setup, index) => ({ ...setup, index })))(
  "each pass keeps the meaning, with the traits $traits, $mode",
  ({ traits, mode, index }) => {
    let compared = 0;
    for (let run = 0; run < RUNS; run++) {
      const seed = (SEED * setups.length + index) * 100_000 + run;
      const { program, inputs } = randomCase(seed);
      const cases = inputs
        .map((input) => ({
          input,
          contract: contractFor(program, { ...MODES[mode], input, maxSteps: 20_000 }),
        }))
        .filter(({ contract }) => contract);
      const agrees = (changed) =>
        cases.every(({ input, contract }) => contract.allows(outputOf(changed, input)));
      const options = {
        level: run % 2 ? "size" : "speed",
        target: TRAITS[traits],
        ...MODES[mode],
        verify: true,
      };
      const prepared = prepare(program, options);
      expect(leftovers(prepared, options.target)).toEqual([]);
      compared += cases.length;
      // To evaluate after each pass is slow, so it is done for one program, and to name a culprit.
      if (run > 0 && agrees(prepared)) continue;
      const afterPass = (name, changed) => {
        if (!agrees(changed)) expect.fail(`${name} changed seed ${seed}:\n${printProgram(program)}`);
      };
      prepare(program, { ...options, afterPass });
    }
    expect(compared).toBeGreaterThan(RUNS / 2);
  },
  60_000 + RUNS * 2000,
);
