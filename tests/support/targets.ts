import { TARGETS } from "../../backends/backend.ts";
import { OPTIMIZATION_LEVELS } from "../../ir/target-traits.ts";
import { DIALECTS } from "../../runtime/types.ts";
import { bytesOf } from "../../src/support/compare.ts";
import { quote } from "../../src/support/literal.ts";

const DIALECTS_OF = {
  brainfuck: DIALECTS,
  befunge98: DIALECTS,
  whitespace: DIALECTS,
  shakespeare: ["standard", "esolang-agentic"],
  unlambda: ["standard"],
  wasm: ["standard"],
};

/** `ESOC_TARGETS=brainfuck,wasm` narrows the common tests. */
export const TESTED_TARGETS = TARGETS.filter((target) => process.env.ESOC_TARGETS?.includes(target) ?? true);

/** CI has ten minutes, so it tries a sample of the slowest combinations. */
export const IS_SAMPLED = process.env.ESOC_SAMPLE === "1";

/** Every target and dialect that can be built. Output for `standard` must not lean on our interpreters. */
export const SETUPS = TESTED_TARGETS.flatMap((target) =>
  DIALECTS_OF[target].map((dialect) => ({ target, dialect, strict: dialect === "standard" })),
);

const LEVELS_OF = { standard: OPTIMIZATION_LEVELS, "esolang-bench": ["speed"], "esolang-agentic": ["size"] };

/** Tests of meaning need no long search for the shortest layout. They do need binaryen's optimiser. */
export const quickEffort = (target) => (target === "wasm" ? 1 : 0.03);

/** Brainfuck is one in all dialects. */
export const SETUPS_AT_EVERY_LEVEL = SETUPS.filter(
  ({ target, strict }) => strict || target !== "brainfuck",
).flatMap((setup) =>
  LEVELS_OF[setup.dialect].map((optimize) => ({ ...setup, optimize, effort: quickEffort(setup.target) })),
);

/** These tests are of meaning, not cost, so a dialect's cap on steps is lifted. */
export const GENEROUS_LIMITS = { steps: Number.POSITIVE_INFINITY, seconds: 60 };

export function hasHighBytes(...texts) {
  return texts.some((text) => bytesOf(text).some((byte) => byte > 127));
}

export function describeFailure({ message, input, expected, output }) {
  return `${message}: ${quote(input)} gave ${quote(output.subarray(0, 500))}, not ${quote(expected)}`;
}
