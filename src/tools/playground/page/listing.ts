/** The compiled program. Only what is in sight is drawn, so a large one scrolls as a small one does. */
import { standardKeymap } from "@codemirror/commands";
import { EditorState, type Range } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import { countUpTo } from "../../../../frontend/source.ts";
import type { Product } from "../protocol.ts";
import { byId } from "./dom.ts";
import { coloursOf } from "./listing-colours.ts";
import { labelled, pointing, reveal, slot } from "./marks.ts";
import { showUnseen } from "./unseen.ts";

const LIT = Decoration.mark({ class: "lit" });
const RUNNING = Decoration.mark({ class: "running" });
const LONGEST_SENTENCE = 2000;

const litLine = slot(0);
const running = slot(Decoration.none, (field) => EditorView.outerDecorations.from(field));

export class Listing {
  private readonly view = new EditorView({ parent: byId("listing") });
  private product?: Product;

  /** `onPoint` gets an entry of `Origins.lines`. */
  constructor(private readonly onPoint: (line: number) => void) {}

  show(product: Product | undefined): void {
    const { view } = this;
    const scrollTop = product?.tab === this.product?.tab ? view.scrollDOM.scrollTop : 0;
    this.product = product;
    const extensions = [
      labelled("Compiled program"),
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ inputmode: "none" }),
      keymap.of(standardKeymap),
      showUnseen,
      [litLine.field, running.field],
      EditorView.outerDecorations.of((view) => this.litMarks(view)),
      pointing((at) => this.onPoint(at === undefined ? 0 : this.lineAt(at))),
      product ? coloursOf(product) : [],
    ];
    view.setState(EditorState.create({ doc: product?.text, extensions }));
    view.scrollDOM.scrollTop = scrollTop;
  }

  light(line: number, scroll: boolean): void {
    const { view, product } = this;
    view.dispatch({ effects: litLine.set(line) });
    const first = scroll && line !== 0 ? (product?.lines.indexOf(line) ?? -1) : -1;
    if (product && first >= 0) reveal(view, product.positions[first]);
  }

  showRunning(offset: number | undefined): void {
    const range = offset === undefined ? undefined : this.instructionAt(offset);
    this.view.dispatch({ effects: running.set(Decoration.set(range ?? [])) });
    if (range) reveal(this.view, range.from);
  }

  private instructionAt(offset: number): Range<Decoration> | undefined {
    if (!this.product) return undefined;
    const { positions, text, tab } = this.product;
    const from = positions[offset];
    const sentence = tab === "shakespeare" ? text.slice(from, from + LONGEST_SENTENCE).search(/[.!?\]]/) : -1;
    const to = sentence >= 0 ? from + sentence + 1 : positions[countUpTo(positions, from)];
    return to > from ? RUNNING.range(from, to) : undefined;
  }

  private lineAt(position: number): number {
    if (!this.product) return 0;
    const { lines, positions } = this.product;
    return lines[Math.min(countUpTo(positions, position), lines.length) - 1] ?? 0;
  }

  private litMarks(view: EditorView): DecorationSet {
    const line = view.state.field(litLine.field);
    if (!this.product || line === 0) return Decoration.none;
    const { lines, positions } = this.product;
    const ranges: Range<Decoration>[] = [];
    const { from, to } = view.viewport;
    const last = countUpTo(positions, to);
    for (let start = lines.indexOf(line, countUpTo(positions, from - 1)); start >= 0 && start < last; ) {
      let end = start;
      while (lines[end] === line) end++;
      if (positions[end] > positions[start]) ranges.push(LIT.range(positions[start], positions[end]));
      start = lines.indexOf(line, end);
    }
    return Decoration.set(ranges);
  }
}
