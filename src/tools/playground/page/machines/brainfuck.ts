/** The tape, with the name of each cell that holds a variable. */
import type { BrainfuckView } from "../../../../../runtime/brainfuck/index.ts";
import type { Product } from "../../protocol.ts";
import { box, element, keepInView } from "../dom.ts";
import { characterFor, type Picture } from "./parts.ts";

const FEWEST_CELLS = 48;
const SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉";

export function brainfuck(names: Product["names"]): Picture {
  const caption = element("h3");
  const tape = box("tape");
  let first = -1;
  return {
    element: box("column", caption, tape),
    draw(frame) {
      const { pointer, firstCell, cells } = frame.view as BrainfuckView;
      if (firstCell !== first) tape.replaceChildren();
      first = firstCell;
      const used = cells.findLastIndex((value, index) => value > 0 || first + index === pointer);
      for (let index = tape.children.length; index < cells.length; index++) {
        if (index >= FEWEST_CELLS && index > used + 1) break;
        tape.append(cellAt(first + index, names[first + index]));
      }
      [...tape.children].forEach((cell, index) => {
        const value = cell.children[1];
        if (value.textContent !== String(cells[index])) value.textContent = String(cells[index]);
        cell.classList.toggle("zero", cells[index] === 0);
        cell.classList.toggle("here", first + index === pointer);
      });
      const held = `${cells[pointer - first]} ${characterFor(cells[pointer - first])}`;
      caption.textContent = `Tape: cell ${pointer}${names[pointer] ? ` (${names[pointer]})` : ""} holds ${held}`;
      keepInView(tape, tape.children[pointer - first]);
    },
  };
}

function cellAt(address: number, name = ""): HTMLElement {
  const [, stem, digit] = /^(.*?)(?: (?:digit|cell) (\d))?$/s.exec(name) ?? [];
  const label = box("name", element("span", {}, stem), SUBSCRIPTS[Number(digit)] ?? "");
  const className = name ? "cell named" : "cell";
  return element(
    "div",
    { className, title: name },
    element("small", {}, String(address)),
    element("b"),
    label,
  );
}
