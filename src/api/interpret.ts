import { TARGETS, type Target } from "../../backends/backend.ts";
import type { Diagnostic } from "../../frontend/diagnostic.ts";
import type { FaultKind } from "../../ir/ops.ts";
import type { BrainfuckMachine } from "../../runtime/brainfuck-machine.ts";
import type { RunResult, RunOptions as RuntimeOptions } from "../../runtime/types.ts";
import { UsageError } from "../support/errors.ts";
import { chooseDialect, chooseMachine, chooseName } from "./names.ts";
import { loadRunner } from "./registry.ts";

export type IoOptions = Pick<RuntimeOptions, "input" | "onOutput" | "limits">;

export interface InterpretOptions
  extends IoOptions,
    BrainfuckMachine,
    Pick<RuntimeOptions, "dialect" | "strict" | "profile"> {
  readonly language: Target;
}

/** How a run ended. */
export interface Outcome extends RunResult {
  /** The output read as UTF-8. */
  readonly text: string;
  /** The fault at which an Eso program stopped. */
  readonly fault?: FaultKind;
  /** It ran on a target, so the output ends with the fault's message. */
  readonly faultPrinted?: boolean;
  /** The error at its line of Eso, where that is known. */
  readonly diagnostic?: Diagnostic;
}

/** Runs an esolang program or a WebAssembly module. Whatever the program does, this gives a verdict. */
export async function interpret(program: string | Uint8Array, options: InterpretOptions): Promise<Outcome> {
  const language = chooseName("language", TARGETS, options?.language);
  if (typeof program !== "string" && !(program instanceof Uint8Array)) {
    throw new UsageError("a program is a string or a Uint8Array");
  }
  checkIo(options);
  const runner = await loadRunner(language, chooseDialect(options.dialect, language));
  const { input, onOutput, limits, strict, profile } = options;
  return outcomeOf(
    await runner(program, { input, onOutput, limits, strict, profile, ...chooseMachine(options) }),
  );
}

export function outcomeOf(result: Omit<Outcome, "text">): Outcome {
  return {
    ...result,
    get text() {
      return new TextDecoder("utf-8", { ignoreBOM: true }).decode(result.output);
    },
  };
}

const LIMIT_NAMES = ["steps", "seconds", "memoryBytes", "outputBytes"];

/** A misspelt or unusable limit must not pass for no limit. */
export function checkIo({ input, limits = {} }: IoOptions): void {
  if (!["undefined", "string", "function"].includes(typeof input) && !(input instanceof Uint8Array)) {
    throw new UsageError("input is a string, a Uint8Array or a function that gives the next bytes");
  }
  for (const [name, value] of Object.entries(limits)) {
    if (!LIMIT_NAMES.includes(name)) {
      throw new UsageError(`unknown limit "${name}"; choose from ${LIMIT_NAMES.join(", ")}`);
    }
    if (value === undefined) continue;
    const whole = name === "seconds" || Math.floor(value) === value;
    if (typeof value !== "number" || !(value >= 0) || !whole) {
      throw new UsageError(`limits.${name} cannot be ${value}`);
    }
  }
}
