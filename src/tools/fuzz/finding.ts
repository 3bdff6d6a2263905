import { createHash } from "node:crypto";
import { firstDifference } from "../../support/compare.ts";
import { printable } from "../../support/format.ts";
import { quote } from "../../support/literal.ts";
import type { Difference, Trial } from "./trial.ts";

export interface Finding extends Trial, Difference {
  /** The stem of its files. The same program, input and setup always get the same one. */
  readonly name: string;
  /** One line that says what is wrong. */
  readonly summary: string;
  /** The instruction or construct that it is put down to. */
  readonly feature?: string;
  readonly seed: number;
  /** Which of the seed's programs it was shrunk from, counting from 1. Absent for a probe. */
  readonly run?: number;
  /** False if time ran out, or the run was interrupted, before it was as small as it could get. */
  readonly shrunk: boolean;
  /** How many programs failed in this way. */
  count: number;
  /** Where its program is saved. */
  file?: string;
}

const SHOWN_BYTES = 40;

/** For a feature that is only a symbol, which a file's name should not hold. */
// biome-ignore format: a table
const SYMBOLS: Readonly<Record<string, string>> = {
  "+": "plus", "-": "minus", "*": "star", "/": "slash", "%": "percent", "!": "bang", "`": "backquote",
  "<": "less", ">": "greater", "^": "caret", _: "underscore", "|": "bar", '"': "quote", "'": "apostrophe",
  ":": "colon", ";": "semicolon", "\\": "backslash", $: "dollar", ".": "dot", ",": "comma", "#": "hash",
  "&": "ampersand", "~": "tilde", "@": "at", "=": "equals", "?": "query",
  "[": "left-bracket", "]": "right-bracket", "{": "left-brace", "}": "right-brace",
};

/** `what` is the feature that differs, or if none is known, the symptom. */
export function nameOf({ target, dialect, build, machine, program, input }: Trial, what: string): string {
  const hash = createHash("sha256").update(JSON.stringify([dialect, build, input.join()]));
  if (machine) hash.update(JSON.stringify(machine));
  const words =
    what
      .replace(/\.eso$/i, "")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [...what].flatMap((symbol) => SYMBOLS[symbol] ?? []);
  return [target, ...words, hash.update(program).digest("hex").slice(0, 8)].join("-");
}

/** What happened, in a few words. */
export function describe({ symptom, expected, actual, detail = "" }: Difference): string {
  const firstLine = printable(detail.split("\n")[0]);
  if (symptom !== "wrong output") return `${symptom}: ${firstLine}`;
  const from = Math.max(0, (firstDifference(expected, actual) ?? 0) - SHOWN_BYTES / 2);
  const shown = (bytes: Uint8Array): string => {
    const end = from + SHOWN_BYTES;
    return `${from > 0 ? "…" : ""}${quote(bytes.subarray(from, end))}${bytes.length > end ? "…" : ""}`;
  };
  return `prints ${shown(actual)}, not ${shown(expected)}`;
}
