/** All that a user chooses, which is also what a link holds. */
import { TARGETS } from "../../../../backends/backend.ts";
import { OPTIMIZATION_LEVELS } from "../../../../ir/target-traits.ts";
import { ALL_DIALECTS, type Dialect, LANGUAGES, SOLE_LANGUAGES } from "../../../../runtime/types.ts";
import { NO_FLAGS } from "../flags.ts";
import type { Recipe, Tab } from "../protocol.ts";

export interface Settings extends Recipe {
  readonly input: string;
}

export const CHOICES = {
  language: ["eso", ...LANGUAGES],
  tab: [...TARGETS, "ir"],
  passes: ["none", ...TARGETS],
  dialect: ALL_DIALECTS,
  optimize: OPTIMIZATION_LEVELS,
} as const;

export const BLANK: Settings = {
  source: "",
  input: "",
  language: "eso",
  tab: "brainfuck",
  passes: "none",
  dialect: "standard",
  optimize: "speed",
  checked: false,
  unchecked: false,
  ...NO_FLAGS,
};

export const TITLES: Readonly<Record<Tab | "eso", string>> = {
  eso: "Eso",
  brainfuck: "Brainfuck",
  befunge98: "Befunge-98",
  whitespace: "Whitespace",
  shakespeare: "Shakespeare",
  unlambda: "Unlambda",
  wasm: "Wasm",
  ir: "IR",
};

/** Of a source that is opened, and of all that a link holds. */
export const MAX_SOURCE_BYTES = 4 * 1024 * 1024;

/** An esolang has only its own tab. */
export function shownTab({ language, tab }: Recipe): Tab {
  return language === "eso" ? tab : language;
}

/** What the options are for. The IR tab has the target whose passes it shows. */
export function shownTarget(recipe: Recipe): Recipe["passes"] {
  const tab = shownTab(recipe);
  return tab === "ir" ? recipe.passes : tab;
}

export function isDialectOf(target: Recipe["passes"], dialect: Dialect): boolean {
  return (SOLE_LANGUAGES[dialect] ?? target) === target;
}

/** A dialect of just one language stays chosen while another is shown, which has its standard. */
export function shownDialect(recipe: Recipe): Dialect {
  return isDialectOf(shownTarget(recipe), recipe.dialect) ? recipe.dialect : "standard";
}
