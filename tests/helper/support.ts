import { vi } from "vitest";
import { interpret } from "../../src/api/interpret.ts";
import { CORE } from "../../stdlib/helper/core.ts";
import { quickEffort } from "../support/targets.ts";

// These tests are of meaning, so the back ends need no long search for the shortest program.
for (const backend of CORE.backends) {
  const { emit } = backend;
  vi.spyOn(backend, "emit").mockImplementation((program, options) =>
    emit(program, { ...options, effort: quickEffort(backend.target) }),
  );
}

/** Runs what the program emits on the bundled interpreter, and gives a function from input to output. */
export function onTarget(program, language, options = {}) {
  const code = program.emitBytes(language, options);
  return async (input) => {
    const { verdict, text, error } = await interpret(code, {
      language,
      dialect: options.dialect,
      input,
      limits: { steps: 2_000_000_000 },
    });
    return verdict === "ok" ? text : `${verdict}: ${error.message}`;
  };
}
