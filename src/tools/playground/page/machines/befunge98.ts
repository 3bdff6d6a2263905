/** The pointer on its grid, the stack, and the cells that hold variables. */
import type { Befunge98View } from "../../../../../runtime/befunge98/index.ts";
import type { Product } from "../../protocol.ts";
import { box, element, keepInView } from "../dom.ts";
import { Column, type Picture, type Row, stackRows } from "./parts.ts";

const HEADINGS: Readonly<Record<string, string>> = {
  "1,0": "east",
  "-1,0": "west",
  "0,1": "south",
  "0,-1": "north",
};
const TRAIL_CELLS = 12;
/** What a cell holds until it is written. That of a variable which lives on the stack never is. */
const BLANK_CELL = "32";

export function befunge98(names: Product["names"]): Picture {
  const caption = element("h3");
  const text = element("pre");
  const marks = box("marks");
  const grid = box("grid", box("plane", marks, text));
  const stack = new Column("Stack");
  const variables = new Column("Named cells");
  const side = box("side", stack.element, variables.element);
  const written = new Set<string>();
  variables.element.hidden = Object.keys(names).length === 0;
  let trail: { x: number; y: number; steps: number }[] = [];
  return {
    element: box("columns", box("column wide", caption, grid), side),
    draw({ view, steps, values = {} }) {
      const { x, y, dx, dy, stringMode, pointers, ...machine } = view as Befunge98View;
      const { left, top, rows } = machine.grid;
      const mark = (className: string, at: { x: number; y: number }, opacity = 1): HTMLElement => {
        const made = box(className);
        made.style.cssText = `--x: ${at.x - left}; --y: ${at.y - top}; opacity: ${opacity}`;
        return made;
      };
      const heading = HEADINGS[`${dx},${dy}`];
      const pointer = mark(`pointer ${heading ?? ""}`, { x, y });
      trail = trail.filter((past) => past.steps < steps && past.steps >= steps - TRAIL_CELLS);
      text.textContent = rows.join("\n");
      marks.replaceChildren(
        ...trail.map((past) => mark("trail", past, 1 - (steps - past.steps - 1) / TRAIL_CELLS)),
        pointer,
      );
      trail.push({ x, y, steps });
      caption.textContent = [
        `Pointer at ${x},${y}`,
        `heading ${heading ?? `${dx},${dy}`}`,
        ...(stringMode ? ["in a string"] : []),
        ...(pointers > 1 ? [`one of ${pointers}`] : []),
      ].join(", ");
      stack.draw(stackRows(machine.stack), machine.stackDepth);
      for (const [at, value] of Object.entries(values)) if (value !== BLANK_CELL) written.add(at);
      const named = Object.entries(names)
        .filter(([at]) => written.has(at) || !(at in values))
        .map(([at, name]): Row => [name, values[at] ?? `at ${at}`]);
      variables.draw(named);
      keepInView(grid, pointer);
    },
  };
}
