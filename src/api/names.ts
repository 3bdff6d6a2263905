/** The names by which users choose things, and the extensions of files. */
import { TARGETS, type Target } from "../../backends/backend.ts";
import {
  type BrainfuckMachine,
  CELL_BITS,
  EOF_RULES,
  machineOf,
  OPEN_TAPES,
} from "../../runtime/brainfuck-machine.ts";
import { ALL_DIALECTS, DIALECTS, type Dialect, type Family, SOLE_LANGUAGES } from "../../runtime/types.ts";
import { UsageError } from "../support/errors.ts";

export const EXTENSIONS: Readonly<Record<Target, string>> = {
  brainfuck: ".bf",
  befunge98: ".b98",
  whitespace: ".ws",
  shakespeare: ".spl",
  unlambda: ".unl",
  wasm: ".wasm",
};

const BEFUNGE_93_EXTENSION = ".b93";
const OTHER_EXTENSIONS: Readonly<Record<string, Target>> = {
  ".b": "brainfuck",
  [BEFUNGE_93_EXTENSION]: "befunge98",
};

export const PROGRAM_EXTENSIONS = [...Object.values(EXTENSIONS), ...Object.keys(OTHER_EXTENSIONS)];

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
  const dialect = chooseName("dialect", ALL_DIALECTS, given ?? "standard");
  if (target === "wasm") return "standard";
  if (target && target !== (SOLE_LANGUAGES[dialect] ?? target)) {
    throw new UsageError(`the ${dialect} dialect has no ${target}; it is one of ${SOLE_LANGUAGES[dialect]}`);
  }
  return dialect;
}

/** For experiments, whose prompts and cards are written for the families alone. */
export function chooseFamily(given: unknown): Family {
  return chooseName("dialect", DIALECTS, given ?? "standard");
}

/** The target that a dialect implies, if it has only one. */
export function targetOfDialect(given: unknown): Target | undefined {
  return SOLE_LANGUAGES[chooseDialect(given)];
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
  return OTHER_EXTENSIONS[extension] ?? TARGETS.find((target) => EXTENSIONS[target] === extension);
}

/** The dialect that this file's extension names, if it names one. */
export function dialectOfFile(path: string): Dialect | undefined {
  return extensionOf(path) === BEFUNGE_93_EXTENSION ? "befunge93" : undefined;
}

export function programExtension(target: Target, dialect?: Dialect): string {
  return target === "befunge98" && dialect === "befunge93" ? BEFUNGE_93_EXTENSION : EXTENSIONS[target];
}
