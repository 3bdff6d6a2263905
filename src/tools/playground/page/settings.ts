/** All that a user chooses, which is also what a link holds. */
import { TARGETS } from "../../../../backends/backend.ts";
import { OPTIMIZATION_LEVELS } from "../../../../ir/target-traits.ts";
import { DIALECTS, LANGUAGES } from "../../../../runtime/types.ts";
import type { Recipe, Tab } from "../protocol.ts";

export interface Settings extends Recipe {
  readonly input: string;
}

export const CHOICES = {
  language: ["eso", ...LANGUAGES],
  tab: [...TARGETS, "ir"],
  passes: ["none", ...TARGETS],
  dialect: DIALECTS,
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
