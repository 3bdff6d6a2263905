import { expect, test } from "vitest";
import { clusteredInterval, wilson } from "../../src/experiment/interval.ts";

const near = (low, high) => ({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
/** Each string is a run, with a 1 for each problem that it solved. */
const trials = (...runs) =>
  runs.flatMap((marks, run) =>
    [...marks].map((mark, problem) => ({ solved: mark === "1", problem: `${problem}`, run: `${run}` })),
  );
const width = ({ low, high }) => high - low;

test("Wilson's interval has its textbook values", () => {
  expect(wilson(81, 263)).toEqual(near(0.2553, 0.3662));
  expect(wilson(0, 20)).toEqual(near(0, 0.1611));
  expect(wilson(20, 20)).toEqual(near(0.8389, 1));
});

test("repeats that agree say no more than one", () => {
  for (const marks of ["1110000000", "0000000000"]) {
    const { low, high } = wilson(marks.split("1").length - 1, 10);
    for (const repeats of [1, 5])
      expect(clusteredInterval(trials(...Array(repeats).fill(marks)))).toEqual(near(low, high));
  }
});

test("independent repeats narrow it, and runs that disagree widen it", () => {
  const single = width(wilson(5, 10));
  expect(width(clusteredInterval(trials("1111100000", "0000011111")))).toBeLessThan(single);
  expect(width(clusteredInterval(trials("1111111111", "0000000000")))).toBeGreaterThan(single);
});
