/** The source, with its diagnostics, its shading by steps, and its lit and running lines. */
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  insertNewline,
  insertTab,
  isolateHistory,
} from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Compartment, type Extension, RangeSet, Transaction } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  GutterMarker,
  gutter,
  highlightSpecialChars,
  highlightWhitespace,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { Diagnostic } from "../../../../frontend/diagnostic.ts";
import { counted } from "../../../support/format.ts";
import type { Word } from "../catalog.ts";
import type { Recipe } from "../protocol.ts";
import { byId, element } from "./dom.ts";
import { eso } from "./eso-language.ts";
import { labelled, pointing, reveal, type Slot, slot } from "./marks.ts";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

class StepCount extends GutterMarker {
  constructor(private readonly steps: number) {
    super();
  }

  override toDOM(): Node {
    return element("span", { title: counted(this.steps, "step") }, COMPACT.format(this.steps));
  }
}

const decorations = (): Slot<RangeSet<Decoration>> =>
  slot(Decoration.none, (field) => EditorView.decorations.from(field));
const lit = decorations();
const running = decorations();
const shading = decorations();
const counts = slot<RangeSet<GutterMarker>>(RangeSet.empty);

export interface EditorEvents {
  /** `pasted` says that all of the text has just been pasted or dropped. */
  onChange(source: string, pasted: boolean): void;
  onPoint(line: number): void;
}

export class Editor {
  private readonly view: EditorView;
  private readonly mode = new Compartment();
  private readonly esoMode: Extension;
  private language?: Recipe["language"];

  constructor(words: readonly Word[], { onChange, onPoint }: EditorEvents) {
    this.esoMode = [
      eso(words),
      indentUnit.of("    "),
      indentOnInput(),
      closeBrackets(),
      autocompletion({ icons: false }),
      keymap.of([...closeBracketsKeymap, { key: "Tab", run: acceptCompletion }, indentWithTab]),
    ];
    this.view = new EditorView({
      parent: byId("editor"),
      extensions: [
        labelled("Source"),
        lineNumbers(),
        gutter({ class: "step-counts", markers: ({ state }) => state.field(counts.field) }),
        history(),
        highlightSpecialChars(),
        bracketMatching(),
        this.mode.of([]),
        keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
        [shading.field, counts.field, lit.field, running.field],
        pointing((at) => onPoint(at === undefined ? 0 : this.view.state.doc.lineAt(at).number)),
        EditorView.updateListener.of(({ state, changes, transactions }) => {
          const edits = transactions.filter((each) => each.docChanged && !each.isUserEvent("show"));
          if (edits.length === 0) return;
          let kept = 0;
          changes.iterGaps((_from, _to, length) => (kept += length));
          const pasted = edits.some(
            (each) => each.isUserEvent("input.paste") || each.isUserEvent("input.drop"),
          );
          onChange(state.doc.toString(), pasted && kept === 0);
        }),
      ],
    });
  }

  /** The text that it replaces can be had back by undoing. */
  show({ source, language }: Recipe): void {
    const { view } = this;
    if (source !== view.state.doc.toString()) {
      const changes = { from: 0, to: view.state.doc.length, insert: source };
      const first = this.language === undefined;
      const annotations = first ? Transaction.addToHistory.of(false) : isolateHistory.of("full");
      view.dispatch({ changes, selection: { anchor: 0 }, userEvent: "show", annotations });
      view.scrollDOM.scrollTo(0, 0);
    }
    if (language === this.language) return;
    this.language = language;
    view.dispatch({ effects: this.mode.reconfigure(language === "eso" ? this.esoMode : modeOf(language)) });
  }

  diagnose(diagnostics: readonly Diagnostic[]): void {
    const { view } = this;
    const placed = diagnostics.map((diagnostic) => {
      const { severity, message, hint, length } = diagnostic;
      const from = this.positionOf(diagnostic);
      const to = Math.min(from + length, view.state.doc.lineAt(from).to);
      return { from, to, severity, message: hint ? `${message}\nhint: ${hint}` : message };
    });
    view.dispatch(setDiagnostics(view.state, placed));
    byId("problems").replaceChildren(...diagnostics.map((diagnostic) => this.problem(diagnostic)));
  }

  shade(stepsByLine: ReadonlyMap<number, number>): void {
    const lines = [...stepsByLine].filter(([line, steps]) => steps > 0 && this.has(line));
    const most = lines.reduce((high, [, steps]) => Math.max(high, steps), 0);
    const shades = lines.map(([line, steps]) => {
      const attributes = { class: "shaded", style: `--heat: ${Math.sqrt(steps / most).toFixed(2)}` };
      return Decoration.line({ attributes }).range(this.startOf(line));
    });
    const markers = lines.map(([line, steps]) => new StepCount(steps).range(this.startOf(line)));
    this.view.dispatch({
      effects: [shading.set(Decoration.set(shades, true)), counts.set(RangeSet.of(markers, true))],
    });
  }

  light(line: number, scroll: boolean): void {
    this.mark(lit, "lit-line", line, scroll);
  }

  showRunning(line: number): void {
    this.mark(running, "running-line", line, true);
  }

  private mark(marks: typeof lit, className: string, line: number, scroll: boolean): void {
    const ranges = this.has(line) ? Decoration.line({ class: className }).range(this.startOf(line)) : [];
    this.view.dispatch({ effects: marks.set(Decoration.set(ranges)) });
    if (scroll && this.has(line)) reveal(this.view, this.startOf(line));
  }

  private problem(diagnostic: Diagnostic): HTMLElement {
    const { severity, line, column, message, hint } = diagnostic;
    const onclick = (): void => {
      this.view.dispatch({ selection: { anchor: this.positionOf(diagnostic) }, scrollIntoView: true });
      this.view.focus();
    };
    const place = element("b", {}, `${line}:${column} ${severity}`);
    const advice = element("span", { className: "hint" }, hint ?? "");
    return element(
      "li",
      { className: severity },
      element("button", { onclick }, place, ` ${message} `, advice),
    );
  }

  private positionOf({ line, column }: Diagnostic): number {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    return Math.min(from + column - 1, to);
  }

  private has(line: number): boolean {
    return line >= 1 && line <= this.view.state.doc.lines;
  }

  private startOf(line: number): number {
    return this.view.state.doc.line(line).from;
  }
}

/** In an esolang, Tab types a tab and Enter a bare line feed. */
function modeOf(language: Recipe["language"]): Extension {
  return [
    keymap.of([
      { key: "Tab", run: insertTab },
      { key: "Enter", run: insertNewline },
    ]),
    language === "whitespace" ? highlightWhitespace() : [],
    language === "befunge98" ? [] : EditorView.lineWrapping,
  ];
}
