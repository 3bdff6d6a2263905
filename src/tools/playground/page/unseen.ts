/** Shows the characters that have no glyph. CodeMirror's own way draws any number, and a million freeze the tab. */
import type { Extension, Range } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { element } from "./dom.ts";

/** A zero-width joiner is left to join its emoji. */
const UNSEEN = /[^\P{Cc}\t\n]|[^\P{Cf}\u200d]|[\p{Cs}\u2028\u2029]/gu;
const MOST_DRAWN = 2000;
const CONTROL_PICTURES = 0x2400;

class Glyph extends WidgetType {
  constructor(private readonly code: number) {
    super();
  }

  override eq(other: Glyph): boolean {
    return other.code === this.code;
  }

  override toDOM(): HTMLElement {
    const { code } = this;
    const isByte = code >= 0xdc80 && code <= 0xdcff;
    const title = isByte ? `byte ${code & 0xff}` : `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
    const glyph = code < 32 ? String.fromCharCode(CONTROL_PICTURES + code) : "•";
    return element("span", { className: "unseen", title }, glyph);
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

function glyphsIn({ visibleRanges, state }: EditorView): DecorationSet {
  const glyphs: Range<Decoration>[] = [];
  for (const { from, to } of visibleRanges) {
    for (const { 0: found, index } of state.doc.sliceString(from, to).matchAll(UNSEEN)) {
      if (glyphs.length === MOST_DRAWN) break;
      const widget = new Glyph(found.codePointAt(0) as number);
      glyphs.push(Decoration.replace({ widget }).range(from + index, from + index + found.length));
    }
  }
  return Decoration.set(glyphs);
}

export const showUnseen: Extension = EditorView.decorations.of(glyphsIn);
