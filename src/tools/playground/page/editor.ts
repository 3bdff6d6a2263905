/** The source, with its shading by steps, and its lit, running and failed lines. */
import { closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory, undo } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, RangeSet, Transaction } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, highlightWhitespace, keymap } from "@codemirror/view";
import type { Diagnostic } from "../../../../frontend/diagnostic.ts";
import { counted } from "../../../support/format.ts";
import type { Recipe } from "../protocol.ts";
import { assistant, rewrite } from "./assistant.ts";
import { breakpointsIn, numbersWithBreakpoints } from "./breakpoints.ts";
import { byId, element, onPress } from "./dom.ts";
import { eso } from "./eso-language.ts";
import { withLineFeeds } from "./files.ts";
import { guessKind } from "./guess-language.ts";
import { escapeThenTab, esoKeys, esolangKeys } from "./keys.ts";
import { labelled, pointing, reveal, type Slot, slot } from "./marks.ts";
import { showProblems } from "./problems.ts";
import type { Settings } from "./settings.ts";
import { type Companions, companions, pastesAll, undoableCompanions } from "./undo.ts";
import { showUnseen } from "./unseen.ts";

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
const failed = decorations();
const shading = decorations();
const counts = slot<RangeSet<GutterMarker>>(RangeSet.empty);

export interface EditorEvents {
  /** `pasted` says that all of the text has just been pasted or dropped. */
  onChange(changes: Companions & { source: string }, pasted: boolean): void;
  onPoint(line: number): void;
}

export class Editor {
  private readonly view: EditorView;
  private readonly mode = new Compartment();
  private language?: Recipe["language"];

  constructor(settings: () => Settings, { onChange, onPoint }: EditorEvents) {
    this.view = new EditorView({
      parent: byId("editor"),
      extensions: [
        labelled("Source"),
        numbersWithBreakpoints,
        gutter({ class: "step-counts", markers: ({ state }) => state.field(counts.field) }),
        history(),
        undoableCompanions(settings),
        EditorState.lineSeparator.of("\n"),
        // A clipboard may have turned each LF into CRLF.
        EditorView.clipboardInputFilter.of((text) =>
          withLineFeeds(text.replaceAll("\r\n", "\n"), (guessKind(text) ?? settings()).language),
        ),
        showUnseen,
        escapeThenTab,
        bracketMatching(),
        this.mode.of([]),
        keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
        [shading.field, counts.field, lit.field, running.field, failed.field],
        pointing((at) => onPoint(at === undefined ? 0 : this.view.state.doc.lineAt(at).number)),
        EditorView.updateListener.of(({ state, transactions }) => {
          const edits = transactions.filter((each) => !each.isUserEvent("replace"));
          const also = edits.flatMap(({ effects }) => effects.filter((effect) => effect.is(companions)));
          if (also.length === 0 && !edits.some(({ docChanged }) => docChanged)) return;
          const changes = Object.assign({ source: state.doc.toString() }, ...also.map(({ value }) => value));
          onChange(changes, edits.some(pastesAll));
        }),
      ],
    });
    for (const task of ["format", "fix"] as const) onPress(task, () => rewrite(this.view, task));
  }

  /** Undoing gives back the text that it replaces, and the companions as they were. */
  replace(source: string, also: Companions): void {
    const { view } = this;
    const isFirst = this.language === undefined;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: source },
      effects: companions.of(also),
      selection: { anchor: 0 },
      userEvent: "replace",
      annotations: isFirst ? Transaction.addToHistory.of(false) : isolateHistory.of("full"),
    });
    view.scrollDOM.scrollTo(0, 0);
  }

  undo(): void {
    undo(this.view);
  }

  setLanguage(language: Recipe["language"]): void {
    const { view } = this;
    if (language === this.language) return;
    this.language = language;
    byId("format").hidden = language !== "eso";
    view.dispatch({ effects: this.mode.reconfigure(modeOf(language)) });
  }

  diagnose(diagnostics: readonly Diagnostic[]): void {
    showProblems(this.view, diagnostics);
  }

  get breakpoints(): number[] {
    return breakpointsIn(this.view.state);
  }

  /** Marks the line at which the run failed. With 0, it marks none. */
  showFault(line: number, message: string): void {
    this.mark(failed, { class: "failed-line", "data-fault": message }, line, false);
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
    this.mark(lit, { class: "lit-line" }, line, scroll);
  }

  showRunning(line: number): void {
    this.mark(running, { class: "running-line" }, line, true);
  }

  private mark(marks: typeof lit, attributes: Record<string, string>, line: number, scroll: boolean): void {
    const ranges = this.has(line) ? Decoration.line({ attributes }).range(this.startOf(line)) : [];
    this.view.dispatch({ effects: marks.set(Decoration.set(ranges)) });
    if (scroll && this.has(line)) reveal(this.view, this.startOf(line));
  }

  private has(line: number): boolean {
    return line >= 1 && line <= this.view.state.doc.lines;
  }

  private startOf(line: number): number {
    return this.view.state.doc.line(line).from;
  }
}

function modeOf(language: Recipe["language"]): Extension {
  if (language === "eso")
    return [eso, indentUnit.of("    "), indentOnInput(), closeBrackets(), assistant, esoKeys];
  return [
    esolangKeys,
    language === "whitespace" ? highlightWhitespace() : [],
    language === "befunge98" ? [] : EditorView.lineWrapping,
  ];
}
