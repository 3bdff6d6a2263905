/** What is done with a finished program: trying it, and compiling it. */
import { ALL_DIALECTS, Unsupported } from "../../backends/backend.ts";
import { compileIr } from "../../backends/compile.ts";
import { evaluate } from "../../ir/evaluate.ts";
import type { FaultKind } from "../../ir/ops.ts";
import { OPTIMIZATION_LEVELS } from "../../ir/target-traits.ts";
import type { Engine, Part } from "./engine.ts";
import { RunFailure } from "./errors.ts";

const DEFAULT_MAX_STEPS = 50_000_000;

const FAULTS: Readonly<Record<FaultKind, string>> = {
  overflow: "a number does not fit in 32 bits",
  "division by zero": "it divides by zero",
  shift: "a shift is not by 0 to 31 places",
  index: "an index or a length is out of range, or a key is missing",
  empty: "it takes an item from an empty array, or uses None",
  char: "a character is not from 0 to 255",
  "no number": "the text that it reads is not a number",
  text: "its text is not UTF-8",
  "out of memory": "an array outgrows its room",
};

function optionsOf(engine: Engine, given: unknown, known: readonly string[]): Record<string, unknown> {
  if (given === undefined) return {};
  if (typeof given !== "object" || given === null) {
    engine.fail(`expected options, as in \`{ ${known[0]}: ... }\`, but got ${engine.describe(given)}`);
  }
  for (const key of Object.keys(given)) oneOf(engine, "option", key, known);
  return given as Record<string, unknown>;
}

function oneOf<Name extends string | number>(
  engine: Engine,
  what: string,
  given: unknown,
  names: readonly Name[],
): Name {
  const name = names.find((candidate) => candidate === given);
  return (
    name ?? engine.fail(`the ${what} must be one of ${names.join(", ")}, but got ${engine.describe(given)}`)
  );
}

function emitBytes(engine: Engine, target: unknown = engine.setup.target, options?: unknown): Uint8Array {
  const { backends } = engine.setup;
  const targets = backends.map((backend) => backend.target);
  const backend = backends[targets.indexOf(oneOf(engine, "target", target, targets))];
  const {
    dialect = engine.setup.dialect ?? "standard",
    optimize = "speed",
    checked,
    unchecked,
    highBytes,
    memory,
    cellBits = 8,
    eof = 0,
    tape = "right",
  } = optionsOf(engine, options, [
    "dialect",
    "optimize",
    "checked",
    "unchecked",
    "highBytes",
    "memory",
    "cellBits",
    "eof",
    "tape",
  ]);
  if (checked && unchecked) engine.fail("a program cannot be both checked and unchecked");
  if (memory !== undefined && !(Number.isSafeInteger(memory) && Number(memory) >= 0)) {
    engine.fail(`the memory option must be a whole number, but got ${engine.describe(memory)}`);
  }
  try {
    return compileIr(engine.program(), backend, {
      dialect: oneOf(engine, "dialect", dialect, ALL_DIALECTS),
      optimize: oneOf(engine, "optimize option", optimize, OPTIMIZATION_LEVELS),
      checked: Boolean(checked),
      unchecked: Boolean(unchecked),
      highBytes: Boolean(highBytes),
      memory: memory as number | undefined,
      cellBits: oneOf(engine, "width of a cell", cellBits, [8, 16, 32] as const),
      eof: oneOf(engine, "eof option", eof, [0, -1, "unchanged"] as const),
      tape:
        Number.isSafeInteger(tape) && Number(tape) > 0
          ? Number(tape)
          : oneOf(engine, "tape, if it is no number of cells,", tape, ["right", "both"] as const),
    }).code;
  } catch (thrown) {
    if (thrown instanceof Unsupported) engine.fail(thrown.message, thrown.at?.line ? thrown.at : undefined);
    throw thrown;
  }
}

export const finish: Part = {
  emitBytes,

  emit(engine, target, options) {
    const code = emitBytes(engine, target, options);
    try {
      return new TextDecoder("utf-8", { fatal: true }).decode(code);
    } catch {
      const instead = engine.spell("emitBytes", "emit_bytes");
      return engine.fail(`this program holds bytes that are not UTF-8 text. Get it with \`${instead}\``);
    }
  },

  run(engine: Engine, input = "", options) {
    if (typeof input !== "string")
      engine.fail(
        `the input must be a plain string, as in \`p.run("1 2")\`, but got ${engine.describe(input)}`,
      );
    const { maxSteps = DEFAULT_MAX_STEPS } = optionsOf(engine, options, ["maxSteps"]);
    if (typeof maxSteps !== "number" || !(maxSteps > 0))
      engine.fail("the step limit must be a positive number");
    const program = engine.program();
    engine.setup.beforeRun?.(engine);
    const { ending, fault, output, steps } = evaluate(program, { input, maxSteps });
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(output);
    if (ending === "ok") return text;
    const failed = `on the input ${engine.describe(input)} the program`;
    if (!fault) {
      const limit = steps >= maxSteps ? `did not end within ${maxSteps} steps` : "ran out of memory";
      throw new RunFailure(`${failed} ${limit}`, engine.at, "limit", text);
    }
    const guard = engine.spell("guard.and(() => ...)", "guard and ...");
    const guardable = fault.kind === "index" || fault.kind === "division by zero";
    const hint = guardable ? `. To skip the right side of a condition, write \`${guard}\`` : "";
    throw new RunFailure(`${failed} fails here: ${FAULTS[fault.kind]}${hint}`, fault.at, fault.kind, text);
  },
};
