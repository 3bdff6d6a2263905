/** The editor's keys. */
import {
  acceptCompletion,
  closeBracketsKeymap,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { indentWithTab, insertNewline, insertTab } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

/** CodeMirror's own way out lasts two seconds, and is shut if Escape has something else to do. */
export const escapeThenTab: Extension = EditorView.domEventObservers({
  keydown({ key }, view) {
    if (key !== "Tab" && key !== "Shift") view.setTabFocusMode(key === "Escape");
  },
  mousedown: (_event, view) => view.setTabFocusMode(false),
  blur: (_event, view) => view.setTabFocusMode(false),
});

/** The list opens with nothing chosen, so that Enter stays a new line. Tab takes the first. */
function complete(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

export const esoKeys: Extension = keymap.of([
  ...closeBracketsKeymap,
  { key: "Tab", run: complete },
  indentWithTab,
]);

/** Tab types a tab, and Enter a bare line feed. */
export const esolangKeys: Extension = keymap.of([
  { key: "Tab", run: insertTab },
  { key: "Enter", run: insertNewline },
]);
