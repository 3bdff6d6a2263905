// After every pass, the evaluator gives what it gave before. `SEED=7 RUNS=2000` looks further.
/** @module-tag long */
import { expect, test } from "vitest";
import { evaluate } from "../../ir/evaluate.ts";
import { prepare } from "../../ir/passes/pipeline.ts";
import { printProgram } from "../../ir/print.ts";
import { randomCase } from "./random-program.ts";
import { expectedOutput, leftovers, TRAITS, textOf } from "./support.ts";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 8);

/** Until `reportFaults`, a checked program still stops at a `fault` statement. */
function outputOf(program, input, checked) {
  const { ending, output, fault } = evaluate(program, { input, maxSteps: 1e8 });
  if (ending === "ok") return textOf(output);
  return `${textOf(output)}${checked && fault ? `\nerror: ${fault.kind}\n` : `<${fault?.kind ?? ending}>`}`;
}

const setups = Object.keys(TRAITS).flatMap((traits) => [false, true].map((checked) => ({ traits, checked })));

test.each(setups.map((setup, index) => ({ ...setup, index })))(
  "each pass keeps the meaning, with the traits $traits, checked: $checked",
  ({ traits, checked, index }) => {
    let compared = 0;
    for (let run = 0; run < RUNS; run++) {
      const seed = (SEED * setups.length + index) * 100_000 + run;
      const { program, inputs } = randomCase(seed);
      const cases = inputs
        .map((input) => ({ input, output: expectedOutput(program, input, checked, 20_000) }))
        .filter(({ output }) => output !== undefined);
      const agrees = (changed) =>
        cases.every(({ input, output }) => outputOf(changed, input, checked) === output);
      const options = { level: run % 2 ? "size" : "speed", target: TRAITS[traits], checked, verify: true };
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
