/** Who is on stage and who waits in the wings, with what each holds and remembers. */
import type { CharacterView, ShakespeareView } from "../../../../../runtime/shakespeare/index.ts";
import type { Product } from "../../protocol.ts";
import { box, element } from "../dom.ts";
import type { Picture } from "./parts.ts";

export function shakespeare(names: Product["names"]): Picture {
  const caption = element("h3");
  const stage = box("stage");
  const wings = box("wings");
  return {
    element: box("column", caption, box("theatre", stage, wings)),
    draw({ view }) {
      const { characters, answer, scene, speaker } = view as ShakespeareView;
      const card = ({ name, value, stack, stackSize }: CharacterView): HTMLElement => {
        const role = Object.hasOwn(names, name) ? names[name] : "";
        const memories =
          stackSize > 0 ? `remembers ${stack.join(" ")}${stackSize > stack.length ? " …" : ""}` : "";
        return box(
          name === speaker ? "character speaking" : "character",
          box("row", element("span", {}, name), element("b", { title: value }, value)),
          element("small", { title: role }, role),
          element("small", { title: memories }, memories),
        );
      };
      const present = characters.filter(({ onStage }) => onStage).map(card);
      stage.replaceChildren(...(present.length > 0 ? present : [box("hint", "The stage is empty.")]));
      wings.replaceChildren(...characters.filter(({ onStage }) => !onStage).map(card));
      caption.textContent = [scene, speaker && `${speaker} speaks`, `answer: ${answer ? "yes" : "no"}`]
        .filter(Boolean)
        .join(" · ");
    },
  };
}
