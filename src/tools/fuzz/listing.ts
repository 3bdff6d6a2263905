import { formatInstruction } from "../../../runtime/whitespace/instructions.ts";
import { spelledOut, spellingsOf } from "./reducers/whitespace-features.ts";
import type { Trial } from "./trial.ts";

/** A program's lines for a person to read. Whitespace is shown as mnemonics. */
export function listingOf(trial: Trial): string[] {
  if (trial.target !== "whitespace" || trial.build) {
    return new TextDecoder().decode(trial.program).trimEnd().split(/\r?\n/);
  }
  return spelledOut(trial).map((instruction) =>
    [formatInstruction(instruction), ...spellingsOf(instruction, trial)].join("  ; "),
  );
}
