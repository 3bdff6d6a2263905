/** The names by which users choose things, and the extensions of files. */
import { TARGETS, type Target } from "../../backends/backend.ts";
import {
  type BrainfuckMachine,
  CELL_BITS,
  EOF_RULES,
  machineOf,
  OPEN_TAPES,
} from "../../runtime/brainfuck-machine.ts";
import { DIALECTS, type Dialect } from "../../runtime/types.ts";
import { UsageError } from "../support/errors.ts";

export const EXTENSIONS: Readonly<Record<Target, string>> = {
  brainfuck: ".bf",
  befunge98: ".b98",
  whitespace: ".ws",
  shakespeare: ".spl",
  unlambda: ".unl",
  wasm: ".wasm",
};

/** The one of `names` that `given` spells, whatever its case and hyphens. Throws `UsageError`. */
export function chooseName<Name extends string>(kind: string, names: readonly Name[], given: unknown): Name {
  const bare = (name: unknown): string => `${name}`.toLowerCase().replace(/[-_ ]/g, "");
  const found = names.find((name) => bare(name) === bare(given));
  if (found) return found;
  const problem = given === undefined ? `no ${kind} was given` : `unknown ${kind} ${JSON.stringify(given)}`;
  throw new UsageError(`${problem}; choose from ${names.join(", ")}`);
}

export function chooseTarget(given: unknown): Target {
  return chooseName("target", TARGETS, given);
}

/** WebAssembly has no dialects, so any name means `standard` for it. */
export function chooseDialect(given: unknown, target?: Target): Dialect {
  const dialect = chooseName("dialect", DIALECTS, given ?? "standard");
  return target === "wasm" ? "standard" : dialect;
}

/** The Brainfuck machine that the options describe. Throws `UsageError`. */
export function chooseMachine(options: BrainfuckMachine): BrainfuckMachine {
  const { cellBits, eof, tape } = options;
  const check = (name: string, given: unknown, allowed: readonly unknown[], more = ""): void => {
    if (given === undefined || allowed.includes(given)) return;
    const choices = allowed.map((each) => JSON.stringify(each)).join(", ");
    const shown = typeof given === "string" ? JSON.stringify(given) : given;
    throw new UsageError(`${name} cannot be ${shown}; choose from ${choices}${more}`);
  };
  check("cellBits", cellBits, CELL_BITS);
  check("eof", eof, EOF_RULES);
  if (!(Number.isSafeInteger(tape) && Number(tape) > 0))
    check("tape", tape, OPEN_TAPES, ", or a number of cells above 0");
  return machineOf(options);
}

/** The extension with its dot, in lower case, or "" if there is none. */
export function extensionOf(path: string): string {
  return /[^/\\](\.[^./\\]+)$/.exec(path)?.[1].toLowerCase() ?? "";
}

/** A file's name without its folder and extension. */
export function stemOf(path: string): string {
  return path.slice(0, path.length - extensionOf(path).length).replace(/^.*[/\\]/s, "");
}

/** The target whose programs have this file's extension. */
export function targetOfFile(path: string): Target | undefined {
  const extension = extensionOf(path);
  return extension === ".b" ? "brainfuck" : TARGETS.find((target) => EXTENSIONS[target] === extension);
}
