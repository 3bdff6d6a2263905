/** Diagnostics: underlined in the editor and listed below it, each with its fix. */
import { isolateHistory } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Diagnostic, Edit } from "../../../../frontend/diagnostic.ts";
import { byId, element } from "./dom.ts";

export function showProblems(view: EditorView, diagnostics: readonly Diagnostic[]): void {
  const { doc } = view.state;
  const fix = (edits: readonly Edit[]): void => {
    // Until the next diagnostics come, these are about an older text.
    if (view.state.doc !== doc) return;
    const changes = edits.map(({ line, column, endLine, endColumn, text }) => ({
      from: positionIn(doc, line, column),
      to: positionIn(doc, endLine, endColumn),
      insert: text,
    }));
    view.dispatch({ changes, annotations: isolateHistory.of("full") });
    view.focus();
  };
  const underlined = diagnostics.map(({ severity, message, hint, line, column, length, edits }) => ({
    from: positionIn(doc, line, column),
    to: positionIn(doc, line, column + length),
    severity,
    message: hint ? `${message}\nhint: ${hint}` : message,
    actions: edits && [{ name: "Fix", apply: () => fix(edits) }],
  }));
  const listed = diagnostics.map(({ severity, message, hint = "", line, column, edits }) => {
    const onclick = (): void => {
      view.dispatch({
        selection: { anchor: positionIn(view.state.doc, line, column) },
        scrollIntoView: true,
      });
      view.focus();
    };
    const place = element("b", {}, `${line}:${column} ${severity}`);
    const advice = element("span", { className: "hint" }, hint);
    return element(
      "li",
      { className: severity },
      element("button", { className: "problem", onclick }, place, ` ${message} `, advice),
      edits ? element("button", { className: "fix", onclick: () => fix(edits) }, "Fix") : "",
    );
  });
  view.dispatch(setDiagnostics(view.state, underlined));
  byId("problems").replaceChildren(...listed);
  byId("fix").hidden = !diagnostics.some(({ edits }) => edits);
}

function positionIn(doc: Text, line: number, column: number): number {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return Math.min(from + column - 1, to);
}
