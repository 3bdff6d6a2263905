import { expect, test } from "vitest";
import { FAULTS } from "../../bench/fuzz/faults.ts";
import { edited } from "../../bench/fuzz/plant.ts";

test("each of the benchmark's thirty faults still fits its source file", () => {
  expect(FAULTS).toHaveLength(30);
  expect(FAULTS.filter((fault) => edited(fault) === undefined)).toEqual([]);
});
