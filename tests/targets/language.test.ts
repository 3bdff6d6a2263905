import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compileIr } from "../../backends/compile.ts";
import { casesIn } from "../../src/api/cases.ts";
import { judge, limitsFor } from "../../src/api/judge.ts";
import { loadBackend, loadRunner } from "../../src/api/registry.ts";
import { lower } from "../../src/api/source.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { readSource } from "../../src/tools/files/source.ts";
import {
  describeFailure,
  GENEROUS_LIMITS,
  hasHighBytes,
  IS_SAMPLED,
  SETUPS_AT_EVERY_LEVEL,
  TESTED_TARGETS,
} from "../support/targets.ts";

const folder = packagePath("tests/language");
const programs = readdirSync(folder, { recursive: true })
  .filter((name) => name.endsWith(".eso"))
  .sort()
  .map((name) => ({ name, source: readSource(`${folder}/${name}`) }))
  .filter(({ source }) => casesIn(source).length > 0);

async function failuresOn(lowered, cases, setup) {
  const failures = [];
  for (const checked of [false, true]) {
    const chosen = cases.filter(({ fault }) => checked === (fault === "overflow"));
    if (chosen.length === 0) continue;
    const highBytes = chosen.some(({ input, output }) => hasHighBytes(input, output));
    const { code } = compileIr(lowered.program, await loadBackend(setup.target), {
      ...setup,
      checked,
      highBytes,
    });
    const runner = await loadRunner(setup.target, setup.dialect);
    const groundwork = new Map();
    for (const each of chosen) {
      const options = {
        strict: setup.strict,
        input: each.input,
        limits: limitsFor(each, GENEROUS_LIMITS),
      };
      const result = judge(each, await runner(code, options, groundwork));
      if (!result.passed)
        failures.push(
          `${setup.dialect}, -O ${setup.optimize}, line ${each.line}: ${describeFailure(result)}`,
        );
    }
  }
  return failures;
}

describe.each(programs)("$name", ({ source }) => {
  let lowered = null;
  test.each(TESTED_TARGETS)("on %s, in each dialect and at each level", async (target) => {
    lowered ??= await lower(source);
    const failures = [];
    const setups = SETUPS_AT_EVERY_LEVEL.filter((each) => each.target === target);
    for (const setup of IS_SAMPLED
      ? [setups[programs.findIndex((each) => each.source === source) % setups.length]]
      : setups) {
      failures.push(...(await failuresOn(lowered, casesIn(source), setup)));
    }
    expect(failures).toEqual([]);
  });
});
