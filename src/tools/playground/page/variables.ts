/** The source's variables, as they were when the running line began. */
import type { Variable } from "../debug/source-run.ts";
import type { Frame } from "../protocol.ts";
import { box, byId, element } from "./dom.ts";

/** The values on show, by function and name, to mark those that change. */
let shown = new Map<string, string>();

export function showVariables(snapshot: Frame["snapshot"]): void {
  const before = shown;
  shown = new Map();
  const rows = (owner: string, variables: readonly Variable[]): HTMLElement[] =>
    variables.map(({ name, type, value }) => {
      const key = `${owner} ${name}`;
      shown.set(key, value);
      const className = before.has(key) && before.get(key) !== value ? "variable changed" : "variable";
      return element(
        "div",
        { className, title: type },
        element("span", {}, name),
        " ",
        element("b", {}, value),
      );
    });
  const pane = byId("variables");
  if (typeof snapshot !== "object") {
    const why = snapshot
      ? "The machine has gone on where the source stops, as after a fault that is not checked."
      : "They show here from the first line on.";
    pane.replaceChildren(element("h3", {}, "Variables"), box("hint", why));
    return;
  }
  const { line, within, locals, globals, callers } = snapshot;
  pane.replaceChildren(
    element("h3", {}, `Variables at line ${line}, in ${within}`),
    ...rows(within, locals),
    ...(globals.length > 0 ? [element("h3", {}, "Globals"), ...rows("", globals)] : []),
    ...(locals.length + globals.length === 0 ? [box("hint", "none")] : []),
    ...callers.map((caller) => box("caller hint", `called from line ${caller.line}, in ${caller.within}`)),
  );
}
