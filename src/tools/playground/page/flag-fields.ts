/** The fields for the command line's rarer options, in a bar that a button opens. */
import { FLAGS, type Flags, flagsInUse, NO_FLAGS } from "../flags.ts";
import type { Recipe } from "../protocol.ts";
import { byId, element, onPress } from "./dom.ts";

export class FlagFields {
  private readonly inputs = new Map<keyof Flags, HTMLInputElement>();

  constructor(change: (changes: Partial<Flags>) => void) {
    const bar = byId("flags");
    for (const name of Object.keys(FLAGS) as (keyof Flags)[]) {
      const { label, purpose, choices = [] } = FLAGS[name];
      const isSwitch = typeof NO_FLAGS[name] === "boolean";
      const oninput = (): void => change({ [name]: isSwitch ? input.checked : input.value });
      const input = element("input", {
        id: name,
        type: isSwitch ? "checkbox" : "text",
        placeholder: "default",
        oninput,
      });
      const offers = element(
        "datalist",
        { id: `${name}-choices` },
        ...choices.map((each) => new Option("", String(each))),
      );
      if (choices.length > 0) input.setAttribute("list", offers.id);
      this.inputs.set(name, input);
      bar.append(
        element("label", { title: purpose }, ...(isSwitch ? [input, label] : [label, input])),
        offers,
      );
    }
    onPress("options", () => {
      bar.hidden = !bar.hidden;
      byId("options").ariaExpanded = String(!bar.hidden);
    });
  }

  show(recipe: Recipe): void {
    const inUse = flagsInUse(recipe);
    for (const [name, input] of this.inputs) {
      const value = recipe[name];
      if (typeof value === "boolean") input.checked = value;
      else if (input.value !== value) input.value = value;
      (input.parentElement as HTMLElement).hidden = !inUse.includes(name);
    }
    const given = inUse.filter((name) => recipe[name] !== NO_FLAGS[name]).length;
    byId("options").textContent = given > 0 ? `Options (${given})` : "Options";
  }
}
