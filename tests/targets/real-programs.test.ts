// The longer programs of the benchmark, which were written with no thought for the compiler.
/** @module-tag long */
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compileIr } from "../../backends/compile.ts";
import { interpret } from "../../src/api/interpret.ts";
import { loadBackend } from "../../src/api/registry.ts";
import { lower } from "../../src/api/source.ts";
import { textOf } from "../passes/support.ts";
import { GENEROUS_LIMITS, quickEffort, TESTED_TARGETS } from "../support/targets.ts";

const folder = new URL("../../bench/programs/real/", import.meta.url);
const read = (name) => readFileSync(new URL(name, folder));
const names = readdirSync(folder).flatMap((name) => name.match(/^.*(?=\.eso$)/) ?? []);

describe.each(names)("%s", (name) => {
  let lowered = null;
  test.each(TESTED_TARGETS)(
    "gives its expected output on %s",
    async (target) => {
      lowered ??= await lower(read(`${name}.eso`).toString());
      const setup = { dialect: "standard", optimize: "speed", effort: quickEffort(target) };
      const { code } = compileIr(lowered.program, await loadBackend(target), setup);
      const rules = { language: target, input: read(`${name}.in`), limits: GENEROUS_LIMITS };
      const { error, output } = await interpret(code, rules);
      expect([error, textOf(output)]).toEqual([undefined, textOf(read(`${name}.out`))]);
    },
    120_000,
  );
});
