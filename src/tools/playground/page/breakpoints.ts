/** Breakpoints, set by a click on a line's number or by F9. They move with their lines. */
import {
  type EditorState,
  type Extension,
  MapMode,
  RangeSet,
  StateEffect,
  StateField,
} from "@codemirror/state";
import { type EditorView, GutterMarker, gutterLineClass, keymap, lineNumbers } from "@codemirror/view";
import { companions } from "./undo.ts";

const MARKER = new (class extends GutterMarker {
  override elementClass = "breakpoint";
})();

const toggled = StateEffect.define<number>();

/** Each is held at the first mark of its line, which stays in place when the line is indented or broken before. */
const anchors = StateField.define<readonly number[]>({
  create: () => [],
  update(held, { changes, effects, newDoc }) {
    if (effects.some((effect) => effect.is(companions))) return [];
    const moved = changes.empty ? held : held.flatMap((at) => changes.mapPos(at, 1, MapMode.TrackDel) ?? []);
    const at = effects.find((effect) => effect.is(toggled))?.value;
    if (at === undefined) return moved;
    const { from, to, text } = newDoc.lineAt(at);
    const others = moved.filter((each) => each < from || each > to);
    return others.length < moved.length ? others : [...moved, to - text.trimStart().length];
  },
});

export function breakpointsIn(state: EditorState): number[] {
  return [...new Set(state.field(anchors).map((at) => state.doc.lineAt(at).number))];
}

function toggle(view: EditorView, at: number): boolean {
  view.dispatch({ effects: toggled.of(at) });
  return true;
}

export const numbersWithBreakpoints: Extension = [
  anchors,
  lineNumbers({ domEventHandlers: { mousedown: (view, { from }) => toggle(view, from) } }),
  gutterLineClass.compute([anchors, "doc"], (state) =>
    RangeSet.of(
      breakpointsIn(state).map((line) => MARKER.range(state.doc.line(line).from)),
      true,
    ),
  ),
  keymap.of([{ key: "F9", run: (view) => toggle(view, view.state.selection.main.head) }]),
];
