// The programs of bench/programs, which were written with no thought for the compiler.
/** @module-tag long */
import pMap from "p-map";
import { describe, expect, test } from "vitest";
import { meanSize, regressions } from "../../bench/figures.ts";
import { measure } from "../../bench/measure.ts";
import { loadSet, readUntunedFigures, SETS, untunedHeadline } from "../../bench/untuned/figures.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { readText } from "../../src/support/files/read.ts";
import { readDataset } from "../../src/tools/files/dataset.ts";
import { sharedPath } from "../support/outside.ts";
import { describeFailure, IS_SAMPLED, TESTED_TARGETS } from "../support/targets.ts";

const dataset = sharedPath("esolang-bench/problems.json");
const problems = dataset ? readDataset(dataset) : [];
const figures = readUntunedFigures();
// WebAssembly has no figures here, so one build shows that it is right.
const builds = TESTED_TARGETS.flatMap((target) =>
  (target === "wasm" ? ["speed"] : ["speed", "size"]).map((level) => [target, level]),
).filter(
  ([target, level]) => !IS_SAMPLED || target === "brainfuck" || (level === "speed" && target !== "wasm"),
);

describe.each(SETS)("%s", async (set) => {
  const examples = await loadSet(set, problems);
  test.skipIf(set === "plain" && !dataset).each(builds)(
    "all are right on %s at -O %s, and no mean has grown by over 2 percent",
    async (target, optimize) => {
      const rows = await pMap(examples, (example) => measure(example, { target, optimize }), {
        concurrency: 1,
      });
      expect(
        rows.flatMap(({ id, failures }) => failures.map((each) => `${id}: ${describeFailure(each)}`)),
      ).toEqual([]);
      if (target === "wasm") return;
      const grown = regressions(figures[target][set][optimize], meanSize(rows));
      expect(grown, "if this is meant, run `npm run bench:untuned`").toEqual([]);
    },
    300_000,
  );
});

test("the README shows the figures", () => {
  expect(readText(packagePath("README.md"))).toContain(untunedHeadline(figures));
});
