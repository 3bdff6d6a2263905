/** A variation of a program of the corpus: a few edits, each kept if the program still compiles and ends. */
import type { Dice } from "../../../support/dice.ts";
import { MOST_STEPS as USUAL_STEPS } from "../eso-program.ts";
import { EDITS } from "./edits.ts";
import { rehearsalOf } from "./rehearse.ts";
import type { Specimen } from "./specimen.ts";
import { Syntax } from "./syntax.ts";

export interface Variant {
  readonly specimen: Specimen;
  readonly text: string;
  readonly input: Uint8Array;
  /** How many steps of the evaluator it may take. */
  readonly mostSteps: number;
}

const EDIT_COUNTS = [0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 6];
const TRIES_TO_AN_EDIT = 3;
const GROWTH = 3;
/** A longer program takes longer to build, and is drawn that much less often. */
const SHORT = 500;

export function someSpecimen(dice: Dice, specimens: readonly Specimen[], power = 1): Specimen {
  return dice.weighted(specimens.map((each) => [Math.max(SHORT, each.text.length) ** -power, each] as const));
}

/** With `faults`, an edit may make the program fault. */
export function someVariant(dice: Dice, specimens: readonly Specimen[], faults: boolean): Variant {
  const specimen = someSpecimen(dice, specimens);
  const run = dice.pick(specimen.runs);
  const mostSteps = Math.max(USUAL_STEPS, GROWTH * run.steps);
  let { input } = run;
  let { syntax, text } = specimen;
  let left = dice.pick(EDIT_COUNTS);
  for (let tries = left * TRIES_TO_AN_EDIT; syntax && left > 0 && tries > 0; tries--) {
    const donor = someSpecimen(dice, specimens, 2);
    const made = dice.weighted(EDITS)({ dice, syntax, input, donor, suffix: `_${tries}` });
    if (made === undefined) continue;
    const edited = { input, ...(typeof made === "string" ? { text: made } : made) };
    const outcome = outcomeOf(edited.text, edited.input, mostSteps);
    if (outcome === "useless" || (outcome === "fault" && !faults)) continue;
    ({ text, input } = edited);
    syntax = --left > 0 && outcome !== "crash" ? Syntax.of(text) : undefined;
  }
  return { specimen, text, input, mostSteps };
}

function outcomeOf(text: string, input: Uint8Array, steps: number): "ok" | "fault" | "useless" | "crash" {
  try {
    const rehearse = rehearsalOf(text);
    if (typeof rehearse === "string") return "useless";
    const { ending, output } = rehearse(input, steps);
    return ending === "limit" || (ending === "ok" && output.length === 0) ? "useless" : ending;
  } catch {
    // The compiler has failed on it, which the trial will report.
    return "crash";
  }
}
