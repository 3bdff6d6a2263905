/** The tabs, menus and fields that change the settings. */
import { obtain } from "../../../../ir/obtain.ts";
import type { Example } from "../catalog.ts";
import type { Tab } from "../protocol.ts";
import { byId, element, fillSelect } from "./dom.ts";
import { FlagFields } from "./flag-fields.ts";
import {
  CHOICES,
  isDialectOf,
  type Settings,
  shownDialect,
  shownTab,
  shownTarget,
  TITLES,
} from "./settings.ts";

export type Change = (changes: Partial<Settings>) => void;

export class Controls {
  private readonly tabs = new Map<Tab, HTMLButtonElement>();
  private readonly input = byId<HTMLTextAreaElement>("input");
  private readonly checks = fillSelect("checks", ["default", "checked", "unchecked"], (checks) =>
    checks === "default" ? "usual checks" : checks,
  );
  private readonly flags: FlagFields;
  private readonly selects = {
    language: fillSelect("language", CHOICES.language, (language) => TITLES[language]),
    passes: fillSelect("passes", CHOICES.passes, (target) =>
      target === "none" ? "before any pass" : `ready for ${TITLES[target]}`,
    ),
    dialect: fillSelect("dialect", CHOICES.dialect, (dialect) => dialect),
    optimize: fillSelect("optimize", CHOICES.optimize, (level) => `-O ${level}`),
  };

  constructor(
    private readonly examples: readonly Example[],
    change: Change,
    onExample: (example: Example) => void,
  ) {
    for (const [name, select] of Object.entries(this.selects)) {
      select.onchange = () => change({ [name]: select.value });
    }
    this.input.oninput = () => change({ input: this.input.value });
    this.checks.onchange = () =>
      change({ checked: this.checks.value === "checked", unchecked: this.checks.value === "unchecked" });
    this.flags = new FlagFields(change);
    this.makeTabs(change);
    makeMenu(examples, onExample);
  }

  show(settings: Settings): void {
    const { source, language, input, checked, unchecked } = settings;
    const { selects } = this;
    const shown = shownTab(settings);
    for (const [name, select] of Object.entries(selects))
      select.value = settings[name as keyof typeof selects];
    if (this.input.value !== input) this.input.value = input;
    this.checks.value = checked ? "checked" : unchecked ? "unchecked" : "default";
    byId<HTMLSelectElement>("examples").value =
      this.examples.find((each) => each.source === source)?.name ?? "";
    for (const [tab, button] of this.tabs) {
      button.ariaSelected = String(tab === shown);
      button.tabIndex = tab === shown ? 0 : -1;
      button.hidden = language !== "eso" && tab !== shown;
    }
    byId("target").setAttribute("aria-labelledby", `tab-${shown}`);
    this.flags.show(settings);
    const target = shownTarget(settings);
    selects.dialect.value = shownDialect(settings);
    for (const [index, dialect] of CHOICES.dialect.entries())
      selects.dialect.options[index].hidden = !isDialectOf(target, dialect);
    selects.passes.hidden = shown !== "ir";
    selects.dialect.hidden = target === "none" || target === "wasm";
    selects.optimize.hidden = target === "none" || language !== "eso";
    this.checks.hidden = selects.optimize.hidden;
  }

  private makeTabs(change: Change): void {
    const all = CHOICES.tab;
    for (const [index, tab] of all.entries()) {
      const onkeydown = (event: KeyboardEvent): void => {
        const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
        const next = to === undefined ? undefined : this.tabs.get(all.at(to % all.length) as Tab);
        if (!next || next.hidden) return;
        event.preventDefault();
        next.focus();
        next.click();
      };
      const onclick = (): void => change({ tab });
      this.tabs.set(
        tab,
        element("button", { id: `tab-${tab}`, role: "tab", onclick, onkeydown }, TITLES[tab]),
      );
    }
    byId("tabs").append(...this.tabs.values());
  }
}

function makeMenu(examples: readonly Example[], onExample: (example: Example) => void): void {
  const menu = byId<HTMLSelectElement>("examples");
  const groups = new Map<string, HTMLOptGroupElement>();
  for (const { group, name, summary } of examples) {
    const label = `${name}: ${summary.length > 64 ? `${summary.slice(0, 63)}…` : summary}`;
    obtain(groups, group, () => element("optgroup", { label: group })).append(new Option(label, name));
  }
  menu.append(element("option", { value: "", hidden: true }, "Examples"), ...groups.values());
  menu.onchange = () => onExample(examples.find(({ name }) => name === menu.value) as Example);
}
