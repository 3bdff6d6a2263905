/** Options that several commands take. */

import { type Command, InvalidArgumentError, Option } from "commander";
import { TARGETS } from "../../backends/backend.ts";
import { OPTIMIZATION_LEVELS, type OptimizationLevel } from "../../ir/target-traits.ts";
import {
  type BrainfuckMachine,
  CELL_BITS,
  EOF_RULES,
  machineFlags,
  machineOf,
  OPEN_TAPES,
} from "../../runtime/brainfuck-machine.ts";
import { ALL_DIALECTS, type Dialect, type Limits } from "../../runtime/types.ts";
import { chooseName } from "../api/names.ts";
import { UsageError } from "../support/errors.ts";
import { wholeNumberIn } from "../support/format.ts";

const MEGABYTE = 1024 * 1024;

/** Text for `addHelpText("after", …)`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

export function wholeNumber(text: string): number {
  const value = wholeNumberIn(text);
  if (value === undefined) throw new InvalidArgumentError("It should be a whole number.");
  return value;
}

export function seconds(text: string): number {
  const value = Number(text.replace(/s$/, ""));
  if (!(value > 0)) throw new InvalidArgumentError("It should be a number of seconds above 0.");
  return value;
}

/** An option whose value is one of `names`, in any letter case. */
export function nameOption(flags: string, kind: string, names: readonly string[], purpose: string): Option {
  return new Option(flags, `${purpose}: ${names.join(", ")}`).argParser((text) =>
    chooseName(kind, names, text),
  );
}

export function targetOption(purpose: string, names: readonly string[] = TARGETS): Option {
  return nameOption("-t, --target <target>", "target", names, purpose);
}

export function dialectOption(): Option {
  const purpose = "whose interpreters to suit (default: standard)";
  return nameOption("-d, --dialect <dialect>", "dialect", ALL_DIALECTS, purpose);
}

export function jobsOption(): Option {
  return new Option("-j, --jobs <n>", "how many to do at once (default: one a core)").argParser(wholeNumber);
}

export function addMachineOptions(command: Command): Command {
  const among =
    (values: readonly (string | number)[]) =>
    (text: string): string | number => {
      const found = values.find((value) => `${value}` === text.toLowerCase());
      if (found === undefined) throw new InvalidArgumentError(`It should be one of ${values.join(", ")}.`);
      return found;
    };
  const tape = (text: string): string | number => {
    const value =
      OPEN_TAPES.find((name) => name === text.toLowerCase()) ?? (/^\d/.test(text) && wholeNumber(text));
    if (!value)
      throw new InvalidArgumentError(`It should be ${OPEN_TAPES.join(", ")} or a number of cells above 0.`);
    return value;
  };
  return command
    .option(
      "--cell-bits <bits>",
      "for Brainfuck: the width of a cell: 8, 16, 32 (default: 8)",
      among(CELL_BITS),
    )
    .option(
      "--eof <value>",
      "for Brainfuck: what `,` stores at the end of input: 0, -1, unchanged (default: 0)",
      among(EOF_RULES),
    )
    .option(
      "--tape <shape>",
      "for Brainfuck: open to the `right`, open `both` ways, or a ring of N cells (default: right)",
      tape,
    );
}

/** A flag that would do nothing is most often a slip, such as a missing `--target`. */
export function checkMachineFlags(flags: BrainfuckMachine, target: string | undefined): void {
  const [first] = machineFlags(flags);
  if (!first || target === "brainfuck") return;
  throw new UsageError(
    `${first} is for Brainfuck, ${target ? `not ${target}` : "so it needs --target brainfuck"}`,
  );
}

export interface BuildFlags extends BrainfuckMachine {
  readonly dialect?: Dialect;
  readonly optimize: OptimizationLevel;
  readonly checked?: boolean;
  readonly unchecked?: boolean;
  readonly memory?: number;
  readonly highBytes?: boolean;
}

export function addBuildOptions(command: Command): Command {
  const level = nameOption(
    "-O, --optimize <level>",
    "optimization level",
    OPTIMIZATION_LEVELS,
    "what to favour",
  );
  command
    .addOption(dialectOption())
    .addOption(level.default("speed"))
    .option("--checked", "stop at every overflow, even where the target could go on with the exact value")
    .addOption(
      new Option("--unchecked", "for golf: test for no fault, and do anything at one").conflicts("checked"),
    )
    .option("--memory <n>", "room for arrays and recursion, in Befunge's bounded dialects", wholeNumber)
    .option("--high-bytes", "for Unlambda: compute with bytes above 127; the program is then not ASCII");
  return addMachineOptions(command);
}

export function buildOptionsOf(flags: BuildFlags): BuildFlags {
  const { dialect, optimize, checked, unchecked, memory, highBytes } = flags;
  return { dialect, optimize, checked, unchecked, memory, highBytes, ...machineOf(flags) };
}

export interface LimitFlags {
  readonly maxSteps?: number;
  readonly timeout?: number;
  readonly maxMemory?: number;
  readonly maxOutput?: number;
}

export function addLimitOptions(command: Command, defaultSeconds?: number): Command {
  const steps = (text: string): number => (text === "none" ? Number.POSITIVE_INFINITY : wholeNumber(text));
  return command
    .option("--max-steps <n>", "stop after this many steps, or `none` (default: the dialect's cap)", steps)
    .option("--timeout <seconds>", "stop after this long", seconds, defaultSeconds)
    .option("--max-memory <megabytes>", "stop at this much memory (default: 256)", wholeNumber)
    .option("--max-output <bytes>", "stop at this much output", wholeNumber);
}

export function limitsOf({ maxSteps, timeout, maxMemory, maxOutput }: LimitFlags): Limits {
  const memoryBytes = maxMemory === undefined ? undefined : maxMemory * MEGABYTE;
  return { steps: maxSteps, seconds: timeout, memoryBytes, outputBytes: maxOutput };
}
