/** The command line's rarer options. They are kept as they were typed, and "" is the default. */
import type { Target } from "../../../backends/backend.ts";
import { CELL_BITS, EOF_RULES, OPEN_TAPES } from "../../../runtime/brainfuck-machine.ts";
import type { Dialect, RunOptions } from "../../../runtime/types.ts";
import type { BuildOptions } from "../../api/build.ts";
import { chooseMachine } from "../../api/names.ts";
import { UsageError } from "../../support/errors.ts";
import { wholeNumberIn } from "../../support/format.ts";
import type { Recipe, Tab } from "./protocol.ts";

export const NO_FLAGS = {
  cellBits: "",
  eof: "",
  tape: "",
  memory: "",
  highBytes: false,
  strict: false,
  maxSteps: "",
  maxMemory: "",
};

export type Flags = Readonly<typeof NO_FLAGS>;

/** `target` is what is built for, and `tab` what is run. An esolang source is not built. */
interface Use {
  readonly target?: Target;
  readonly tab: Tab;
  readonly dialect: Dialect;
}

interface Flag {
  readonly label: string;
  readonly purpose: string;
  /** Values to offer. */
  readonly choices?: readonly (string | number)[];
  applies(use: Use): boolean;
}

const isBrainfuck = ({ target, tab }: Use): boolean => (target ?? tab) === "brainfuck";

export const FLAGS: Readonly<Record<keyof Flags, Flag>> = {
  cellBits: {
    label: "--cell-bits",
    purpose: "The width of a cell",
    choices: CELL_BITS,
    applies: isBrainfuck,
  },
  eof: {
    label: "--eof",
    purpose: "What a read does at the end of input",
    choices: EOF_RULES,
    applies: isBrainfuck,
  },
  tape: {
    label: "--tape",
    purpose: "Open to the right, open both ways, or a ring of so many cells",
    choices: OPEN_TAPES,
    applies: isBrainfuck,
  },
  memory: {
    label: "--memory",
    purpose: "Room for arrays and recursion",
    applies: ({ target, dialect }) => target === "befunge98" && dialect !== "standard",
  },
  highBytes: {
    label: "--high-bytes",
    purpose: "Compute with bytes above 127",
    applies: ({ target }) => target === "unlambda",
  },
  strict: {
    label: "--strict",
    purpose: "Stop at anything on which outside interpreters differ",
    applies: ({ tab }) => tab !== "ir" && tab !== "wasm",
  },
  maxSteps: {
    label: "--max-steps",
    purpose: "Stop after this many steps. The default is the dialect's cap, and none lifts that",
    choices: ["none"],
    applies: ({ tab }) => tab !== "wasm",
  },
  maxMemory: { label: "--max-memory", purpose: "Stop at this many megabytes", applies: () => true },
};

const MEGABYTE = 1024 * 1024;

/** Those that mean anything to what the page shows. */
export function flagsInUse({ language, tab, passes, dialect }: Recipe): (keyof Flags)[] {
  const target = tab !== "ir" ? tab : passes === "none" ? undefined : passes;
  const use = language === "eso" ? { target, tab, dialect } : { tab: language, dialect };
  return (Object.keys(FLAGS) as (keyof Flags)[]).filter((name) => FLAGS[name].applies(use));
}

export type Options = Omit<BuildOptions, "target"> & Pick<RunOptions, "strict" | "limits">;

/** For building and for running. Throws `UsageError`. */
export function optionsOf(recipe: Recipe): Options {
  const { dialect, optimize, checked, unchecked } = recipe;
  const flags: Flags = {
    ...NO_FLAGS,
    ...Object.fromEntries(flagsInUse(recipe).map((name) => [name, recipe[name]])),
  };
  const read = (name: keyof Flags, takesNumbers = true): string | number | undefined => {
    const { label, choices = [] } = FLAGS[name];
    const text = String(flags[name]).trim();
    const value = choices.find((choice) => String(choice) === text.toLowerCase());
    const number = takesNumbers ? wholeNumberIn(text) : undefined;
    if (text === "" || (value ?? number) !== undefined) return value ?? number;
    throw new UsageError(
      `${label} takes ${[...choices, ...(takesNumbers ? ["a whole number"] : [])].join(" or ")}`,
    );
  };
  const machine = { cellBits: read("cellBits", false), eof: read("eof", false), tape: read("tape") };
  const [steps, megabytes] = [read("maxSteps"), read("maxMemory")];
  return {
    dialect,
    optimize,
    checked,
    unchecked,
    ...chooseMachine(machine as Options),
    memory: read("memory") as number | undefined,
    highBytes: flags.highBytes,
    strict: flags.strict,
    limits: {
      steps: typeof steps === "string" ? Number.POSITIVE_INFINITY : steps,
      memoryBytes: megabytes === undefined ? undefined : Number(megabytes) * MEGABYTE,
    },
  };
}
