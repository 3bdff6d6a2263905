/** Elements are made only here, and a string given to them is always text. */
export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function box(className: string, ...children: (Node | string)[]): HTMLDivElement {
  return element("div", { className }, ...children);
}

export function fillSelect<Value extends string>(
  id: string,
  values: readonly Value[],
  label: (value: Value) => string,
): HTMLSelectElement {
  const select = byId<HTMLSelectElement>(id);
  select.replaceChildren(...values.map((value) => new Option(label(value), value)));
  return select;
}

/** Disabling the button that has the focus would lose a keyboard user's place, so it only looks disabled. */
export function setUsable(id: string, usable: boolean): void {
  byId(id).ariaDisabled = String(!usable);
}

export function onPress(id: string, action: () => unknown): void {
  const button = byId(id);
  button.onclick = () => button.ariaDisabled === "true" || void action();
}

/** Scrolls `frame` alone, and only if `item` is out of sight. */
export function keepInView(frame: HTMLElement, item: Element): void {
  const outer = frame.getBoundingClientRect();
  const inner = item.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.top + frame.clientHeight) {
    frame.scrollTop += inner.top - outer.top - (frame.clientHeight - inner.height) / 2;
  }
  if (inner.left < outer.left || inner.right > outer.left + frame.clientWidth) {
    frame.scrollLeft += inner.left - outer.left - (frame.clientWidth - inner.width) / 2;
  }
}
