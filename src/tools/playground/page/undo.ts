/** What changes together with the whole source is undone together with it. */
import { invertedEffects, isolateHistory } from "@codemirror/commands";
import { EditorState, type Extension, StateEffect, type Transaction } from "@codemirror/state";
import { guessKind, readingAs } from "./guess-language.ts";
import type { Settings } from "./settings.ts";

export type Companions = Partial<Pick<Settings, "language" | "dialect" | "input">>;

export const companions = StateEffect.define<Companions>();

/** `current` gives the settings as they are before a transaction. */
export function undoableCompanions(current: () => Settings): Extension {
  const before = (changed: Companions): Companions =>
    Object.fromEntries(Object.entries(current()).filter(([name]) => name in changed));
  return [
    invertedEffects.of(({ effects }) =>
      effects.flatMap((effect) => (effect.is(companions) ? companions.of(before(effect.value)) : [])),
    ),
    EditorState.transactionExtender.of((transaction) => {
      if (!pastesAll(transaction)) return null;
      const kind = guessKind(transaction.newDoc.toString()) ?? current();
      return { effects: companions.of(readingAs(kind, current())), annotations: isolateHistory.of("full") };
    }),
  ];
}

/** Whether text is pasted or dropped in, and at most blanks are left of what was there. */
export function pastesAll(transaction: Transaction): boolean {
  if (!transaction.isUserEvent("input.paste") && !transaction.isUserEvent("input.drop")) return false;
  let kept = "";
  transaction.changes.iterGaps((from, _to, length) => {
    kept += transaction.startState.doc.sliceString(from, from + length);
  });
  // In Whitespace, spaces and tabs are the program.
  return !/[\S\t]/.test(kept);
}
