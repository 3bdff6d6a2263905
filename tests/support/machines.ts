import { isUtf8 } from "node:buffer";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { interpret } from "../../src/api/interpret.ts";
import { hasProgram } from "./outside.ts";
import { GENEROUS_LIMITS, SETUPS, TESTED_TARGETS } from "./targets.ts";

const hasStatus = (target, dialect) =>
  target === "wasm" || (target === "befunge98" && dialect !== "esolang-bench");

const bundled = SETUPS.filter(({ target, strict }) => strict || target !== "brainfuck").map((setup) => ({
  ...setup,
  name: `${setup.target}, ${setup.dialect}`,
  share: setup.target === "wasm" ? 0.5 : 1,
  hasStatus: hasStatus(setup.target, setup.dialect),
  async run(code, input) {
    // What shakespearelang does with input that is not UTF-8 depends on the locale, so `strict` stops there.
    const strict = setup.strict && (setup.target !== "shakespeare" || isUtf8(input));
    const rules = { ...setup, strict, language: setup.target, input, limits: GENEROUS_LIMITS };
    const { error, output, exitCode } = await interpret(code, rules);
    expect(error).toBeUndefined();
    return { output, status: exitCode };
  },
}));

const outside = (target, share, command, ...args) => ({
  name: command,
  target,
  dialect: "standard",
  share,
  hasStatus: hasStatus(target, "standard"),
  absent: !hasProgram(command),
  run(code, input) {
    const folder = mkdtempSync(join(tmpdir(), "esoc-"));
    try {
      writeFileSync(join(folder, "program"), code);
      const env = { ...process.env, PYTHONIOENCODING: "utf-8:surrogateescape" };
      const { stdout, status } = spawnSync(command, [...args, join(folder, "program")], {
        input,
        env,
        timeout: 30_000,
      });
      return { output: stdout, status };
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
});

/** Ways to run a built program: ours, and others' that are on the PATH. A slow one gets a `share` of the inputs. */
export const MACHINES = [
  ...bundled,
  outside("befunge98", 1, "cfunge", "-S", "-s", "98"),
  outside("whitespace", 1, "whitespace"),
  outside("shakespeare", 0.1, "shakespeare", "run"),
].filter(({ target }) => TESTED_TARGETS.includes(target));
