/** What the editor and the listing share. */
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

export interface Slot<Value> {
  readonly field: StateField<Value>;
  set(value: Value): StateEffect<Value>;
}

/** A value in an editor's state that goes back to `blank` when the text changes. */
export function slot<Value>(blank: Value, provide?: (field: StateField<Value>) => Extension): Slot<Value> {
  const effect = StateEffect.define<Value>();
  const field = StateField.define<Value>({
    create: () => blank,
    update(value, { effects, docChanged }) {
      const latest = effects.findLast((each) => each.is(effect));
      return latest ? latest.value : docChanged ? blank : value;
    },
    provide,
  });
  return { field, set: (value) => effect.of(value) };
}

/** Calls `onPoint` with the position under the mouse or, once that has left, of the focused cursor. */
export function pointing(onPoint: (position: number | undefined) => void): Extension {
  const atCursor = (view: EditorView): void =>
    onPoint(view.hasFocus ? view.state.selection.main.head : undefined);
  return [
    EditorView.domEventHandlers({
      mousemove({ clientX: x, clientY: y }, view) {
        const below = y > view.documentTop + view.lineBlockAt(view.state.doc.length).bottom;
        onPoint(below ? undefined : view.posAtCoords({ x, y }, false));
      },
      mouseleave: (_event, view) => atCursor(view),
    }),
    EditorView.updateListener.of(({ view, selectionSet, focusChanged }) => {
      if (selectionSet || focusChanged) queueMicrotask(() => atCursor(view));
    }),
  ];
}

/** Scrolls the editor alone: CodeMirror's own way would also move a narrow page. */
export function reveal(view: EditorView, position: number): void {
  const { scrollDOM } = view;
  const frame = scrollDOM.getBoundingClientRect();
  const { from, length, top, height } = view.lineBlockAt(position);
  const exact = view.visibleRanges.some((range) => range.from <= position && position <= range.to);
  const spot = exact ? view.coordsAtPos(position) : null;
  // In a long wrapped line, the parts that are not drawn are spread evenly.
  const y = spot?.top ?? view.documentTop + top + (height * (position - from)) / Math.max(length, 1);
  if (y < frame.top || y + view.defaultLineHeight > frame.top + scrollDOM.clientHeight) {
    scrollDOM.scrollTop += y - frame.top - scrollDOM.clientHeight / 3;
  }
  if (spot && (spot.left < frame.left || spot.left > frame.right - view.defaultCharacterWidth)) {
    scrollDOM.scrollLeft += spot.left - frame.left - scrollDOM.clientWidth / 2;
  }
}

export function labelled(label: string): Extension {
  return EditorView.contentAttributes.of({ "aria-label": label });
}
